"""The studio as a user meets it."""

import signal
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from modiffae.viewer.studio import Studio
from modiffae.viewer.studio.remote import Remote

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def studio(rehab_model):
    with Studio(rehab_model, port=0) as running:
        yield running


@pytest.fixture
def app(studio, page):
    """The page, once it shows the example. A request to anywhere else fails the test."""
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(studio.url)
    expect(page.locator(".message")).to_contain_text("example")
    yield page
    assert [url for url in requests if not url.startswith(("blob:", "data:"))] == [studio.url + "/"]


def open_file(app, file):
    app.locator("input[type=file]").set_input_files(file)


def choose(app, label, option):
    app.get_by_label(label, exact=True).first.click()
    app.get_by_role("option", name=option, exact=True).click()


def download(app):
    with app.expect_download() as started:
        app.get_by_role("button", name="Download").click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_the_download_equals_the_commands_result(
    app, cli, squat_path, rehab_model_folder, tmp_path
):
    open_file(app, squat_path)
    expect(app.locator(".report h2")).to_have_text(squat_path.name)
    expect(app.locator(".report")).to_contain_text("deep_squat")
    choose(app, "form", "correct")
    expect(app.locator("figcaption b")).to_have_text(["Original", "Edit"])
    app.locator("div[role=slider]").press("ArrowLeft")
    expect(app.locator(".message")).to_contain_text("form → correct, at strength 0.95")
    expect(app.locator(".report")).to_contain_text("What changed")

    out = tmp_path / "command.c3d"
    options = ("--set", "form=correct", "--strength", 0.95, "--model", rehab_model_folder)
    assert cli("edit", squat_path, *options, "-o", out).code == 0
    assert download(app) == (f"{squat_path.stem}_edited.c3d", out.read_bytes())
    choose(app, "Format", ".png keyframes")
    assert download(app)[1].startswith(b"\x89PNG")


def test_bad_files_get_a_plain_message_and_the_app_goes_on(app, shared, squat_path):
    message, cut = app.locator(".message"), squat_path.read_bytes()[:9000]
    open_file(app, {"name": "cut.c3d", "mimeType": "", "buffer": cut})
    expect(message).to_contain_text("cut.c3d: is cut off")
    expect(app.locator(".report h2")).to_have_text("example")

    open_file(app, shared / "formats/csv/motive_rigid_body_and_markers.csv")
    expect(message).to_contain_text("motive_rigid_body_and_markers.csv: ")
    expect(app.get_by_role("button", name="Download")).to_be_disabled()

    open_file(app, shared / "formats/c3d/ezc3d_pig39_two_people.c3d")
    expect(app.get_by_text("Person", exact=True)).to_be_visible()
    expect(message).to_contain_text("Edit anyway")

    drop = """([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    app.evaluate(drop, ["dropped.c3d", list(squat_path.read_bytes())])
    expect(app.locator(".report h2")).to_have_text("dropped.c3d")
    choose(app, "form", "correct")
    expect(app.locator("figcaption .tag")).to_have_text("synthetic")


def test_a_table_without_a_rate_asks_for_one(app, squat, tmp_path):
    table = tmp_path / "bare.csv"
    header = ",".join(f"{name}_{axis}" for name in squat.names for axis in "xyz")
    rows = squat.positions.reshape(squat.frames, -1)
    np.savetxt(table, rows, delimiter=",", header=header, comments="")
    open_file(app, table)
    expect(app.locator(".message")).to_contain_text("Frame rate")
    app.get_by_label("Frame rate").fill("50")
    open_file(app, table)
    expect(app.locator(".report")).to_contain_text("at 50 Hz")


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to a child process")
def test_the_command_serves_its_clip_until_interrupted(squat, squat_path):
    command = [sys.executable, "-m", "modiffae", "studio", squat_path, "--port=0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            with Remote(process.stdout.readline().strip()) as tab:
                assert tab.next("original")["actor"]["frames"] == squat.frames
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()

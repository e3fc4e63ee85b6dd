"""The studio as a user meets it, in a browser."""

import base64
import io
import json
import re
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pytest
from generated import KEYPOINTS, MARKER_SETS, perform, person, walk
from generated.characters import Gltf, character
from PIL import Image
from playwright.sync_api import expect
from recordings import prefixed

import modiffae
from modiffae import formats
from modiffae.data.attributes import Attribute
from modiffae.model.description import model_folder
from modiffae.model.store import save_model
from modiffae.viewer.studio import Studio
from modiffae.viewer.studio.app import STATIC

expect.set_options(timeout=60_000)
MARKERS, LIMIT = MARKER_SETS["Plug-in Gait"], 20_000_000
HOSTILE = "<img src=x onerror=document.title=1>{{1+1}}"


def squat(who="ann", form="incorrect", system=MARKERS):
    return system(perform(person(who), "deep_squat", form))


def upload(name, motion):
    content = motion if isinstance(motion, bytes) else formats.to_bytes(motion, name[-4:])
    return {"name": name, "mimeType": "", "buffer": content}


class App:
    """Each action waits for its answer, and checks that nothing on the page names a flag."""

    def __init__(self, page, url):
        self.page, self.message = page, page.get_by_role("status").first
        self.report, self.figures = page.locator("#report"), page.locator("figcaption b")
        page.set_default_timeout(60_000)
        page.goto(url)
        self.settle()

    def __getitem__(self, label):
        return self.page.get_by_label(label, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]")
        assert "--" not in self.page.locator("body").inner_text()

    def open(self, files, role="clip"):
        self.page.locator(f"[data-role={role}]").set_input_files(files)
        self.settle()

    def choose(self, label, option):
        self[label].select_option(option)
        self.settle()

    def type(self, label, text):
        self[label].fill(text)
        self[label].press("Enter")
        self.settle()

    def click(self, text):
        self.page.get_by_text(text, exact=True).click()
        self.settle()

    def download(self, suffix=None):
        if suffix:
            self["Format"].select_option(suffix)
        with self.page.expect_download() as started:
            self.button("Download").click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    def picture(self):
        """What the last figure's canvas holds, once it has been drawn."""
        return self.page.locator("figure canvas").last.evaluate(
            """canvas => new Promise(done => requestAnimationFrame(
                () => requestAnimationFrame(() => done(canvas.toDataURL()))))"""
        )


@pytest.fixture(scope="module")
def studio():
    with Studio(clip=replace(squat(), source="ann.c3d"), port=0, upload_limit=LIMIT) as running:
        yield running


@pytest.fixture
def app(studio, page):
    """Showing a poor squat. A request to anywhere else fails the test."""
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    yield App(page, studio.url)
    assert all(url.startswith((f"{studio.url}/", "blob:", "data:")) for url in requests)


def test_the_download_is_the_commands_result_and_is_named_after_the_edit(app, cli, tmp_path):
    modiffae.write(squat("bob"), clip := tmp_path / "bob.c3d")
    app.open(clip)
    app.choose("form", "correct")
    app["Strength"].press("ArrowLeft")
    expect(app.message).to_contain_text("form → correct, at strength 0.95")
    expect(app.figures).to_have_text(["Before", "After"])
    expect(app.report).to_contain_text("What changed")
    out = tmp_path / "out.c3d"
    assert cli("edit", clip, "--set=form=correct", "--strength=0.95", "-o", out).code == 0
    assert app.download() == ("bob_form-correct_strength-0.95.c3d", out.read_bytes())


def test_the_strengths_box_and_slider_have_one_range(app):
    for typed, taken in (("2.5", "2.5"), ("9", "3"), ("-1", "0"), ("", "1")):
        app.type("Strength as a number", typed)
        expect(app["Strength"]).to_have_value(taken)
        expect(app["Strength as a number"]).to_have_value(taken)


def test_the_page_of_the_second_person_has_that_persons_angles(app, tmp_path):
    first, second = prefixed(squat("ann", "correct"), "Ann"), prefixed(squat("bob"), "Bob")
    still = np.broadcast_to(first.positions[0] + (0, 1500, 0), second.positions.shape)
    both = np.concatenate([still, second.positions], 1)
    app.open(upload("two.c3d", replace(second, names=first.names + second.names, positions=both)))
    app.choose("Person", "Bob")
    app.choose("form", "correct")
    expect(app["timing is kept too"]).not_to_be_checked()
    app["Title"].fill("For Monday")
    app["Note"].fill(HOSTILE)
    name, content = app.download(".html")
    assert name == "two_Bob_form-correct.html"

    (saved := tmp_path / name).write_bytes(content)
    page = app.page.context.browser.new_page(reduced_motion="reduce")
    page.goto(saved.as_uri())
    expect(page.get_by_role("heading", name="For Monday")).to_be_visible()
    expect(page.get_by_text(HOSTILE)).to_be_visible()
    expect(page.locator(".whose")).to_be_visible()
    page.get_by_label("Angle of the").select_option("left knee")
    page.get_by_label("Time", exact=True).fill(f"{second.seconds / 2:.1f}")
    expect(page.locator(".readings b").first).to_have_text(re.compile(r"^([4-9]|1\d)\d°"))
    before, after = (int(each[:-1]) for each in page.locator(".readings b").all_inner_texts())
    assert after > before + 10
    page.close()


def test_a_typed_frame_rate_holds_for_its_own_file_only(app):
    motion = squat()
    header = ",".join(f"{name}_{axis}" for name in motion.names for axis in "xyz")
    rows = (",".join(map(str, row)) for row in motion.positions.reshape(motion.frames, -1))
    app.open(upload("bare.csv", "\n".join([header, *rows]).encode()))
    expect(app.message).to_contain_text("give the frames a second with “Frame rate”")
    app.type("Frame rate", "40")
    expect(app.report).to_contain_text("at 40 Hz")
    app.open(upload("next.c3d", replace(motion, rate=50)))
    expect(app.report).to_contain_text("at 50 Hz")
    app.choose("form", "correct")
    assert formats.from_bytes(*app.download()[::-1]).rate == 50


def test_a_target_that_is_not_reached_is_a_warning_and_kept_timing_shows(app):
    app.choose("exercise", "side_lunge")
    expect(app.message).to_have_attribute("data-tone", "hint")
    expect(app["timing"]).to_be_checked()
    app.click("legs")
    expect(app.message).to_contain_text("target was not reached")
    expect(app.message).to_have_attribute("data-tone", "warning")
    expect(app["timing is kept too"]).not_to_be_checked()
    app.click("legs")
    expect(app["timing"]).to_be_checked()


def test_the_work_survives_a_lost_connection_and_a_new_server(page, tmp_path):
    modiffae.write(squat("bob"), clip := tmp_path / "bob.c3d")
    with Studio(port=0) as first:
        app = App(page, first.url)
        expect(app.message).to_contain_text("made up this example")
        app.open(clip)
        clip.unlink()
        app.choose("form", "correct")
        page.context.set_offline(True)
        app["Strength"].press("ArrowRight")
        expect(app.message).to_contain_text("not answering")
        page.context.set_offline(False)
        expect(app.message).to_contain_text("form → correct, at strength 1.05")
        before = app.download()
    expect(app.message).to_contain_text("not answering")
    expect(app.figures).to_have_text(["Before", "After"])
    with Studio(port=urlsplit(first.url).port):
        expect(app.message).to_contain_text("form → correct, at strength 1.05")
        assert app.download() == before


def test_downloads_that_overlap_all_arrive(app):
    app.choose("form", "correct")
    arrived = []
    app.page.on("download", lambda download: arrived.append(download))
    for suffix in (".gif", ".c3d", ".html"):
        app["Format"].select_option(suffix)
        app.button("Download").click()
    while len(arrived) < 3:
        app.page.wait_for_event("download")
    contents = {each.suggested_filename[-4:]: each.path().read_bytes() for each in arrived}
    assert contents[".gif"].startswith(b"GIF") and b"<html" in contents["html"]
    assert formats.from_bytes(contents[".c3d"], "a.c3d").provenance


def test_dropping_and_editing_work_with_the_controls_folded_away(app):
    app.choose("form", "correct")
    app.button("Controls").click()
    expect(app["form"]).to_be_hidden()
    drop = """([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    app.page.evaluate(drop, ["dropped.c3d", list(formats.to_bytes(squat("bob"), ".c3d"))])
    expect(app.report).to_contain_text("dropped.c3d")
    expect(app.figures).to_have_text(["Before", "After"])


def test_the_player_stays_usable_in_a_narrow_window(app):
    app.choose("form", "correct")
    for width, height, least in ((768, 1024, 440), (768, 700, 440), (390, 844, 380)):
        app.page.set_viewport_size({"width": width, "height": height})
        box = app.page.locator(".stages").bounding_box()
        assert box["width"] >= least and box["height"] >= 200
        assert app.page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_edit_stays_within_reach_when_a_file_cannot_be_edited(app, tmp_path):
    app.choose("form", "correct")
    edit, motion = app.download(), squat("bob")
    (large := tmp_path / "large.c3d").write_bytes(bytes(LIMIT + 1))
    for file, said in (
        (upload(f"{HOSTILE}.c3d", b"junk" * 200), f"{HOSTILE}.c3d: is not a C3D"),
        (large, "large.c3d: is over the limit of 20 MB"),
    ):
        app.open(file)
        expect(app.message).to_contain_text(said)
        expect(app.figures).to_have_text(["Before", "After"])

    app.open(
        upload(
            "top.c3d", replace(motion, names=motion.names[:9], positions=motion.positions[:, :9])
        )
    )
    expect(app.message).to_have_attribute("data-tone", "error")
    for control in (app.button("Download"), app["Strength"], app["By example"], app["Title"]):
        expect(control).to_be_disabled()
    app.click("Back to ann.c3d")
    expect(app["form"]).to_have_value("correct")
    assert app.download() == edit and app.page.title() == "modiffae studio"


def test_the_keyboard_is_enough_also_after_a_click(app):
    keys, clock = app.page.keyboard, app.page.locator(".clock")
    while app.page.evaluate("document.activeElement.name") != "targets/form":
        keys.press("Tab")
    keys.type("cor")
    expect(app.message).to_contain_text("form → correct")
    expect(app["form"]).to_be_focused()

    app.click("arms")
    time = clock.inner_text()
    keys.press("ArrowRight")
    expect(clock).not_to_have_text(time)
    keys.press("Space")
    expect(app.button("Pause")).to_be_visible()
    keys.press("Space")
    expect(app.button("Play")).to_be_visible()
    expect(app["arms"]).not_to_be_checked()
    pictures = {app.picture()}
    for key in ("Shift+ArrowLeft", "Shift+ArrowDown", "+", "j"):
        keys.press(key)
        pictures.add(app.picture())
    assert len(pictures) == 5


def test_editing_by_example_and_comparing(app, packaged):
    demo, name = squat("bob", "correct"), "demo.c3d"
    app.click("By example")
    app.open(upload(name, demo), "like")
    name_given, content = app.download()
    expected = packaged.edit(squat(), like=formats.from_bytes(upload(name, demo)["buffer"], name))
    assert name_given == "ann_like-demo.c3d"
    assert np.allclose(formats.from_bytes(content, name).positions, expected.positions, atol=0.1)
    app.open(upload("usual.c3d", squat("bob")), "unlike")
    assert app.download()[1] != content
    app.button("Remove demo.c3d").click()
    expect(app.message).to_contain_text("Add an example")

    app.click("Compare")
    app.open(upload(name, demo), "reference")
    expect(app.figures).to_have_text(["Recording", "Reference"])
    expect(app.report).to_contain_text(str(modiffae.compare(squat(), demo)).splitlines()[0])
    assert app.download()[0] == "ann_reference-demo.html"


def test_a_walk_gets_the_walking_model(app):
    app.choose("form", "correct")
    app.open(upload("walk.c3d", MARKERS(walk(person("ann"), speed=1.1))))
    expect(app.report).to_contain_text(re.compile(r"\d+ strides[\s\S]*steps/min"))
    app.type("speed as a number", "1.6")
    expect(app["steps"]).to_be_checked()
    result = formats.from_bytes(*app.download()[::-1])
    assert modiffae.load("walking").score(result)["speed"] == pytest.approx(1.6, abs=0.05)
    app.choose("Model", "exercises")
    expect(app.message).to_contain_text("it is a walk or run")


def test_unknown_points_are_named_by_choosing_or_clicking_and_serve_the_next_file(app):
    known = squat(system=next(iter(KEYPOINTS.values())))
    joints = modiffae.body.bind.bind(modiffae.load().trained.body, known).sources
    unknown = replace(known, names=[f"P{at}" for at in range(len(known.names))], extras={})
    app.open(upload("points.trc", unknown))
    expect(app.message).to_contain_text("choose its joints")
    legs = [f"{side} {joint}" for side in ("left", "right") for joint in ("hip", "knee", "ankle")]
    points = {joint: f"P{known.names.index(joints[joint][0])}" for joint in legs}
    clicked = points.pop("left knee")
    for joint, point in points.items():
        app.choose(joint, point)
    place = """name => new Promise(done => {
        const usual = CanvasRenderingContext2D.prototype.fillText;
        CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
            if (text.trim() === name) done({x, y});
            usual.call(this, text, x, y);
        };
        document.querySelector(".trails").click();
    })"""
    app.page.locator("figure canvas").click(position=app.page.evaluate(place, clicked), force=True)
    expect(app["left knee"]).to_have_value(clicked)
    expect(app.report).to_contain_text("1 repetition")
    app.open(upload("more.trc", unknown))
    expect(app.report).to_contain_text(re.compile(r"more\.trc[\s\S]*1 repetition"))


def test_ones_own_model_is_opened_from_its_folder_and_its_words_stay_text(app, packaged, tmp_path):
    trained = packaged.trained
    renamed = Attribute(HOSTILE, "categorical", (f"{HOSTILE} well", f"{HOSTILE} badly"))
    save_model(replace(trained, attributes=(trained.attributes[0], renamed)), tmp_path / "own")
    app.open(tmp_path / "own", "model")
    app.choose(HOSTILE, renamed.values[0])
    expect(app.message).to_contain_text(f"{HOSTILE} → {HOSTILE} well")
    expect(app.report).to_contain_text(f"{HOSTILE} badly")
    assert not app.page.locator("img").count()

    (tmp_path / "own" / "model.json").write_bytes(
        (model_folder("walking") / "model.json").read_bytes()
    )
    app.open(tmp_path / "own", "model")
    expect(app.message).to_contain_text("That model: is damaged")


def test_a_character_is_drawn_where_its_skeleton_is_and_comes_back_whole(app, studio):
    if not (STATIC / "three").is_dir():
        pytest.skip("three.js was not installed, for want of npm")
    file = upload("hero.glb", character().glb())

    def edited_picture():
        app.open(file)
        app.choose("Animation", "Squat")
        app.choose("form", "correct")
        app["Time"].fill("1.4")
        app.page.locator("figure canvas").last.hover()
        app.page.mouse.wheel(0, 200)
        app.page.keyboard.press("j")
        content = base64.b64decode(app.picture().partition(",")[2])
        red, _, blue, alpha = np.moveaxis(np.array(Image.open(io.BytesIO(content))), -1, 0)
        return (alpha == 255) & (np.minimum(red, blue) < 170)  # the floor is pale

    skin = edited_picture()
    expect(app.message).not_to_contain_text("skeleton")
    name, content = app.download()
    assert name == "hero_Squat_form-correct.glb"
    assert Gltf.of(content).json["meshes"] == character().json["meshes"]

    app.page.route("**/three.module.js", lambda route: route.abort())
    app = App(app.page, studio.url)
    mannequin = edited_picture()
    expect(app.message).to_contain_text("Only the character's skeleton can be shown")
    assert 0.4 < (skin & mannequin).sum() / (skin | mannequin).sum() < 0.9


def test_a_gltf_is_opened_with_the_files_beside_it(app):
    hero = character()
    hero.json["buffers"][0] |= {"uri": "hero.bin", "byteLength": len(hero.binary)}
    files = [
        upload("hero.gltf", json.dumps(hero.json).encode()),
        upload("hero.bin", bytes(hero.binary)),
    ]
    app.open(files[:1])
    expect(app.message).to_contain_text("hero.bin")
    app.open(files)
    expect(app["Animation"].locator("option")).to_have_text(["Walk", "Squat"])


def test_joints_chosen_for_one_file_do_not_rename_a_file_that_is_known(app):
    app.click("Which point is which")
    app.choose("left knee", "RKNE")
    expect(app.page.get_by_text("1 chosen")).to_be_visible()
    app.open(upload("bob.c3d", bob := squat("bob")))
    expect(app.page.get_by_text("1 chosen")).to_be_hidden()
    app.choose("form", "correct")
    expected = modiffae.load().edit(bob, {"form": "correct"}).positions
    assert np.allclose(formats.from_bytes(*app.download()[::-1]).positions, expected, atol=0.1)


def test_an_example_is_the_person_chosen_in_it(app):
    first, second = (prefixed(squat(who, "correct"), who) for who in ("bob", "eve"))
    frames = min(first.frames, second.frames)
    both = np.concatenate([first.positions[:frames], second.positions[:frames] + (0, 1500, 0)], 1)
    app.click("By example")
    two = replace(first, names=first.names + second.names, positions=both)
    app.open(upload("two.c3d", two), "like")
    like_bob = app.download()
    app.choose("Person", "eve")
    assert app.download() != like_bob


def test_of_several_files_each_is_opened_or_refused_and_none_is_lost_later(app):
    for part in ("legs", "trunk", "arms", "head"):
        app[part].uncheck()
    expect(app.message).to_contain_text("Every part is kept")
    files = [
        upload("bob.c3d", squat("bob")),
        upload("bad.c3d", b"junk"),
        upload("eve.c3d", squat()),
    ]
    app.open(files)
    expect(app.message).to_contain_text("bad.c3d")
    listed = ["1. ann.c3d", "2. bob.c3d", "3. eve.c3d"]
    expect(app["Recording"].locator("option")).to_have_text(listed)
    app.type("Frame rate", "0")
    for at in (0, 2):
        app["Recording"].select_option(index=at)
        app.settle()
    expect(app["Frame rate"]).to_have_value("0")


def test_another_start_does_not_slip_its_clip_under_the_old_name(page):
    with Studio(clip=replace(squat(), source="ann.c3d"), port=0) as first:
        app = App(page, first.url)
    with Studio(clip=squat("bob"), port=urlsplit(first.url).port):
        app.choose("form", "correct")
        expect(app.message).to_contain_text("ann.c3d: is not at hand; open it again")

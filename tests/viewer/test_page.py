from dataclasses import replace

import pytest

from modiffae.body.angles import joint_angles
from modiffae.body.landmarks import landmarks_of
from modiffae.body.timing import resample
from modiffae.viewer import view

HOSTILE = "</script><script>document.title='taken'</script><img src=x>"


def picture(page):
    """The first stage's pixels, once it has been drawn."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator("figure canvas").first.evaluate("canvas => canvas.toDataURL()")


@pytest.fixture
def address(squat, tmp_path):
    slower = resample(squat.positions, round(1.1 * squat.frames))
    made = replace(squat, positions=slower + [0, 0, 20], provenance="edited")
    view([squat, made], tmp_path / "page.html", [HOSTILE, "After"])
    return (tmp_path / "page.html").as_uri()


def test_the_page_opens_from_disk_with_no_request_and_titles_stay_text(page, address):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    assert len(picture(page)) > 20_000
    assert requests == [address]
    assert page.locator("figcaption b").all_text_contents() == [HOSTILE, "After"]
    assert page.title() == f"{HOSTILE} · After" and page.locator("img").count() == 0
    assert page.locator(".tag").all_text_contents() == ["synthetic"]


def test_every_control_changes_the_picture(page, address):
    page.goto(address)
    seen = [picture(page)]
    for act in (
        lambda: page.get_by_label("Time", exact=True).fill("1"),
        lambda: page.get_by_label("Trails").click(),
        lambda: page.get_by_label("Layout").select_option("overlaid"),
        lambda: page.get_by_label("In step").click(),
        lambda: page.get_by_role("button", name="Front").click(),
        lambda: page.get_by_role("button", name="Side", exact=True).click(),
        lambda: page.get_by_role("button", name="Side", exact=True).click(),
        lambda: page.locator("figure").drag_to(page.locator("figcaption b")),
        lambda: page.locator("figure").dispatch_event("wheel", {"deltaY": -200}),
    ):
        act()
        assert picture(page) not in seen
        seen.append(picture(page))
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("() => document.querySelector('.scrub').value > 1.1")


def test_the_plot_reads_out_the_chosen_joint(page, address, squat):
    page.goto(address)
    page.get_by_label("Angle of the").select_option("right knee")
    page.get_by_label("Time", exact=True).fill("1")
    picture(page)
    knee = joint_angles(squat.positions, landmarks_of(squat)[""], [0, 0, 1])["right knee"]
    assert page.locator(".readings b").first.text_content() == f"{knee[int(squat.rate)]:.0f}°"


def test_a_motion_displays_itself_in_a_notebook(page, squat):
    page.set_content(squat._repr_html_())
    clock = page.frame_locator("iframe").locator(".clock", has_text="/")
    assert clock.text_content().endswith(f" / {(squat.frames - 1) / squat.rate:.2f} s")

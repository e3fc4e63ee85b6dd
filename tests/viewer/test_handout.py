"""The page of an edit, as a patient meets it: on a phone, by keyboard, or with no scripts."""

import math

import pytest

from modiffae.viewer import scene_of, scene_of_edit, view_scene

NOTE = "Slowly, <b>twice</b> a day."
PHONE = {"width": 390, "height": 844}
DRAWN = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(scope="module")
def scene(packaged, example):
    return scene_of_edit(packaged.edit_and_report(example, {"form": "correct"}, 1.5))


@pytest.fixture(scope="module")
def address(scene, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "page.html"
    view_scene(scene, path, "Week 3", NOTE)
    return path.as_uri()


@pytest.fixture
def phone(browser, address):
    context = browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True)
    page = context.new_page()
    page.goto(address)
    page.evaluate(DRAWN)
    yield page
    context.close()


def state(page):
    return page.evaluate("({ ...player.view, time: player.time, playing: player.playing })")


def test_it_says_what_to_do_and_opens_where_that_shows(phone, scene):
    assert phone.get_by_role("heading").inner_text() == "Week 3"
    assert phone.get_by_role("note").inner_text() == NOTE
    assert phone.locator("figcaption", has_text="Copy this").locator("b").inner_text() == "After"
    cues = scene.data()["cues"]
    assert len(cues) >= 2 and not state(phone)["playing"]
    assert state(phone)["time"] == cues[0]["time"] > 0
    for change, cue in reversed(list(zip(scene.changes, cues, strict=True))):
        phone.keyboard.press("Shift+ArrowLeft")
        phone.keyboard.press("ArrowLeft")
        phone.get_by_role("button", name=change).tap()
        azimuth = scene.data()["camera"]["azimuth"] if cue["azimuth"] is None else cue["azimuth"]
        assert (state(phone)["time"], state(phone)["azimuth"]) == (cue["time"], azimuth)


def test_the_parts_concerned_are_marked(phone):
    def green_pixels():
        phone.evaluate(DRAWN)
        return phone.locator("figure canvas").last.evaluate("""canvas => {
            const { width, height } = canvas;
            const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
            const green = (red, at) => at % 4 == 0 && red < 20 && data[at + 1] > data[at + 2] + 30;
            return data.filter(green).length;
        }""")

    marked = green_pixels()
    phone.get_by_label("Marks").uncheck()
    assert marked > 300 > 10 * green_pixels()


def test_two_fingers_zoom_and_pan_and_one_turns(phone):
    touches = phone.context.new_cdp_session(phone)
    box = phone.locator(".stages").bounding_box()
    x, y = box["x"] + box["width"] / 4, box["y"] + box["height"] / 2

    def gesture(starts, ends):
        before = state(phone)
        for step in range(6):
            places = [a + (b - a) * step / 5 for a, b in zip(starts, ends, strict=True)]
            points = [{"x": x + at.real, "y": y + at.imag} for at in places]
            kind = "touchMove" if step else "touchStart"
            touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        phone.evaluate(DRAWN)
        return before, state(phone)

    assert phone.get_by_text("two fingers").is_visible()
    before, after = gesture([-30, 30], [-60, 60])
    assert after["zoom"] == pytest.approx(2, rel=0.05) and after["azimuth"] == before["azimuth"]
    before, after = gesture([-30, 30], [-30 + 50j, 30 + 50j])
    moved = (after["pan"][1] - before["pan"][1]) * phone.evaluate("player.scale")
    assert moved == pytest.approx(50, abs=5) and phone.evaluate("scrollY") == 0
    before, after = gesture([0], [80])
    assert after["azimuth"] < before["azimuth"] - 0.4
    phone.get_by_role("button", name="Reset").click()
    assert (state(phone)["zoom"], state(phone)["pan"]) == (1, [0, 0])


def test_at_every_size_controls_fit_a_finger_and_long_titles_cover_nothing(page, example, tmp_path):
    long = "A title that goes on and on " * 12
    view_scene(scene_of([example] * 2, [long, "x" * 200]), tmp_path / "a.html", long, long)
    page.goto((tmp_path / "a.html").as_uri())
    for width, height in (320, 568), (390, 844), (844, 390), (768, 1024), (1366, 768):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate(DRAWN)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        boxes = (
            page.locator("button, select, label, .scrub")
            .locator("visible=true")
            .evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")
        )
        assert min(min(box["width"], box["height"]) for box in boxes) >= 44
        assert max(box["right"] for box in boxes) <= width
        for figure in page.locator("figure").all():
            words, stage = (
                figure.locator(each).bounding_box() for each in ("figcaption", "canvas")
            )
            assert words["y"] + words["height"] <= stage["y"] + 0.5
            assert stage["height"] > 200 and stage["width"] >= 160


def test_with_scripts_off_it_shows_keyframes_and_the_words(browser, address, scene):
    with browser.new_context(viewport=PHONE, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(address)
        box = page.get_by_role("img", name="Keyframes of Before and After").bounding_box()
        assert box["width"] > 300 and box["height"] > 300
        for words in ("Week 3", NOTE, "Copy the “After” figure", *scene.changes):
            assert page.get_by_text(words).is_visible()


def test_every_control_is_reached_by_tab_and_has_a_name_and_a_ring(page, address):
    page.goto(address)
    controls = page.locator("button, select, input, [tabindex]").locator("visible=true")
    for control in controls.all():
        page.keyboard.press("Tab")
        assert control.evaluate("it => it === document.activeElement")
        assert control.evaluate("it => parseFloat(getComputedStyle(it).outlineWidth)") >= 2
        assert '"' in control.aria_snapshot().splitlines()[0]


def test_the_keys_move_the_camera(page, address):
    page.goto(address)
    seen = [state(page)]
    for key in ("Shift+ArrowLeft", "Shift+ArrowUp", "+", "l", "k", "-", "j", "i"):
        page.keyboard.press(key)
        assert state(page) != seen[-1], key
        seen.append(state(page))
    page.keyboard.press("f")
    assert state(page)["azimuth"] == 0
    page.keyboard.press("s")
    assert abs(state(page)["azimuth"]) == math.pi / 2
    page.keyboard.press("r")
    assert state(page) == seen[0]


OUTSIDE = """document.querySelector("header").insertAdjacentHTML("beforeend", `
    <input aria-label="Name"><input aria-label="Amount" type="range">
    <label><input type="checkbox">Legs</label>
    <select aria-label="Kind"><option>fast<option>side lunge<option>side step</select>`)"""


def test_space_and_arrows_work_after_a_click_on_any_control(page, address, example):
    page.goto(address)
    page.evaluate(OUTSIDE)
    for label in ("Front", "Trails", "Speed", "Time", "Legs", "Kind"):
        control = page.get_by_label(label, exact=True).or_(page.get_by_text(label, exact=True))
        control.first.click()
        if label in ("Speed", "Kind"):
            page.keyboard.press("Escape")
        values = "[...document.querySelectorAll('select, :checked')].map(each => each.value)"
        before, time = page.evaluate(values), state(page)["time"]
        page.keyboard.press("ArrowLeft")
        assert state(page)["time"] == pytest.approx(time - 1 / example.rate), label
        page.keyboard.press("Space")
        assert state(page)["playing"] and page.evaluate(values) == before, label
        page.evaluate("player.seek(1)")


def test_keys_keep_their_meaning_in_controls(page, address):
    page.goto(address)
    page.evaluate(OUTSIDE)
    before = state(page)
    page.get_by_label("Name").click()
    page.keyboard.type("f r+ps")
    for key in ("Shift+ArrowLeft", "Backspace", "Tab", "ArrowRight", "Tab", "Space", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("side s")
    page.get_by_label("Angle of the").focus()
    page.keyboard.type("left el")
    typed = {"Name": "f r+p", "Amount": "51", "Kind": "side step", "Angle of the": "left elbow"}
    assert {label: page.get_by_label(label).input_value() for label in typed} == typed
    assert page.get_by_label("Legs").is_checked() and state(page) == before


def test_a_new_version_keeps_the_time_and_view_and_only_draws_back(page, address, scene):
    page.goto(address)
    page.keyboard.press("+")
    page.keyboard.press("ArrowLeft")
    before, data = state(page), scene.data()
    camera = data["camera"]
    data["camera"] = camera | {"across": camera["across"] / 2, "above": camera["above"] * 2}
    shown = page.evaluate("data => (player.show(data, true), player.camera)", data)
    assert state(page) == before
    assert (shown["across"], shown["above"]) == (camera["across"], 2 * camera["above"])

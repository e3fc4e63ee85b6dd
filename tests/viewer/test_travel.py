"""Pictures of a walker whose every footfall is known."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from modiffae.motion import Joint, Motion, Rig, about_axis
from modiffae.viewer import VIEWABLE, render, style, view
from modiffae.viewer.actor import cast, footfalls
from modiffae.viewer.stretch import stretches
from modiffae.viewer.strip import strip
from modiffae.viewer.travel_film import TravelFilm

RATE, STANCE = 50, 0.6  # a foot is down for this share of a stride
PRINTS = {style.INKS["left print"], style.INKS["right print"]}
SMEARS = {style.INKS["left smear"], style.INKS["right smear"]}


def straight(metres):
    return metres, 0 * metres, 0 * metres


def laps(metres):
    """X, Y and heading on a circle of 4 m radius."""
    return 4 * np.sin(metres / 4), 4 - 4 * np.cos(metres / 4), metres / 4


def walker(metres=4.8, speed=1.2, stride=1.2, way=straight, without=()):
    """Keypoints. The left ankle lands at whole strides along the `way`, and the right between."""
    hips = np.arange(round(metres / speed * RATE) + 1) * speed / RATE

    def placed(along, ahead, left, up):
        x, y, heading = way(along)
        turn = about_axis(2, heading)
        return np.stack([x, y, up + 0 * x], 1) + turn @ [ahead, left, 0]

    points = {"Head": placed(hips, 0, 0, 1.65)}
    for side, left, lag in (("Left", 0.1, 0), ("Right", -0.1, 0.5)):
        strides, phase = np.divmod(hips / stride - lag + STANCE / 2, 1)
        swing = np.clip((phase - STANCE) / (1 - STANCE), 0, 1)
        foot = stride * (strides + lag + (1 - np.cos(np.pi * swing)) / 2)
        lift = 0.12 * np.sin(np.pi * swing)
        parts = {
            "Shoulder": placed(hips, 0, 2 * left, 1.4),
            "Elbow": placed(hips - 0.3 * (foot - hips), 0, 2.3 * left, 1.12),
            "Wrist": placed(hips - 0.6 * (foot - hips), 0.05, 2.3 * left, 0.88),
            "Hip": placed(hips, 0, left, 0.9),
            "Knee": placed((hips + foot) / 2, 0.06, left, 0.5 + lift / 2),
            "Ankle": placed(foot, 0, left, 0.08 + lift),
            "Heel": placed(foot, -0.06, left, 0.03 + lift),
            "Toe": placed(foot, 0.13, left, 0.03 + lift),
        }
        points |= {side + part: track for part, track in parts.items() if part not in without}
    return Motion(list(points), np.stack(list(points.values()), 1), RATE, "m")


def carried(motion, speed):
    """On a floor that moves along X at `speed`, in metres a second."""
    drift = np.arange(motion.frames)[:, None, None] / motion.rate * [speed, 0, 0]
    return replace(motion, positions=motion.positions + drift)


def as_rig(motion):
    """A skeleton whose joints slide to where the keypoints are."""
    parts = ("Hip", "Knee", "Ankle", "Toe", "Shoulder", "Elbow", "Wrist")
    tracks = dict(zip(motion.names, motion.positions.swapaxes(0, 1), strict=True))
    tracks["Hips"] = (tracks["LeftHip"] + tracks["RightHip"]) / 2
    parents = {"Hips": None, "Head": "Hips"}
    for side in ("Left", "Right"):
        for above, part in zip(("", *parts), parts, strict=False):
            parents[side + part] = "Hips" if part in ("Hip", "Shoulder") else side + above
    names, channels = list(parents), ("Xposition", "Yposition", "Zposition")
    joints = tuple(
        Joint(name, names.index(parent) if parent else -1, (0, 0, 0), channels)
        for name, parent in parents.items()
    )
    values = np.hstack([tracks[name] - tracks.get(parent, 0) for name, parent in parents.items()])
    rig = Rig(joints, values)
    return Motion(names, rig.world_pose()[0], RATE, "m", rig=rig)


def steps_of(motion):
    (actor,) = cast([motion])
    return footfalls(motion, actor.placement, actor.route, actor.rate)


def outlines(drawing, *colours):
    return [outline for outline, colour in drawing.polygons if colour in colours]


def words(drawing):
    return [text.words for text in drawing.texts]


@pytest.mark.parametrize(
    "motion",
    [walker(), walker(without=("Heel", "Toe")), walker(without=("Heel",)), as_rig(walker())],
    ids=["whole feet", "ankles", "no heels", "rig"],
)
def test_each_footfall_is_where_the_foot_was_put(motion):
    steps = steps_of(motion)
    assert [step.side for step in steps] == ["left", "right"] * 4 + ["left"]
    heels = [(0.6 * at - 0.06, -0.1 if at % 2 else 0.1) for at in range(9)]
    np.testing.assert_allclose([step.heel.mean(0) for step in steps], heels, atol=0.01)
    np.testing.assert_allclose([step.forward for step in steps], [(1, 0)] * 9, atol=0.01)
    assert max(step.slide for step in steps) < 0.01


@pytest.mark.parametrize("speed", [0.4, -0.4])
def test_a_skating_foot_leaves_a_smear_as_long_as_its_slide(speed):
    skating = carried(walker(), speed)
    slides = [step.heel[-1, 0] - step.heel[0, 0] for step in steps_of(skating)[1:-1]]
    np.testing.assert_allclose(slides, [speed * STANCE] * 7, atol=0.035)
    assert len(outlines(strip(cast([skating])), *SMEARS)) >= 7
    sound = strip(cast([walker()]))
    assert not outlines(sound, *SMEARS) and len(outlines(sound, *PRINTS)) == 2 * 9


def test_a_gap_loses_only_the_prints_that_it_hides():
    motion = walker()
    motion.positions[80:120, [name.startswith("Left") for name in motion.names]] = np.nan
    motion.positions[20:25] = np.nan
    steps = steps_of(motion)
    along = [step.heel[0, 0] + 0.06 for step in steps]
    np.testing.assert_allclose(along, [0, 0.6, 1.2, 1.8, 3, 3.6, 4.2, 4.8], atol=0.02)
    assert cast([motion])[0].route.metres == pytest.approx(4.8, abs=0.1)


def test_points_with_no_feet_get_a_route_and_no_prints():
    motion = walker()
    drawing = strip(cast([replace(motion, names=[f"P{at}" for at in range(len(motion.names))])]))
    assert outlines(drawing, style.INKS["route"]) and not outlines(drawing, *PRINTS, *SMEARS)


@pytest.mark.parametrize("way", [straight, laps])
def test_axes_units_and_direction_do_not_change_a_journey(way):
    motion = walker(30, way=way)
    y_up = about_axis(0, np.array(-np.pi / 2)) @ about_axis(2, np.array(2.0))
    other = replace(motion, positions=1000 * (motion.positions @ y_up.T + [3, 0, 1]), units="mm")
    first, second = cast([motion, other])
    np.testing.assert_allclose(first.body.points, second.body.points, atol=1e-4)


def test_walking_backwards_runs_rightward_with_prints_that_point_back():
    motion = walker()
    steps = steps_of(replace(motion, positions=motion.positions[::-1]))
    assert len(steps) == 9 and steps[-1].heel[0, 0] == pytest.approx(4.86, abs=0.02)
    assert all(step.forward[0] < -0.99 for step in steps)


def test_strides_are_drawn_to_one_scale():
    drawing = strip(cast([walker(4.8, stride=1.2), walker(3.2, speed=2, stride=1.6)]))
    heels = np.array([each.mean(0) for each in outlines(drawing, style.INKS["left print"])[::2]])
    upper = heels[:, 1] < drawing.height / 2
    short, long = (np.diff(heels[lane, 0]) for lane in (upper, ~upper))
    assert (len(short), len(long)) == (4, 2)
    np.testing.assert_allclose(long / short.mean(), 1.6 / 1.2, rtol=0.01)
    assert heels[upper][0, 0] == pytest.approx(heels[~upper][0, 0], abs=1)


def test_the_faster_walker_arrives_first_and_waits():
    motions = [walker(2.4), replace(walker(2.4, speed=2.4), provenance="edited")]
    film = TravelFilm(cast(motions), 25)
    assert {"1.8 m in 1.5 s", "2.4 m in 1.0 s"} <= set(words(film.drawing(1.5)))
    with Image.open(io.BytesIO(render(motions, ".gif"))) as gif:
        lasts = sum(gif.seek(at) or gif.info["duration"] for at in range(gif.n_frames))
    assert lasts / 1000 == pytest.approx(2 + style.REST, abs=0.05)


def test_prints_appear_as_they_are_made_on_a_floor_that_stays_put():
    film = TravelFilm(cast([walker()]), 25)
    early, late = (outlines(film.drawing(time), style.INKS["right print"]) for time in (1, 4))
    assert (len(early), len(late)) == (2, 8)
    np.testing.assert_allclose(early, late[:2], atol=1e-6)


def test_a_treadmill_walk_stays_on_the_spot_even_beside_a_journey():
    treadmill = carried(walker(), -1.2)
    alone, both = strip(cast([treadmill])), strip(cast([walker(), treadmill]))
    assert len(outlines(alone, style.FLOOR)) == 7 and not outlines(alone, *style.INKS.values())
    assert len(outlines(both, style.FLOOR)) == 1 + 5 and not outlines(both, *SMEARS)


@pytest.mark.parametrize("suffix", VIEWABLE)
def test_a_journey_is_drawn_beside_a_single_frame(suffix):
    motion = walker(1.2)
    assert len(render([motion, replace(motion, positions=motion.positions[:1])], suffix)) > 5000


@pytest.fixture(scope="module")
def long_walks():
    return [walker(720, way=laps), walker(720, speed=1.6, stride=1.5, way=laps)]


def test_the_camera_follows_a_long_walk_smoothly(long_walks):
    actor = cast(long_walks)[0]
    assert (np.abs(actor.route.points - actor.focus[:, :2]) < [2.5, 0.9]).all()
    assert np.abs(np.diff(actor.focus, 2, axis=0)).max() * actor.rate**2 < 1.5  # m/s²


def test_a_still_of_long_walks_shows_one_place_in_both(long_walks):
    actors = cast(long_walks)
    first, second = (
        actor.route.points[[part.first, part.last]]
        for actor, part in zip(actors, stretches(actors), strict=True)
    )
    np.testing.assert_allclose(first, second, atol=0.1)
    assert 5.5 < first[1, 0] - first[0, 0] < 6.5
    assert len(outlines(strip(actors), *PRINTS)) < 60


def test_the_stretch_keeps_clear_of_gaps():
    motion = walker(24)
    motion.positions[400:600, 1:9] = np.nan
    (part,) = stretches(cast([motion]))
    assert part.last < 410 or part.first > 590


def test_long_walks_give_a_real_time_excerpt_and_a_small_page(long_walks):
    film = TravelFilm(cast(long_walks), 25)
    assert film.speed == 1 and film.seconds == 8
    assert any(each.endswith("of 600 s") for each in words(film.drawing(0)))
    assert len(outlines(film.drawing(0), *PRINTS)) < 60  # earlier laps have been swept away
    assert len(render(long_walks, ".html")) < 12e6


def test_the_page_plays_journeys_in_real_time_one_above_the_other(page, tmp_path):
    def pixels_of(ink, seconds):
        page.get_by_label("Time", exact=True).fill(seconds)
        page.locator(".clock", has_text=f"{seconds}.00 /").wait_for()
        shots = (Image.open(io.BytesIO(each.screenshot())) for each in lanes)
        colour = list(bytes.fromhex(style.INKS[ink][1:]))
        return [(np.array(shot.convert("RGB")) == colour).all(-1).sum() for shot in shots]

    view([walker(), carried(walker(3.6, speed=1.8), 0.6)], tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    lanes = page.locator("figure").all()
    early, late = pixels_of("left print", "1"), pixels_of("left print", "3")
    assert late[0] > 1.5 * early[0] > 0
    sound, skating = pixels_of("right smear", "3")
    assert skating > 300 > 10 * sound
    assert page.locator(".distance").all_text_contents() == ["3.6 m", "4.8 m"]
    upper, lower = (each.bounding_box() for each in lanes)
    assert upper["x"] == lower["x"] and upper["y"] < lower["y"]


def test_the_plot_of_a_long_walk_shows_the_seconds_around_the_present(page, tmp_path):
    view([walker(72)], tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    page.get_by_label("Time", exact=True).fill("25")
    page.locator(".clock", has_text="25.00 /").wait_for()
    page.locator(".plot").click()  # in the middle of the seconds from 20 to 40
    page.locator(".clock", has_not_text="25.00 /").wait_for()
    assert float(page.get_by_label("Time", exact=True).input_value()) == pytest.approx(30, abs=0.3)


def test_a_trunk_with_no_head_marker_gets_a_head():
    whole = walker(1.2)
    bare = replace(whole, names=whole.names[1:], positions=whole.positions[:, 1:])
    marked, unmarked = (actor.body for actor in cast([whole, bare]))
    assert marked.sides == unmarked.sides
    assert unmarked.points[..., 2].max() == pytest.approx(marked.points[..., 2].max(), abs=0.05)


def test_the_front_of_a_walker_turns_with_them_and_a_phone_keeps_them_in_sight(page, tmp_path):
    view([walker(25, way=laps)], tmp_path / "page.html")
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto((tmp_path / "page.html").as_uri())
    for seconds in ("0", "5", "10"):
        page.get_by_label("Time", exact=True).fill(seconds)
        page.get_by_role("button", name="Front").click()
        left, right = page.evaluate("""() => {
            player.draw();
            const { actor, stage } = player.cells[0];
            const hip = (side) => actor.pointAt(actor.joints[`${side} hip`], player.time);
            return ["left", "right"].map((side) => stage.project(hip(side)));
        }""")
        assert 0 < right[0] < left[0] < 390
        assert (left[0] - right[0]) / left[2] == pytest.approx(0.2, abs=0.025)

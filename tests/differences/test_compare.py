"""Differences that are planted in made-up people are named first, and nothing else is."""

from dataclasses import replace

import generated as g
import numpy as np
import pytest
import recordings as r
from generated.gaits import GAITS
from generated.movements import EXERCISES

import modiffae
from modiffae.differences.measures import measures

ANN = g.person("ann", side="right")
MARKERS = g.MARKER_SETS["Plug-in Gait"]


@pytest.fixture
def planted(monkeypatch):
    """A set whose controls are greater by so much: throughout, or at the peak."""

    def perform(name, person=ANN, numbers=(1, 2, 3), throughout=None, slower=1, **peak):
        usual = EXERCISES[name]
        changed = replace(
            usual,
            seconds=slower * usual.seconds,
            stance=usual.stance
            | {k: usual.stance.get(k, 0) + v for k, v in (throughout or {}).items()},
            peak=usual.peak | {k: usual.peak.get(k, 0) + v for k, v in peak.items()},
        )
        with monkeypatch.context() as patch:
            patch.setitem(EXERCISES, name, changed)
            return g.perform_set(person, name, numbers=numbers)

    return perform


def at_the_bottom(take, measure):
    """The mean over the repetitions of `measure` of the true joints."""
    pieces = zip(take.borders[:-1], take.borders[1:], strict=True)
    lowest = [start + take.joints["pelvis"][start:end, 2].argmin() for start, end in pieces]
    return measure({name: track[lowest] for name, track in take.joints.items()}).mean()


def apart(joint):
    return lambda at: np.linalg.norm(at[f"left {joint}"] - at[f"right {joint}"], axis=1)


def lean(at):
    spine = at["left shoulder"] + at["right shoulder"] - at["left hip"] - at["right hip"]
    return np.degrees(np.arccos(spine[:, 2] / np.linalg.norm(spine, axis=1)))


@pytest.mark.parametrize(
    ("change", "measure", "truth", "words"),
    [
        ({"tilt": 12}, "trunk lean", lean, "At the lowest point the trunk leans"),
        ({"tilt": -12}, "trunk lean", lean, "° further back"),
        ({"throughout": {"width": -6}}, "stance width", apart("ankle"), "Throughout, the feet are"),
        ({"knee_out": -14}, "knee width", apart("knee"), "cm closer together"),
        ({"drop": -12}, "hip height", lambda at: at["left hip"][:, 2], "cm higher"),
    ],
)
def test_a_planted_difference_is_named_first(planted, change, measure, truth, words):
    clip, reference = planted("deep_squat", **change), planted("deep_squat")
    first = modiffae.compare(MARKERS(clip), MARKERS(reference)).differences[0]
    expected = at_the_bottom(clip, truth) - at_the_bottom(reference, truth)
    assert (first.measure, first.difference) == (measure, pytest.approx(expected, rel=0.2))
    assert words in str(first)


@pytest.mark.parametrize("system", ["Helen Hayes", "Mixamo"])
def test_it_is_found_on_another_body_in_another_format(planted, system):
    short = replace(ANN, height=1.5, girth=1.1, heading=70)
    clip = planted("deep_squat", short, throughout={"width": 9})
    found = modiffae.compare(g.SYSTEMS[system](clip), MARKERS(planted("deep_squat")))
    first = found.differences[0]
    assert first.measure == "stance width"
    assert first.difference == pytest.approx(0.18 * short.size, rel=0.2)


def test_the_side_and_a_difference_throughout_are_named(planted):
    clip = planted("side_lunge", throughout={"left_elbow_bend": 50})
    first = modiffae.compare(MARKERS(clip), MARKERS(planted("side_lunge"))).differences[0]
    assert first.name == "left elbow flexion throughout"
    assert first.difference == pytest.approx(50 - 115, rel=0.2)  # in place of 115°


def test_tempo(planted):
    clip, reference = planted("deep_squat", slower=1.6), planted("deep_squat")
    first = modiffae.compare(MARKERS(clip), MARKERS(reference)).differences[0]
    longer = (clip.frames - reference.frames) / 3 / clip.rate
    assert (first.measure, first.difference) == ("duration", pytest.approx(longer, rel=0.2))


def test_waiting_is_no_slower_repetition():
    squat = MARKERS(g.perform(ANN, "deep_squat"))
    waited, _ = r.joined([r.standing(squat, 0, 2), squat, r.standing(squat, -1, 1)])
    assert not modiffae.compare(waited, squat).differences


def test_two_halves_of_a_set_do_not_differ():
    quiet = []
    for name in EXERCISES:
        take = g.perform_set(g.person(name), name, numbers=range(1, 9))
        motion, middle = MARKERS(take), take.borders[4] / take.rate
        found = modiffae.compare(motion, motion, end=middle, reference_start=middle)
        quiet.append(not found.differences and not found.notes)
    assert np.mean(quiet) >= 0.9


@pytest.mark.parametrize("system", ["Plug-in Gait", "Mixamo", "Kinect v2"])
def test_neither_build_nor_sensor_is_a_difference(system):
    limbs = {name: 1.15 if name.endswith(("shoulder", "elbow")) else 1 for name in ANN.proportions}
    tall = replace(ANN, height=2.0, proportions=limbs)
    clip, reference = (g.perform_set(one, "deep_squat") for one in (tall, ANN))
    found = modiffae.compare(g.SYSTEMS[system](clip), MARKERS(reference))
    assert str(found) == "Nothing differs by more than repetitions usually do."
    assert bool(found.notes) == (system != "Plug-in Gait")


def test_the_other_side_is_compared_mirrored(planted):
    clip = planted("leg_raise", replace(ANN, side="left"), right_knee_bend=45)
    found = modiffae.compare(MARKERS(clip), MARKERS(planted("leg_raise")))
    assert found.mirrored and "mirror image" in found.notes[0]
    assert found.differences[0].name == "left knee flexion at the highest point"


def test_different_movements_are_said_to_be():
    squat = MARKERS(g.perform(ANN, "deep_squat"))
    raised = modiffae.compare(squat, MARKERS(g.perform(ANN, "shoulder_abduction")))
    walked = modiffae.compare(squat, MARKERS(g.walk(ANN)))
    assert not raised.same_movement and "different movements" in raised.notes[0]
    assert not walked.same_movement and str(walked) == "Nothing can be compared."


def test_what_a_file_does_not_show_is_not_measured():
    squat = MARKERS(g.perform(ANN, "deep_squat"))
    armless = r.without(squat, "LWRA LWRB LFIN LFRA RWRA RWRB RFIN RFRA")
    measured = {one.measure for one in modiffae.compare(armless, squat).measures}
    assert "arm elevation" in measured and not measured & {"wrist height", "elbow flexion"}


def test_a_faster_walk_and_a_wider_one(monkeypatch):
    narrow = g.walk(ANN, speed=1.1, strides=6)
    usual = MARKERS(narrow)
    faster = MARKERS(g.walk(ANN, speed=1.5, strides=6, number=2))
    first = modiffae.compare(faster, usual).differences[0]
    assert (first.measure, first.difference) == ("speed", pytest.approx(0.4, rel=0.2))
    again = MARKERS(g.walk(ANN, speed=1.1, strides=6, number=2))
    assert not modiffae.compare(again, usual).differences
    monkeypatch.setitem(GAITS, "normal", replace(GAITS["normal"], width=0.24))
    wide = g.walk(ANN, speed=1.1, strides=6)
    first = modiffae.compare(MARKERS(wide), usual).differences[0]
    wider = wide.truth.left.step_width - narrow.truth.left.step_width
    assert (first.measure, first.difference) == ("step width", pytest.approx(wider, rel=0.2))


def test_an_erratic_set_is_said_to_be(planted):
    sets = (
        r.joined(
            [MARKERS(planted("deep_squat", numbers=[at], tilt=by)) for at, by in enumerate(own)]
        )[0]
        for own in ((0, 36, 20), (10, -15, 5))
    )
    found = modiffae.compare(*sets)
    assert not found.differences and "vary so much" in found.notes[0]


def test_every_measure_that_is_told_has_its_words():
    for one in measures().values():
        sentences = [one.one, *[one.both] * bool(one.side)] * bool(one.told)
        assert all("#" in each and "~" in each for each in sentences) and one.bias >= one.floor

"""Events, holds and cuts lose no repetition, and add none."""

import mishaps
import numpy as np
import pytest
import recordings as r

CORRECT, STEP = {"form": "correct"}, {"exercise": "hurdle_step"}
SETS = [("s01", "deep_squat"), ("s08", "shoulder_abduction"), ("s10", "side_lunge")]


def spans(score, rate=50):
    return np.array([[one.start, one.end] for one in score.repetitions]) * rate


def steps_in(motion):
    """Of a result that was asked for hurdle steps."""
    return mishaps.peaks(r.tracks(motion, "LKNE RKNE")[..., 2].max(1))


@pytest.fixture(params=range(6))
def case(request, data):
    """A seeded random source, and five repetitions."""
    person, name = SETS[request.param % 3]
    return np.random.default_rng(request.param), r.repetitions(data, f"{name}_correct", person)[2:7]


def test_an_event_at_each_start_leaves_none_out(rehab_model, data):
    whole, borders = r.joined(r.repetitions(data))
    edit = rehab_model.edit_and_report(mishaps.marked(whole, borders[:-1], "Rep {}"), STEP)
    np.testing.assert_allclose(spans(edit.before)[:9, 0], borders[:9])
    assert len(steps_in(edit.motion)) == 10
    assert all(stretch.reason == "a pause" for stretch in edit.left_alone)


def test_stray_events_change_no_count(rehab_model, case):
    random, repetitions = case
    whole, borders = r.joined(repetitions)
    whole = mishaps.marked(whole, random.uniform(0, whole.frames, random.integers(2, 6)))
    if random.random() < 0.5:
        whole = mishaps.marked(whole, borders[:-1], "Rep {}")
    edit = rehab_model.edit_and_report(whole, STEP)
    assert np.digitize(spans(edit.before).mean(1), borders).tolist() == [1, 2, 3, 4, 5]
    assert len(steps_in(edit.motion)) == 5


def test_a_hold_is_part_of_its_repetition_and_keeps_its_length(rehab_model, case):
    random, repetitions = case
    holds = random.uniform(3, 7, 5)
    whole, _ = r.joined([mishaps.held(*each, random) for each in zip(repetitions, holds)])  # noqa: B905
    edit = rehab_model.edit_and_report(whole, STEP)
    assert len(edit.before.repetitions) == 5 and not edit.left_alone
    lifted = np.array([frames for _, frames in steps_in(edit.motion)]) / whole.rate
    assert ((lifted - holds > 0.3) & (lifted - holds < 2)).all()


@pytest.mark.parametrize("seconds", [3, 6])
def test_five_held_arm_raises_stay_five(rehab_model, data, seconds):
    raises = r.repetitions(data, "shoulder_abduction_incorrect", "s08")[2:7]
    whole, _ = r.joined([mishaps.held(each, seconds) for each in raises])
    edit = rehab_model.edit_and_report(whole, CORRECT)
    before, after = (mishaps.peaks(r.track(each, "RFIN")[:, 2]) for each in (whole, edit.motion))
    assert len(after) == 5 and edit.after["form"] == "correct"
    np.testing.assert_allclose(np.array(after)[:, 1], np.array(before)[:, 1], atol=0.8 * whole.rate)


def test_repetitions_that_are_cut_off_are_edited_too(rehab_model, case):
    random, repetitions = case
    whole, borders = r.joined(repetitions)
    peaks = borders[[0, 4]] + [mishaps.departure(repetitions[at]).argmax() for at in (0, 4)]
    first, stop = peaks + random.integers(4, 11, 2) * random.choice([-1, 1], 2)
    edit = rehab_model.edit_and_report(mishaps.cut(whole, first, stop), STEP)
    assert len(edit.before.repetitions) == 5 and not edit.left_alone
    knees = r.tracks(edit.motion, "LKNE RKNE")[..., 2].max(1)
    assert len(steps_in(edit.motion)) == 5
    assert knees[[0, -1]].min() > knees.min() + 60  # it begins and ends in the middle of a step


def test_a_gesture_within_a_set_is_no_repetition(packaged, shared):
    whole, _ = r.joined(r.repetitions(shared, "side_lunge_correct", "s07"))
    edit = packaged.edit_and_report(whole, STEP)
    assert len(steps_in(edit.motion)) == 10
    assert [one.reason for one in edit.left_alone] == [
        "unfamiliar: it is no part of the set around it"
    ]


def test_what_is_left_alone_is_reported(rehab_model, data):
    squats = r.repetitions(data, count=5)[1:]
    whole, borders = r.joined([*squats[:2], r.standing(squats[1], -1, 5), *squats[2:]])
    edit = rehab_model.edit_and_report(whole, STEP)
    [pause] = edit.left_alone
    assert [pause.start, pause.end] == pytest.approx(borders[2:4] / whole.rate, abs=0.8)
    assert f"left alone {pause.start:.1f} to {pause.end:.1f} s (a pause)" in edit.notes


@pytest.mark.parametrize("targets", [{"exercise": "sit_to_stand"}, CORRECT])
def test_the_value_that_it_has_changes_nothing(rehab_model, data, targets):
    source = r.clip(data, "sit_to_stand_correct_04", "s08")
    edit = rehab_model.edit_and_report(source, targets)
    assert edit.motion is source and edit.reached and "already reads as asked" in edit.notes[0]
    assert rehab_model.edit(source, targets, force=True) is not source


def test_repetitions_that_are_right_already_are_left(rehab_model, data):
    good, poor = (
        r.repetitions(data, f"deep_squat_{form}")[2:5] for form in ("correct", "incorrect")
    )
    whole, borders = r.joined([*good, r.standing(good[-1], -1, 0.1), *poor])
    edit = rehab_model.edit_and_report(whole, CORRECT)
    assert edit.left_alone[0].reason == "already as asked" and edit.reached
    np.testing.assert_array_equal(
        edit.motion.positions[: borders[2]], whole.positions[: borders[2]]
    )
    assert {one.values["form"] for one in edit.after.repetitions} == {"correct"}

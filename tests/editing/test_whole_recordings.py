from dataclasses import replace

import numpy as np
import pytest
import recordings as r

import modiffae

CORRECT, LUNGE = {"form": "correct"}, {"exercise": "side_lunge"}
both_edits = pytest.mark.parametrize("targets", [CORRECT, LUNGE], ids=["form", "exercise"])
RECORDINGS = [
    ("s01", "deep_squat_incorrect"),
    ("s05", "hurdle_step_incorrect"),
    ("s07", "shoulder_abduction_incorrect"),
    ("s08", "sit_to_stand_incorrect"),
]


def borders_of(score, rate):
    return np.array([[one.start, one.end] for one in score.repetitions]) * rate


@pytest.mark.parametrize(("person", "name"), RECORDINGS)
def test_repetitions_are_found(rehab_model, data, person, name):
    whole, borders = r.joined(r.repetitions(data, name, person))
    middles = borders_of(rehab_model.score(whole), whole.rate).mean(1)
    assert np.digitize(middles, borders).tolist() == list(range(1, 11))


@both_edits
@pytest.mark.parametrize(("person", "name"), RECORDINGS)
def test_no_seam_accelerates_more_than_the_source(rehab_model, data, person, name, targets):
    whole, _ = r.joined(r.repetitions(data, name, person))
    edit = rehab_model.edit_and_report(whole, targets)
    assert len(edit.after.repetitions) == 10
    accelerations = r.acceleration(edit.motion)
    for seam in borders_of(edit.after, whole.rate).round().astype(int).ravel()[1:-1]:
        assert accelerations[seam - 5 : seam + 4].max() <= r.acceleration(whole).max()


@both_edits
def test_long_standing_is_left_alone(rehab_model, data, targets):
    squats = r.repetitions(data, count=3)
    pieces = [r.standing(squats[0], 0, 12)]
    for squat in squats:
        pieces += [squat, r.standing(squat, -1, 12)]
    whole, borders = r.joined(pieces)
    edit = rehab_model.edit_and_report(whole, targets)
    old, new = (borders_of(each, 50).round().astype(int) for each in (edit.before, edit.after))
    assert len(old) == 3
    assert np.abs(old.ravel() - borders[1:-1]).max() < 50
    pauses = (
        np.array([0, *spans.ravel(), motion.frames]).reshape(-1, 2)
        for spans, motion in ((old, whole), (new, edit.motion))
    )
    for before, after in zip(*pauses, strict=True):
        was, now = whole.positions[slice(*before)], edit.motion.positions[slice(*after)]
        np.testing.assert_array_equal(now[100:-100], was[100:-100])
    assert r.acceleration(edit.motion).max() <= 1.5 * r.acceleration(whole).max()


def test_mixed_exercises_each_keep_their_own(rehab_model, data):
    names = ["deep_squat", "shoulder_abduction"]
    pieces = [m for name in names for m in r.repetitions(data, f"{name}_incorrect", "s05", 3)]
    # The two start from different poses, and nobody gets from one to the other in a frame.
    share = np.linspace(0, 1, 200)[:, None, None]
    lowering = (1 - share) * pieces[2].positions[-1] + share * pieces[3].positions[0]
    pause = [r.standing(pieces[2], -1, 3), replace(pieces[2], positions=lowering)]
    pieces[3:3] = [*pause, r.standing(pieces[3], 0, 3)]
    edit = rehab_model.edit_and_report(r.joined(pieces)[0], CORRECT)
    assert [one.values for one in edit.after.repetitions if one.familiar] == [
        {"exercise": name, **CORRECT} for name in names for _ in range(3)
    ]


def test_events_mark_the_borders_and_follow_them(packaged, example):
    whole, borders = r.joined([example, replace(example, positions=example.positions[::-1])] * 2)
    events = tuple(modiffae.Event("Event", frame / whole.rate) for frame in borders)
    edit = packaged.edit_and_report(replace(whole, events=events), LUNGE)
    np.testing.assert_allclose(borders_of(edit.before, whole.rate)[:, 0], borders[:-1])
    starts = [one.start for one in edit.after.repetitions]
    assert [event.time for event in edit.motion.events] == pytest.approx(
        [*starts, edit.motion.seconds]
    )


@both_edits
@pytest.mark.parametrize("count", [1, 3])
def test_from_and_to_leave_the_outside_untouched(rehab_model, data, targets, count):
    whole, borders = r.joined(r.repetitions(data))
    first, last = borders[3], borders[3 + count]
    edit = rehab_model.edit_and_report(whole, targets, start=first / 50, end=last / 50)
    assert len(edit.before.repetitions) == count
    assert edit.reached and edit.after.familiar
    positions = edit.motion.positions
    np.testing.assert_array_equal(positions[:first], whole.positions[:first])
    np.testing.assert_array_equal(positions[last - whole.frames :], whole.positions[last:])
    assert r.acceleration(edit.motion).max() <= 1.5 * r.acceleration(whole).max()


def test_a_stretch_with_its_timing_kept_adds_no_frames(packaged, example):
    whole, borders = r.joined([example, replace(example, positions=example.positions[::-1])] * 2)
    start, end = borders[2:4] / whole.rate
    edit = packaged.edit(whole, CORRECT, keep="timing", start=start, end=end, force=True)
    changed = np.flatnonzero((edit.positions != whole.positions).any((1, 2)))
    assert (changed[0], changed[-1] + 1) == tuple(borders[2:4])


@pytest.mark.parametrize(("start", "end"), [(2, 1), (1e9, None), (None, 0.05), (-1, 2)])
def test_an_empty_stretch_is_refused(packaged, example, start, end):
    with pytest.raises(modiffae.ModiffaeError, match="--from and --to"):
        packaged.score(example, start=start, end=end)


def test_a_form_edit_leaves_the_feet_where_they_stood(rehab_model, data):
    whole, _ = r.joined(r.repetitions(data, "sit_to_stand_incorrect", "s08"))
    edit = rehab_model.edit(whole, CORRECT)
    feet = [whole.names.index(name) for name in ("LHEE", "RHEE", "LTOE", "RTOE")]
    moved = (edit.positions - whole.positions[0])[:, feet].mean(1)
    assert np.linalg.norm(moved, axis=1).max() < 25

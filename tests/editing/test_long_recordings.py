"""A recording that is edited in pieces, against the same one edited whole."""

import tracemalloc
from dataclasses import replace
from functools import cache

import generated
import numpy as np
import pytest
import recordings as r

from modiffae import api
from modiffae.editing import pieces
from modiffae.errors import EditFailed, SubjectNeeded, UnfamiliarMotion
from modiffae.motion import Event
from modiffae.segments import stitching

ANN, RATE = generated.person("ann"), 25.0
CORRECT = {"form": "correct"}
markers = generated.MARKER_SETS["Plug-in Gait"]


@pytest.fixture(autouse=True)
def short_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_SECONDS", 24.0)
    monkeypatch.setattr(pieces, "_AHEAD", 8.0)


@pytest.fixture
def both(monkeypatch):
    """What some work gives in pieces, and whole."""

    def run(work, motion, *arguments, **options):
        assert pieces.is_long(motion)
        pieced = work(motion, *arguments, **options)
        with monkeypatch.context() as patch:
            patch.setattr(pieces, "PIECE_SECONDS", 1e6)
            return pieced, work(motion, *arguments, **options)

    return run


@cache
def exercise(name="deep_squat", count=22, side=None):
    return generated.perform_set(ANN, name, "incorrect", range(count), rate=RATE, side=side)


@cache
def squats():
    return markers(exercise())


@cache
def walk():
    return markers(generated.walk(ANN, seconds=55, radius=6, rate=2 * RATE))


def spans(score):
    return [(one.start, one.end) for one in score.repetitions]


def hardest(motion):
    return np.nanmax(np.linalg.norm(np.diff(motion.positions, 2, axis=0), axis=-1))


def assert_alike(pieced, whole):
    assert pieced.possible and pieced.reached == whole.reached
    assert pieced.after.values == whole.after.values
    for ours, theirs in (pieced.before, whole.before), (pieced.after, whole.after):
        np.testing.assert_allclose(spans(ours), spans(theirs), atol=0.5)
    assert hardest(pieced.motion) < 1.2 * hardest(whole.motion)
    ours, theirs = (
        np.array(
            [
                edit.motion.positions[np.linspace(start, end, 9, False).round().astype(int)]
                for start, end in np.multiply(spans(edit.after), RATE)
            ]
        )
        for edit in (pieced, whole)
    )
    height = np.ptp(whole.source.positions[0], axis=0).max()
    assert np.nanmean(np.linalg.norm(ours - theirs, axis=-1), (1, 2)).max() < 0.02 * height


def test_repetitions_with_events_and_what_is_told_of_them(both, packaged):
    events = [Event(f"Rep {n}", frame / RATE) for n, frame in enumerate(exercise().borders)]
    pieced, whole = both(packaged.edit_and_report, replace(squats(), events=tuple(events)), CORRECT)
    assert_alike(pieced, whole)
    assert pieced.notes == whole.notes and pieced.motion.provenance == whole.motion.provenance
    ours, theirs = ([one.time for one in edit.motion.events] for edit in (pieced, whole))
    np.testing.assert_allclose(ours, theirs, atol=0.1)
    sizes = {change.name: change.after for change in pieced.changes}
    for change in whole.changes[:5]:
        assert sizes[change.name] == pytest.approx(change.after, rel=0.03)
    for ours, theirs in zip(pieced.rhythms, whole.rhythms, strict=True):
        np.testing.assert_allclose(ours.repetitions, theirs.repetitions, atol=0.2)


def test_a_rig_goes_on_in_its_own_angles(both, packaged):
    rig = generated.RIGS["Mixamo"](exercise(count=16))
    example = markers(generated.perform(generated.person("bo"), "deep_squat"))
    pieced, whole = both(packaged.edit_and_report, rig, like=example)
    assert_alike(pieced, whole)
    made = pieced.motion
    np.testing.assert_allclose(made.rig.world_pose()[0], made.positions, atol=1e-6)
    assert np.abs(np.diff(made.rig.values, axis=0)).max() < 90
    assert np.diff(made.source_frames).min() > 0 and made.source_frames[-1] == rig.frames - 1


def test_squats_take_the_side_of_lunges_at_the_end(both, packaged):
    lunges = markers(exercise("inline_lunge", 3, "left"))
    first = markers(exercise(count=14))
    step = first.positions[-1] + np.linspace(0, 1, 75)[:, None, None] * (
        lunges.positions[0] - first.positions[-1]
    )
    motion, _ = r.joined([first, replace(first, positions=step), lunges])
    pieced, whole = both(packaged.edit, motion, {"exercise": "hurdle_step"}, force=True)
    for made in pieced, whole:
        left, right = (r.track(made, name)[:, 2] for name in ("LKNE", "RKNE"))
        assert (left - right).max() > 150 > (right - left).max()


def test_a_window_and_a_fault_are_told_in_the_recordings_time(both, packaged):
    positions, knees = squats().positions.copy(), [squats().names.index(s + "KNE") for s in "LR"]
    positions[1000:1100, knees] = positions[1000:1100, knees[::-1]]
    motion = replace(squats(), positions=positions)
    pieced, whole = both(packaged.edit_and_report, motion, CORRECT, start=26, end=48, keep=["arms"])
    assert_alike(pieced, whole)
    assert "LKNE and RKNE are swapped between 40.0 and 44.0 s, and are put back" in pieced.notes
    np.testing.assert_array_equal(pieced.motion.positions[:650], positions[:650])
    np.testing.assert_array_equal(pieced.motion.positions[1200:], positions[1200:])


def test_someone_who_comes_late_keeps_the_timing_throughout(packaged):
    ann, other = r.prefixed(squats(), "Ann"), r.prefixed(r.moved(squats(), 0, (2000, 0, 0)), "Bo")
    positions = np.concatenate([ann.positions, other.positions], 1)
    positions[:900, len(ann.names) :] = np.nan
    motion = replace(ann, names=ann.names + other.names, positions=positions)
    with pytest.raises(SubjectNeeded):
        packaged.edit(motion, CORRECT)
    edit = packaged.edit_and_report(motion, CORRECT, subject="Ann")
    assert edit.subject == "Ann" and edit.reached
    others = slice(None), slice(len(ann.names), None)
    np.testing.assert_allclose(edit.motion.positions[others], positions[others], atol=1e-9)


def test_a_long_absence_is_left_alone(packaged):
    half = markers(exercise(count=8))
    nobody = replace(half, positions=np.full((1500, len(half.names), 3), np.nan))
    edit = packaged.edit_and_report(r.joined([half, nobody, half])[0], CORRECT)
    assert edit.reached and len(edit.after.repetitions) == 16
    assert np.isnan(edit.motion.positions[:, 0, 0]).sum() == 1500
    assert "no body is found" in [one.reason for one in edit.left_alone]


def test_memory_does_not_grow_with_length(packaged):
    def beyond_the_result(rounds):
        forth = markers(exercise(count=8))
        motion, _ = r.joined([forth, replace(forth, positions=forth.positions[::-1])] * rounds)
        tracemalloc.start()
        try:
            made = packaged.edit(motion, CORRECT)
            return tracemalloc.get_traced_memory()[1] - made.positions.nbytes
        finally:
            tracemalloc.stop()

    assert beyond_the_result(3) < 1.5 * beyond_the_result(1)


def test_a_jolt_at_a_seam_fails_the_physical_check(packaged, monkeypatch):
    monkeypatch.setattr(stitching, "_blend", lambda earlier, later, shares: later + [60, 0, 0])
    with pytest.raises(EditFailed, match="peak acceleration"):
        packaged.edit(markers(exercise(count=16)), CORRECT)


def test_what_changes_nothing_or_is_unfamiliar(packaged):
    assert packaged.edit(squats(), CORRECT, 0) is squats()
    with pytest.raises(UnfamiliarMotion):
        packaged.edit(walk(), CORRECT)
    with pytest.raises(UnfamiliarMotion, match=r"no whole repetition, such as 4\d\.\d to"):
        packaged.edit(squats(), CORRECT, start=45, end=45.5)


@pytest.mark.parametrize("keep", [(), ("steps",)])
def test_strides_go_on_in_step(both, keep):
    pieced, whole = both(api.packaged("walking").edit_and_report, walk(), {"speed": 1.7}, keep=keep)
    assert pieced.possible and pieced.after["speed"] == pytest.approx(1.7, abs=0.02)
    np.testing.assert_allclose(spans(pieced.before), spans(whole.before), atol=0.1)
    assert abs(len(pieced.after.repetitions) - len(whole.after.repetitions)) <= (not keep)
    assert hardest(pieced.motion) < 1.15 * hardest(whole.motion)
    assert (
        np.linalg.norm(np.subtract(*(r.track(e.motion, "C7")[-1] for e in (pieced, whole)))) < 150
    )
    # Out of step, the two pieces' swings would cancel.
    swing = np.linalg.norm(r.track(pieced.motion, "LHEE") - r.track(pieced.motion, "RHEE"), axis=1)
    widest = [swing[round(a * 50) : round(b * 50)].max() for a, b in spans(pieced.after)[1:-1]]
    assert min(widest) > 0.9 * np.median(widest)
    assert [len(one.bouts) for one in pieced.rhythms] == [1, 1]
    assert len(pieced.notes) == len(whole.notes)


def test_bouts_with_their_gait_events(both):
    there_and_back = markers(generated.walk_and_return(ANN, metres=22.0, rate=2 * RATE))
    strikes = api.packaged("walking").score(there_and_back).repetitions
    events = tuple(Event("Foot Strike", one.start + 0.3, "Left") for one in strikes)
    motion = replace(there_and_back, events=events)
    pieced, whole = both(api.packaged("walking").edit_and_report, motion, {"speed": 1.7})
    assert pieced.possible and hardest(pieced.motion) < 1.15 * hardest(whole.motion)
    assert [one.reason for one in pieced.left_alone] == [one.reason for one in whole.left_alone]
    ours, theirs = ([one.time for one in edit.motion.events] for edit in (pieced, whole))
    assert abs(len(ours) - len(theirs)) <= 1 and np.diff(ours).min() > 0.6


@pytest.mark.parametrize("motion", [squats, walk])
def test_scores_are_of_the_whole(both, motion):
    pieced, whole = both(api.score_by_movement, motion(), measures=True)
    assert pieced.values == pytest.approx(whole.values, abs=0.01)
    np.testing.assert_allclose(spans(pieced), spans(whole), atol=0.5)
    assert all(one.measures for one in pieced.repetitions)
    assert [one.rival for one in pieced.reasons] == [one.rival for one in whole.reasons]


def test_a_long_stand_is_no_part_of_the_bout_after_it():
    there_and_back = markers(generated.walk_and_return(ANN, rate=2 * RATE))
    stand, trunk = r.standing(there_and_back, 0, 8), r.track(there_and_back, "C7")
    # One foot shifts back and creeps forwards, so that the ankles are furthest apart early on.
    shares = np.interp(range(stand.frames), [0, 40, stand.frames], [0, -0.08, 0])
    creep = np.outer(shares, (trunk[200] - trunk[0]) * [1, 1, 0])
    for name in ("LANK", "LHEE", "LTOE"):
        stand.positions[:, stand.names.index(name)] += creep
    motion, _ = r.joined([stand, there_and_back])
    edit = api.packaged("walking").edit_and_report(motion, {"speed": 1.7})
    assert edit.possible and edit.before.repetitions[0].start > 8

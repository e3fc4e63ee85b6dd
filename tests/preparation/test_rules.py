from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from modiffae import formats
from modiffae.motion import Event
from modiffae.preparation import Settings


@pytest.mark.parametrize(
    ("name", "topic"),
    [
        ("fall", "low head"),
        ("squat_fall", "low head"),
        ("static", "inactive"),
        ("overlong", "too long"),
        ("one_frame", "unusable"),
        ("broken", "unusable"),
    ],
)
def test_a_planted_fault_is_dropped_with_its_reason(faulty, name, topic):
    decision = faulty.decided[f"{name}.c3d"]
    assert (decision.keep, decision.topic) == (False, topic)
    assert not (faulty.clean / f"{name}.c3d").exists()


def test_sound_squats_and_shoulder_exercises_are_left_whole(faulty):
    sound = [each for file, each in faulty.decided.items() if "/" in file]
    assert len(sound) == 12
    assert all(each.keep and not each.reasons and not each.mirror for each in sound)


def test_a_t_pose_is_trimmed_with_the_lowering_of_the_arms(faulty):
    decision = faulty.decided["t_pose.c3d"]
    assert (decision.keep, decision.topic) == (True, "T-pose")
    assert 76 <= decision.first <= 88  # the movement starts at frame 85


def test_a_closing_t_pose_is_trimmed_but_not_a_movement_that_ends_in_one(folder):
    folder.fill("deep_squat", numbers=[2])
    sound = folder.clip("s05/shoulder_abduction_correct_04")
    backwards = folder.with_t_pose(sound).positions[::-1]
    folder.add("closing.c3d", replace(sound, positions=backwards), "a")
    folder.add("raise.c3d", replace(sound, positions=backwards[-90:]), "b")
    folder.prepare()
    assert abs(folder.decided["closing.c3d"].stop - sound.frames) < 10
    assert folder.decided["raise.c3d"].reasons == ()


def test_arms_spread_for_balance_are_no_t_pose(real_folder):
    folder = real_folder  # the habit is the real s07's
    folder.fill("side_lunge", people=["s07"], numbers=[1, 3, 4, 6])
    folder.fill("sit_to_stand", people=["s07"], numbers=[2])
    assert [each.reasons for each in folder.prepare(Settings(mirror=False)).decisions] == [()] * 5


def test_the_right_side_wins_even_if_most_work_on_the_left(folder):
    folder.fill("shoulder_abduction", people=("s07", "s10", "s01")).prepare()
    mirrored = {each.row.performer for each in folder.outcome.decisions if each.mirror}
    assert mirrored == {"s07", "s10"}
    for row in folder.outcome.rows:
        clip = formats.read(row.path)
        left, right = (np.ptp(clip.positions[:, clip.names.index(n), 2]) for n in ("LFIN", "RFIN"))
        assert right > 3 * left


@pytest.mark.parametrize("labels", [("raiseLeft", "raiseRight"), ("L", "R"), ("links", "rechts")])
def test_nothing_is_mirrored_against_a_label(folder, labels):
    for person, label in zip(("s07", "s05"), labels, strict=True):
        for number in (2, 3, 4):
            name = f"{person}/shoulder_abduction_correct_{number:02}"
            folder.add(f"{name}.c3d", folder.clip(name), label, person)
    outcome = folder.prepare()
    assert not any(each.mirror for each in outcome.decisions)
    assert any("mirrored" in note for note in outcome.notes)


def test_held_out_rows_change_nothing_for_the_training_rows(folder):
    before = folder.fill("shoulder_abduction").prepare()
    clips = {row.file: row.path.read_bytes() for row in before.rows}
    slow = replace(folder.clip("s07/shoulder_abduction_correct_02"), rate=13)
    for number in range(8):
        folder.add(f"test/{number}.c3d", slow, "shoulder_abduction", "s07", "test")
    after = folder.prepare()
    assert {row.file: row.path.read_bytes() for row in after.rows} == clips
    assert {each.topic for each in after.decisions[6:]} == {"too long"}


def joined(folder, name):
    clips = [folder.clip(f"{name}_{number:02}") for number in range(1, 11)]
    positions = np.concatenate([clip.positions for clip in clips])
    return replace(clips[0], positions=positions), np.cumsum([0, *(c.frames for c in clips)])


def test_uncut_recordings_are_cut_by_their_motion(folder):
    borders = {}
    for kind in ("deep_squat", "shoulder_abduction"):
        motion, borders[f"{kind}.c3d"] = joined(folder, f"s05/{kind}_correct")
        folder.add(f"{kind}.c3d", motion, kind)
    outcome = folder.prepare()
    assert [row.file for row in outcome.rows[:2]] == ["deep_squat_01.c3d", "deep_squat_02.c3d"]
    for file, known in borders.items():
        middles = [(d.first + d.stop) / 2 for d in outcome.decisions if d.row.file == file]
        assert np.searchsorted(known, middles).tolist() == list(range(1, 11))


def test_events_cut_exactly_and_cutting_can_be_turned_off(folder):
    motion, borders = joined(folder, "s01/deep_squat_correct")
    events = tuple(Event("Event", frame / motion.rate) for frame in borders[1:5])
    short = replace(motion, positions=motion.positions[: borders[5]], events=events)
    folder.add("marked.c3d", short, "squat")
    spans = [(each.first, each.stop) for each in folder.prepare().decisions]
    assert spans == list(pairwise(borders[:6]))  # the motion shows the first and the last
    assert [row.file for row in folder.prepare(Settings(cut=False)).rows] == ["marked.c3d"]
    assert not list(folder.clean.glob("marked_*"))

"""Edits of recordings obey the floor and the body, for every target and also when doubled."""

import numpy as np
import pytest
import recordings as r

SOURCES = [
    ("s01", "hurdle_step_incorrect_04"),
    ("s02", "side_lunge_correct_04"),
    ("s05", "shoulder_rotation_incorrect_04"),
    ("s07", "deep_squat_incorrect_04"),
    ("s08", "inline_lunge_correct_04"),
    ("s08", "side_lunge_correct_04"),
    ("s08", "leg_raise_correct_04"),
    ("s10", "shoulder_abduction_correct_04"),
]
RIGID = ["LFHD RBHD", "RFHD LBHD", "LWRA LWRB", "RWRA RWRB", "LPSI RPSI", "LANK LHEE", "RANK RHEE"]


@pytest.fixture(scope="module", params=[1, 2], ids=["strength 1", "strength 2"])
def edits(request, rehab_model, data):
    """(description, source, edit) for each source and each value of each attribute."""
    sources = [r.clip(data, name, person) for person, name in SOURCES]
    return [
        (f"{source.source} to {value}", source, edit.motion)
        for attribute in rehab_model.attributes
        for value in attribute.values
        for source, edit in zip(
            sources,
            rehab_model.edit_many(sources, {attribute.name: value}, request.param, force=True),
            strict=True,
        )
    ]


@pytest.fixture(scope="module")
def recorded(rehab_model, data):
    """Each source person's own clips of every exercise."""
    return {
        person: [
            r.clip(data, f"{exercise}_{form}_04", person)
            for exercise in rehab_model.attributes[0].values
            for form in ("correct", "incorrect")
        ]
        for person in dict(SOURCES)
    }


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def degrees_towards(bone, way):
    return np.degrees(np.arcsin((unit(bone) * unit(way)).sum(-1)))


def knees_backwards(motion):
    """Degrees by which a shank points ahead of its thigh, seen along the line of the hips."""
    left, right = (r.tracks(motion, f"{side}ASI {side}PSI").mean(1) for side in "LR")
    bends = []
    for side, hip in (("L", left), ("R", right)):
        knee, ankle = r.track(motion, f"{side}KNE"), r.track(motion, f"{side}ANK")
        bends.append(degrees_towards(ankle - knee, np.cross(knee - hip, left - right)))
    return np.nan_to_num(bends, nan=-90).max()


def elbows_backwards(motion):
    """Degrees by which a forearm points behind an upper arm that hangs within 45° of the trunk.

    A forearm folded up to the shoulder may lie on any side of it, and is not counted.
    """
    left, right = r.track(motion, "LSHO"), r.track(motion, "RSHO")
    down = r.tracks(motion, r.PELVIS).mean(1) - (left + right) / 2
    bends = []
    for side, shoulder in (("L", left), ("R", right)):
        elbow = r.track(motion, f"{side}ELB")
        forearm = r.tracks(motion, f"{side}WRA {side}WRB").mean(1) - elbow
        behind = degrees_towards(forearm, np.cross(left - right, elbow - shoulder))
        hanging = degrees_towards(elbow - shoulder, down) > 45
        extended = degrees_towards(forearm, elbow - shoulder) > 0
        bends.append(np.where(hanging & extended, behind, -90))
    return np.nanmax(bends)


def foot_heights(motion):
    return r.tracks(motion, r.FEET)[..., 2]


def test_feet_are_neither_under_the_floor_nor_both_in_the_air(edits, recorded):
    floors = {
        person: np.nanmin(np.concatenate([foot_heights(clip) for clip in clips]), 0)
        for person, clips in recorded.items()
    }
    for what, source, edit in edits:
        above = foot_heights(edit) - floors[source.source.split("/")[-2]]
        assert above.min() > -10, what
        assert above.min(1).max() < 70, what


@pytest.mark.parametrize("backwards", [knees_backwards, elbows_backwards])
def test_no_hinge_bends_further_back_than_in_the_recordings(edits, recorded, backwards):
    furthest = max(backwards(clip) for clips in recorded.values() for clip in clips)
    worst = max((backwards(edit), what) for what, _, edit in edits)
    assert worst[0] <= furthest + 3, worst  # markers wander on the skin by about as much


def test_rigid_segments_stay_rigid(edits):
    for what, source, edit in edits:
        for pair in map(str.split, RIGID):
            before, after = r.distance(source, *pair), r.distance(edit, *pair)
            assert np.nanmin(before) - 5 < after.min(), (what, pair)
            assert after.max() < np.nanmax(before) + 5, (what, pair)


@pytest.mark.parametrize("exercise", ["deep_squat", "shoulder_abduction"])
def test_feet_that_should_stand_do_not_slide(rehab_model, data, exercise):
    edit = rehab_model.edit(r.clip(data, "hurdle_step_correct_04"), {"exercise": exercise})
    assert r.foot_slide(edit) < 22


@pytest.mark.parametrize(
    "name", ["hurdle_step_incorrect", "leg_raise_correct", "side_lunge_correct"]
)
@pytest.mark.parametrize("person", ["s01", "s05", "s08"])
def test_no_foot_of_the_old_movement_hangs_in_the_air(rehab_model, data, person, name):
    squat = rehab_model.edit(r.clip(data, f"{name}_05", person), {"exercise": "deep_squat"})
    soles = [r.tracks(squat, f"{side}HEE {side}TOE")[..., 2].min(1) for side in "LR"]
    assert np.ptp(soles) < 35

"""Real files from elsewhere, with no mapping and no training."""

import json

import numpy as np
import pytest

import modiffae
from modiffae.errors import MappingNeeded, SubjectNeeded

CORRECT = {"form": "correct"}
# These hold no pelvis and two legs, or name none of their points.
NO_BODY = ("phasespace", "motive_rigid_body", "qualisys_qtm", "nexus2_trajectories", "kaydara")


def test_other_laboratories_exercises_are_edited_and_their_other_movements_refused(
    packaged, shared
):
    expected = json.loads((shared / "outside/expected.json").read_text())
    motions = [modiffae.read(shared / "outside" / name) for name in expected]
    edits = dict(zip(expected, packaged.edit_many(motions, CORRECT), strict=True))
    made = {name: edit for name, edit in edits.items() if not isinstance(edit, Exception)}
    assert sum(edit.before["exercise"] in expected[name] for name, edit in made.items()) >= 19
    others = (
        motion for motion, allowed in zip(motions, expected.values(), strict=True) if not allowed
    )
    assert sum(packaged.score(motion).familiar for motion in others) <= 2


@pytest.mark.parametrize("name", ["STS1", "squats1", "squatsAsym1"])
def test_five_repetitions_are_counted(packaged, shared, name):
    score = packaged.score(modiffae.read(shared / f"outside/stanford_{name}.trc"))
    assert [one.familiar for one in score.repetitions] == [True] * 5


@pytest.mark.parametrize(
    "name", ["c3d/squat_53_markers_prefixed.c3d", "trc/squat_metres_two_tab_names.trc"]
)
def test_squats_on_other_marker_sets_are_edited(packaged, shared, name):
    edit = packaged.edit_and_report(modiffae.read(shared / "formats" / name), CORRECT)
    assert edit.before["exercise"] == "deep_squat" and edit.reached
    knees = next(change for change in edit.changes if change.name == "left knee range")
    assert knees.after > knees.before


@pytest.mark.parametrize("pattern", ["formats/*/*", "walks/*", "speeds/*.c3d", "tennis/*/*0.bvh"])
def test_every_file_with_legs_is_bound_and_comes_back_at_strength_0(packaged, shared, pattern):
    paths = sorted(shared.glob(pattern))
    assert paths
    for path in paths:
        motion = modiffae.read(path)
        if any(word in path.name for word in NO_BODY):
            with pytest.raises(MappingNeeded):
                packaged.edit(motion, CORRECT, 0)
            continue
        try:
            same = packaged.edit(motion, CORRECT, 0)
        except SubjectNeeded as asked:
            same = packaged.edit(motion, CORRECT, 0, subject=asked.subjects[0])
        np.testing.assert_array_equal(same.positions, motion.positions, err_msg=path.name)


@pytest.mark.parametrize("pattern", ["walks/*", "speeds/*.c3d"])
def test_walks_are_refused(packaged, shared, pattern):
    scores = list(packaged.score_many(map(modiffae.read, shared.glob(pattern))))
    assert scores and not any(score.familiar for score in scores)

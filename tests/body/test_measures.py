"""Angles, hinges and names, on bodies whose answers are known."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from modiffae.body.angles import joint_angles
from modiffae.body.frames import usual_place
from modiffae.body.names import pairs_by_name
from modiffae.body.own.marker_set import find_names
from modiffae.cleanup.hinges import straighten
from modiffae.differences.measures import Column
from modiffae.differences.profile import profile_of
from modiffae.editing.changes import changes_between
from modiffae.features.clip import Clip

UP = np.array([0.0, 0, 1])
LIMBS = {"knee": ("hip", "ankle", 1), "elbow": ("shoulder", "wrist", -1)}


@pytest.fixture
def body(packaged):
    return packaged.trained.body


def bent(body, joint, degrees):
    """The reference pose (frames, points, 3) with a left limb hanging straight, then flexed."""
    top, end, way = LIMBS[joint]
    top, hinge, end = (list(body.landmarks[f"left {part}"]) for part in (top, joint, end))
    beyond = sorted(body.chain.below(hinge) - set(hinge))
    pose = body.reference.copy()
    pose[hinge] = pose[top].mean(0) - 0.4 * UP
    pose[beyond] += pose[hinge] - 0.3 * UP - pose[end].mean(0)
    turns = Rotation.from_rotvec(np.outer(degrees, [way, 0, 0]), degrees=True).as_matrix()
    points = np.tile(pose, (len(degrees), 1, 1))
    points[:, beyond] = pose[hinge] + (pose[beyond] - pose[hinge]) @ turns.swapaxes(1, 2)
    return points


@pytest.mark.parametrize("joint", LIMBS)
def test_joint_angles(body, joint):
    angles = joint_angles(bent(body, joint, [0, 35, 120]), body.landmarks, UP)
    np.testing.assert_allclose(angles[f"left {joint}"], [0, 35, 120], atol=0.05)


@pytest.mark.parametrize("axes", [(1, 1, 1), (1, -1, 1)], ids=["right-handed", "left-handed"])
@pytest.mark.parametrize(
    ("angle", "part", "pivot", "axis"),
    [
        ("trunk", "chest", "pelvis", (1, 0, 0)),
        ("trunk, to the left", "chest", "pelvis", (0, 1, 0)),
        ("trunk, twisted left", "chest", "pelvis", (0, 0, 1)),
        ("left hip", "left knee", "left hip", (-1, 0, 0)),
        ("right hip, outwards", "right knee", "right hip", (0, 1, 0)),
        ("left knee", "left ankle", "left knee", (1, 0, 0)),
    ],
)
def test_angles_have_signs_and_planes(body, angle, part, pivot, axis, axes):
    points = bent(body, "knee", [0, 0, 0])
    moved = sorted(body.chain.below([body.names.index(part)]) | {body.names.index(part)})
    centre = points[:, [body.names.index(pivot)]]
    turns = Rotation.from_rotvec(np.outer([0, 20, -15], axis), degrees=True).as_matrix()
    points[:, moved] = centre + (points[:, moved] - centre) @ turns.swapaxes(1, 2)
    degrees = joint_angles(points * axes, body.landmarks, UP)[angle]
    np.testing.assert_allclose(degrees - degrees[0], [0, 20, -15], atol=1.5)


@pytest.mark.parametrize(
    ("lacking", "lost"),
    [
        ("left wrist", {"left elbow"}),
        ("right knee", {"right knee", "right hip", "right hip, outwards"}),
        ("left toe", set()),
    ],
)
def test_an_absent_landmark_takes_only_its_own_angles(body, lacking, lost):
    points = bent(body, "knee", [0, 35, 120])
    fewer = {name: own for name, own in body.landmarks.items() if name != lacking}
    whole, angles = (joint_angles(points, each, UP) for each in (body.landmarks, fewer))
    assert whole.keys() - angles.keys() == lost
    for name, degrees in angles.items():
        np.testing.assert_allclose(degrees, whole[name])


@pytest.mark.parametrize("joint", LIMBS)
def test_only_a_backward_bend_is_straightened(body, joint):
    points = bent(body, joint, [140, 40, 0, -45, -80])
    straightened = straighten(body, points, bent(body, joint, [0] * 5))
    np.testing.assert_array_equal(straightened[:3], points[:3])
    assert np.abs(joint_angles(straightened, body.landmarks, UP)[f"left {joint}"][3:]).max() < 20
    np.testing.assert_allclose(body.pose.split(straightened)[1], body.pose.split(points)[1])
    np.testing.assert_array_equal(straighten(body, points, points), points)


def test_changes_against_known_answers(body):
    def measured(degrees, frames):
        points = bent(body, "knee", np.linspace(0, degrees, frames))
        return profile_of(body, [Clip(points, 25)], 1)

    changes = {one.name: one for one in changes_between(measured(30, 50), measured(90, 100))}
    assert str(next(iter(changes.values()))) == "left knee range: 30° to 90° (+60)"
    assert str(changes["duration"]) == "duration: 2.00 s to 4.00 s (+2.00)"
    assert not any(one.size for one in changes.values() if one.side == "right")


def test_peak_speed_is_in_real_metres(body):
    gliding = body.reference + np.arange(100)[:, None, None] * [0.02, 0, 0]
    measured = profile_of(body, [Clip(gliding, 100)], 0.9)
    assert measured.mean(Column("peak speed")) == pytest.approx(1.8)


def test_a_rider_keeps_its_distance_from_the_axis():
    local = np.array([[0.1, 0.03, 0.04], [0.3, 0.03, -0.04]])
    np.testing.assert_allclose(usual_place(local), [0.2, 0.05, 0], atol=1e-6)


def test_a_mapping_comes_before_names_and_aliases():
    names = ["Ann:l_toe", "RTOE", "LFWT"]
    found = find_names(["LTOE", "RTOE", "LASI", "C7"], names, {"LFWT": "LASI"}, {})
    assert found == {"LTOE": 0, "RTOE": 1, "LASI": 2}
    exchanged = {"LTOE": "RTOE", "RTOE": "LTOE"}
    assert find_names(["LTOE", "RTOE"], names, {}, exchanged) == {"LTOE": 1, "RTOE": 0}


def test_sides_are_paired_by_name():
    names = ["Root", "LowerBack", "RKNE", "LKNE", "hand_l", "hand_r", "LeftArm", "RightArm"]
    assert pairs_by_name(names) == [(3, 2), (4, 5), (6, 7)]

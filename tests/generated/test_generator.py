"""The generator is the other tests' ground truth, so it is checked against plain geometry."""

import numpy as np
import pytest

import generated as g
import modiffae

PEOPLE = [g.person(number) for number in range(6)]
VARIANTS = [
    *((name, {}) for name in g.EXERCISES | g.TECHNIQUES),
    ("deep_squat", {"arms": "hips"}),
    ("deep_squat", {"arms": "forward"}),
    ("sit_to_stand", {"seated": True}),
]
COUNTS = {
    "Plug-in Gait": 39,
    "CMU": 41,
    "Helen Hayes": 25,
    "OpenCap": 43,
    "Motive": 41,
    "Qualisys sports": 41,
    "Kinect v2": 25,
    "Azure Kinect": 32,
    "OpenPose BODY_25": 25,
    "COCO-17": 17,
    "Halpe-26": 22,
    "MediaPipe": 33,
    "SMPL": 24,
}


@pytest.fixture(scope="module", params=VARIANTS, ids=str)
def takes(request):
    name, options = request.param
    forms = ("correct", "incorrect")
    return [g.perform_set(who, name, form, **options) for who in PEOPLE for form in forms]


def test_a_foot_is_planted_and_none_is_under_the_floor(takes):
    for take in takes:
        toes = np.stack([take.joints[f"{side} toe"] for side in ("left", "right")])
        assert np.ptp(toes, axis=1).max(1).min() < 1e-6, take.label
        assert 0.01 < toes[..., 2].min() < 0.03, take.label


def test_knees_bend_backwards_and_elbows_forwards(takes):
    limbs = {("hip", "knee", "ankle"): -1, ("shoulder", "elbow", "wrist"): 1}
    for take in takes:
        for (top, middle, end), way in limbs.items():
            for side in ("left", "right"):
                lower = take.joints[f"{side} {end}"] - take.joints[f"{side} {middle}"]
                ahead, aside, _ = np.einsum("fij,fi->jf", take.turns[f"{side} {top}"], lower)
                bends = np.degrees(np.arcsin(way * ahead / np.linalg.norm(lower, axis=1) * 0.999))
                assert bends.min() > (-4 if middle == "knee" else -1e-6), take.label  # knees lock
                assert np.abs(aside).max() < 1e-9, take.label


def test_repetitions_differ_and_join_without_a_jump(takes):
    for take in takes:
        joints = np.stack(list(take.joints.values()), 1)
        steps = np.linalg.norm(np.diff(joints, axis=0), axis=-1).max(1)
        assert steps[take.borders[1:-1] - 1].max() < 0.002, take.label
        first, second = joints[(take.borders[:2] + take.borders[1:3]) // 2]
        assert 0.001 < np.linalg.norm(first - second, axis=1).mean() < 0.12, take.label


def test_a_set_is_its_repetitions_and_the_side_is_the_persons():
    who = g.person("ann", side="left")
    whole = g.perform_set(who, "leg_raise").joints
    pieces = [g.perform(who, "leg_raise", number=number).joints["left toe"] for number in (1, 2, 3)]
    np.testing.assert_allclose(np.concatenate(pieces), whole["left toe"])
    assert whole["left toe"][:, 2].max() > 0.5 > 0.03 > whole["right toe"][:, 2].max()


@pytest.mark.parametrize("name", g.SYSTEMS)
def test_a_saved_file_has_its_points_by_the_true_joints(name, tmp_path):
    system, take = g.SYSTEMS[name], g.perform(PEOPLE[0], "side_lunge")
    path = tmp_path / ("take.bvh" if name in g.RIGS else "take.c3d")
    modiffae.write(system(take), path)
    motion, truth = modiffae.read(path), system.truth(take)
    assert len(motion.names) == COUNTS.get(name, len(system.sites))
    thigh = np.linalg.norm(truth["left hip"][0] - truth["left knee"][0])
    for joint in ("left knee", "right knee", "left ankle", "right shoulder"):
        nearest = np.linalg.norm(motion.positions - truth[joint][:, None], axis=-1).max(0).min()
        assert nearest < thigh * (0.2 if name in g.MARKER_SETS else 0.001), joint


@pytest.mark.parametrize(("name", "degrees"), [("Mixamo", 90), ("Unreal", 45), ("nameless", 0)])
def test_rest_poses(name, degrees):
    system = g.RIGS[name]
    joints = system(g.perform(PEOPLE[0], "empi")).rig.joints
    forearm = np.array(joints[list(system.sites.values()).index("left wrist")].offset)
    down = -forearm[2 if name == "Unreal" else 1] / np.linalg.norm(forearm)
    assert np.degrees(np.arccos(down)) == pytest.approx(degrees, abs=0.1)

"""Segment poses in C3D, with ezc3d as the other program."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from modiffae import formats
from modiffae.body.human.binding import bind_human

ezc3d = pytest.importorskip("ezc3d")
LEG = ("thigh", "shank", "foot", "toes")
NAMES = ["worldbody", "pelvis", "torso", *(f"{side}_{part}" for side in "lr" for part in LEG)]
NAMES = [f"{name}_4X4" for name in NAMES]


def squatting(degrees):
    """Poses (frames, segments, 4, 4) of a body that faces +Y, with its hips bent by `degrees`."""

    def pose(bend, offset):
        matrices = np.tile(np.eye(4), (len(degrees), 1, 1))
        matrices[:, :3, :3] = Rotation.from_euler("x", np.outer(degrees, [bend]), True).as_matrix()
        matrices[:, :3, 3] = offset
        return matrices

    pelvis = pose(0, [100, 200, 900])
    poses = [pose(0, 0), pelvis, pelvis @ pose(0, [0, 0, 550])]
    for x in (-90, 90):
        above = pelvis
        for link in ((1, [x, 0, 0]), (-2, [0, 0, -420]), (1, [0, 0, -410]), (0, [0, 140, -50])):
            poses.append(above := above @ pose(*link))
    return np.stack(poses, axis=1)


def poses_in(path):
    return ezc3d.c3d(str(path))["data"]["rotations"].transpose(3, 2, 0, 1)


@pytest.fixture
def write_poses(tmp_path):
    def write(poses, ratio=1, markers=0, names=NAMES):
        file = ezc3d.c3d()
        point = file["parameters"]["POINT"]
        point["RATE"]["value"], point["UNITS"]["value"] = [50], ["mm"]
        point["LABELS"]["value"] = [f"M{at}" for at in range(markers)]
        file["data"]["points"] = np.ones((4, markers, len(poses) // ratio))
        file["data"]["rotations"] = poses.transpose(2, 3, 1, 0)
        file.add_parameter("ROTATION", "RATE", [50.0 * ratio])
        file.add_parameter("ROTATION", "LABELS", names)
        file.write(str(tmp_path / "poses.c3d"))
        return tmp_path / "poses.c3d"

    return write


@pytest.fixture
def written(tmp_path):
    def write(motion):
        formats.write(motion, tmp_path / "out.c3d")
        return poses_in(tmp_path / "out.c3d")

    return write


@pytest.mark.parametrize(("ratio", "markers"), [(1, 0), (2, 0), (1, 2), (2, 2)])
def test_poses_are_read_as_joints_and_written_back(write_poses, written, ratio, markers):
    poses = squatting(np.linspace(0, 60, 20))
    poses[4, 3, :3] = np.nan
    path = write_poses(poses, ratio, markers)
    motion, step = formats.read(path), ratio if markers else 1
    assert (motion.names[markers:], motion.rate, motion.units) == (NAMES, 50 * ratio / step, "mm")
    np.testing.assert_allclose(motion.positions[:, markers:], poses[::step, :, :3, 3], atol=1e-3)
    assert formats.holds_joints(motion) == (not markers)
    assert formats.losses(motion, ".c3d") == []
    assert "rotations" in formats.losses(motion, ".trc")[0]
    np.testing.assert_array_equal(written(motion)[:, :, :3], poses_in(path)[:, :, :3])


def test_rotations_without_origins_are_kept(write_poses, written):
    poses = squatting(np.linspace(0, 60, 20))
    poses[..., :3, 3] = 0
    np.testing.assert_allclose(written(formats.read(write_poses(poses, 1, 2))), poses, atol=1e-6)


def test_poses_that_are_cut_off_are_refused(write_poses, refusal):
    for markers in (0, 2):
        content = write_poses(squatting(np.zeros(20)), markers=markers).read_bytes()
        assert "cut off" in refusal(content[:-2000], "a.c3d")


def test_a_long_file_of_poses(write_poses):
    poses = np.tile(squatting([10])[:, 1:2], (66_001, 1, 1, 1))
    for markers in (0, 1):
        assert formats.read(write_poses(poses, 1, markers, ["a"])).frames == 66_001


def test_segments_turn_with_their_moved_joints(write_poses, written):
    motion = formats.read(write_poses(squatting(np.linspace(5, 30, 20))))
    wanted = squatting(np.linspace(5, 70, 31))
    wanted[:, 1:, :3] = Rotation.from_euler("z", 50, True).as_matrix() @ wanted[:, 1:, :3]
    found = written(replace(motion, positions=wanted[..., :3, 3], provenance="edited"))
    np.testing.assert_allclose(found, wanted, atol=1e-3)


def test_a_knee_that_was_overstretched_does_not_twist_its_thigh(write_poses, written):
    motion = formats.read(write_poses(squatting(np.linspace(-4, 30, 20))))
    wanted = squatting(np.linspace(30, 60, 20))
    found = written(replace(motion, positions=wanted[..., :3, 3]))
    np.testing.assert_allclose(found, wanted, atol=1e-3)


def test_segments_with_unknown_names_turn_with_their_neighbours(write_poses, written):
    poses = squatting(np.linspace(5, 60, 20))[:, 1:]
    motion = formats.read(write_poses(poses, names=[f"part {at}" for at in range(10)]))
    poses[:, :, :3] = Rotation.from_euler("z", 50, True).as_matrix() @ poses[:, :, :3]
    found = written(replace(motion, positions=poses[..., :3, 3]))
    np.testing.assert_allclose(found, poses, atol=0.01)


def test_frames_that_were_not_changed_keep_their_poses(write_poses, written):
    poses = squatting(np.linspace(0, 60, 20))
    poses[:, 2, :3, :3] = Rotation.random(20, 0).as_matrix()  # which no joint shows
    motion = formats.read(write_poses(poses))
    found = written(replace(motion, positions=motion.positions[5:12]))
    np.testing.assert_allclose(found, poses[5:12], atol=1e-3)


def test_poses_turn_to_another_up_axis(write_poses, written):
    poses = squatting(np.linspace(0, 30, 20))
    found = written(formats.with_up_axis(formats.read(write_poses(poses)), "Y"))
    np.testing.assert_allclose(found, poses[:, :, [0, 2, 1, 3]] * [[1], [1], [-1], [1]], atol=1e-3)


def test_theia_names_bind_to_the_human_body(shared, written):
    path = shared / "faults" / "C3DRotationExample.c3d"
    motion = formats.read(path)
    assert (motion.frames, motion.rate, motion.units) == (340, 85, "mm")
    np.testing.assert_array_equal(motion.positions, poses_in(path)[..., :3, 3])
    np.testing.assert_array_equal(written(motion), poses_in(path))
    sources = bind_human(motion).sources
    wanted = {"hip": "thigh", "knee": "shank", "ankle": "foot", "toe": "toes"}
    for joint, segment in (wanted | {"shoulder": "uarm", "elbow": "larm", "wrist": "hand"}).items():
        assert sources[f"left {joint}"] == (f"l_{segment}_4X4",)

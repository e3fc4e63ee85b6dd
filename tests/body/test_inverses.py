"""Each step on the way to the model has an inverse."""

import numpy as np
import pytest
import torch
from scipy.spatial.transform import Rotation

from modiffae.body.axes import SIGNED_AXES, to_z_up
from modiffae.body.chain import Chain
from modiffae.body.geometry import kabsch
from modiffae.body.placement import Placement, WorldTransform, mirror
from modiffae.body.pose import LinkPose, reconstruct
from modiffae.body.rig_binding import smooth_euler, spread_jumps
from modiffae.body.timing import bridge_gaps, dct, idct, resample, sample_at

CHAIN = Chain((2, 0, -1, 2, 3, 3))


@pytest.fixture(params=range(3))
def points(request):
    return np.random.default_rng(request.param).normal(size=(20, 6, 3))


@pytest.mark.parametrize("up", SIGNED_AXES, ids=str)
def test_a_room_is_left_as_it_was_entered(points, up):
    room = WorldTransform(to_z_up(up), 0.001, 40.0)
    np.testing.assert_allclose(room.inverse(room.apply(points)), points)
    np.testing.assert_allclose(room.apply(1040 * up), [0, 0, 1], atol=1e-12)
    assert np.linalg.det(room.axes) == pytest.approx(1)


def test_placement_finds_a_known_place_and_heading(points):
    elsewhere = points @ Rotation.from_euler("z", 2.5).as_matrix().T + [3, -4, 0]
    placement = Placement.onto(elsewhere[0], points[0], np.arange(1.0, 7))
    np.testing.assert_allclose(placement.apply(elsewhere), points, atol=1e-12)
    np.testing.assert_allclose(placement.undo(points), elsewhere, atol=1e-12)


def test_mirroring_exchanges_sides_and_undoes_itself(points):
    mirrored = mirror(points, [(0, 4)])
    np.testing.assert_array_equal(mirrored[:, 0], points[:, 4] * [-1, 1, 1])
    np.testing.assert_array_equal(mirror(mirrored, [(0, 4)]), points)


def test_a_pose_is_joined_as_it_was_split(points):
    pose = LinkPose.fit(CHAIN, [points])
    points[3, 4] = points[3, 3]  # a link of no length
    directions, lengths = pose.split(points)
    np.testing.assert_allclose(lengths[:, 1], np.linalg.norm(points[:, 1] - points[:, 0], axis=1))
    np.testing.assert_allclose(pose.join(directions, lengths), points, atol=1e-9)
    anatomy = pose.anatomy(directions, lengths)
    np.testing.assert_allclose(pose.embody(directions, anatomy), points, atol=1e-9)


def test_reconstruction_is_differentiable(points):
    parts = LinkPose.fit(CHAIN, [points]).split(points[:2])
    inputs = [torch.tensor(each, requires_grad=True) for each in parts]
    paths = torch.tensor(CHAIN.paths)
    np.testing.assert_allclose(reconstruct(paths, *inputs).detach(), points[:2])
    assert torch.autograd.gradcheck(lambda *given: reconstruct(paths, *given), inputs)


def test_the_best_rotation_is_found_and_is_never_a_reflection(points):
    turn = Rotation.from_rotvec([0.3, -2, 1]).as_matrix()
    np.testing.assert_allclose(kabsch(points[0], points[0] @ turn + 5), turn, atol=1e-9)
    np.testing.assert_allclose(np.linalg.det(kabsch(points, -points)), 1)


def test_resampling_keeps_whole_frames_and_straight_lines(points):
    np.testing.assert_allclose(resample(resample(points, 58), 20), points, atol=1e-12)
    frames = np.array([0, 0.3, 4.5, 8.9, 9])
    np.testing.assert_allclose(sample_at(2 * np.arange(10.0) + 1, frames), 2 * frames + 1)


def test_all_cosine_terms_give_the_track_back(points):
    np.testing.assert_allclose(idct(dct(points, 25), 20), points, atol=1e-12)


def test_gaps_are_bridged_by_lines():
    tracks = np.full((5, 2, 3), np.nan)
    tracks[[1, 3], 0] = [[1, 1, 1], [3, 3, 3]]
    bridged = bridge_gaps(tracks)
    assert bridged[:, 0, 0].tolist() == [1, 1, 2, 3, 3]
    assert np.isnan(bridged[:, 1]).all()


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_euler_angles_go_on_past_90_and_180_degrees(order):
    angles = np.linspace([350, 20, -100], [700, 221, -400], 150)
    rotations = Rotation.from_euler(order, angles, degrees=True).as_matrix()
    np.testing.assert_allclose(smooth_euler(rotations, order, angles[0]), angles, atol=1e-6)


def test_a_sudden_twist_is_spread_over_its_neighbours():
    twist = np.where(np.arange(40) < 20, 0.0, 1.5)[:, None] * [0, 1, 0]
    spread = spread_jumps(Rotation.from_rotvec(twist).as_matrix(), 0.2)
    spread = Rotation.from_matrix(spread).as_rotvec()
    assert np.abs(np.diff(spread[:, 1])).max() < 0.21
    np.testing.assert_allclose(spread[:, [0, 2]], 0, atol=1e-9)
    np.testing.assert_allclose(spread[np.r_[:12, 28:40]], twist[np.r_[:12, 28:40]], atol=1e-9)

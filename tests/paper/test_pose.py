"""Section 6."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.spatial.transform import Rotation
from torch.testing import assert_close

from modiffae.body.own.layout import Layout
from modiffae.features.clip import Clip
from modiffae.features.paper_pose import (
    PaperPose,
    from_stiefel,
    link_end,
    link_rotation,
    representation_figures,
    to_stiefel,
)


def vector(*numbers):
    return torch.tensor(numbers, dtype=torch.float64)


def normalised(values):
    return values / np.linalg.norm(values)


def printed_columns(a, b):
    """Eq. 1–9 as printed, for one link."""
    inward, along = normalised(-a), normalised(b - a)
    normal = np.cross(inward, along)
    axis = normalised(normal)
    omega = axis * np.arctan2(normal @ axis, inward @ along)
    return Rotation.from_rotvec(omega).as_matrix()[:, :2].T.ravel()


def printed_end(a, columns, distance):
    """Eq. 16–24 as printed, for one link."""
    first = normalised(columns[:3])
    second = normalised(columns[3:] - (first @ columns[3:]) * first)
    matrix = np.column_stack([first, second, np.cross(first, second)])
    theta = np.arccos((np.trace(matrix) - 1) / 2)
    u, v = np.linalg.svd(matrix - np.eye(3))[2][-1], normalised(-a)
    # The paper leaves the eigenvector's sign open.
    u *= np.sign(u @ (matrix - matrix.T)[[2, 0, 1], [1, 2, 0]])
    turned = v * np.cos(theta) + np.cross(u, v) * np.sin(theta) + u * (u @ v) * (1 - np.cos(theta))
    return turned * distance + a


def test_a_level_link_above_the_origin_is_a_quarter_turn():
    rotation = link_rotation(vector(0, 0, 2), vector(3, 0, 2))
    assert_close(rotation, vector([0, 0, -1], [0, 1, 0], [1, 0, 0]))
    assert_close(to_stiefel(rotation), vector(0, 0, 1, 0, 1, 0))
    assert_close(link_end(vector(0, 0, 2), rotation, vector(3)[0]), vector(3, 0, 2))


def test_gram_schmidt_keeps_the_first_column_and_straightens_the_second():
    assert_close(from_stiefel(vector(0, 5, 0, 0, 7, 2)), vector([0, 0, 1], [1, 0, 0], [0, 1, 0]))


def test_features_follow_the_printed_equations(body):
    pose = PaperPose.of(body)
    markers = np.random.default_rng(0).normal(size=(39, 3))
    links = [printed_columns(markers[pose.parents[end]], markers[end]) for end in pose.ends]
    expected = np.concatenate([markers[pose.root], *links])
    np.testing.assert_allclose(pose.features(torch.tensor(markers)), expected, atol=1e-9)


def test_positions_of_any_features_follow_the_printed_equations(body):
    pose, random = PaperPose.of(body), np.random.default_rng(1)
    features, lengths = random.normal(size=pose.width), random.uniform(0.1, 0.5, 38)
    expected = np.tile(features[:3], (39, 1))
    for end, columns, length in zip(pose.ends, features[3:].reshape(-1, 6), lengths, strict=True):
        expected[end] = printed_end(expected[pose.parents[end]], columns, length)
    positions = pose.positions(torch.tensor(features), torch.tensor(lengths))
    np.testing.assert_allclose(positions, expected, atol=1e-8)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize(
    ("start", "end"),
    [
        pytest.param((1, 2, 3), (0.5, 1, 1.5), id="towards the origin"),
        pytest.param((1, 2, 3), (2, 4, 6), id="away from the origin"),
        pytest.param((0, 1, 0), (0, 2, 0), id="away along an axis"),
        pytest.param((0, 0, 1), (1e-5, 0, 2), id="nearly away"),
        pytest.param((0, 0, 0), (1, 0, 0), id="from the origin"),
        pytest.param((1, 2, 3), (1, 2, 3), id="no length"),
    ],
)
def test_degenerate_links_come_back_with_finite_gradients(start, end, dtype):
    start, end = (torch.tensor(each, dtype=dtype, requires_grad=True) for each in (start, end))
    columns = to_stiefel(link_rotation(start, end))
    rebuilt = link_end(start, from_stiefel(columns), (end - start).norm().detach())
    assert_close(rebuilt, end, atol=1e-5, rtol=0)
    gradients = torch.autograd.grad(rebuilt.sum(), [start, end, columns])
    assert all(each.isfinite().all() for each in gradients)


@pytest.mark.parametrize("columns", [(1, 0, 0, 0, 1, 0), (-1, 0, 0, 0, -1, 0)], ids=["0", "pi"])
def test_gradients_are_right_where_arccos_has_none(columns):
    assert torch.autograd.gradcheck(
        lambda start, columns: link_end(start, from_stiefel(columns), vector(0.3)[0]),
        [vector(1, 2, 3).requires_grad_(), vector(*columns).requires_grad_()],
    )


@pytest.mark.parametrize("value", [0.0, 1.0], ids=["no columns", "equal columns"])
def test_features_that_are_no_rotation_still_give_a_whole_body(body, value):
    pose = PaperPose.of(body)
    features, lengths = torch.full((pose.width,), value, requires_grad=True), torch.ones(38)
    positions = pose.positions(features, lengths)
    assert_close(pose.lengths(positions), lengths, atol=1e-4, rtol=0)
    assert torch.autograd.grad(positions.sum(), features)[0].isfinite().all()


def test_the_chain_runs_through_the_centred_markers(body):
    pose, names = PaperPose.of(body), body.layout.marker_set.markers
    assert (names[pose.root], len(pose.ends), pose.width) == ("T10", 38, 231)
    markers = pose.markers(body.reference)
    at = dict(zip(names, markers, strict=True))
    assert_close(at["LTHI"], (at["LPSI"] + at["LKNE"]) / 2)
    np.testing.assert_allclose(markers[list(pose.points)], body.reference)


def test_any_other_body_uses_its_own_chain(body, turning):
    other = replace(body, layout=Layout(body.layout.names))
    assert PaperPose.of(other).parents == body.chain.parents
    assert representation_figures(other, [turning(1)])["round_trip_error_mm"] < 1e-6


def test_figures_of_a_body_with_one_stretching_link(body):
    toe, heel = map(body.layout.names.index, ("LTOE", "LHEE"))
    points = np.stack([body.reference] * 2).astype(float)
    points[1, toe] += 0.02 * normalised(points[0, toe] - points[0, heel])
    assert representation_figures(body, [Clip(points, 50)]) == pytest.approx(
        {"link_length_spread_mm": 10 / 38, "round_trip_error_mm": 10 / 39}
    )

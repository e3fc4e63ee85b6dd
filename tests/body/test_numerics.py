"""The quick numerical helpers against their plain forms, in either layout of memory."""

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline
from scipy.ndimage import gaussian_filter1d

from modiffae.body import geometry, timing
from modiffae.body.gaps import ever_seen, tracks_of


@pytest.fixture(params=[(frames, order) for frames in (12, 2500) for order in "CF"], ids=str)
def tracks(request):
    frames, order = request.param
    return np.random.default_rng(0).normal(size=(frames, 5, 3)).copy(order)


def same(ours, plain):
    np.testing.assert_allclose(ours, plain, atol=1e-12, strict=True)


def test_products(tracks):
    for other in (tracks[::-1], tracks[:, :1], tracks[0, 0]):
        same(geometry.dot(tracks, other), (tracks * other).sum(-1))
        same(geometry.cross(other, tracks), np.cross(other, tracks))
    same(geometry.length(tracks[..., 0]), np.linalg.norm(tracks[..., 0], axis=1))


def test_blends_and_transforms(tracks):
    weights, turns = tracks[:4, :, 0], tracks[::-1, :3]
    for points in (tracks, tracks[0], tracks.reshape(2, -1, 5, 3)):
        same(geometry.blend(weights, points), weights @ points)
        same(geometry.transform(points, turns[0]), points @ turns[0])
    for points in (tracks, tracks[0]):
        same(geometry.transform(points, turns), points @ turns)


def test_columns(tracks):
    same(geometry.pick(tracks, [4, 0, 0]), tracks[:, [4, 0, 0]])
    same(geometry.pick(tracks, []), tracks[:, :0])
    same(geometry.stack_tracks([tracks[:, 3], tracks[:, 1]]), tracks[:, [3, 1]])


def test_a_point_that_is_not_whole_is_a_gap(tracks):
    wanted = tracks[:, [3, 1]]
    tracks[-1, 3, 1], tracks[:, 2, 2], wanted[-1, 0] = np.inf, np.nan, np.nan
    same(tracks_of(tracks, [3, 1]), wanted)
    assert ever_seen(tracks).tolist() == [True, True, False, True, True]
    assert np.isinf(tracks[-1, 3, 1])


def test_sampling_follows_a_catmull_rom_spline(tracks):
    frames = np.random.default_rng(1).uniform(0, len(tracks) - 1, 3000)
    spline = CubicHermiteSpline(range(len(tracks)), tracks, np.gradient(tracks, axis=0))
    same(timing.sample_at(tracks, frames), spline(frames))


@pytest.mark.parametrize("deviation", [0.25, 3.0])
def test_smoothing(tracks, deviation):
    reach = timing.gaussian_radius(deviation)

    def plain(values):
        return gaussian_filter1d(values, deviation, 0, mode="nearest", radius=reach)

    same(timing.gaussian_smooth(tracks, deviation), plain(tracks))
    padded = np.pad(tracks, [(reach, reach), (0, 0), (0, 0)], "reflect", reflect_type="odd")
    same(timing.smooth_trend(tracks, deviation), plain(padded)[reach:-reach])


@pytest.mark.parametrize("cyclic", [False, True])
def test_terms_are_products_with_their_basis(tracks, cyclic):
    basis, terms = timing.basis_of(len(tracks), 5, cyclic), timing.dct(tracks, 5, cyclic)
    same(terms, np.einsum("ft,fpi->tpi", basis, tracks) / len(tracks))
    same(timing.idct(terms, len(tracks), cyclic), np.einsum("ft,tpi->fpi", basis, terms))


@pytest.mark.parametrize("frames", [3, 700, 1024])
def test_a_long_filter_gives_what_the_direct_sum_does(frames):
    tracks = np.random.default_rng(frames).normal(size=(frames, 2, 3)).cumsum(0)
    direct = gaussian_filter1d(tracks, 150, 0, mode="nearest", truncate=2.5)
    np.testing.assert_allclose(timing.gaussian_smooth(tracks, 150), direct, atol=1e-10)

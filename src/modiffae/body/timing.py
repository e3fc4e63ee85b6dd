"""Tracks in time: resampling, gaps and a basis of smooth curves."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeVar, cast

import numpy as np

from modiffae.body.blocks import blocks_of
from modiffae.motion import Array

Items = TypeVar("Items", bound=Sequence[Any] | Array)
_LOOKS = 40
_FFT_FROM = 500  # frames of a filter, which only very high rates have


def sample_at(tracks: Array, frames: Array) -> Array:
    """`tracks` (frames, ...) at fractional `frames`, on a cubic; exact at whole frames."""
    last = len(tracks) - 1
    before = frames.clip(0, last).astype(int)
    share = (frames - before).clip(0, 1)
    weights = _CATMULL_ROM.T @ np.array([share**0, share, share**2, share**2 * share])
    # Past an end the track is continued in a straight line, so that its speed holds.
    weights += _CONTINUED @ (weights[::3] * [before < 1, before + 2 > last])
    taps = np.minimum(np.maximum(before + np.arange(-1, 3)[:, None], 0), last)
    sampled = np.empty((*tracks.shape[:0:-1], len(frames)), np.result_type(tracks, float))
    for block in blocks_of(len(frames)):
        own = taps[:, block]
        near = tracks[(first := own[0].min()) : own[3].max() + 1].T.take(own - first, -1)
        np.einsum("...kf,kf->...f", near, weights[:, block], out=sampled[..., block])
    return sampled.T


_CATMULL_ROM = 0.5 * np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]])
_CONTINUED = np.array([[-1.0, 2, -1, 0], [0, -1, 2, -1]]).T


def resample(tracks: Array, frames: int) -> Array:
    """`tracks` (frames, ...) stretched to another number of frames, from end to end."""
    if frames == len(tracks):
        return tracks
    return sample_at(tracks, np.linspace(0, len(tracks) - 1, frames))


def thinned(items: Items, most: int) -> Items:
    """Every so many of `items`, from the first on, so that no more than `most` remain."""
    return cast("Items", items[:: 1 + len(items) // most])


def looks(track: Array) -> Array:
    """Some frames of `track`, evenly spread."""
    return thinned(track, _LOOKS)


def runs(flags: Array) -> list[tuple[int, int]]:
    """The first frame, and the one after the last, of each stretch in which `flags` hold."""
    padded = np.concatenate([[False], flags, [False]])
    edges = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def bridge_gaps(tracks: Array, longest: float = np.inf) -> Array:
    """`tracks` (frames, points, 3) with straight lines across gaps of at most `longest` frames.

    Points that are never seen stay NaN.
    """
    missing = np.isnan(tracks[..., 0])
    if not missing.any() or not len(broken := np.flatnonzero(missing.any(0) & ~missing.all(0))):
        return tracks
    tracks, frames = np.copy(tracks), np.arange(len(tracks))
    for point in broken:
        seen, unseen = frames[~missing[:, point]], frames[missing[:, point]]
        borders, gap = np.concatenate([[-1], seen, [len(tracks)]]), seen.searchsorted(unseen)
        short = unseen[borders[gap + 1] - borders[gap] - 1 <= longest]
        for axis in range(3):
            tracks[short, point, axis] = np.interp(short, seen, tracks[seen, point, axis])
    return tracks


def gaussian_radius(deviation: float) -> int:
    """How many frames to either side `gaussian_smooth` mixes into each."""
    return max(1, round(2.5 * deviation))


def gaussian_smooth(tracks: Array, deviation: float) -> Array:
    """`tracks` (frames, ...) through a Gaussian filter of that `deviation`, in frames."""
    from scipy.ndimage import correlate1d

    weights, smooth = _gaussian(float(deviation)), np.empty_like(tracks, float)
    if len(weights) >= _FFT_FROM and np.isfinite(tracks).all():
        reach = len(weights) // 2
        padded = tracks.T.take(np.arange(-reach, len(tracks) + reach), -1, mode="clip")
        size = 1 << padded.shape[-1].bit_length()
        spectrum = np.fft.rfft(padded.astype(float), size) * np.fft.rfft(weights, size)
        smooth.T[...] = np.fft.irfft(spectrum)[..., 2 * reach : padded.shape[-1]]
    else:
        correlate1d(tracks.T, weights, -1, smooth.T, "nearest")
    return smooth


@lru_cache(maxsize=256)
def _gaussian(deviation: float) -> Array:
    reach = gaussian_radius(deviation)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    return np.asarray(weights / weights.sum())


def smooth_trend(tracks: Array, deviation: float) -> Array:
    """`gaussian_smooth` with `tracks` continued through their ends, which stay where they are."""
    reach = min(gaussian_radius(deviation), len(tracks) - 1)
    head, tail = 2 * tracks[0] - tracks[reach:0:-1], 2 * tracks[-1] - tracks[::-1][1 : reach + 1]
    padded = np.concatenate([head, tracks, tail])
    return gaussian_smooth(padded, deviation)[reach : reach + len(tracks)]


def smooth_envelope(values: Array, deviation: float) -> Array:
    """A smooth curve that is nowhere under `values` (frames, ...)."""
    from scipy.ndimage import maximum_filter1d

    widened = maximum_filter1d(values, 2 * gaussian_radius(deviation) + 1, 0)
    return gaussian_smooth(widened, deviation)


def harmonics(phases: Array, terms: int) -> Array:
    """(..., terms): 1, and then each harmonic's cosine and sine, with a mean square of 1."""
    order = np.arange(terms)
    angles = 2 * np.pi * phases[..., None] * ((order + 1) // 2)
    return np.where(order, 2**0.5 * np.cos(angles - np.pi / 2 * (1 - order % 2)), 1)


def cosines(phases: Array, terms: int) -> Array:
    """(..., terms): the first cosines of `phases` in 0..1, each with a mean square of 1."""
    order = np.arange(terms)
    return np.asarray(np.cos(np.pi * phases[..., None] * order) * np.where(order, 2**0.5, 1))


@lru_cache(maxsize=1024)
def basis_of(frames: int, terms: int, cyclic: bool = False) -> Array:
    """(frames, terms): tracks are `basis @ terms`, and terms are `basis.T @ tracks / frames`. They
    are cosines, or harmonics for `cyclic` tracks, whose first frame follows their last."""
    phases = (np.arange(frames) + 0.5) / frames
    if cyclic:
        return harmonics(phases, terms)
    return cosines(phases, terms) * (np.arange(terms) < frames)


def dct(tracks: Array, terms: int, cyclic: bool = False) -> Array:
    """The first terms (terms, ...) of the discrete cosine transform of `tracks` (frames, ...), or
    of the Fourier series of `cyclic` ones."""
    return _over_time(basis_of(len(tracks), terms, cyclic).T, tracks) / len(tracks)


def idct(terms: Array, frames: int, cyclic: bool = False) -> Array:
    """The tracks (frames, ...) of those `terms` (terms, ...)."""
    return _over_time(basis_of(frames, len(terms), cyclic), terms)


def _over_time(weights: Array, tracks: Array) -> Array:
    """(n, ...): the sums of the frames of `tracks` (frames, ...) by `weights` (n, frames)."""
    rows = tracks.T.reshape(-1, len(tracks)) @ weights.T
    return np.asarray(rows.reshape(*tracks.shape[:0:-1], len(weights)).T)

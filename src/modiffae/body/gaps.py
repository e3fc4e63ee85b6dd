"""Filling a marker's gaps from the markers that move with it."""

from collections.abc import Sequence

import numpy as np

from modiffae.body.blocks import in_blocks
from modiffae.body.geometry import carry, length, pick
from modiffae.body.timing import bridge_gaps, looks
from modiffae.motion import Array

_UNRELATED = 0.01  # metres of looseness


def ever_seen(positions: Array) -> Array:
    """(points,): whether each of a file's `positions` (frames, points, 3) is whole in any frame."""
    finite = np.isfinite(positions)
    return np.asarray((finite[..., 0] & finite[..., 1] & finite[..., 2]).any(0))


def tracks_of(positions: Array, columns: Sequence[int]) -> Array:
    """A copy (frames, columns, 3) from a file's `positions`, all NaN where a point is not whole."""

    def of(block: slice) -> Array:
        tracks = pick(positions[block], columns).astype(float, copy=False)
        if not np.isfinite(tracks).all():
            tracks[~np.isfinite(tracks).all(-1)] = np.nan
        return tracks

    return in_blocks(of, len(positions))


def fill_from_neighbours(tracks: Array, related: Array) -> Array:
    """`tracks` (frames, points, 3), in metres and each seen at some time, without gaps.

    A point in a gap is carried rigidly by the points that keep their distance from it and are seen
    meanwhile. It leaves and rejoins its track without a jump. Those that anatomy says are
    `related` (points, points) come first, as at rest any point keeps its distance.
    """
    missing = np.isnan(tracks[..., 0])
    if not missing.any():
        return tracks
    bridged = bridge_gaps(tracks)
    filled = np.copy(bridged)
    for point in np.flatnonzero(missing.any(0)).tolist():
        gap = missing[:, point]
        seen = np.flatnonzero(~gap)
        sample = bridged[looks(seen)]
        apart = length(sample - sample[:, point, None])
        looseness = apart.std(0) + 0.01 * apart.mean(0) + 1e-4
        looseness += _UNRELATED * ~related[point]
        present = (1 - missing[gap].mean(0)) ** 8
        if present.any():
            frames = np.flatnonzero(np.convolve(gap, [1, 1, 1], "same"))
            # What only seemed rigid while the point was seen does not stay so with the others.
            best = np.argsort(looseness / (present + 1e-9))[:3]
            poses = looks(bridged)
            looseness += length(poses[:, :, None] - poses[:, None, best]).std(0).mean(1)
            model = sample[len(sample) // 2]
            carried = carry(model[[point]], model, bridged[frames], present / looseness**8)[:, 0]
            error = bridge_gaps((tracks[frames, point] - carried)[:, None])[:, 0]
            filled[frames, point] = carried + error
    return filled

"""Filling a marker's gaps from the markers that move with it."""

import numpy as np

from modiffae.body.geometry import length
from modiffae.body.timing import bridge_gaps
from modiffae.motion import Array

_SURVEYED_FRAMES = 60


def fill_from_neighbours(tracks: Array) -> Array:
    """`tracks` (frames, points, 3), in metres and each seen at some time, without gaps.

    A point in a gap is carried rigidly by the points that keep their distance from it and are seen
    meanwhile. It leaves and rejoins its track without a jump.
    """
    missing = np.isnan(tracks[..., 0])
    if not missing.any():
        return tracks
    bridged = bridge_gaps(tracks)
    filled = bridged.copy()
    for point in np.flatnonzero(missing.any(0)).tolist():
        gap = missing[:, point]
        seen = np.flatnonzero(~gap)
        sample = bridged[seen[:: 1 + len(seen) // _SURVEYED_FRAMES]]
        apart = length(sample - sample[:, point, None])
        looseness = apart.std(0) + 0.005 * apart.mean(0) + 1e-4
        weights = (1 - missing[gap].mean(0)) ** 8 / looseness**4
        if weights.any():
            frames = np.flatnonzero(np.convolve(gap, [1, 1, 1], "same"))
            carried = _carried(bridged[frames], sample[len(sample) // 2], weights, point)
            error = bridge_gaps((tracks[frames, point] - carried)[:, None])[:, 0]
            filled[frames, point] = carried + error
    return filled


def _carried(poses: Array, model: Array, weights: Array, point: int) -> Array:
    """(poses, 3): where `point` of the pose `model` lands, by a weighted Kabsch fit to `poses`."""
    weights = weights / weights.sum()
    centres, model = weights @ poses, model - weights @ model
    left, _, right = np.linalg.svd((model.T * weights) @ (poses - centres[:, None]))
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[:, None]
    return np.asarray(model[point] @ (left @ right) + centres)

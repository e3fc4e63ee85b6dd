"""Arithmetic on tracks that have gaps."""

import numpy as np

from modiffae.body.timing import bridge_gaps
from modiffae.motion import Array


def mean_of_seen(points: Array) -> Array:
    """The mean (frames, axes) of those `points` (frames, points, axes) that are seen; else NaN."""
    # Contractions are several times as fast as sums over so short an axis.
    with np.errstate(invalid="ignore"):
        seen = np.isfinite(points @ np.ones(points.shape[2]))
        known = points if seen.all() else np.where(seen[..., None], points, 0)
        return np.asarray(np.ones(points.shape[1]) @ known / seen.sum(1, keepdims=True))


def bridge(points: Array, longest: float = np.inf) -> Array:
    """As `bridge_gaps`, where any sample that is not wholly finite is a gap."""
    if np.isfinite(points).all():
        return points
    return bridge_gaps(
        np.where(np.isfinite(points.sum(-1, keepdims=True)), points, np.nan), longest
    )


def footing(points: Array) -> Array:
    """The spot (frames, 3) on the floor below the middle of `points` (frames, points, 3)."""
    return np.asarray(np.nan_to_num(bridge(mean_of_seen(points)[:, None])[:, 0]) * [1, 1, 0])


def smooth(track: Array, reach: float) -> Array:
    """A moving average of `track` (frames, axes) over `reach` frames on each side."""
    width = min(round(reach), len(track) - 1)
    window = np.hanning(2 * width + 3)[1:-1]
    padded = np.pad(track, ((width, width), (0, 0)), mode="reflect", reflect_type="odd")
    return np.stack([np.convolve(axis, window / window.sum(), "valid") for axis in padded.T], 1)

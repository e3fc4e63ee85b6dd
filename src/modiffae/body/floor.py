"""The one rule for where the floor is."""

import numpy as np

from modiffae.body.geometry import length
from modiffae.body.timing import gaussian_smooth
from modiffae.motion import Array

_BEARING = 0.02  # metres above the lowest point, by which a foot's share of the weight falls by e


def floor_height(heights: Array) -> Array:
    """(...) from `heights` (..., poses, points), with NaN in gaps: the height that the lowest point
    stays under for a third of the time, which neither a jump nor a stray sample moves."""
    lowest = np.sort(np.fmin.reduce(heights, axis=-1), axis=-1)
    return np.asarray(lowest[..., lowest.shape[-1] // 3])


def grounding(feet: Array, rate: float) -> Array:
    """The shifts (frames, 3) that stand a body on a still floor, where its file holds the pelvis
    in place and lets the `feet` (frames, points, 3) move instead. They are in metres, Z up."""
    above = feet[..., 2] - feet[..., 2].min(0)
    lowest = above.min(1, keepdims=True)
    weights = np.exp((lowest - above) / _BEARING)
    steps = np.diff(feet, axis=0)
    # Of two feet that are equally low, the slower one stands.
    weights = (weights[1:] + weights[:-1]) / (length(steps) * rate + 0.1)
    shifts = np.zeros((len(feet), 3))
    shifts[1:] = -np.cumsum((weights[..., None] * steps).sum(1) / weights.sum(1)[:, None], 0)
    shifts[:, 2] = -lowest[:, 0]
    return gaussian_smooth(shifts, 0.03 * rate)

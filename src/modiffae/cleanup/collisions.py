"""Keeping a human's arms out of the trunk, and arms and knees out of the floor."""

import numpy as np
from scipy.ndimage import maximum_filter1d

from modiffae.body.body import Body
from modiffae.body.geometry import length, swing, unit
from modiffae.body.human.anatomy import INDEX
from modiffae.body.sites import SIDES
from modiffae.body.timing import gaussian_radius, gaussian_smooth
from modiffae.cleanup.measures import depth_in_trunk, trunk_frames, ways_out_of_trunk
from modiffae.features.descriptors import ARM_POINTS
from modiffae.motion import Array

_CLEAR = 0.03  # metres from the floor to the middle of a limb
_EASE = 0.12  # seconds


def clear_arms(body: Body, points: Array, source: Array, rate: float) -> Array:
    """`points` (frames, points, 3) with each arm swung about its shoulder, until it is no deeper in
    the trunk or the floor than in `source`."""
    for side in SIDES:
        arm, top = ARM_POINTS[f"{side} arm"], points[:, [INDEX[f"{side} shoulder"]]]
        limb = np.concatenate([points[:, arm], points[:, arm[:2]].mean(1, keepdims=True)], 1)
        pushes = np.zeros_like(limb)
        trunk = trunk_frames(body, points)
        if trunk and (out := ways_out_of_trunk(trunk, limb)).any():
            allowed = depth_in_trunk(body, source).max()
            pushes = unit(out) * (length(out) - allowed).clip(0)[..., None]
        pushes[..., 2] += (min(_CLEAR, source[:, arm, 2].min()) - limb[..., 2]).clip(0)
        if pushes.any():
            # The turn that the deepest point needs, as a shift of the wrist's direction.
            turns = pushes / length(limb - top)[..., None]
            turns = turns[np.arange(len(turns)), length(turns).argmax(1)]
            way = unit(gaussian_smooth(turns, 2 * _EASE * rate))
            along = unit(limb.mean(1) - top[:, 0])
            wanted = unit(along + way * _envelope(length(turns), rate)[:, None])
            points = points.copy()
            points[:, arm] = top + swing(points[:, arm] - top, along[:, None], wanted[:, None])
    return points


def lift_for_sunk_knees(body: Body, points: Array, source: Array, rate: float) -> Array:
    """(frames, points): how far to raise `points` so that no knee is in the floor."""
    knees = [INDEX[f"{side} knee"] for side in SIDES]
    sunk = (min(_CLEAR, source[:, knees, 2].min()) - points[:, knees, 2]).clip(0)
    lift = np.zeros(points.shape[:2])
    if sunk.any():
        lift[:, knees] = _envelope(sunk, rate)
        above = np.setdiff1d(range(body.size), body.parts["legs"])
        lift[:, above] = lift[:, knees].max(1, keepdims=True)
    return lift


def _envelope(values: Array, rate: float) -> Array:
    """A smooth curve that is nowhere under `values` (frames, ...)."""
    deviation = _EASE * rate
    return gaussian_smooth(
        maximum_filter1d(values, 2 * gaussian_radius(deviation) + 1, 0), deviation
    )

"""Keeping a human's arms out of the trunk, and arms and knees out of the floor."""

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import dot, length, stack_tracks, swing, unit
from modiffae.body.human.anatomy import INDEX
from modiffae.body.sites import SIDES
from modiffae.body.timing import gaussian_smooth, runs, smooth_envelope
from modiffae.cleanup.measures import (
    TRUNK,
    Trunk,
    depth_in_trunk,
    depths_in,
    in_trunk_frame,
    trunk_frames,
)
from modiffae.features.descriptors import ARM_POINTS
from modiffae.motion import Array

_CLEAR = 0.03  # metres from the floor to the middle of a limb
_GRAZING = 0.005  # metres
_FORWARDS = np.array([0, -0.2])  # in doubt, an arm passes in front
# The joint to swing about, and what to clear by it: of the elbow, wrist, hand and forearm.
_SWINGS = (("shoulder", slice(1, 4)), ("shoulder", slice(1)), ("elbow", slice(1, 4)))
_EASE = 0.12  # seconds


def clear_arms(body: Body, points: Array, source: Array, rate: float) -> Array:
    """`points` (frames, points, 3) with the arms swung until they are no deeper in the trunk or the
    floor than in `source`. They are the same array if nothing had to move."""
    trunk, allowed = trunk_frames(body, points), None
    for side in SIDES:
        arm = ARM_POINTS[f"{side} arm"]
        lowest = min(_CLEAR, source[:, arm, 2].min())
        for joint, watched in _SWINGS:
            elbow, wrist, hand = (points[:, at] for at in arm[:3])
            limb = stack_tracks([elbow, wrist, hand, (elbow + wrist) / 2])
            depths = depths_in(trunk, limb) if trunk else np.zeros(limb.shape[:2])
            if not depths.any() and limb[..., 2].min() >= lowest:
                break
            limb, depths = limb[:, watched], depths[:, watched]
            pushes = np.zeros_like(limb)
            if trunk and depths.any():
                allowed = depth_in_trunk(body, source).max() if allowed is None else allowed
                pushes = _ways_out(trunk, limb, depths > allowed + _GRAZING)
            pushes[..., 2] += (lowest - limb[..., 2]).clip(0)
            if pushes.any():
                pivot, swung = INDEX[f"{side} {joint}"], arm[joint == "elbow" :]
                points = _swung(points, pivot, swung, limb, pushes, rate)
    return points


def _swung(
    points: Array, pivot: int, swung: list[int], limb: Array, pushes: Array, rate: float
) -> Array:
    """`points` with those that are `swung` turned about the `pivot`, as far as the points `limb`
    (frames, n, 3) need for their `pushes`."""
    top = points[:, [pivot]]
    # The turn that the deepest point needs, as a shift of the limb's direction.
    turns = pushes / length(limb - top)[..., None]
    turns = turns[np.arange(len(turns)), length(turns).argmax(1)]
    way = unit(gaussian_smooth(turns, 2 * _EASE * rate))
    along = unit(limb.mean(1) - top[:, 0])
    wanted = unit(along + way * smooth_envelope(length(turns), _EASE * rate)[:, None])
    points = np.copy(points)
    points[:, swung] = top + swing(points[:, swung] - top, along[:, None], wanted[:, None])
    return points


def _ways_out(trunk: Trunk, limb: Array, inside: Array) -> Array:
    """(frames, points, 3): the steps that take the points of `limb` that are `inside` (frames,
    points) out of the trunk. Each passage goes round one side, even from the middle."""
    across = in_trunk_frame(trunk, limb)[..., 1:] / TRUNK
    steps = np.zeros_like(across)
    for start, end in runs(np.asarray(inside.any(1))):
        own = across[start:end]
        way = unit(own[inside[start:end]].mean(0) + _FORWARDS)
        ahead = own @ way
        distances = np.sqrt((ahead**2 + 1 - dot(own, own)).clip(0)) - ahead
        steps[start:end] = (inside[start:end] * distances)[..., None] * way * TRUNK
    return np.asarray(steps @ trunk[1][:, 1:])


def lift_for_sunk_knees(body: Body, points: Array, source: Array, rate: float) -> Array:
    """(frames, points): how far to raise `points` so that no knee is in the floor."""
    knees = [INDEX[f"{side} knee"] for side in SIDES]
    sunk = (min(_CLEAR, source[:, knees, 2].min()) - points[:, knees, 2]).clip(0)
    lift = np.zeros(points.shape[:2])
    if sunk.any():
        lift[:, knees] = smooth_envelope(sunk, _EASE * rate)
        above = np.setdiff1d(range(body.size), body.parts["legs"])
        lift[:, above] = lift[:, knees].max(1, keepdims=True)
    return lift

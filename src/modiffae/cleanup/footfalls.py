"""Planting the feet of a walk. Each foot moves as a whole, so it keeps its roll from heel to toe,
and the leg follows by inverse kinematics."""

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import TINY, cross, dot, frame_from, length, swing, two_bone_joint, unit
from modiffae.body.human.anatomy import INDEX
from modiffae.body.sites import SIDES
from modiffae.body.timing import gaussian_smooth, smooth_envelope, smooth_trend
from modiffae.cleanup.feet import hold_still
from modiffae.features.route import on_floor
from modiffae.features.stance import feet_of
from modiffae.motion import Array, about_axis

_HIPS, _KNEES, _ANKLES, _HEELS, _TOES = (
    [INDEX[f"{side} {name}"] for side in SIDES] for name in ("hip", "knee", "ankle", "heel", "toe")
)
FEET = np.transpose([_ANKLES, _HEELS, _TOES])
_ROLLING = 30  # the power of a contact by which the firmest point of a foot becomes its pivot
_LANDING, _SETTLING, _DUCKING, _KNEE_DAMPING = 0.012, 0.08, 0.05, 0.025  # seconds
_STRIDE = 0.5  # seconds, as the deviation of a filter
_SUNK = 0.004  # metres
_FORWARDS = 0.01  # metres: a straight knee, in doubt, bends that way
_STRAIGHT = 0.998  # of its length, which a leg reaches unless it does more before


def with_own_feet(points: Array, source: Array) -> Array:
    """`points` (frames, points, 3) with the feet in the shape that they have in `source`."""
    old, new = (
        frame_from(each[:, _TOES] - each[:, _ANKLES], each[:, _ANKLES] - each[:, _HEELS])
        for each in (source, points)
    )
    points = np.copy(points)
    offsets = source[:, FEET] - source[:, _ANKLES, None]
    points[:, FEET] = points[:, _ANKLES, None] + offsets @ old.swapaxes(-1, -2) @ new
    return points


def plant_steps(
    body: Body,
    rate: float,
    points: Array,
    wanted: Array,
    contacts: Array,
    heights: Array,
    amount: Array,
) -> Array:
    """Human `points` (frames, points, 3) whose feet, moved by `wanted` (frames, 2, 3), stand still
    in their `contacts` (frames, 2, points of a foot), and there have `heights` of that shape."""
    shown = [FEET[0].tolist().index(at) for at in feet_of(body)[0]]
    feet, firm = points[:, FEET] + wanted[:, :, None], contacts.max(-1)
    if len(shown) > 1:
        feet = _without_twisting(feet, firm, amount, rate)
    pivots = (contacts / (firm[..., None] + TINY)) ** _ROLLING + TINY
    pivots = gaussian_smooth(pivots / pivots.sum(-1, keepdims=True), _KNEE_DAMPING * rate)
    steps = (
        (pivots[1:] + pivots[:-1])[..., None] / 2 * np.diff(feet[:, :, shown, :2], axis=0)
    ).sum(2)
    rolled = np.concatenate([0 * steps[:1], steps]).cumsum(0)
    shifts = hold_still(rolled, firm, amount, rate)
    landing = 1 - gaussian_smooth(firm, _LANDING * rate)[..., None] ** 8
    feet[..., :2] += (shifts + landing * (smooth_trend(shifts, _LANDING * rate) - shifts))[
        :, :, None
    ]

    # The whole body comes down as far as both feet must, and each foot does the rest.
    above = (feet[:, :, shown, 2] - heights).min(-1)
    both = _while_standing(above, firm, _STRIDE * rate, together=True)
    own = _while_standing(above - both, firm, _SETTLING * rate)
    own -= smooth_envelope((both + own - above - _SUNK).clip(0), _KNEE_DAMPING * rate)
    feet[..., 2] -= (amount[:, None] * (both + own))[..., None]
    points = points - (amount * both[:, 0])[:, None, None] * [0, 0, 1]
    return standing_on(points, feet, firm, amount, rate)


def _while_standing(values: Array, firm: Array, deviation: float, together: bool = False) -> Array:
    """`values` (frames, 2) smoothed over the frames in which each foot, or either, stands."""
    sums = gaussian_smooth(np.stack([firm**2 * values, firm**2 + 0.02], 1), deviation)
    sums = sums.sum(-1, keepdims=True) if together else sums
    return np.asarray(sums[:, 0] / sums[:, 1])


def _without_twisting(feet: Array, firm: Array, amount: Array, rate: float) -> Array:
    """`feet` (frames, 2, 3, 3) turned about their ankles so that they keep their heading."""
    along = feet[:, :, 2] - feet[:, :, 1]
    # One that stands on its toes shows no heading.
    level = np.abs(on_floor(unit(along))) ** 4
    heading = np.unwrap(np.angle(on_floor(along)), axis=0)[..., None]
    turns = about_axis(2, -hold_still(heading, firm * level, amount, rate)[..., 0])
    return np.asarray(feet[:, :, :1] + (feet - feet[:, :, :1]) @ turns)


def standing_on(points: Array, feet: Array, firm: Array, amount: Array, rate: float) -> Array:
    """`points` with those `feet`, and lowered where a leg would not reach one that is `firm`."""
    hips, knees, ankles = (points[:, each] for each in (_HIPS, _KNEES, _ANKLES))
    thighs, shanks = length(knees - hips), length(ankles - knees)
    longest = np.maximum(_STRAIGHT * (thighs + shanks), length(ankles - hips))
    legs = hips - feet[:, :, 0]
    too_high = legs[..., 2] - np.sqrt((longest**2 - np.abs(on_floor(legs)) ** 2).clip(0))
    drop = amount * gaussian_smooth((firm * too_high).max(1).clip(0), _DUCKING * rate)
    points = points - drop[:, None, None] * [0, 0, 1]

    # The knee keeps its place to the side of the leg's axis, and bends forwards.
    old_axis, new_axis = unit(ankles - hips), unit(feet[:, :, 0] - points[:, _HIPS])
    thigh = swing(knees - hips, old_axis, new_axis)
    across = unit(hips[:, :1] - hips[:, 1:])
    forwards = unit(cross(new_axis, across))
    backwards = (-dot(thigh, forwards)).clip(0)[..., None]
    ahead, lowered = thigh + (backwards + _FORWARDS) * forwards, points[:, _HIPS]
    bent = two_bone_joint(lowered, feet[:, :, 0], thighs, shanks, ahead) - lowered
    # A nearly straight knee would snap at the least change of its ankle.
    thigh += amount[:, None, None] * gaussian_smooth(bent - thigh, _KNEE_DAMPING * rate)
    points[:, _KNEES] = points[:, _HIPS] + thighs[..., None] * unit(thigh)
    reached = points[:, _KNEES] + shanks[..., None] * unit(feet[:, :, 0] - points[:, _KNEES])
    points[:, FEET] = feet + (reached - feet[:, :, 0])[:, :, None]
    return points

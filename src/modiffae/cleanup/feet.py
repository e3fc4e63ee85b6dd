"""Standing edited feet on the floor, in their place, without sliding."""

from functools import lru_cache

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import median_filter

from modiffae.body.body import Body
from modiffae.body.geometry import blend, cross, dot, length, smoothstep, transform
from modiffae.body.placement import other_side
from modiffae.body.timing import gaussian_smooth
from modiffae.features.contacts import foot_contacts
from modiffae.motion import Array, about_axis

_AIRBORNE = (0.07, 0.14)  # metres under the lower foot: an error to remove, and a jump to keep
_CREEPING = 0.04  # metres a second: noise in a planted foot; at twice as much, the floor moves
_HOLD_SECONDS = 4.0  # over which a planted foot may give way to where the edit wants it
_SWING_SECONDS = 0.25  # over which a free foot gives up its correction
_SAME_STANCE = 0.08  # metres; at twice as much, it is another one
_STANDING = (0.02, 0.1)  # metres above the other foot: still on the floor, and clear of it
_SUNK = 0.004  # metres
_UNUSUAL_HEIGHT = 0.025  # metres above its twin


def stand_in_place(body: Body, points: Array, source: Array) -> Array:
    """A repetition's `points` moved on the floor until its feet begin and end as in `source`.

    A new stance keeps its heading, which the old feet say nothing about.
    """
    if len(body.feet) < 2:
        return points
    ours, theirs = (
        each[[0, -1]][:, list(body.feet)].mean(0) * [1, 1, 0] for each in (points, source)
    )
    here, there = ours - ours.mean(0), theirs - theirs.mean(0)
    angle = np.arctan2(cross(here, there)[:, 2].sum(), dot(here, there).sum())
    apart = length(there - here @ about_axis(2, -angle)).mean() + 0.2 * abs(angle)
    turn = about_axis(2, -angle * (1 - smoothstep((apart - _SAME_STANCE) / _SAME_STANCE)))
    return np.asarray(transform(points, turn) + (theirs.mean(0) - ours.mean(0) @ turn))


def lower_feet(body: Body, points: Array, typical: Array, amount: float) -> Array:
    """Bring down each foot of `points` (frames, points, 3) that hangs above the other one while
    the `typical` performance (frames, points, 3) of that movement stands on it."""
    sides = each_foot(body)
    if len(sides) < 2:
        return points

    def lifts(tracks: Array) -> Array:
        above = tracks[:, list(body.feet), 2] - body.foot_heights
        each = np.column_stack([above[:, foot].min(1) for foot in sides])
        return np.asarray(each - each.min(1, keepdims=True))

    standing = 1 - smoothstep((lifts(typical) - _STANDING[0]) / np.diff(_STANDING))
    drops = gaussian_smooth(amount * standing * lifts(points), len(points) / 50)
    points = np.copy(points)
    points[..., 2] -= drops @ np.array(sides) @ _leg_shares(body).T
    return points


def standing_heights(body: Body, source: Array) -> Array:
    """(feet,): how high this person's foot points are when down.

    One that stays well above its twin in `source` never comes down, and is taken to be like it.
    """
    tenth = len(source) // 10
    own = np.partition(source[:, list(body.feet), 2], tenth, axis=0)[tenth]
    twins = own[_twins(body)]
    return np.where(own - twins < _UNUSUAL_HEIGHT, own, twins)


@lru_cache(maxsize=8)
def _twins(body: Body) -> Array:
    """(feet,): the same foot point on the other side, or itself."""
    feet, others = body.feet, other_side(body.size, body.pairs)
    return np.array([feet.index(others[at] if others[at] in feet else at) for at in feet], int)


def floor_travel(body: Body, source: Array, rate: float) -> Array:
    """(frames, 1, 3): how the floor moves under `source`, as on a treadmill or under a drifting
    camera. It goes as the slowest foot point mostly does."""
    stride = max(1, round(rate / 5))
    steps = np.diff(source[::stride, list(body.feet)], axis=0) * [1, 1, 0]
    slowest = steps[np.arange(len(steps)), length(steps).argmin(1)]
    if not body.is_human or not (length(slowest) * rate / stride > _CREEPING).any():
        return np.zeros((1, 1, 3))
    usual = median_filter(slowest, (11, 1), mode="reflect") / stride
    usual *= smoothstep(length(usual) * rate / _CREEPING - 1)[:, None]
    velocity = usual[np.minimum(np.arange(len(source)) // stride, len(usual) - 1)]
    return np.asarray(np.cumsum(gaussian_smooth(velocity, stride), 0)[:, None])


def plant_feet(
    body: Body, points: Array, source: Array, heights: Array, amount: Array, rate: float
) -> Array:
    """Stand `points` (frames, points, 3) with their feet at `heights`, and stop those sliding."""
    feet = list(body.feet)
    lowest = (points[:, feet, 2] - heights).min(1)
    flight = lowest if body.flies else (source[:, feet, 2] - heights).min(1)
    lowest *= 1 - smoothstep((np.minimum(lowest, flight) - _AIRBORNE[0]) / np.diff(_AIRBORNE))
    points = np.copy(points)
    drop = np.maximum(gaussian_smooth(lowest, 0.06 * rate), lowest - _STANDING[0])
    points[..., 2] -= (amount * drop)[:, None]

    down = foot_contacts(body, points, rate, heights)
    shifts = np.zeros((len(points), len(feet), 3), order="F")
    shifts[..., :2] = hold_still(points[:, feet, :2], down, amount, rate)
    common = shifts.mean(1, keepdims=True)
    for foot in each_foot(body):
        above = (points[:, feet, 2] - heights)[:, foot].min(1)
        sink = gaussian_smooth(above * np.where(above < 0, 1, down[:, foot].max(1)), 0.04 * rate)
        shifts[:, foot, 2] = -(amount * np.minimum(sink, above + 0.003))[:, None]
    points += common
    points += blend(_leg_shares(body), shifts - common)
    return points


def lift_for_sunk_feet(body: Body, points: Array, heights: Array, amount: Array) -> Array:
    """(frames, points): how far to raise `points` so that no foot is below its `heights`."""
    sunk = amount[:, None] * np.maximum(heights - _SUNK - points[:, list(body.feet), 2], 0)
    for foot in each_foot(body):
        sunk[:, foot] = sunk[:, foot].max(1, keepdims=True)
    return np.asarray(sunk @ _leg_shares(body).T)


@lru_cache(maxsize=8)
def each_foot(body: Body) -> list[Array]:
    """For the left foot and the right, which (feet,) of the foot points are on it."""
    left = body.reference[list(body.feet), 0] > 0
    return [each for each in (left, ~left) if each.any()]


def hold_still(feet: Array, down: Array, amount: Array, rate: float) -> Array:
    """The smallest smooth shifts (frames, feet, axes) that hold `feet` still while down."""
    firm = np.minimum(down[1:], down[:-1]) * np.minimum(amount[1:], amount[:-1])[:, None]
    stiffness = rate**2 * (_SWING_SECONDS**2 + _HOLD_SECONDS**2 * firm**2)
    pull = (stiffness * firm)[..., None] * np.diff(feet, axis=0)
    # One tridiagonal system for all feet, each a block of it.
    bands = np.zeros((2, feet.shape[1], len(feet)))
    bands[0] = 1
    bands[0, :, 1:] += stiffness.T
    bands[0, :, :-1] += stiffness.T
    bands[1, :, :-1] = -stiffness.T
    forces = np.zeros_like(feet)
    forces[:-1] += pull
    forces[1:] -= pull
    solved = solveh_banded(
        bands.reshape(2, -1),
        forces.swapaxes(0, 1).reshape(-1, feet.shape[-1]),
        lower=True,
        check_finite=False,
    )
    return np.asarray(solved.reshape(-1, *feet.shape[::2]).swapaxes(0, 1) * amount[:, None, None])


@lru_cache(maxsize=8)
def _leg_shares(body: Body) -> Array:
    """(points, feet): how much of each foot point's shift a point takes, fading up the leg."""
    links = np.delete(body.chain.differences, body.chain.root, 0)
    lengths = np.delete(body.pose.usual_lengths, body.chain.root)
    springs = links.T @ (links / (lengths[:, None] + 1e-3))
    free = [at for at in body.parts["legs"] if at not in body.feet]
    shares = np.eye(body.size)[:, list(body.feet)]
    if free:
        shares[free] = -np.linalg.solve(springs[np.ix_(free, free)], springs[free] @ shares)
    return shares

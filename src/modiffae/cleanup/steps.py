"""Steps for feet that glide. People step at different moments, so in the mean of their footwork no
foot stands and none is lifted."""

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.body import Body
from modiffae.body.geometry import length, smoothstep
from modiffae.body.timing import sample_at
from modiffae.cleanup.feet import each_foot, leg_shares
from modiffae.cleanup.measures import skating
from modiffae.motion import Array

_SWING = 0.28  # seconds
_SHORTEST = 0.1  # metres that a foot would glide, from which it steps
_LIFT = 0.06  # metres
_AIRBORNE = 0.08  # metres above its standing height, from which a foot is left to fly
_TOLERATED = 0.05  # metres a second of skating, beyond the source's


def take_steps(
    body: Body, points: Array, source: Array, heights: Array, amount: Array, rate: float
) -> Array:
    """`points` (frames, points, 3) whose feet stand, and catch up in steps, one at a time. They
    stay as they are unless they skate more than the `source`'s."""
    sides = each_foot(body)
    skates, skated = (skating(body, each, heights, rate) for each in (points, source))
    if len(sides) < 2 or skates <= skated + _TOLERATED:
        return points
    feet = points[:, list(body.feet)]
    # A foot pivots on its foremost point.
    ahead = body.reference[list(body.feet), 1]
    toes = feet[:, [np.where(foot, ahead, np.inf).argmin() for foot in sides], :2]
    above = np.column_stack([(feet[..., 2] - heights)[:, foot].min(1) for foot in sides])
    shifts = np.zeros_like(feet)
    for at, swings in enumerate(_swings(toes, above > _AIRBORNE, max(2, round(_SWING * rate)))):
        times, arcs = _stepping(swings, len(points))
        lift = (_LIFT * arcs - above[:, at]).clip(0) * arcs
        shift = np.column_stack([sample_at(toes[:, at], times) - toes[:, at], lift])
        shifts[:, sides[at]] = (amount[:, None] * shift)[:, None]
    return np.asarray(points + leg_shares(body) @ shifts)


def _swings(toes: Array, flying: Array, count: int) -> list[list[Span]]:
    """When each foot is off the floor: while it is `flying` (frames, 2), and for `count` frames
    whenever its toe (frames, 2, 2) would otherwise be left further behind than the other."""
    swings: list[list[Span]] = [[], []]
    landed, last = np.zeros(2, int), len(toes) - 1
    for frame in range(last - count + 1):
        behind = length(toes[frame + count] - toes[landed, [0, 1]])
        due = (behind > _SHORTEST) & (behind == behind.max()) & (landed <= frame).all()
        for at in np.flatnonzero((due | flying[frame + count // 2]) & (landed <= frame)):
            landed[at] = frame + count
            while landed[at] < last and flying[landed[at], at]:
                landed[at] += 1
            swings[at].append((frame, int(landed[at])))
    return swings


def _stepping(swings: list[Span], frames: int) -> tuple[Array, Array]:
    """(frames,) each: the fractional frame whose place a foot takes, which is the middle one of a
    stance throughout it, and how far it is lifted, from 0 to 1."""
    stances = np.array([0, *np.ravel(swings), frames - 1]).reshape(-1, 2).mean(1)
    times, arcs = np.full(frames, stances[0]), np.zeros(frames)
    for (start, end), here, there in zip(swings, stances, stances[1:], strict=False):
        shares = np.linspace(0, 1, end - start + 1)
        times[start : end + 1], times[end:] = here + (there - here) * smoothstep(shares), there
        arcs[start : end + 1] = np.sin(np.pi * shares)
    return times, arcs

"""Steps for feet that glide. People step at different moments, so in the mean of their footwork no
foot stands and none is lifted."""

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.body import Body
from modiffae.body.geometry import length, smoothstep
from modiffae.cleanup.feet import each_foot
from modiffae.cleanup.footfalls import FEET, standing_on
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
    """Human `points` (frames, points, 3) whose feet stand, and catch up in steps, one at a time.
    They stay as they are unless they skate more than the `source`'s."""
    skates, skated = (skating(body, each, heights, rate) for each in (points, source))
    if skates <= skated + _TOLERATED:
        return points
    raised = points[:, list(body.feet), 2] - heights
    above = np.column_stack([raised[:, foot].min(1) for foot in each_foot(body)])
    feet, firm = points[:, FEET], 1 - smoothstep(above / _AIRBORNE)
    toes = feet[:, :, -1, :2].copy()  # on which a foot pivots
    for at, swings in enumerate(_swings(toes, above > _AIRBORNE, max(2, round(_SWING * rate)))):
        way, arcs = _stepping(toes[:, at], swings)
        shift = np.column_stack([way - toes[:, at], (_LIFT - above[:, at]).clip(0) * arcs])
        feet[:, at] += (amount[:, None] * shift)[:, None]
        firm[:, at] *= 1 - arcs
    return standing_on(points, feet, firm, amount, rate)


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


def _stepping(toe: Array, swings: list[Span]) -> tuple[Array, Array]:
    """The way (frames, 2) of a gliding `toe` that stands between its `swings`, and how far it is
    lifted (frames,), from 0 to 1."""
    stances = np.array([0, *np.ravel(swings), len(toe) - 1], int).reshape(-1, 2)
    spots = [toe[start : end + 1].mean(0) for start, end in stances]
    way, arcs = np.tile(spots[0], (len(toe), 1)), np.zeros(len(toe))
    for (start, end), here, there in zip(swings, spots, spots[1:], strict=False):
        shares, swing = np.linspace(0, 1, end - start + 1), slice(start, end + 1)
        arcs[swing] = np.sin(np.pi * shares) ** 2
        curve = toe[swing] - np.linspace(toe[start], toe[end], len(shares))
        way[swing] = here + np.outer(smoothstep(shares), there - here) + arcs[swing, None] * curve
        way[end:] = there
    return way, arcs

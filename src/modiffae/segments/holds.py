"""Stretches in which the body keeps still, and a clock that hurries through them.

Movements are found and read by that clock, so a hold of any length is part of its repetition.
"""

from dataclasses import dataclass

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.blocks import in_blocks
from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.body.timing import gaussian_smooth, runs, sample_at
from modiffae.motion import Array
from modiffae.segments.events import touching
from modiffae.segments.postures import postures

_LOOKS = 10  # a second
_WINDOW = 0.4  # seconds to either side, over which stillness is judged
# Still is less than this share of the movement nearby, or less than these metres.
_STILL, _SWAY = 0.05, 0.005
_NEARBY = (1, 2, 4, 8, 16)  # seconds to either side
_SHORTEST = 0.7  # seconds, without the windows at its ends
_KEPT = 0.2  # seconds that are left of each


@dataclass(frozen=True, eq=False)
class Clock:
    holds: list[Span]
    pace: Array  # (frames,): 1 while the body moves, and near 0 in a hold
    phases: Array  # (frames,): each one's fractional frame on this clock

    @classmethod
    def of(cls, body: Body, points: Array, rate: float) -> "Clock":
        holds, pace = still_stretches(body, points, rate), np.ones(len(points))
        for start, end in holds:
            pace[start:end] = _KEPT * rate / (end - start)
        pace = gaussian_smooth(pace, 0.1 * rate) if holds else pace
        phases = np.cumsum(pace) - (pace + pace[0]) / 2
        return cls(holds, pace, phases * round(phases[-1]) / max(phases[-1], 1))

    def hurry(self, points: Array) -> Array:
        """The recorded `points` (frames, points, 3), by this clock."""
        if not self.holds:
            return points
        return sample_at(points, self.recorded(np.arange(round(self.phases[-1]) + 1)))

    def recorded(self, phases: Array) -> Array:
        """The recording's fractional frames at `phases`."""
        return np.asarray(np.interp(phases, self.phases, np.arange(len(self.phases))))

    def to_phases(self, span: Span) -> Span:
        first, last = self.phases[[span[0], span[1] - 1]].round().astype(int).tolist()
        return first, last + 1

    def to_frames(self, span: Span) -> Span:
        first, last = self.recorded(np.subtract(span, [0, 1])).round().astype(int).tolist()
        return first, last + 1


def still_stretches(body: Body, points: Array, rate: float) -> list[Span]:
    """In `points` (frames, points, 3), whether at rest or in the middle of a movement."""
    stride = max(1, round(rate / _LOOKS))
    poses = gaussian_smooth(postures(body, points[::stride]), 0.1 * rate / stride)
    steps = [round(way * each * rate / stride) for each in (_WINDOW, *_NEARBY) for way in (1, -1)]

    def distances(block: slice) -> Array:
        others = np.arange(len(poses))[block, None] + steps
        return length(poses.take(others, 0, mode="clip") - poses[block, None])

    away = in_blocks(distances, len(poses))
    still = away[:, :2].max(1) < np.maximum(_STILL * away[:, 2:].max(1), _SWAY)
    margin = round(_WINDOW * rate / 2)
    return [
        (max(start * stride - margin, 0), min((end - 1) * stride + margin + 1, len(points)))
        for start, end in runs(still)
        if (end - start) * stride >= _SHORTEST * rate
    ]


def without_rests(body: Body, points: Array, span: Span, holds: list[Span], longest: int) -> Span:
    """`span` less any of the `holds` of over `longest` frames that it begins or ends in."""
    start, end = span
    for first, last in touching(holds, span):
        first, last = max(first, span[0]), min(last, span[1])
        if last - first > longest:
            poses = postures(body, points[slice(*span)])
            away = length(poses - poses[(first + last) // 2 - span[0]])
            moving = span[0] + np.flatnonzero(away >= 0.3 * away.max())
            start = last if moving[0] >= last else start
            end = first if moving[-1] < first else end
    return start, end

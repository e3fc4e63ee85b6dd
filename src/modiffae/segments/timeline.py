"""How a recorded repetition lies in the whole, unhurried one that a model reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.body.timing import sample_at
from modiffae.motion import Array
from modiffae.segments.holds import Clock
from modiffae.segments.partial import continuation
from modiffae.segments.postures import departures


@dataclass(frozen=True, eq=False)
class Timeline:
    recorded: Array  # (frames, points, 3)
    points: Array  # (clip frames, points, 3): what the model reads
    phases: Array  # (frames,): each recorded frame's place in `points`
    pace: Array  # (frames,): 1, but near 0 in a hold
    partial: bool = False

    @classmethod
    def plain(cls, recorded: Array) -> "Timeline":
        return cls(recorded, recorded, np.arange(len(recorded)), np.ones(len(recorded)))

    @classmethod
    def options(
        cls,
        body: Body,
        recorded: Array,
        rate: float,
        earlier: Sequence[Array] = (),
        later: Sequence[Array] = (),
    ) -> list["Timeline"]:
        """Without its holds, if it has any, and with them. A recording's last repetition is
        completed from the `earlier` ones, and its first from the `later` ones."""
        head = continuation(body, recorded[::-1], [each[::-1] for each in later])[::-1]
        tail = continuation(body, recorded, earlier)
        partial = bool(len(head) or len(tail))
        whole = np.concatenate([head, recorded, tail]) if partial else recorded
        own, clock = np.arange(len(recorded)) + len(head), Clock.of(body, whole, rate)
        options = [cls(recorded, whole, own, np.ones(len(own)), partial)]
        if clock.holds and clock.phases[-1] >= 4:
            hurried = cls(recorded, clock.hurry(whole), clock.phases[own], clock.pace[own], partial)
            options.insert(0, hurried)
        return options

    def restore(self, body: Body, edited: Array) -> tuple[Array, Array]:
        """`edited` (frames, points, 3), which takes the place of `points`, with the recorded holds
        and ends. Second come the fractional frames (frames,) of `recorded` for each."""
        frames = np.arange(len(self.recorded))
        if self.points is self.recorded:
            return edited, np.linspace(0, frames[-1], len(edited))
        steps = 1 + self.pace * (len(edited) / len(self.points) - 1)
        elapsed = np.cumsum(steps) - steps[0]
        times = np.interp(np.linspace(0, elapsed[-1], round(elapsed[-1]) + 1), elapsed, frames)
        phases, pace = (np.interp(times, frames, each) for each in (self.phases, self.pace))
        # A hold at the turning point stays there, wherever the edit has put that.
        old, new = (
            [0, _turning_point(body, each), len(each) - 1] for each in (self.points, edited)
        )
        sway = sample_at(self.recorded, times) - sample_at(self.points, phases)
        points = sample_at(edited, np.interp(phases, old, new))
        return points + (1 - pace)[:, None, None] * sway, times


def _turning_point(body: Body, points: Array) -> float:
    """The middle of the frames that lie furthest from the start."""
    weights = length(departures(body, points)) ** 8 + 1e-30
    return float(np.clip(weights @ np.arange(len(points)) / weights.sum(), 1, len(points) - 2))

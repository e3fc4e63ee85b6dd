"""A stride in the terms of a gait laboratory."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.body import Body
from modiffae.body.sites import SIDES
from modiffae.features.clip import Clip
from modiffae.features.stance import feet_of, stances_of
from modiffae.motion import Array


@dataclass(frozen=True)
class Gait:
    """Means over some strides, at the person's real size. Pairs are left and right."""

    speed: float  # metres a second
    cadence: float  # steps a minute
    stride_length: float  # metres
    step_width: float  # metres between the ankles
    stance_share: tuple[float, float]  # of a stride's time
    step_length: tuple[float, float]  # metres by which that foot lands ahead of the other
    step_time: tuple[float, float]  # seconds since the other foot landed

    def by_name(self) -> dict[tuple[str, str], float]:
        """With their units."""
        named = {
            ("speed", "m/s"): self.speed,
            ("cadence", "steps/min"): self.cadence,
            ("stride length", "m"): self.stride_length,
            ("step width", "m"): self.step_width,
        }
        for at, side in enumerate(SIDES):
            named[f"{side} stance share", "%"] = 100 * self.stance_share[at]
            named[f"{side} step length", "m"] = self.step_length[at]
            named[f"{side} step time", "s"] = self.step_time[at]
        return named

    def __str__(self) -> str:
        return (
            f"{self.speed:.2f} m/s, {self.cadence:.0f} steps/min, strides of "
            f"{self.stride_length:.2f} m, step width {self.step_width:.2f} m; left against right: "
            "stance {:.0%} and {:.0%}, ".format(*self.stance_share)
            + "steps of {:.2f} and {:.2f} m, ".format(*self.step_length)
            + "{:.2f} and {:.2f} s".format(*self.step_time)
        )


def speed_of(stride: Clip) -> float:
    """Real metres a second."""
    return stride.travel * stride.metres / stride.seconds


def footfalls(body: Body, stride: Clip) -> Array:
    """(2, 2): the phases at which the left foot and the right strike the floor, and leave it."""
    middles, shares = stances_of(body, stride)
    return np.asarray(middles[:, None] + shares[:, None] * [-0.5, 0.5]) % 1


def gait_of(body: Body, strides: Sequence[Clip], counts: Array) -> Gait:
    """Over `strides`, each of which is the mean of `counts` (strides,) real ones."""
    return _mean_of([_measures(body, one) for one in strides], counts)


def mean_gait(gaits: Sequence[tuple[Gait, int]]) -> Gait:
    """Each comes with its number of strides."""
    rows = [
        [one.stride_length, 120 / one.cadence, one.step_width]
        + [*one.stance_share, *one.step_length, *one.step_time]
        for one, _ in gaits
    ]
    return _mean_of(rows, np.array([count for _, count in gaits]))


def _mean_of(rows: Sequence[Sequence[float]], counts: Array) -> Gait:
    length, seconds, width, *pairs = np.average(rows, 0, counts).tolist()
    stance, steps, times = (
        (round(pairs[at], 3), round(pairs[at + 1], 3)) for at in range(0, len(pairs), 2)
    )
    figures = round(length / seconds, 3), round(120 / seconds, 1), round(length, 3), round(width, 3)
    return Gait(*figures, stance, steps, times)


def _measures(body: Body, stride: Clip) -> list[float]:
    body, phases = body.showing(stride.seen), len(stride.points)
    middles, shares = stances_of(body, stride)
    # Early in its stance, a foot is flat on the floor.
    flat = ((middles - shares / 8) * phases).astype(int)
    aside, back, _ = stride.points[flat % phases, feet_of(body)[:, 0]].T
    places, strikes = (flat + 0.5) / phases - back / stride.travel, middles - shares / 2
    # The left foot swings at phase 0, so it stands first, and the right one half a stride later.
    step, time = (np.array([1 - (own[1] - own[0]), own[1] - own[0]]) for own in (places, strikes))
    length, width = stride.metres * stride.travel, stride.metres * (aside[0] - aside[1])
    return [length, stride.seconds, width, *shares, *length * step, *stride.seconds * time]

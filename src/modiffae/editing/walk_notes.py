"""What a user should know about an edited walk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.binding import Span
from modiffae.cleanup.keeping import STEPS, TIMING
from modiffae.editing.plan import Plan
from modiffae.model.trained import Trained
from modiffae.segments.splicing import Steps


@dataclass(frozen=True)
class Routes:
    """In real metres."""

    old: float = 0.0  # the length of those that gave
    new: float = 0.0
    belt: float | None = None  # a second, under the first stretch that stays in place

    @classmethod
    def of(cls, stretches: Sequence[Steps], frames: Span) -> "Routes":
        """As far as the `stretches` lie in those `frames` of the source."""
        found = cls()
        for one in stretches:
            walk, metres = one.edit.walk, one.edit.walk.binding.metres
            ends = np.clip(np.subtract(frames, walk.bout.span[0]), *one.edit.frames[[0, -1]])
            steps = np.abs(np.diff(one.laid.route)) * metres
            if one.pacing.gives_route:
                new = np.interp(ends, one.pacing.frames, np.append(0, steps.cumsum()))
                found += cls(float(np.ptp(walk.distance[ends]) * metres), float(np.ptp(new)))
            if walk.in_place:
                found += cls(belt=float(steps.mean() * walk.rate))
        return found

    def __add__(self, later: "Routes") -> "Routes":
        belt = later.belt if self.belt is None else self.belt
        return Routes(self.old + later.old, self.new + later.new, belt)


def what_gave(routes: Routes, kept: frozenset[str]) -> Iterator[str]:
    if routes.old and "legs" not in kept:
        what = " and the ".join(sorted(kept & {STEPS, TIMING})) or "loop"
        yield (
            f"to keep the {what}, the route is {routes.new:.1f} m long, not {routes.old:.1f} m, "
            "and ends elsewhere"
        )
    if routes.belt is not None:
        yield f"it stays in place, on a floor that moves at {routes.belt:.2f} m/s"


def beyond_training(model: Trained, plan: Plan) -> Iterator[str]:
    for codes in plan.direction.target[plan.direction.guessed(model)][:1]:
        named = [
            f"{one.name}={one.label(code)}"
            for one, code in zip(model.public_attributes, codes, strict=False)
            if one.kind == "categorical"
        ]
        yield f"no training clip has {' with '.join(named)}, so the gait is a guess from others"
    for at in np.flatnonzero(model.is_speed):
        one, asked = model.attributes[at], plan.direction.asked[:, at]
        if (outside := asked[(asked < 0) | (asked > 1)]).size:
            yield (
                f"{one.name}={one.label(outside[0]):.3g} is beyond the {one.low:g} to {one.high:g} "
                "seen in training, so the gait is extrapolated"
            )

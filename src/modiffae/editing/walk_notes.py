"""What a user should know about an edited walk."""

from collections.abc import Iterator, Sequence

import numpy as np

from modiffae.cleanup.keeping import STEPS, TIMING
from modiffae.editing.plan import Plan
from modiffae.model.trained import Trained
from modiffae.segments.splicing import Steps


def what_gave(stretches: Sequence[Steps], plan: Plan) -> Iterator[str]:
    walk = stretches[0].edit.walk
    if giving := [one for one in stretches if one.pacing.gives_route and "legs" not in plan.kept]:
        old = sum(np.ptp(one.edit.walk.distance[one.edit.frames]) for one in giving)
        new = sum(np.abs(np.diff(one.laid.route)).sum() for one in giving)
        kept = " and the ".join(sorted(plan.kept & {STEPS, TIMING})) or "loop"
        yield (
            f"to keep the {kept}, the route is {new * walk.binding.metres:.1f} m long, not "
            f"{old * walk.binding.metres:.1f} m, and ends elsewhere"
        )
    if moving := [one for one in stretches if one.edit.walk.in_place]:
        speed = np.abs(np.diff(moving[0].laid.route)).mean() * walk.rate * walk.binding.metres
        yield f"it stays in place, on a floor that moves at {speed:.2f} m/s"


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

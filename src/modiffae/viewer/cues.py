"""From where, at what moment and on which parts a change shows best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.sites import SIDES
from modiffae.differences.advice import Advice
from modiffae.motion import Array
from modiffae.viewer.actor import Actor
from modiffae.viewer.in_step import InStep

# A halo is the hull of balls around these landmarks, whose radius is in metres.
_HALOS = {
    "trunk": (("left shoulder", "right shoulder", "left hip", "right hip"), 0.15),
    "shoulders": (("left shoulder", "right shoulder"), 0.12),
    "hips": (("left hip", "right hip"), 0.17),
    **{
        f"{side} {part}": (tuple(f"{side} {joint}" for joint in joints), radius)
        for side in SIDES
        for part, joints, radius in (
            ("thigh", ("hip", "knee"), 0.12),
            ("knee", ("knee",), 0.13),
            ("ankle", ("ankle",), 0.14),
            ("arm", ("shoulder", "elbow"), 0.1),
            ("elbow", ("elbow",), 0.11),
            ("wrist", ("wrist",), 0.11),
        )
    },
}
_OF_TIME = ("s", "m/s", "steps/min", "%")  # units of what only shows in real time


@dataclass(frozen=True)
class Cue:
    halos: tuple[tuple[tuple[str, ...], float], ...]  # landmarks, and a radius in metres
    azimuth: float | None  # radians from the front towards the left; None leaves it to the camera
    knot: int | None  # of the motions in step; None for a change of timing


def cue_for(advice: Advice, actors: Sequence[Actor], steps: InStep) -> Cue:
    one = advice.difference
    # A journey is seen from its right, so that it runs rightward.
    side = np.pi / 2 if one.side == "left" and not actors[0].travels else -np.pi / 2
    knots, knot = steps.knots_at(one.moment, one.side), None
    if len(knots) and one.unit not in _OF_TIME:
        knot = int(knots[_apart(actors, steps.times[knots]).argmax()])
    azimuth = {"front": 0.0, "side": side}.get(advice.view)
    return Cue(tuple(_HALOS[part] for part in advice.parts), azimuth, knot)


def _apart(actors: Sequence[Actor], times: Array) -> Array:
    """(moments,): how much the first two's joint angles differ, at their `times` (moments, 2)."""
    first, second = (
        {joint: degrees[actor.frames_at(own)] for joint, degrees in actor.angles.items()}
        for actor, own in zip(actors[:2], times.T, strict=False)
    )
    gaps = [np.abs(first[joint] - second[joint]) for joint in first if joint in second]
    return np.asarray(np.nansum([np.zeros(len(times)), *gaps], axis=0))

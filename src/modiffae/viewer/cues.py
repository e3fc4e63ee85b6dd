"""From where, at what moment and on which parts a change shows best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.landmarks import Landmarks
from modiffae.body.sites import SIDES
from modiffae.differences.account import Difference
from modiffae.differences.advice import Advice
from modiffae.differences.curves import curves_of
from modiffae.differences.measures import BOTH, measures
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
Halo = tuple[tuple[str, ...], float]  # landmarks, and a radius in metres
_OF_TIME = ("s", "m/s", "steps/min", "%")  # units of what only shows in real time


@dataclass(frozen=True)
class Cue:
    halos: tuple[Halo, ...]
    azimuth: float | None  # radians from the front towards the left; None leaves it to the camera
    knot: int | None  # of the motions in step; None for a change of timing


def cues_for(advice: Sequence[Advice], actors: Sequence[Actor], steps: InStep) -> tuple[Cue, ...]:
    """For `advice` that leads from the first actor to the second."""
    if not advice:
        return ()
    first, second = (_postures(actors[at], steps.times[:, at]) for at in (0, 1))
    gaps = {name: np.nan_to_num(second[name] - first[name]) for name in first if name in second}
    cues = []
    for each in advice:
        one = each.difference
        # A journey is seen from its right, so that it runs rightward.
        side = np.pi / 2 if one.side == "left" and not actors[0].travels else -np.pi / 2
        knots, knot = steps.knots_at(one.moment, one.side), None
        if len(knots) and one.unit not in _OF_TIME:
            knot = int(knots[_plainness(one, gaps, len(steps.clock))[knots].argmax()])
        halos = tuple(_HALOS[part] for part in each.parts)
        cues.append(Cue(halos, {"front": 0.0, "side": side}.get(each.view), knot))
    return tuple(cues)


def _postures(actor: Actor, times: Array) -> dict[str, Array]:
    """Each measure (knots,) at those `times` (knots,)."""
    landmarks: Landmarks = {name: (at,) for name, at in actor.body.joints.items()}
    return curves_of(actor.body.points[actor.frames_at(times)], landmarks, np.zeros(1, int), False)


def _plainness(one: Difference, gaps: dict[str, Array], knots: int) -> Array:
    """(knots,): how well the `gaps` (knots,) between two actors' measures show a difference: by
    being as large as it is told, or for one of a whole stride, by how unlike the postures are."""
    names = [f"{side} {one.measure}" for side in SIDES if one.side in (side, BOTH)] or [one.measure]
    own = [-np.abs(gaps[name] - one.difference) for name in names if name in gaps]
    unlike = (np.abs(gap) / measures()[name].large for name, gap in gaps.items())
    return sum(own or unlike, np.zeros(knots))

"""The movements that a model was trained on, to tell what is familiar and on which side."""

from dataclasses import dataclass

import numpy as np

from modiffae.body.body import Body
from modiffae.body.placement import Clip
from modiffae.body.timing import to_terms
from modiffae.motion import Array

TERMS = 6
_MOMENTS = 24
_CLEARLY = 0.9  # a mirror image must fit this much better to count as the other side


def sketch(body: Body, clip: Clip) -> Array:
    """(TERMS, points, 3): the clip's mean posture, then its slowest changes of it."""
    moments = ((np.arange(_MOMENTS) + 0.5) * len(clip.points) / _MOMENTS).astype(int)
    directions, _ = body.pose.split(clip.points[moments])
    return np.asarray(to_terms(directions, TERMS) * body.pose.reach[:, None])


@dataclass(frozen=True, eq=False)
class Atlas:
    sketches: Array  # (combinations, TERMS, points, 3): their means
    variances: Array  # (combinations, TERMS, points, 3), between people
    movements: Array  # (movements, width), on both sides, for finding repetitions
    durations: Array  # (combinations,) in seconds
    seconds: tuple[float, float]  # the shortest and longest that a repetition is looked for at
    least_movement: float
    limit: float  # of `strangeness`
    mirrors: bool

    def strangeness(self, sketches: Array) -> Array:
        """(clips,): how far each of `sketches` lies from the nearest known movement."""
        flat = sketches.reshape(len(sketches), -1)
        means, weights = (
            each.reshape(len(each), -1) for each in (self.sketches, 1 / self.variances)
        )
        squares = flat**2 @ weights.T - 2 * flat @ (means * weights).T + (means**2 * weights).sum(1)
        return np.asarray(np.sqrt(squares.min(1).clip(0) / flat.shape[1]))

    def judge(self, body: Body, clip: Clip) -> tuple[bool, str]:
        """Whether `clip` is on the other side, and why it is unfamiliar ("" if it is not)."""
        options = [clip, body.mirror(clip)] if self.mirrors else [clip]
        sketches = np.array([sketch(body, option) for option in options])
        strangeness = self.strangeness(sketches)
        other_side = bool(strangeness[-1] < _CLEARLY * strangeness[0])
        if np.linalg.norm(sketches[0, 1:]) < self.least_movement:
            return other_side, "the body hardly moves"
        if strangeness.min() > self.limit:
            return other_side, "the movement is unlike any that the model was trained on"
        return other_side, ""

"""The movements that a model was trained on, to tell what is familiar and on which side."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modiffae.body.body import Body
from modiffae.body.placement import Clip
from modiffae.body.timing import to_terms
from modiffae.data.repetitions import likeness, movement_of
from modiffae.motion import Array

_MOMENTS = 24
# What tells movements apart is the way a body goes out and back (the second cosine term) and how
# far. Its starting posture counts less, and its timing (the other terms) least.
_TERM_WEIGHTS = np.array([0.3, 1.0, 0.3, 0.4])[:, None, None]
_POSTURE_WEIGHT = 0.5
_EXTENT_WEIGHT = 0.35
_USUAL_EXTENT = 0.15  # metres
_FAR_SLIGHTER = 0.25  # about half the movement of the slightest training clips
_UNLIKE = 0.2
_CLEARLY = 0.85  # of another strangeness, below which one is clearly less


def sketch(body: Body, clip: Clip) -> Array:
    """(width,): a clip in brief. The last number grows with how much it moves."""
    moments = ((np.arange(_MOMENTS) + 0.5) * len(clip.points) / _MOMENTS).astype(int)
    directions, _ = body.pose.split(clip.points[moments])
    reach = body.pose.reach[:, None]
    terms = to_terms(directions, 6) * reach
    extent = np.linalg.norm(terms[1:]) / _USUAL_EXTENT + 1e-4
    rest = terms[0] + 2**0.5 * (terms[2] + terms[4])
    shape = np.vstack([_POSTURE_WEIGHT * rest[None], _TERM_WEIGHTS * terms[1:5] / extent**0.7])
    return np.append(shape * np.sqrt(reach / reach.mean()), _EXTENT_WEIGHT * np.log(extent))


@dataclass(frozen=True, eq=False)
class Atlas:
    axes: Array  # (width, dimensions): the sketches' principal ones
    whitening: Array  # (combinations, dimensions, dimensions): evens out each one's own variation
    exemplars: Array  # (combinations, clips, dimensions): whitened sketches of training clips
    movements: Array  # (movements, width), on both sides, for finding repetitions
    durations: Array  # (combinations,) in seconds
    seconds: tuple[float, float]  # the shortest and longest that a repetition is looked for at
    least_extent: float  # of a sketch's last number
    limit: float  # of `strangeness`
    mirrors: bool

    def strangeness(self, sketches: Array) -> Array:
        """(clips,): how far each of `sketches` lies from the nearest training clip."""
        whitened = sketches.astype(np.float32) @ self.axes @ self.whitening
        squares = (whitened**2).sum(-1)[:, None] + self._squares[..., None]
        squares -= 2 * self.exemplars @ whitened.swapaxes(1, 2)
        return np.asarray(np.sqrt(squares.min((0, 1)).clip(0)))

    def judge(self, body: Body, clip: Clip) -> tuple[bool, str]:
        """Whether `clip` is on the other side, and why it is unfamiliar ("" if it is not)."""
        sketches = self._sketches(body, clip)
        strangeness = self.strangeness(sketches)
        other_side = bool(strangeness[-1] < _CLEARLY * strangeness[0])
        slightness = self.least_extent - sketches[0, -1]
        if slightness > _FAR_SLIGHTER or (
            slightness > 0 and self.resemblance(body, clip).max() < _UNLIKE
        ):
            return other_side, "the body hardly moves"
        if strangeness.min() > self.limit and not self._familiar_inside(body, clip):
            return other_side, "the movement is unlike any that the model was trained on"
        return other_side, ""

    def resemblance(self, body: Body, clip: Clip) -> Array:
        """(combinations,) from 0 to 1: how much `clip` moves like each, whatever its posture."""
        shares = likeness(self.movements, movement_of(body, clip.points)[None])
        return np.asarray(shares.reshape(len(self.durations), -1).max(1))

    def clearly_familiar(self, body: Body, clip: Clip) -> bool:
        return bool(self.strangeness(self._sketches(body, clip)).min() < _CLEARLY * self.limit)

    def _sketches(self, body: Body, clip: Clip) -> Array:
        options = [clip, body.mirror(clip)] if self.mirrors else [clip]
        return np.array([sketch(body, option) for option in options])

    def _familiar_inside(self, body: Body, clip: Clip) -> bool:
        """Whether only one end is strange, as when someone gets into position or relaxes."""
        cut = max(1, len(clip.points) // 5)
        parts = (Clip(points, clip.rate) for points in (clip.points[cut:], clip.points[:-cut]))
        return any(self.clearly_familiar(body, part) for part in parts)

    @cached_property
    def _squares(self) -> Array:
        return np.asarray((self.exemplars**2).sum(-1))

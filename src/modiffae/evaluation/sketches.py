"""Clips at a fixed number of moments, so that any two can be compared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.body.placement import mirror
from modiffae.body.timing import resample
from modiffae.evaluation.distances import pairwise
from modiffae.features.clip import Clip
from modiffae.motion import Array

MOMENTS = 32
_DOWN = 0.015  # metres above its own lowest, within which a foot point is down
_OFF_THE_FLOOR = 0.06  # metres above its standing height: a point that stays there is never down


@dataclass(frozen=True, eq=False)
class Sketches:
    points: Array  # (clips, MOMENTS, points, 3): metres, placed, on a body of the reference size
    seconds: Array  # (clips,)

    @classmethod
    def of(cls, clips: Iterable[Clip]) -> "Sketches":
        each = [(resample(one.points, MOMENTS).astype(np.float32), one.seconds) for one in clips]
        return cls(np.array([points for points, _ in each]), np.array([time for _, time in each]))

    @classmethod
    def join(cls, parts: Sequence["Sketches"]) -> "Sketches":
        points = np.concatenate([part.points for part in parts])
        return cls(points, np.concatenate([part.seconds for part in parts]))

    def __len__(self) -> int:
        return len(self.seconds)

    def __getitem__(self, chosen: Array | slice | list[int]) -> "Sketches":
        return Sketches(self.points[chosen], self.seconds[chosen])

    @property
    def rows(self) -> Array:
        """(clips, width), scaled so that two are as far apart as their points, in RMS mm."""
        _, moments, points, _ = self.points.shape
        flat = self.points.reshape(len(self), moments * points * 3)
        return np.asarray(flat * (1000 / (moments * points) ** 0.5))

    def mirrored(self, body: Body) -> "Sketches":
        return Sketches(mirror(self.points, body.pairs).astype(np.float32), self.seconds)

    def mean(self) -> "Sketches":
        seconds = np.exp(np.log(self.seconds).mean(keepdims=True))
        return Sketches(self.points.mean(0, keepdims=True), seconds)

    def where(self, chosen: Array, others: "Sketches") -> "Sketches":
        """These where the mask `chosen` (clips,) holds, and `others` elsewhere."""
        points = np.where(chosen[:, None, None, None], self.points, others.points)
        return Sketches(points, np.where(chosen, self.seconds, others.seconds))


@dataclass(frozen=True, eq=False)
class Ruler:
    """Compares sketches. With `either_side`, a clip and its mirror image are the same movement."""

    body: Body
    either_side: bool

    def between(self, first: Sketches, second: Sketches) -> Array:
        """(n, m) in RMS mm."""
        views = [first, first.mirrored(self.body)] if self.either_side else [first]
        return np.asarray(np.min([pairwise(view.rows, second.rows) for view in views], 0))

    def turned_to(self, sketches: Sketches, anchor: Sketches) -> Sketches:
        """Each on the side that is nearer to the one sketch in `anchor`."""
        if not self.either_side:
            return sketches
        images = sketches.mirrored(self.body)
        plain, turned = (pairwise(each.rows, anchor.rows)[:, 0] for each in (sketches, images))
        return images.where(turned < plain, sketches)

    def average(self, sketches: Sketches) -> Sketches:
        """On the side that most are on; a plain mean would move both arms half-way."""
        mean = sketches.mean()
        for _ in range(3 if self.either_side else 0):
            mean = self.turned_to(sketches, mean).mean()
        return mean


def foot_slide(body: Body, sketches: Sketches) -> Array:
    """(clips,): mm that a foot point travels along the floor while down. NaN with no floor.

    Height alone says when it is down: a test of speed would excuse the worst sliding.
    """
    if not body.feet:
        return np.full(len(sketches), np.nan)
    feet = sketches.points[:, :, list(body.feet)]
    lowest = np.quantile(feet[..., 2], 0.1, axis=1, keepdims=True)
    down = (feet[..., 2] < lowest + _DOWN) & (lowest < body.foot_heights + _OFF_THE_FLOOR)
    steps = length(np.diff(feet, axis=1) * [1, 1, 0]) * (down[:, 1:] & down[:, :-1])
    return np.asarray(1000 * steps.sum(1).mean(1))

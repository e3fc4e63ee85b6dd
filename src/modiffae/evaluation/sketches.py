"""Clips at a fixed number of moments, so that any two can be compared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.body.placement import mirror
from modiffae.body.timing import resample, sample_at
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
    # (clips, 2), for mean strides alone: their length in reference metres, and the real metres in
    # one of those.
    strides: Array | None = None

    @classmethod
    def of(cls, clips: Iterable[Clip]) -> "Sketches":
        return cls.join([cls._of_one(clip) for clip in clips])

    @classmethod
    def _of_one(cls, clip: Clip) -> "Sketches":
        if clip.cyclic:
            # Evenly round the cycle, so that half of the moments are half a stride.
            frames = np.arange(MOMENTS) * len(clip.points) / MOMENTS
            points = sample_at(np.concatenate([clip.points] * 3), len(clip.points) + frames)
        else:
            points = resample(clip.points, MOMENTS)
        strides = np.array([[clip.travel, clip.metres]]) if clip.cyclic else None
        return cls(points[None].astype(np.float32), np.array([clip.seconds]), strides)

    @classmethod
    def join(cls, parts: Sequence["Sketches"]) -> "Sketches":
        return cls(*map(np.concatenate, zip(*(part._arrays for part in parts), strict=True)))

    def __len__(self) -> int:
        return len(self.seconds)

    def __getitem__(self, chosen: Array | slice | list[int]) -> "Sketches":
        return Sketches(*(each[chosen] for each in self._arrays))

    def __setitem__(self, chosen: Array | list[int], others: "Sketches") -> None:
        for ours, theirs in zip(self._arrays, others._arrays, strict=True):
            ours[chosen] = theirs

    @property
    def _arrays(self) -> list[Array]:
        return [each for each in (self.points, self.seconds, self.strides) if each is not None]

    @property
    def cyclic(self) -> bool:
        return self.strides is not None

    @property
    def lengths(self) -> Array:
        """(clips,): reference metres a stride."""
        assert self.strides is not None
        return self.strides[:, 0]

    @property
    def speeds(self) -> Array:
        """(clips,): real metres a second, of strides."""
        assert self.strides is not None
        return np.asarray(self.strides.prod(1) / self.seconds)

    def mirrored(self, body: Body) -> "Sketches":
        # A stride's image is half a cycle out of step.
        points = np.roll(self.points, self.cyclic * MOMENTS // 2, 1)
        return replace(self, points=mirror(points, body.pairs).astype(np.float32))

    def mean(self) -> "Sketches":
        sizes = (np.exp(np.log(each).mean(0, keepdims=True)) for each in self._arrays[1:])
        return Sketches(self.points.mean(0, keepdims=True), *sizes)

    def where(self, chosen: Array, others: "Sketches") -> "Sketches":
        """These where the mask `chosen` (clips,) holds, and `others` elsewhere."""
        pairs = zip(self._arrays, others._arrays, strict=True)
        return Sketches(*(np.where(chosen, ours.T, theirs.T).T for ours, theirs in pairs))


@dataclass(frozen=True, eq=False)
class Ruler:
    """Compares sketches. With `either_side`, a clip and its mirror image are the same movement."""

    body: Body
    either_side: bool
    counted: Array | None = None  # (points,): those that are compared, if not all

    def rows(self, sketches: Sketches) -> Array:
        """(clips, width), scaled so that two are as far apart as their points, in RMS mm."""
        own = sketches.points if self.counted is None else sketches.points[:, :, self.counted]
        clips, moments, points, _ = own.shape
        flat = own.reshape(clips, moments * points * 3)
        return np.asarray(flat * (1000 / (moments * points) ** 0.5))

    def between(self, first: Sketches, second: Sketches) -> Array:
        """(n, m) in RMS mm."""
        views = [first, first.mirrored(self.body)] if self.either_side else [first]
        rows = self.rows(second)
        return np.asarray(np.min([pairwise(self.rows(view), rows) for view in views], 0))

    def turned_to(self, sketches: Sketches, anchor: Sketches) -> Sketches:
        """Each on the side that is nearer to the one sketch in `anchor`."""
        if not self.either_side:
            return sketches
        images, row = sketches.mirrored(self.body), self.rows(anchor)
        plain, turned = (pairwise(self.rows(each), row)[:, 0] for each in (sketches, images))
        return images.where(turned < plain, sketches)

    def average(self, sketches: Sketches) -> Sketches:
        """On the side that most are on; a plain mean would move both arms half-way."""
        mean = sketches.mean()
        for _ in range(3 if self.either_side else 0):
            mean = self.turned_to(sketches, mean).mean()
        return mean


def foot_slide(body: Body, sketches: Sketches) -> Array:
    """(clips,): mm that a foot point travels along the floor while down. NaN with no floor,
    and for strides, under which the floor sweeps back.

    Height alone says when it is down: a test of speed would excuse the worst sliding.
    """
    if not body.feet or sketches.cyclic:
        return np.full(len(sketches), np.nan)
    feet = sketches.points[:, :, list(body.feet)]
    lowest = np.quantile(feet[..., 2], 0.1, axis=1, keepdims=True)
    down = (feet[..., 2] < lowest + _DOWN) & (lowest < body.foot_heights + _OFF_THE_FLOOR)
    steps = length(np.diff(feet, axis=1) * [1, 1, 0]) * (down[:, 1:] & down[:, :-1])
    return np.asarray(1000 * steps.sum(1).mean(1))

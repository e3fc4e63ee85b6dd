"""Whether a clip shows a movement that the model was trained on, which one, and on which side."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from modiffae.body.body import Body
from modiffae.features.clip import NOISY_SENSOR, Clip
from modiffae.features.descriptors import ARM_POINTS, SUPPORT, describe, extent_of, shown
from modiffae.motion import Array

# How much another part may move, as a multiple of those that carry the movement: always, and ever.
_QUIETLY, _OUTDOING = 0.6, 1.5
_WANDERING = 0.9  # the first of those, for a standing foot as a camera sees it
CLEARLY = 0.85  # of another novelty, below which one is clearly less
_STILL, _UNLIKE = (
    "the body hardly moves",
    "the movement is unlike any that the model was trained on",
)


@dataclass(frozen=True, eq=False)
class PartNovelty:
    """One part of the body in each group of training clips. Novelty is the Mahalanobis distance
    from a descriptor to the group's nearest one, as a share of the group's limit."""

    axes: Array  # (width, dimensions): the descriptors' principal ones
    whitening: Array  # (groups, dimensions, dimensions)
    exemplars: Array  # (groups, clips, dimensions): whitened descriptors of training clips
    limits: Array  # (groups,)
    carries: Array  # (groups,): whether the movement is this part's
    most_extent: Array  # (groups,): how much it may move where it does not carry the movement
    least_extent: float  # where it does

    def novelty(self, descriptors: Array) -> Array:
        """(clips, groups) for `descriptors` (clips, width)."""
        whitened = descriptors.astype(np.float32) @ self.axes @ self.whitening
        # The squared distances less the descriptor's own square: (groups, clips, exemplars).
        squares = self._squares - 2 * (whitened @ self.exemplars.swapaxes(1, 2))
        nearest = squares.min(-1) + np.vecdot(whitened, whitened)
        return np.asarray(np.sqrt(np.maximum(nearest, 0)).T / self.limits)

    def among(self, groups: Array) -> "PartNovelty":
        """For only some of the `groups` (groups,)."""
        return replace(
            self,
            whitening=self.whitening[groups],
            exemplars=self.exemplars[groups],
            limits=self.limits[groups],
            carries=self.carries[groups],
            most_extent=self.most_extent[groups],
        )

    @cached_property
    def _squares(self) -> Array:
        return np.asarray(np.vecdot(self.exemplars, self.exemplars)[:, None])


@dataclass(frozen=True, eq=False)
class Verdict:
    novelty: float  # familiar up to 1
    rejection_reason: str  # empty for a familiar clip
    mirrored: bool  # it is done on the other side than most training clips
    # Arms that do not carry the movement and are held in another way.
    unknown_parts: tuple[str, ...]
    # Of the known movement that it is most like: whether that has a side, and what carries it.
    one_sided: bool
    carriers: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class NoveltyDetector:
    """A movement is judged by the parts that carry it. The others must only not outdo them."""

    parts: Mapping[str, PartNovelty]
    mirrors: Array  # (groups,): whether clips on the other side are to be mirrored

    def judge(self, body: Body, clip: Clip, mirrored: bool | None = None) -> Verdict:
        """`mirrored` says which side it is done on, if that is known."""
        described = describe(body, clip)
        there = np.array([shown(body, clip, name) for name in self.parts])
        sizes = np.array([described[name][:, -1:] for name in self.parts])
        extents = there * extent_of(body, sizes)
        moves, outdone = self._activity(extents, clip.sensor == NOISY_SENSOR)
        novelty = np.where((self._carries * there[..., None]).any(0), 0.0, np.inf)
        for at, name, carrying in self._carrying:
            groups, own = self.parts[name].carries, carrying.novelty(described[name])
            novelty[:, groups] = np.maximum(novelty[:, groups], there[at, :, None] * own)
        novelty += outdone | ~moves
        plain, image = novelty[0].min(), novelty[1, self.mirrors].min(initial=np.inf)
        side = int(image < CLEARLY * plain or image <= 1 < plain if mirrored is None else mirrored)
        own = novelty[side]
        group = own.argmin()
        carriers = tuple(name for name, part in self.parts.items() if part.carries[group])
        idle = tuple(
            name
            for name, visible in zip(self.parts, there, strict=True)
            if name in ARM_POINTS and visible[side] and name not in carriers
        )
        # People hold both idle arms alike, so one that is unknown speaks for the other.
        candidates = own <= max(1, own.min())
        unknown = any(
            self.parts[name].among(candidates).novelty(described[name])[side].min() > 1
            for name in idle
        )
        reason = "" if own.min() <= 1 else _UNLIKE if moves.any() else _STILL
        return Verdict(
            float(own.min()),
            reason,
            bool(side),
            idle * unknown,
            bool(self.mirrors[group]),
            carriers,
        )

    def _activity(self, extents: Array, noisy: bool) -> tuple[Array, Array]:
        """From the `extents` (parts, clips): for each clip and group, whether the parts that carry
        the movement move enough, and whether another one moves too much."""
        (least, most), extents = self._extents, extents[..., None]
        quietly = [_WANDERING if noisy and name == SUPPORT else _QUIETLY for name in self.parts]
        carried = (self._carries * extents).max(0)
        allowed = np.maximum(most, np.array(quietly)[:, None, None] * carried)
        outdoing = ~self._carries & (extents > np.minimum(allowed, _OUTDOING * carried))
        return np.asarray((self._carries & (extents > least)).any(0)), outdoing.any(0)

    @cached_property
    def _extents(self) -> tuple[Array, Array]:
        """The least (parts, 1, 1) and the most (parts, 1, groups)."""
        least = np.array([part.least_extent for part in self.parts.values()])
        most = np.array([part.most_extent for part in self.parts.values()])
        return least[:, None, None], most[:, None]

    @cached_property
    def _carrying(self) -> list[tuple[int, str, PartNovelty]]:
        """The number and name of each part that carries a movement, and that part in those."""
        parts = enumerate(self.parts.items())
        return [
            (at, name, one.among(one.carries)) for at, (name, one) in parts if one.carries.any()
        ]

    @cached_property
    def _carries(self) -> Array:
        """(parts, 1, groups)"""
        return np.array([part.carries for part in self.parts.values()])[:, None]

"""What a model knows about the body that it works on."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from modiffae.body.chain import Chain
from modiffae.body.landmarks import Landmarks
from modiffae.body.own.layout import Layout
from modiffae.body.pose import LinkPose
from modiffae.motion import Array


@dataclass(frozen=True, eq=False)
class Body:
    """The human body or a data set's own. All lengths are metres at the reference size."""

    names: tuple[str, ...]
    layout: Layout | None  # how an own body lies in its files; the human one is found in any
    pose: LinkPose
    reference: Array  # (points, 3): the usual starting pose, placed
    steadiness: Array  # (points,): how much each says about place and heading
    upright: bool  # all clips start about like `reference`, so that it tells which way is up
    pairs: tuple[tuple[int, int], ...]  # (left, right)
    symmetric: bool  # every point is in a pair or on the midline, so that it can be mirrored
    rigid: Array  # (distances, 2): the points whose distance never changes
    feet: tuple[int, ...]  # the points that touch the floor; none if the data has no floor
    foot_heights: Array  # (feet,): above the floor, when down
    flies: bool  # both feet left the floor in the training clips
    parts: dict[str, tuple[int, ...]]  # legs, trunk, arms, head
    girdles: dict[str, tuple[int, ...]]  # pelvis and chest: what the parts hang on
    landmarks: Landmarks

    @property
    def is_human(self) -> bool:
        return self.layout is None

    @property
    def chain(self) -> Chain:
        return self.pose.chain

    @property
    def size(self) -> int:
        return len(self.names)

    def showing(self, seen: Array) -> "Body":
        """This body with only those feet and landmarks that are `seen` (points,)."""
        return self if seen.all() else _showing(self, tuple(seen.tolist()))

    @cached_property
    def part_of(self) -> Array:
        """(points,): each point's part, as its place in `parts`."""
        part_of = np.zeros(self.size, int)
        for number, points in enumerate(self.parts.values()):
            part_of[list(points)] = number
        return part_of


@lru_cache(maxsize=16)
def _showing(body: Body, seen: tuple[bool, ...]) -> Body:
    down = [seen[at] for at in body.feet]
    return replace(
        body,
        feet=tuple(at for at in body.feet if seen[at]),
        foot_heights=body.foot_heights[down],
        landmarks={name: own for name, own in body.landmarks.items() if seen[own[0]]},
    )

"""What a model knows about the body that it was trained on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modiffae.body.chain import Chain
from modiffae.body.gaps import PosePrior
from modiffae.body.landmarks import Landmarks
from modiffae.body.layout import Layout
from modiffae.body.placement import Clip, Placement, mirror
from modiffae.body.pose import LinkPose
from modiffae.motion import Array

START_SECONDS = 0.1  # a clip's place and heading are those of its first moments


@dataclass(frozen=True, eq=False)
class Body:
    """All lengths are metres on a body of the reference size."""

    layout: Layout
    pose: LinkPose
    prior: PosePrior
    reference: Array  # (points, 3): the usual starting pose, placed
    steadiness: Array  # (points,): how much each says about place and heading
    upright: bool  # all clips start about like `reference`, so that it tells which way is up
    pairs: tuple[tuple[int, int], ...]  # (left, right)
    symmetric: bool  # every point is in a pair or on the midline, so that it can be mirrored
    rigid: Array  # (distances, 2): the points whose distance never changes
    feet: tuple[int, ...]  # the points that touch the floor; none if the data has no floor
    foot_heights: Array  # (feet,): above the floor, when down
    knee_limit: float  # how far a knee has been seen behind its hip and ankle
    parts: dict[str, tuple[int, ...]]  # legs, trunk, arms, head
    girdles: dict[str, tuple[int, ...]]  # pelvis and chest: what the parts hang on
    landmarks: Landmarks
    segment_names: tuple[str, ...]
    segments: Array  # (segments, 3, points): blends for each start, end and twist

    @property
    def chain(self) -> Chain:
        return self.pose.chain

    @cached_property
    def size(self) -> int:
        return len(self.layout.names)

    def place(self, points: Array, rate: float) -> tuple[Clip, Placement]:
        """`points` (frames, points, 3), already upright and sized, moved to the origin."""
        start = points[: max(1, round(START_SECONDS * rate))].mean(0)
        placement = Placement.onto(start, self.reference, self.steadiness)
        return Clip(placement.apply(points), rate), placement

    def mirror(self, clip: Clip) -> Clip:
        return Clip(mirror(clip.points, self.pairs), clip.rate)

    @cached_property
    def part_of(self) -> Array:
        """(points,): each point's part, as its place in `parts`."""
        part_of = np.zeros(self.size, int)
        for number, points in enumerate(self.parts.values()):
            part_of[list(points)] = number
        return part_of

"""One repetition or stride as models see it."""

from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.body import Body
from modiffae.body.placement import mirror, other_side
from modiffae.motion import Array

NOISY_SENSOR = "keypoints"  # a camera's


@dataclass(frozen=True, eq=False)
class Clip:
    """A body of the reference size, in metres, with Z up and the floor at 0. It starts above the
    origin, facing -Y with its left towards +X."""

    points: Array  # (frames, points, 3)
    rate: float
    absent: Array | None = None  # (points,): True for those that only stand in for absent ones
    sensor: str = ""  # as its binding says
    travel: float = 0.0  # metres of route that were taken out of it
    cyclic: bool = False  # a stride, sampled evenly: its first frame follows its last
    metres: float = 1.0  # real ones per reference metre, for a stride

    @property
    def seconds(self) -> float:
        return len(self.points) / self.rate

    @property
    def seen(self) -> Array:
        """(points,)"""
        return np.ones(self.points.shape[1], bool) if self.absent is None else ~self.absent

    def mirrored(self, body: Body) -> "Clip":
        absent = ~self.seen[other_side(body.size, body.pairs)]
        # A stride begins with the left foot's swing.
        points = np.roll(self.points, self.cyclic * (len(self.points) // 2), 0)
        return replace(self, points=mirror(points, body.pairs), absent=absent)

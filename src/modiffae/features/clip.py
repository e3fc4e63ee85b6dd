"""One repetition as models see it."""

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

    @property
    def seconds(self) -> float:
        return len(self.points) / self.rate

    @property
    def seen(self) -> Array:
        """(points,)"""
        return np.ones(self.points.shape[1], bool) if self.absent is None else ~self.absent

    def mirrored(self, body: Body) -> "Clip":
        absent = ~self.seen[other_side(body.size, body.pairs)]
        return replace(self, points=mirror(self.points, body.pairs), absent=absent)

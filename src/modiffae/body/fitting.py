"""What the training clips say about any body."""

import numpy as np

from modiffae.body.placement import Placement
from modiffae.motion import Array

POSES_PER_CLIP = 12
_TOGETHER = 0.012  # metres: as if one pose in a hundred were 12 cm off the floor


def usual_start(starts: Array) -> tuple[Array, Array]:
    """The median of `starts` (clips, points, 3) laid over each other, and each point's weight."""
    reference, weights = starts[0], np.ones(starts.shape[1])
    for _ in range(5):
        placed = Placement.onto(starts, reference, weights).apply(starts)
        reference = np.median(placed, 0)
        weights = 1 / (((placed - reference) ** 2).sum(-1).mean(0) + 0.05**2)
    return reference, weights / weights.sum()


def shows_flight(covariance: Array) -> bool:
    """From that (feet, feet) of the feet's heights, which vary together only if all leave the
    floor."""
    return bool(covariance.size and covariance.min() > _TOGETHER**2)

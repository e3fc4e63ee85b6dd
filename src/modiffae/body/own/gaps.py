"""Inferring unseen points from the seen ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.placement import Placement
from modiffae.body.timing import bridge_gaps
from modiffae.motion import Array

_NOISE = 0.008  # metres; how far a seen marker may sit from where it sat on the training people


@dataclass(frozen=True, eq=False)
class PosePrior:
    """A Gaussian over single poses."""

    mean: Array  # (points, 3)
    covariance: Array  # (points * 3, points * 3)

    @classmethod
    def fit(cls, placed_poses: Array) -> "PosePrior":
        flat = placed_poses.reshape(len(placed_poses), -1)
        return cls(placed_poses.mean(0), np.cov(flat.T, bias=True))

    def height_covariance(self, points: Sequence[int]) -> Array:
        rows = 3 * np.array(points, int) + 2
        return np.asarray(self.covariance[np.ix_(rows, rows)])

    def fill(self, points: Array, steadiness: Array) -> Array:
        """Upright, sized `points` (frames, points, 3) without gaps.

        A point in a gap is predicted from the rest of the body, plus the prediction's error at
        the gap's two edges, so that it leaves and rejoins its track without a jump.
        """
        missing = np.isnan(points[..., 0])
        if not missing.any():
            return points
        filled = bridge_gaps(points).copy()
        # The least seen are predicted from the others, whose short gaps a straight line bridges.
        worst = np.argsort(-missing.mean(0), kind="stable")
        count = max(missing.all(0).sum(), min(missing.any(0).sum(), len(worst) // 4))
        unknown, known = worst[:count], worst[count:]
        placement = Placement.onto(filled[:, known], self.mean[known], steadiness[known])
        seen = (placement.apply(filled[:, known]) - self.mean[known]).reshape(len(points), -1)
        rows, columns = ((each[:, None] * 3 + np.arange(3)).ravel() for each in (known, unknown))
        among_seen = self.covariance[np.ix_(rows, rows)] + _NOISE**2 * np.eye(len(rows))
        weights = np.linalg.solve(among_seen, self.covariance[np.ix_(rows, columns)])
        predicted = placement.undo(
            (seen @ weights).reshape(len(points), -1, 3) + self.mean[unknown]
        )
        filled[:, unknown] = predicted + np.nan_to_num(bridge_gaps(points[:, unknown] - predicted))
        return filled

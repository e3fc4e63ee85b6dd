"""A rig's toes bend up where the floor is in their way."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import minimum_filter1d

from modiffae.body.geometry import TINY, length, swing, unit
from modiffae.body.timing import gaussian_smooth, smooth_envelope
from modiffae.motion import Array

_STRIDE, _EASE = 1.5, 0.02  # seconds


@dataclass(frozen=True, eq=False)
class Toe:
    """Points and rotations are upright and at the reference size."""

    joint: int
    ball: int  # the body's point at that joint
    tip: Array  # (3,), in the joint's frame

    def bent(
        self, turns: Array, points: Array, recorded: tuple[Array, Array], rate: float
    ) -> Array:
        """Its rotations `turns` (frames, 3, 3) on the body's `points`, with the tip no lower than
        it is with the rotations and points that were `recorded`."""
        lowest = np.quantile(self._above_floor(*recorded, rate), 0.02)
        lift = smooth_envelope(
            (lowest - self._above_floor(turns, points, rate)).clip(0), _EASE * rate
        )
        along = unit(turns @ self.tip)
        rise = np.minimum(
            along[:, 2] + lift / (length(self.tip) + TINY), np.maximum(along[:, 2], 0.2)
        )
        wanted = unit(along * [1, 1, 0]) * np.sqrt(1 - rise**2)[:, None] + rise[:, None] * [0, 0, 1]
        return swing(turns.swapaxes(1, 2), along[:, None], wanted[:, None]).swapaxes(1, 2)

    def _above_floor(self, turns: Array, points: Array, rate: float) -> Array:
        """(frames,): the tip's height over the lowest that the ball of the foot comes nearby."""
        ball = points[:, self.ball, 2]
        floor = gaussian_smooth(minimum_filter1d(ball, round(_STRIDE * rate)), _STRIDE * rate / 6)
        return np.asarray(ball + turns[:, 2] @ self.tip - floor)

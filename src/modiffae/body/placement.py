"""Moving a body from its room to where a model expects it, and back."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.motion import Array, about_axis


@dataclass(frozen=True, eq=False)
class WorldTransform:
    """From a file's axes, unit and floor to Z up, the reference size and a floor at 0."""

    axes: Array  # (3, 3): a rotation, or a reflection for a file with left-handed axes
    scale: float  # reference metres per file unit
    floor: float  # its height in file units

    def apply(self, points: Array) -> Array:
        moved = _transform(points, self.axes.T * self.scale)
        moved[..., 2] -= self.floor * self.scale
        return moved

    def inverse(self, points: Array) -> Array:
        moved = _transform(points, self.axes / self.scale)
        moved += self.floor * self.axes[2]
        return moved


@dataclass(frozen=True, eq=False)
class Placement:
    """Where on the floor a repetition starts, and which way it faces."""

    origin: Array  # (..., 3), on the floor
    turn: Array  # (..., 3, 3) about Z

    @classmethod
    def onto(cls, pose: Array, reference: Array, weights: Array) -> "Placement":
        """The one that lays each `pose` (..., points, 3) closest to `reference` (points, 3)."""
        ours, theirs = (each[..., 0] + 1j * each[..., 1] for each in (pose, reference))
        weights = weights / weights.sum()
        our_centre, their_centre = ours @ weights, theirs @ weights
        angle = np.angle(
            (ours - our_centre[..., None]) @ (weights * (theirs - their_centre).conj())
        )
        origin = our_centre - their_centre * np.exp(1j * angle)
        return cls(np.stack([origin.real, origin.imag, 0 * angle], -1), about_axis(2, angle))

    def apply(self, points: Array) -> Array:
        return _transform(points - self.origin[..., None, :], self.turn)

    def undo(self, points: Array) -> Array:
        return np.asarray(
            _transform(points, self.turn.swapaxes(-1, -2)) + self.origin[..., None, :]
        )


def mirror(points: Array, pairs: Sequence[Sequence[int]]) -> Array:
    """Placed `points` (..., points, 3) with left and right exchanged. It is its own inverse."""
    return np.asarray(points[..., other_side(points.shape[-2], pairs), :] * [-1, 1, 1])


def other_side(count: int, pairs: Sequence[Sequence[int]]) -> Array:
    """(count,): each point's partner, or the point itself."""
    order = np.arange(count)
    for left, right in pairs:
        order[left], order[right] = right, left
    return order


def _transform(points: Array, matrix: Array) -> Array:
    if matrix.ndim > 2:
        return np.asarray(points @ matrix)
    return np.asarray((points.reshape(-1, 3) @ matrix).reshape(points.shape))

"""Moving a body from its room to where a model expects it, and back."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.geometry import transform
from modiffae.motion import Array, about_axis


@dataclass(frozen=True, eq=False)
class WorldTransform:
    """From a file's axes, unit and floor to Z up, the reference size and a floor at 0."""

    axes: Array  # (3, 3): a rotation, or a reflection for a file with left-handed axes
    scale: float  # reference metres per file unit
    floor: float  # its height in file units

    def apply(self, points: Array) -> Array:
        moved = transform(points, self.axes.T * self.scale)
        moved[..., 2] -= self.floor * self.scale
        return moved

    def inverse(self, points: Array) -> Array:
        moved = transform(points, self.axes / self.scale)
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
        weights = weights / weights.sum()
        theirs = reference[:, 0] + 1j * reference[:, 1]
        their_centre = theirs @ weights
        # Their weighted offsets add up to 0, so ours need not be centred.
        offsets = weights * (theirs - their_centre).conj()
        ours = pose[..., 0] + 1j * pose[..., 1]
        angle = np.angle(ours @ offsets)
        origin = ours @ weights - their_centre * np.exp(1j * angle)
        return cls(np.array([origin.real.T, origin.imag.T, 0 * angle.T]).T, about_axis(2, angle))

    def apply(self, points: Array) -> Array:
        return transform(np.subtract(points, self.origin[..., None, :], order="F"), self.turn)

    def undo(self, points: Array) -> Array:
        turned = transform(points, self.turn.swapaxes(-1, -2))
        return np.asarray(np.add(turned, self.origin[..., None, :], order="F"))


def mirror(points: Array, pairs: Sequence[Sequence[int]]) -> Array:
    """Placed `points` (..., points, 3) with left and right exchanged. It is its own inverse."""
    return np.asarray(points[..., other_side(points.shape[-2], pairs), :] * [-1, 1, 1])


def other_side(count: int, pairs: Sequence[Sequence[int]]) -> Array:
    """(count,): each point's partner, or the point itself."""
    order = np.arange(count)
    for left, right in pairs:
        order[left], order[right] = right, left
    return order

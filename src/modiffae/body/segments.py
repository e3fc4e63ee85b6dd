"""Frames that move with the body's segments, and the markers that ride on them."""

from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.geometry import TINY, dot, frame_from, length, unit
from modiffae.motion import Array

_SURE_TWIST = 0.03  # metres
_NEAR = 0.18  # metres from a segment's axis within which a marker may be stuck on it
_LOOSE = 0.06  # metres by which such a marker may wander on its segment


@dataclass(frozen=True, eq=False)
class Frames:
    origins: Array  # (frames, segments, 3)
    rotations: Array  # (frames, segments, 3, 3): rows are the segment's axes
    lengths: Array  # (frames, segments)
    leverage: Array  # (frames, segments): how far the twist vector stands off the axis

    @classmethod
    def of(cls, points: Array, segments: Array) -> "Frames":
        """For `points` (frames, points, 3) and blends `segments` (segments, 3, points)."""
        start, end, twist = (segments[:, row] @ points for row in range(3))
        rotations = frame_from(end - start, twist)
        return cls(start, rotations, length(end - start), dot(twist, rotations[..., 1, :]))

    def blunted(self) -> "Frames":
        """These frames with their cross-axes shrunk where the twist is in doubt, so that a rider
        passes through the axis there instead of whirling around it."""
        sure = np.minimum(self.leverage / _SURE_TWIST, 1)[..., None, None]
        return replace(self, rotations=self.rotations * np.where([[1], [0], [0]], 1, sure))

    def to_local(self, points: Array) -> Array:
        """`points` (frames, segments, 3), each in its own segment's frame."""
        return dot(self.rotations, (points - self.origins)[..., None, :])

    def to_world(self, local: Array) -> Array:
        return np.asarray(self.origins + (local[..., None, :] @ self.rotations)[..., 0, :])


def usual_place(local: Array) -> Array:
    """The mean (..., 3) of `local` (frames, ..., 3), kept at its mean distance from the axis.

    Skin follows only part of a segment's twist, so a plain mean would lie inside the limb.
    """
    usual = local.mean(0)
    usual[..., 1:] = unit(usual[..., 1:]) * length(local[..., 1:]).mean(0)[..., None]
    return np.asarray(usual)


def carrying_segment(frames: Frames, track: Array) -> int | None:
    """The segment that a marker's `track` (frames, 3) rides on; None for a prop."""
    seen = np.isfinite(track).all(-1)
    if not seen.any():
        return None
    local = frames.to_local(track[:, None])[seen]
    usual = local.mean(0)
    wander = length(local - usual).mean(0)
    travel = length(track[seen] - track[seen].mean(0)).mean()
    usual[:, 0] -= np.clip(usual[:, 0], 0, frames.lengths.mean(0))
    away = length(usual)
    best = int(np.argmin(wander + 0.25 * away))
    # What stands quite still while its neighbour sways is not stuck on it.
    stuck = away[best] < _NEAR and wander[best] < min(_LOOSE, 5 * travel + 0.001 + TINY)
    moves_along = wander[best] < min(_LOOSE, 0.2 * travel)
    return best if stuck or moves_along else None

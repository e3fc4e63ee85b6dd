"""Frames that move with the body's segments, and the points that ride on them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from modiffae.body.geometry import TINY, blend, dot, frame_from, length, pick, unit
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

    def take(self, segments: Array, from_end: Array) -> "Frames":
        """The frames of these `segments` (n,), with origins at the far end where `from_end`."""
        origins, rotations, lengths, leverage = (
            pick(each, segments)
            for each in (self.origins, self.rotations, self.lengths, self.leverage)
        )
        origins += (from_end * lengths)[..., None] * rotations[..., 0, :]
        return Frames(origins, rotations, lengths, leverage)

    def blunted(self, amount: Array) -> "Frames":
        """These frames with their cross-axes shrunk, by `amount` (frames,), where the twist is in
        doubt, so that a marker passes through the axis there instead of whirling around it."""
        doubt = amount[:, None] * np.maximum(1 - self.leverage / _SURE_TWIST, 0)
        if not doubt.any():
            return self
        return replace(
            self, rotations=self.rotations * (1 - doubt[..., None, None] * [[0], [1], [1]])
        )

    def to_local(self, points: Array) -> Array:
        """`points` (frames, segments, 3), each in its own segment's frame."""
        return np.asarray(np.einsum("...ij,...j->...i", self.rotations, points - self.origins))

    def to_world(self, local: Array) -> Array:
        return np.asarray(self.origins + np.einsum("...i,...ij->...j", local, self.rotations))


@dataclass(frozen=True, eq=False)
class Segments:
    """A body's rigid pieces."""

    names: tuple[str, ...]
    blends: Array  # (segments, 3, points): each one's start, its end, and a vector for its twist
    sure: ClassVar[bool] = False  # whether every twist holds in every pose

    def frames(self, points: Array) -> Frames:
        """For `points` (frames, points, 3)."""
        blended = blend(self._weights, points).reshape(len(points), -1, 3, 3, order="F")
        start, axis, twist = (blended[:, :, row] for row in range(3))
        twist = self.twists(axis, twist)
        rotations = frame_from(axis, twist)
        return Frames(start, rotations, length(axis), dot(twist, rotations[..., 1, :]))

    @cached_property
    def _weights(self) -> Array:
        """(3 * segments, points): all starts, then all axes, then all twists."""
        start, end, twist = self.blends.swapaxes(0, 1)
        return np.concatenate([start, end - start, twist])

    def twists(self, axes: Array, blended: Array) -> Array:
        """The twist vectors (frames, segments, 3), for a body that knows better than its blends."""
        return blended


def usual_place(local: Array) -> Array:
    """The mean (..., 3) of `local` (frames, ..., 3), kept at its mean distance from the axis.

    Skin follows only part of a segment's twist, so a plain mean would lie inside the limb.
    """
    usual = local.mean(0)
    usual[..., 1:] = unit(usual[..., 1:]) * length(local[..., 1:]).mean(0)[..., None]
    return np.asarray(usual)


def carrying_segments(frames: Frames, tracks: Array, named: Array) -> tuple[Array, Array]:
    """For each of `tracks` (frames, markers, 3), without gaps: the segment that it rides on, or -1
    for a prop, and whether it lies nearer to that segment's end than to its start.

    `named` (markers, segments) is True where a marker's name allows that segment. The name holds
    unless the marker lies far from all of those, and a named marker is never a prop.
    """
    relative = tracks[:, None] - frames.origins[:, :, None]
    local = (relative @ frames.rotations.swapaxes(-1, -2)).swapaxes(1, 2)
    usual, lengths = local.mean(0), frames.lengths.mean(0)
    wander, travel = length(local - usual).mean(0), length(tracks - tracks.mean(0)).mean(0)
    from_end = usual[..., 0] > lengths / 2
    usual[..., 0] -= np.clip(usual[..., 0], 0, lengths)
    away = length(usual)
    best = (np.where(named & (away < 1.5 * _NEAR), away - 1e3, wander + 0.25 * away)).argmin(1)
    away, wander, from_end = (each[np.arange(len(best)), best] for each in (away, wander, from_end))
    # What stands quite still while its neighbour sways is not stuck on it.
    stuck = (away < _NEAR) & (wander < np.minimum(_LOOSE, 5 * travel + 0.001 + TINY))
    moves_along = wander < np.minimum(_LOOSE, 0.2 * travel)
    return np.where(named.any(1) | stuck | moves_along, best, -1), from_end

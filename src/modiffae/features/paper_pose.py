"""The paper's pose representation (section 6): a rotation for each link, measured against the
direction from the link's start to the origin.

Everything is differentiable, with finite gradients even where the paper's formulas divide by zero.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from modiffae.body.body import Body
from modiffae.body.chain import Chain
from modiffae.features.clip import Clip
from modiffae.motion import Array

_NO_DIRECTION = 1e-12  # the squared length below which a vector points nowhere


def link_rotation(start: Tensor, end: Tensor) -> Tensor:
    """Eq. 1–2 and Rodrigues' formula: the shortest rotation (..., 3, 3) that turns the way from
    `start` (..., 3) to the origin into the way from `start` to `end`."""
    inward = _towards_origin(start)
    along = _normalise(end - start, inward)
    normal = torch.linalg.cross(inward, along)
    axis = _across(inward, normal)
    # The angle of eq. 1 is only ever needed as its sine and cosine.
    sine, cosine = _dot(normal, axis)[..., None], _dot(inward, along)[..., None]
    basis = _basis(axis).expand(*axis.shape, 3)
    skew = torch.linalg.cross(basis, axis[..., None, :])
    return cosine * basis + sine * skew + (1 - cosine) * axis[..., :, None] * axis[..., None, :]


def to_stiefel(rotation: Tensor) -> Tensor:
    """Eq. 9: the first two columns (..., 6) of `rotation` (..., 3, 3), one after the other."""
    return rotation.mT[..., :2, :].flatten(-2)


def from_stiefel(columns: Tensor) -> Tensor:
    """Eq. 16–20: the rotation (..., 3, 3) that Gram–Schmidt makes of any `columns` (..., 6)."""
    first, second = columns.chunk(2, -1)
    first = _normalise(first, _basis(first)[0])
    second = _across(first, second)
    return torch.stack([first, second, torch.linalg.cross(first, second)], -1)


def link_end(start: Tensor, rotation: Tensor, length: Tensor) -> Tensor:
    """Eq. 21–24: where the link (..., 3) from `start` ends, given its `length` (...).

    Turning a vector about the matrix's axis by its angle is multiplying it with the matrix, which
    needs no arccos and so has no infinite gradient at 0 and π.
    """
    turned = (rotation * _towards_origin(start)[..., None, :]).sum(-1)
    return start + length[..., None] * turned


@dataclass(frozen=True, eq=False)
class PaperPose:
    """A frame's features are the root's position, then six numbers for each link."""

    parents: tuple[int, ...]  # each marker's neighbour towards the root; -1 for the root
    root: int
    levels: tuple[tuple[int, ...], ...]  # the markers at each depth below the root
    ends: tuple[int, ...]  # the marker at which each link ends
    blend: Array  # (markers, points): each marker as a mean of a clip's points
    points: tuple[int, ...]  # each of a clip's points among the markers

    @classmethod
    def of(cls, body: Body) -> "PaperPose":
        """Through all markers of a known set, the centred ones too; else the body's own chain."""
        known, names = body.layout and body.layout.marker_set, body.names
        chain, markers, blend = body.chain, names, np.eye(len(names))
        if known:
            markers = known.markers
            above = (known.parents.get(marker) for marker in markers)
            chain = Chain(tuple(markers.index(name) if name else -1 for name in above))
            between = (known.centred.get(marker, (marker,)) for marker in markers)
            blend = np.array([blend[[*map(names.index, ends)]].mean(0) for ends in between])
        levels = tuple(tuple(level.tolist()) for level in chain.levels)
        ends = tuple(marker for level in levels for marker in level)
        points = tuple(map(markers.index, names))
        return cls(chain.parents, chain.root, levels, ends, blend, points)

    @property
    def width(self) -> int:
        return 3 + 6 * len(self.ends)

    def markers(self, points: Array) -> Tensor:
        """The chain's markers (..., markers, 3) of a clip's `points` (..., points, 3)."""
        return torch.from_numpy(self.blend @ points)

    def lengths(self, markers: Tensor) -> Tensor:
        """(..., links) in the units of `markers` (..., markers, 3)."""
        starts, ends = self._links(markers)
        return torch.linalg.vector_norm(ends - starts, dim=-1)

    def features(self, markers: Tensor) -> Tensor:
        """Section 6.1: (..., width) of `markers` (..., markers, 3)."""
        columns = to_stiefel(link_rotation(*self._links(markers)))
        return torch.cat([markers[..., self.root, :], columns.flatten(-2)], -1)

    def positions(self, features: Tensor, lengths: Tensor) -> Tensor:
        """Section 6.2: markers (..., markers, 3) of `features` (..., width) and `lengths`
        (..., links). It takes one step for each level of the chain, and no tensor of indices, so
        that a GPU can replay it as a graph."""
        counts = [len(level) for level in self.levels]
        rotations = from_stiefel(features[..., 3:].unflatten(-1, (-1, 6))).split(counts, -3)
        placed = {self.root: features[..., :3]}
        for level, turns, spans in zip(
            self.levels, rotations, lengths.split(counts, -1), strict=True
        ):
            starts = torch.stack([placed[self.parents[marker]] for marker in level], -2)
            placed.update(zip(level, link_end(starts, turns, spans).unbind(-2), strict=True))
        return torch.stack([placed[marker] for marker in range(len(self.parents))], -2)

    def _links(self, markers: Tensor) -> tuple[Tensor, Tensor]:
        starts = [self.parents[marker] for marker in self.ends]
        return markers[..., starts, :], markers[..., list(self.ends), :]


def representation_figures(body: Body, clips: Iterable[Clip]) -> dict[str, float]:
    """Section 6.3, as means over `clips`, on a body of the reference size: the standard deviation
    of a link's length within a clip, and how far a marker moves when those lengths are frozen."""
    pose, spreads, errors = PaperPose.of(body), [], []
    for clip in clips:
        markers = pose.markers(clip.points)
        lengths = pose.lengths(markers)
        rebuilt = pose.positions(pose.features(markers), lengths.mean(0))
        spreads.append(float(lengths.std(0, correction=0).mean()))
        errors.append(float(torch.linalg.vector_norm(rebuilt - markers, dim=-1).mean()))
    return {
        "link_length_spread_mm": 1000 * float(np.mean(spreads)),
        "round_trip_error_mm": 1000 * float(np.mean(errors)),
    }


def _dot(first: Tensor, second: Tensor) -> Tensor:
    return (first * second).sum(-1, keepdim=True)


def _basis(like: Tensor) -> Tensor:
    return torch.eye(3, dtype=like.dtype, device=like.device)


def _normalise(vector: Tensor, otherwise: Tensor) -> Tensor:
    """N(·), or `otherwise` where `vector` points nowhere."""
    squared = _dot(vector, vector)
    # The clamp keeps the branch that is not taken from putting NaN into the gradient.
    unit = vector * squared.clamp(min=_NO_DIRECTION).rsqrt()
    return torch.where(squared > _NO_DIRECTION, unit, otherwise)


def _across(unit: Tensor, vector: Tensor) -> Tensor:
    """The direction of `vector`'s part across `unit`; if it has none, any direction across."""
    x, y, _ = _basis(unit)
    fixed = unit.detach()
    spare = torch.where(fixed[..., 1:2].abs() < 0.9, y, x)
    spare = _normalise(spare - _dot(fixed, spare) * fixed, y)
    return _normalise(vector - _dot(unit, vector) * unit, spare)


def _towards_origin(point: Tensor) -> Tensor:
    """From the origin itself, down."""
    return _normalise(-point, -_basis(point)[2])

"""The default pose representation: where the root is, and which way each link points.

Link lengths are the person's anatomy and never pass through a model. They are taken from the
source. Links between skin markers are corrected for how those draw apart as joints bend.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from modiffae.body.blocks import in_blocks
from modiffae.body.chain import Chain
from modiffae.body.geometry import blend, length
from modiffae.motion import Array

Tensorlike = TypeVar("Tensorlike")
_SHORTEST = 1e-6  # metres; skeletons have joints that lie on each other


def reconstruct(paths: Tensorlike, directions: Tensorlike, lengths: Tensorlike) -> Tensorlike:
    """Positions (..., points, 3) from `directions` (..., points, 3) and `lengths` (..., points).

    Linear in both, for NumPy arrays and differentiable PyTorch tensors alike.
    """
    return paths @ (directions * lengths[..., None])  # type: ignore


@dataclass(frozen=True, eq=False)
class LinkPose:
    parents: tuple[int, ...]
    usual_lengths: Array  # (points,) in metres; 1 for the root, whose "direction" is its position
    stretch_weights: Array  # (posture terms, points), to log lengths

    @classmethod
    def fit(cls, chain: Chain, people: Sequence[Array]) -> "LinkPose":
        """From each person's poses (poses, points, 3)."""
        blank = cls(chain.parents, np.empty(0), np.empty(0))
        split = [blank.split(poses) for poses in people]
        # Only change within a person is stretch; the rest is anatomy.
        postures, logs = (
            np.concatenate([each - each.mean(0) for each in group])
            for group in (
                [blank._posture(directions) for directions, _ in split],
                [np.log(lengths) for _, lengths in split],
            )
        )
        penalty = 0.01 * len(logs) * np.eye(postures.shape[1])
        weights = np.linalg.solve(postures.T @ postures + penalty, postures.T @ logs)
        usual = np.mean([lengths.mean(0) for _, lengths in split], 0)
        return cls(chain.parents, usual, weights * (usual > 1e-3))

    @classmethod
    def of_bones(cls, chain: Chain, poses: Array) -> "LinkPose":
        """For links between joint centres, which no pose stretches."""
        lengths = cls(chain.parents, np.empty(0), np.empty(0)).split(poses)[1]
        return cls(chain.parents, lengths.mean(0), np.empty((0, len(chain.parents))))

    @cached_property
    def chain(self) -> Chain:
        return Chain(self.parents)

    @cached_property
    def reach(self) -> Array:
        """(points,): metres by which a unit change of each direction moves the body's points."""
        moved = np.sqrt(self.chain.paths.mean(0)) * self.usual_lengths
        moved[self.chain.root] = 0.4  # links to the feet undo much of what the root does
        return np.asarray(np.maximum(moved, 0.02))

    def split(self, points: Array) -> tuple[Array, Array]:
        """Directions (..., points, 3) and lengths (..., points) of `points` (..., points, 3)."""
        return self._normalise(blend(self.chain.differences, points))

    def join(self, directions: Array, lengths: Array) -> Array:
        """The inverse of `split`. Directions need not have unit length."""
        return blend(self.chain.paths, self._normalise(directions)[0] * lengths[..., None])

    def links(self, points: Array) -> Array:
        """(frames, ..., points, 4): `split`, with the lengths as a fourth axis."""

        def of(block: slice) -> Array:
            directions, lengths = self.split(points[block])
            return np.concatenate([directions, lengths[..., None]], -1)

        return in_blocks(of, len(points))

    def linked(self, links: Array) -> Array:
        """The inverse of `links`."""
        return in_blocks(lambda at: self.join(links[at, ..., :3], links[at, ..., 3]), len(links))

    def anatomy(self, directions: Array, lengths: Array) -> Array:
        """Log lengths (..., points) without the stretch that this pose explains."""
        return np.asarray(np.log(lengths) - self._posture(directions) @ self.stretch_weights)

    def embody(self, directions: Array, anatomy: Array) -> Array:
        """Positions (..., points, 3) of a body with this `anatomy` in this pose."""
        directions, _ = self._normalise(directions)
        lengths = np.exp(anatomy + self._posture(directions) @ self.stretch_weights)
        return blend(self.chain.paths, directions * lengths[..., None])

    def _normalise(self, links: Array) -> tuple[Array, Array]:
        lengths = np.maximum(length(links), _SHORTEST)
        lengths[..., self.chain.root] = 1
        return links / lengths[..., None], lengths

    @cached_property
    def _neighbours(self) -> Array:
        """(2, pairs): links at most three steps apart, whose angle tells how a joint is bent."""
        first, second = np.nonzero(np.triu(self.chain.hops <= 3, 1))
        return np.array([first, second])[
            :, (first != self.chain.root) & (second != self.chain.root)
        ]

    def _posture(self, directions: Array) -> Array:
        """(..., posture terms), the same whichever way the body faces."""
        if self.stretch_weights.ndim == 2 and not len(self.stretch_weights):
            return directions[..., :0, 0]
        first, second = self._neighbours
        bends = (directions @ directions.swapaxes(-1, -2).copy())[..., first, second]
        return np.concatenate([bends, directions[..., 2]], -1)

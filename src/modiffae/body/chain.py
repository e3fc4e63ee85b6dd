"""A tree of links between points, and how to find one in recordings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modiffae.motion import Array


@dataclass(frozen=True)
class Chain:
    parents: tuple[int, ...]  # each point's neighbour towards the root; -1 for the root

    @cached_property
    def root(self) -> int:
        return self.parents.index(-1)

    @cached_property
    def paths(self) -> Array:
        """(points, points): 1 where the link ending at the column leads to the row's point.

        The root's column stands for its position, so positions are `paths @ links`.
        """
        paths = np.zeros((len(self.parents),) * 2)
        for point in range(len(self.parents)):
            above = point
            while above >= 0:
                paths[point, above], above = 1, self.parents[above]
        return paths

    @cached_property
    def differences(self) -> Array:
        """(points, points): the inverse of `paths`, so links are `differences @ positions`."""
        return np.asarray(np.linalg.inv(self.paths).round())

    @cached_property
    def hops(self) -> Array:
        """(points, points): the number of links between two points."""
        depth = self.paths.sum(1)
        return np.asarray(depth[:, None] + depth - 2 * self.paths @ self.paths.T)

    def below(self, points: Sequence[int]) -> set[int]:
        """These points and all that hang on them."""
        return set(np.flatnonzero(self.paths[:, list(points)].any(1)).tolist())

    @cached_property
    def levels(self) -> list[Array]:
        """The points at each depth below the root."""
        depth = self.paths.sum(1).astype(int) - 1
        return [np.flatnonzero(depth == level) for level in range(1, depth.max() + 1)]


def distances(points: Array) -> Array:
    """(..., points, points) between all of `points` (..., points, 3)."""
    return np.asarray(np.linalg.norm(points[..., :, None, :] - points[..., None, :, :], axis=-1))


def spanning_chain(cost: Array, root: int | None = None) -> Chain:
    """The cheapest tree for `cost` (points, points); rooted at its centre unless told where."""
    count = len(cost)
    parents, joined = [-1] * count, np.zeros(count, bool)
    cost = np.nan_to_num(cost, nan=1e12)
    newest, best, nearest = root or 0, np.full(count, np.inf), np.zeros(count, int)
    for _ in range(count - 1):
        joined[newest] = True
        closer = cost[newest] < best
        best[closer], nearest[closer] = cost[newest, closer], newest
        newest = int(np.argmin(np.where(joined, np.inf, best)))
        parents[newest] = int(nearest[newest])
    chain = Chain(tuple(parents))
    if root is not None:
        return chain
    return spanning_chain(cost, int(chain.hops.sum(1).argmin()))


def rigid_chain(length: Array, spread: Array) -> Chain:
    """The tree through the steadiest distances, given their means and standard deviations.

    The price on length keeps limbs that happen to stand still from being joined to each other.
    """
    return spanning_chain(spread + 0.03 * length)


def without(parents: Sequence[int], kept: Sequence[int]) -> Chain:
    """The chain through the `kept` points only, each hung on its nearest kept ancestor."""
    index = {point: at for at, point in enumerate(kept)}

    def ancestor(point: int) -> int:
        above = parents[point]
        return -1 if above < 0 else index[above] if above in index else ancestor(above)

    return Chain(tuple(ancestor(point) for point in kept))

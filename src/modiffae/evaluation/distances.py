"""Distances between two sets of vectors."""

import math
from collections.abc import Sequence

import numpy as np

from modiffae.motion import Array


def pairwise(first: Array, second: Array) -> Array:
    """Euclidean distances (n, m) between the rows of `first` (n, width) and `second` (m, width)."""
    first, second = first.astype(float, copy=False), second.astype(float, copy=False)
    squares = (first**2).sum(1)[:, None] + (second**2).sum(1) - 2 * first @ second.T
    return np.asarray(np.sqrt(squares.clip(0)))


def frechet_distance(first: Array, second: Array) -> float:
    """The FID between Gaussians fitted to two sets of rows. NaN if one has fewer than two."""
    if min(len(first), len(second)) < 2:
        return math.nan
    ours, theirs = (
        (each.astype(float) - each.mean(0)) / math.sqrt(len(each) - 1) for each in (first, second)
    )
    # The trace of the root of the covariances' product, exact also where they are singular,
    # as they are with fewer clips than dimensions.
    ours, theirs = (np.asarray(np.linalg.qr(each, mode="r")) for each in (ours, theirs))
    shared = np.linalg.svd(ours @ theirs.T, compute_uv=False).sum()
    apart = np.sum((first.mean(0) - second.mean(0)) ** 2)
    return max(0.0, float(apart + (ours**2).sum() + (theirs**2).sum() - 2 * shared))


class KernelDistance:
    """The unbiased squared maximum mean discrepancy, with the mean of Gaussian kernels.

    Unlike the FID, its expectation does not depend on the number of rows. It may fall below 0.
    """

    def __init__(self, rows: Array, reference: Array, widths: Sequence[float]) -> None:
        def kernel(first: Array, second: Array) -> Array:
            squares = pairwise(first, second) ** 2
            return np.asarray(np.mean([np.exp(-0.5 * squares / each**2) for each in widths], 0))

        self._among = kernel(rows, rows)
        self._across = kernel(rows, reference).mean(1)
        self._among_reference = _off_diagonal_mean(kernel(reference, reference))

    def of(self, kept: Array) -> float:
        """For the rows in the mask `kept`. NaN with fewer than two on either side."""
        if kept.sum() < 2:
            return math.nan
        among = _off_diagonal_mean(self._among[np.ix_(kept, kept)])
        return float(among + self._among_reference - 2 * self._across[kept].mean())


def _off_diagonal_mean(square: Array) -> float:
    pairs = len(square) * (len(square) - 1)
    return float(square.sum() - square.trace()) / pairs if pairs else math.nan

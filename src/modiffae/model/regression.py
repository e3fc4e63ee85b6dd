"""Means of anything by label, also for combinations of labels that no clip has."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modiffae.data.attributes import Attribute
from modiffae.motion import Array


@dataclass(frozen=True, eq=False)
class LabelRegression:
    """A linear model in the labels. Each seen combination of categories has its own mean and its
    own slope along each scale; other combinations get the sum of their categories' effects."""

    counts: tuple[int, ...]  # each attribute's number of categories; 0 for a scale
    seen: Array  # (combinations, categorical attributes); -1 stands for a blank
    usual: Array  # (combinations, attributes): their mean codes

    @classmethod
    def of(cls, attributes: Sequence[Attribute], codes: Array) -> "LabelRegression":
        """From `codes` (clips, attributes), with NaN for blank labels."""
        counts = tuple(len(one.values) * (one.kind == "categorical") for one in attributes)
        named = np.nan_to_num(codes[:, np.array(counts, int) > 0], nan=-1)
        seen, index = np.unique(named, axis=0, return_inverse=True)
        member = np.eye(len(seen))[index.ravel()].T
        known = member @ np.isfinite(codes)
        usual = np.where(known > 0, member @ np.nan_to_num(codes) / np.maximum(known, 1), np.nan)
        return cls(counts, seen, usual)

    @cached_property
    def categorical(self) -> Array:
        return np.array(self.counts, int) > 0

    def members(self, codes: Array) -> Array:
        """(clips, combinations): True where the clip has those categories."""
        named = np.fmax(codes[:, self.categorical], -1)  # NaN becomes a blank
        return np.asarray((named[:, None] == self.seen).all(-1))

    def nearest(self, codes: Array) -> Array:
        """(clips,): the seen combination that shares most categories with each."""
        return np.asarray((codes[:, None, self.categorical] == self.seen).sum(-1).argmax(1))

    def design_matrix(self, codes: Array) -> Array:
        """(clips, effects), to multiply with the result of `fit`."""
        members = self.members(codes).astype(float)
        # Smaller columns cost the ridge more, so that the shared effects explain what they can.
        columns = [np.full((len(codes), 1), 10.0), 0.5 * members]
        for at, count in enumerate(self.counts):
            if count:
                columns.append(3.0 * (codes[:, at, None] == np.arange(count)))
            else:
                usual = np.nan_to_num(self.usual[self.nearest(codes), at], nan=0.5)
                offset = np.nan_to_num(codes[:, at] - usual)[:, None]
                columns += [3 * offset, 1.5 * members * offset]
        return np.concatenate(columns, 1)

    def fit(self, codes: Array, values: Array) -> Array:
        """(effects, width), by ridge regression of `values` on `design_matrix(codes)`."""
        rows = self.design_matrix(codes)
        penalty = 0.05 * np.eye(rows.shape[1])
        return np.linalg.solve(rows.T @ rows + penalty, rows.T @ values).astype(np.float32)

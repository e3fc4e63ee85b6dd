"""Pairs of markers on one segment, and how long they really are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modiffae.body.geometry import distances_between
from modiffae.body.timing import looks
from modiffae.motion import Array

FIRM, SLIDING = 0.06, 0.12  # metres by which skin may change a distance as the body moves
_ASYMMETRY = 0.06  # metres by which markers are placed unlike their twins
_ON_THE_FLOOR = 0.015  # metres under every other marker's usual height
_LONGEST = 0.62  # metres between two markers of one segment


@dataclass(frozen=True, eq=False)
class RigidLinks:
    ends: Array  # (links, 2)
    usual: Array  # (links,): metres on most people; NaN where markers are placed freely
    give: Array  # (links,): `FIRM` or `SLIDING`
    opposites: Array  # (markers,): the same marker on the other side, or itself
    sides: Array  # (markers,): 1 on the left, -1 on the right, 0 elsewhere
    low: Array  # (markers,): those on soles and hands, which may be the lowest of all

    @cached_property
    def touches(self) -> Array:
        """(links, markers)"""
        return np.asarray((self.ends[..., None] == np.arange(len(self.sides))).any(1))

    @cached_property
    def neighbours(self) -> Array:
        """(markers, markers)"""
        return np.asarray(self.touches.T @ self.touches & ~np.eye(len(self.sides), dtype=bool))

    @cached_property
    def twins(self) -> Array:
        """(links,): the link on the other side that is as long, or itself."""
        own, mirrored = (np.sort(each, 1) for each in (self.ends, self.opposites[self.ends]))
        same = (mirrored[:, None] == own).all(-1) & np.isfinite(self.usual)
        return np.where(same.any(1), same.argmax(1), np.arange(len(own)))

    def lengths(self, tracks: Array) -> Array:
        """(frames, links) in `tracks` (frames, markers, 3)."""
        return distances_between(tracks, self.ends)

    def guessed(self, tracks: Array) -> Array:
        """(frames, markers): where one is in a gap, and too few neighbours show its place."""
        seen = np.isfinite(tracks[..., 0])
        return np.asarray(~seen & (seen @ self.neighbours.astype(np.float32) < 2))

    def true_lengths(self, tracks: Array) -> tuple[Array, Array]:
        """(links,) each: as at the start, before anything fell, and whether the other side or
        anatomy had to overrule that."""
        sample, twins = self.lengths(looks(tracks)), self.twins
        start = medians(self.lengths(first_frames(tracks)))
        own = np.where(np.isnan(start), medians(sample), start)
        least, most = np.fmin.reduce(sample), np.fmax.reduce(sample)
        # A length that the other side never comes near is wrong on one of them.
        unlike = np.maximum(least[twins] - own, own - most[twins]) > _ASYMMETRY
        oddness = np.abs(own - self.usual * medians((own / self.usual)[:, None]))
        odder = oddness > oddness[twins]
        true = np.where(unlike & odder, own[twins], own)
        true = np.minimum(true, _LONGEST)
        return true, np.abs(true - own) > 0


def medians(values: Array) -> Array:
    """(columns,) of `values` (frames, columns) with gaps; NaN for one that is never seen."""
    return np.asarray(np.sort(values, 0)[np.isfinite(values).sum(0) // 2, range(values.shape[1])])


def first_frames(values: Array) -> Array:
    return values[: max(3, min(len(values) // 20, 25))]


def on_the_floor(tracks: Array) -> Array:
    """(frames, markers): where one lies lower than any other usually does, as nothing worn can."""
    usual = np.nan_to_num(medians(looks(tracks[..., 2])), nan=np.inf)
    others = np.where(np.eye(len(usual), dtype=bool), np.inf, usual).min(1)
    return np.asarray(tracks[..., 2] < others - _ON_THE_FLOOR)

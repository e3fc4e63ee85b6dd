"""From two profiles to their differences, each at the moment that shows it best."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from modiffae.body.human.anatomy import both_sides
from modiffae.differences import wording
from modiffae.differences.measures import BOTH, THROUGHOUT, Column, Measure, measures
from modiffae.differences.moments import HALFWAY
from modiffae.differences.profile import Profile

MOST_TOLD = 8  # in words
Tolerance = Callable[[Column, Profile, Profile], float]
_ALIKE = 0.6  # of the largest: differences above it are told as one, across moments or sides
_CORROBORATED = 0.5  # of a tolerance
_EVEN = 0.85  # of the largest: what the mean over the moments must reach to stand for them
_IN_PASSING = dict.fromkeys(HALFWAY, 0.7)  # halfway is told only if it shows plainly more
_HIPS_MOVE, _LIMB_RISES = 0.08, 0.3  # metres


@dataclass(frozen=True)
class Difference:
    """The means of one measure, at the size of the person whose `value` it is."""

    measure: str
    side: str  # "left", "right", "both", or empty on the midline
    moment: str  # empty for a measure of the whole repetition or stride
    unit: str
    value: float
    reference: float
    tolerance: float  # what a difference must exceed to be told
    told: bool
    way: str  # that the movement first goes: "down", "up" or "out"

    @property
    def difference(self) -> float:
        return self.value - self.reference

    @property
    def size(self) -> float:
        """About 1 for a very large one, so that unlike units can be ranked."""
        large = self.row.large or max(abs(self.value), abs(self.reference), 1e-9)
        return abs(self.difference) / large

    @property
    def floors(self) -> float:
        """Its size, in the least that is ever told of this measure."""
        return abs(self.difference) / self.row.floor * bool(self.row.told)

    def reversed(self) -> "Difference":
        """The reference, against what it was the reference for."""
        return replace(self, value=self.reference, reference=self.value)

    @property
    def name(self) -> str:
        side = self.side * (self.side != BOTH)
        return " ".join(filter(None, [side, self.measure, self._when]))

    def __str__(self) -> str:
        return in_words([self])

    def to_json(self) -> dict[str, Any]:
        keys = "name", "measure", "side", "moment", "unit", "value", "reference"
        figures = {key: round(getattr(self, key), 3) for key in ("difference", "tolerance")}
        return {key: getattr(self, key) for key in keys} | figures

    @property
    def row(self) -> Measure:
        return measures()[f"left {self.measure}" if self.side else self.measure]

    @property
    def _when(self) -> str:
        return wording.when(self.moment, self.way)

    @property
    def _clause(self) -> str:
        return wording.clause(self.row, self.side, self.value, self.reference, self.way)


def differences(
    ours: Profile, reference: Profile, tolerance: Tolerance, same_person: bool = False
) -> list[Difference]:
    """One for each measure and side that both show, largest first. Lengths are at our size."""
    reference = reference if same_person else reference.at_the_size_of(ours)
    way = _way(ours, reference)
    options: dict[str, dict[str, dict[str, Difference]]] = {}
    for column in ours.columns:
        value, other = ours.mean(column), reference.mean(column)
        if math.isfinite(value + other):
            row, least = measures()[column.measure], tolerance(column, ours, reference)
            told = row.is_told(ours.cyclic) and abs(value - other) > least
            figures = round(value, 3), round(other, 3), least
            one = Difference(row.name, row.side, column.moment, row.unit, *figures, told, way)
            options.setdefault(row.name, {}).setdefault(row.side, {})[column.moment] = one
    found = [one for sides in options.values() for one in _at_their_moments(list(sides.values()))]
    return sorted(found, key=lambda one: -one.size)


def worth_telling(found: Iterable[Difference]) -> tuple[Difference, ...]:
    """Those beyond their tolerance, largest first, and as one where both sides differ alike."""
    told: dict[str, list[Difference]] = {}
    for one in found:
        if one.told:
            told.setdefault(one.measure, []).append(one)
    merged = (one for sides in told.values() for one in _as_one(sides))
    return tuple(sorted(merged, key=lambda one: -one.size))


def in_words(told: Iterable[Difference]) -> str:
    """In their order. Neighbours of one moment share a sentence, and each sentence has a line."""
    moments = groupby(told, lambda one: one._when)
    return "\n".join(wording.sentence(when, [one._clause for one in own]) for when, own in moments)


def _as_one(sides: list[Difference]) -> list[Difference]:
    first, last = sides[0], sides[-1]
    if first is last or first.moment != last.moment or not _alike(sides):
        return sides
    value, reference = np.mean([(one.value, one.reference) for one in sides], 0).round(3).tolist()
    least = (first.tolerance + last.tolerance) / 2
    return [replace(first, side=BOTH, value=value, reference=reference, tolerance=least)]


def _at_their_moments(sides: list[dict[str, Difference]]) -> list[Difference]:
    """From each side's differences by moment. Sides that differ alike share the larger's moment."""
    sides = [_corroborated(own) for own in sides]
    chosen = [_most_telling(own) for own in sides]
    larger = max(chosen, key=lambda one: (one.told, one.size))
    shared = [own.get(larger.moment, larger) for own in sides]
    together = all(larger.moment in own for own in sides) and all(one.told for one in shared)
    return shared if together and _alike(shared) else chosen


def _corroborated(by_moment: dict[str, Difference]) -> dict[str, Difference]:
    """A difference that is sure at one moment needs less proof at the others. It would else be told
    where the repetitions are steadiest, not where it is largest."""
    signs = {one.difference > 0 for one in by_moment.values() if one.told}
    eased = {}
    for moment, one in by_moment.items():
        least = _CORROBORATED * one.tolerance
        if not one.told and (one.difference > 0) in signs and abs(one.difference) > least:
            eased[moment] = replace(one, tolerance=least, told=True)
    return by_moment | eased


def _most_telling(by_moment: dict[str, Difference]) -> Difference:
    overall = by_moment.get(THROUGHOUT)
    moments = [one for one in by_moment.values() if one is not overall]
    if overall and not moments:
        return overall
    best = max(moments, key=lambda one: (one.told, one.size * _IN_PASSING.get(one.moment, 1)))
    if overall and overall.told > best.told:
        return overall
    even = overall and overall.told == best.told and overall.size >= _EVEN * best.size
    return overall if overall and even and _alike(moments) else best


def _alike(found: list[Difference]) -> bool:
    largest = max((one.difference for one in found), key=abs)
    return all(one.difference * largest >= _ALIKE * largest**2 for one in found)


def _way(*profiles: Profile) -> str:
    """Both must go down, or up, for the turning point to be called lowest or highest."""
    ways = set()
    for profile in profiles:
        hips, *limbs = (
            profile.mean(Column(name, "turn")) - profile.mean(Column(name, "start"))
            for name in ("hip height", *both_sides("? foot height, ? wrist height"))
        )
        rises = hips > _HIPS_MOVE or any(rise > _LIMB_RISES for rise in limbs)
        ways.add("down" if hips < -_HIPS_MOVE else "up" if rises else "out")
    return ways.pop() if len(ways) == 1 else "out"

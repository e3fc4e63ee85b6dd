"""The main differences as things to do, by the table `advice.tsv`.

Its words are filled in as those of `measures.tsv` are, and @ is the difference as a share.
`towards zero` takes their place where the aim is nearer to upright or even: who leans too far
forward is not to hear "lean back". A measure gives way to one that it is `implied by`, if that
differs the same way, or with a minus the other way: lower hips say that the knees bend more.
"""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from modiffae.body.sites import SIDES
from modiffae.differences import wording
from modiffae.differences.account import Difference
from modiffae.differences.measures import THROUGHOUT

MOST_ADVICE = 3
_OVERSHOOT = 0.25  # of the old value, by which the aim may lie on the other side of zero
_CAUSE = 0.5  # of a difference's size, that another must have to be told in its place
_IN_A_STEP = {"stance": "while the foot is down", "swing": "while the leg swings"}


@dataclass(frozen=True)
class Advice:
    """To get from a difference's `reference` to its `value`."""

    difference: Difference
    parts: tuple[str, ...]  # such as "left knee" and "trunk"; none for the pace
    view: str  # "front", "side", or empty where that depends on the movement

    def __str__(self) -> str:
        one = self.difference
        row = _table()[one.measure]
        share = one.value / one.reference if one.reference else 1
        evener = row["towards zero"] * (-_OVERSHOOT < share < 1)
        words = replace(
            one.row, one=evener or row["one"], both=row["both"], more=row["more"], less=row["less"]
        )
        clause = wording.clause(words, one.side, one.value, one.reference, one.way)
        clause = clause.replace("@", f"{abs(share - 1):.0%}")
        when = "" if one.moment == THROUGHOUT else wording.when(one.moment, one.way)
        return wording.sentence(when and f"{_IN_A_STEP.get(one.moment, when)},", [clause])


def main_advice(told: Sequence[Difference]) -> tuple[Advice, ...]:
    """From differences that are worth telling, largest first."""
    chosen: list[Difference] = []
    for one in told:
        one = _cause(one, told)
        if len(chosen) < MOST_ADVICE and not any(_implies(one, other) for other in chosen):
            chosen += [one] * (one not in chosen)
    # One thing alone is better said in two ways.
    chosen += [one for one in told if one not in chosen][: int(len(chosen) == 1)]
    return tuple(Advice(one, _parts(one), _table()[one.measure]["view"]) for one in chosen)


def _cause(one: Difference, told: Sequence[Difference]) -> Difference:
    causes = (each for each in told if _implies(each, one) and each.size > _CAUSE * one.size)
    cause = next(causes, None)
    return _cause(cause, told) if cause else one


def _implies(cause: Difference, one: Difference) -> bool:
    sign = "-" * (cause.difference * one.difference < 0)
    listed = _table()[one.measure]["implied by"].split(", ")
    return sign + cause.measure in listed and {one.side, cause.side} != set(SIDES)


def _parts(one: Difference) -> tuple[str, ...]:
    part, sides = _table()[one.measure]["parts"], [one.side] if one.side in SIDES else SIDES
    return tuple(dict.fromkeys(part.replace("?", side) for side in sides if part))


@cache
def _table() -> dict[str, dict[str, str]]:
    with Path(__file__).with_suffix(".tsv").open(newline="", encoding="utf-8") as file:
        return {row["name"]: row for row in csv.DictReader(file, delimiter="\t")}

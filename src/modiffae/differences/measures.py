"""What is measured, how much of it matters, and how it is said, by the table `measures.tsv`.

In a row, ? stands for a side, # for the size of a difference and ~ for `more` or `less`. A measure
goes as the length of the limb under `size` to the `power`. Differences are ranked as shares of
`large`, or of the measure itself where that is 0.
"""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from modiffae.body.sites import SIDES

THROUGHOUT, BOTH = "throughout", "both"


@dataclass(frozen=True)
class Measure:
    name: str
    side: str  # empty on the midline
    unit: str
    size: str  # "leg", "arm" or empty
    power: float
    large: float
    floor: float  # the least that is told
    bias: float  # the same, between a camera's keypoints and another sensor
    told: str  # of "repetitions", of "strides", "always" or never
    one: str
    both: str
    more: str
    less: str

    def is_told(self, cyclic: bool) -> bool:
        return self.told in ("always", "strides" if cyclic else "repetitions")


class Column(NamedTuple):
    """A measure at a moment. One of a whole repetition or stride has none."""

    measure: str  # with its side
    moment: str = ""


@cache
def measures() -> dict[str, Measure]:
    """By name, with the side before it."""
    with Path(__file__).with_suffix(".tsv").open(newline="", encoding="utf-8") as file:
        rows: list[dict[str, Any]] = list(csv.DictReader(file, delimiter="\t"))
    table = {}
    for row in rows:
        row |= {key: float(row[key]) for key in ("power", "large", "floor", "bias")}
        for side in SIDES if "?" in row["name"] else [""]:
            own: dict[str, Any] = {"name": row["name"].removeprefix("? "), "side": side}
            table[row["name"].replace("?", side)] = Measure(**row | own)
    return table

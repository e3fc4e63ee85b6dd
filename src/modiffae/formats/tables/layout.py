"""What the layouts of marker tables share."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from modiffae.formats.text import number_in, quoted
from modiffae.formats.track_sheet import Row
from modiffae.motion import Motion

_COORDINATE = re.compile(r"(.*[^ ])[ _.:]([xyz])(?: ?[(\[](\w+)[)\]])?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout(ABC):
    """Kept in `Motion.extras["table"]`, with as much of the header as is needed to write it."""

    holds_events: ClassVar[bool] = True
    implied_units: ClassVar[str | None] = None  # what the vendor uses where its header is silent
    units: str | None

    @abstractmethod
    def write(self, motion: Motion, delimiter: str) -> bytes:
        """The whole file."""

    def own_details(self) -> list[str]:
        """What the file holds that no other layout or format has a place for."""
        return []

    def lost_in_writing(self, motion: Motion) -> list[str]:
        """Those of its own details that no longer fit `motion`."""
        return []


class MarkerRow(NamedTuple):
    """A row of the header that says something of each marker."""

    title: str
    cells: dict[str, str]  # by the marker's name


def named_coordinates(row: Row) -> list[tuple[int, str, str | None]]:
    """The X column, name and units of each run of headings like "LKNE_x" or "Knee X (mm)"."""
    matches = [_COORDINATE.fullmatch(cell) if len(cell) < 1000 else None for cell in row]
    keys = [(match[1], match[2].lower()) if match else None for match in matches]
    return [
        (column, match[1], match[3])
        for column, match in enumerate(matches)
        if match and keys[column : column + 3] == [(match[1], axis) for axis in "xyz"]
    ]


def is_samples(row: Row) -> bool:
    """One number first is not enough: an event's row may start with a subject called 007."""
    return not any(math.isnan(number_in(cell)) for cell in row[:3] if cell)


def other_columns(headings: Row, x_columns: Sequence[int], others: Iterable[int]) -> list[str]:
    """The headings that stand above neither a marker nor one of the columns `others`."""
    used = {*others, *(x + axis for x in x_columns for axis in range(3))}
    unread = (cell for at, cell in enumerate(headings) if cell and at not in used)
    return [f"the column {quoted(cell)}" for cell in dict.fromkeys(unread)]


def columns_called(row: Row, *headings: str) -> list[int]:
    """The first column with one of these lower-case headings, if there is one."""
    return [column for column, cell in enumerate(row) if cell.lower() in headings][:1]

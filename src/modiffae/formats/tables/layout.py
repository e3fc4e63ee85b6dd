"""What the layouts of marker tables share."""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from modiffae.formats.text import number_in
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


def columns_called(row: Row, *headings: str) -> list[int]:
    """The first column with one of these lower-case headings, if there is one."""
    return [column for column, cell in enumerate(row) if cell.lower() in headings][:1]

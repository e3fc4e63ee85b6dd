"""The row of names in a TRC file, and the columns that each name stands above.

The format puts three tabs after a name. Programs also write fewer, or spaces, and names may hold
spaces, so a reading of the row counts only if it adds up with the columns of numbers.
"""

import re
from typing import NamedTuple

from modiffae.errors import ModiffaeError
from modiffae.formats.checks import counted
from modiffae.formats.track_sheet import Row, Sheet, filled_width

_CLOCKS = re.compile(
    r"(\t*)frame[^\t]*?(?: +(?=time)|\t+)(?:time[^\t ]*(?: [(\[]\w+[)\]])?|[^\t]+)", re.IGNORECASE
)
_X_HEADING = re.compile(r"\bx\d*\b", re.IGNORECASE)
_ROWS_SAMPLED = 200


class Reading(NamedTuple):
    names: Row
    slots: list[int]  # for each name, which three columns are its own, counted from 0
    split: bool = False  # spaces were taken to lie between names

    @property
    def span(self) -> int:
        return self.slots[-1] + 1


class NameRow:
    """Reads from the row of names down to the first frame."""

    def __init__(self, sheet: Sheet, stated: float) -> None:
        """`stated` is NumMarkers, which is often wrong, and yields to the row of X1, Y1, Z1."""
        padded_width = sum(map(len, sheet.rows_ahead(1)))
        row = sheet.row()
        self._line, text = sheet.line, "\t".join(row)
        if not (clocks := _CLOCKS.match(text)):
            raise ModiffaeError(f"line {sheet.line}: expected Frame#, Time and the markers' names")
        self.frame_column = len(clocks[1])
        cells = text[clocks.end() :].strip(" ").removeprefix("\t").split("\t")
        if not any(cells):
            raise ModiffaeError("names no markers with X, Y and Z columns")
        self._headed = (len(cells) + padded_width - len(row)) // 3  # slots with cells above them
        self._count = stated
        while headings := sheet.row_of_words():
            self._count = len(_X_HEADING.findall("\t".join(headings))) or self._count

        sample = sheet.rows_ahead(_ROWS_SAMPLED)
        filled = self._slots(max(map(filled_width, sample), default=0))
        held = self._slots(max(map(len, sample), default=0))
        self._reading = max(
            _readings(cells), key=lambda one: (filled <= one.span <= held, one.span == self._count)
        )
        self.names = self._reading.names
        self.x_columns = [self.frame_column + 2 + 3 * slot for slot in self._reading.slots]

    def check(self, filled_columns: int, columns: int) -> list[str]:
        """Refuse or remark, given the widest row of numbers without and with its empty cells."""
        reading, filled = self._reading, self._slots(filled_columns)
        short = reading.span - self._slots(columns)
        vouched = reading.span == self._count
        if not vouched and (short > 0 or filled > max(reading.span, self._headed)):
            raise ModiffaeError(
                f"line {self._line}: names {counted(len(self.names), 'marker')}, but the rows have "
                f"columns for {filled}; give each marker one name, with three tabs after it"
            )
        remarks = []
        if reading.split:
            remarks.append("its names were parted at spaces too, to add up with its columns")
        if (empty := reading.span - filled) > 0 and (short > 0 or not vouched):
            remarks.append(f"no numbers stand under its last {counted(empty, 'name')}")
        if (unnamed := max(filled, reading.span) - len(self.names)) > 0:
            remarks.append(f"the columns of {counted(unnamed, 'unnamed marker')} were not read")
        return remarks

    def _slots(self, columns: int) -> int:
        """A lone cell after the last Z, such as a remark, is no marker."""
        return (columns - self.frame_column - 1) // 3


def _readings(cells: Row) -> list[Reading]:
    """The likeliest first."""
    named = {column: cell.strip() for column, cell in enumerate(cells) if cell}
    readings = []
    if not any(column % 3 for column in named):
        readings.append(Reading([*named.values()], [column // 3 for column in named]))
    for gap in ("\t", "\t| {2,}", "[\t ]"):
        names = list(filter(None, map(str.strip, re.split(gap, "\t".join(cells)))))
        readings.append(Reading(names, list(range(len(names))), split=len(names) > len(named)))
    return readings

"""Delimited text as people save it: header rows of words, then one row of numbers a frame."""

import csv
import io
import math
import re
import sys
from array import array
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from operator import itemgetter

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.formats.checks import check_expansion, cut_off
from modiffae.formats.points import in_gap
from modiffae.formats.text import format_rows, lines_of, quoted
from modiffae.motion import Array, Motion

Row = list[str]
_Line = tuple[int, bool, Row]  # its number, whether it has its line end, and its cells
SYNTHETIC = "Synthetic: "  # starts the header cell that holds a motion's provenance
_GAPS = frozenset({"", "na", "n/a", "#n/a", "null", "none", "-", "-nan(ind)", "1.#qnan", "-1.#ind"})
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@]")
_NUMBER = re.compile(r"\W*+\d[\d\We]*+$", re.IGNORECASE)  # in any spelling, readable or not
_LINE_BREAKS = re.compile(r"[\t\r\n\0]")


class Sheet:
    """A cursor over the rows that are not blank."""

    def __init__(self, content: bytes) -> None:
        self.line = 0
        self.widest = self.widest_filled = 0  # of the rows of numbers, with and without empty cells
        self.words: list[Row] = []  # for each row of numbers, its cells in `word_columns`
        self._size = len(content)
        self._terminated = True  # whether the current line has its line end
        self._delimiter = _delimiter_of(content)
        self._rows = self._split(lines_of(content))
        self._ahead: deque[_Line] = deque()
        self._decimal_marks: set[str] = set()

    def __iter__(self) -> Iterator[Row]:
        """Rows of words, without padding."""
        while cells := self._next():
            row = [_unguarded(cell.strip()) for cell in cells]
            while row and not row[-1]:
                row.pop()
            if row:
                yield row

    def row(self) -> Row:
        """The next row, which the header must have."""
        for row in self:
            return row
        raise ModiffaeError("is cut off in its header")

    def row_of_words(self) -> Row:
        """The next row if the numbers have not begun; otherwise nothing, and it stays unread."""
        if not (cells := self._next()):
            return []
        self._put_back(cells)
        words = [cell for cell in cells if cell.strip().lower() not in (*_GAPS, "nan")]
        # A row with one bad cell is still a frame, and must not be skipped as a heading.
        is_heading = words and not any(_NUMBER.match(word) for word in words)
        return self.row() if is_heading else []

    def rows_ahead(self, count: int) -> list[Row]:
        """The cells of the next rows, which stay unread."""
        self._ahead.extend(islice(self._rows, max(count - len(self._ahead), 0)))
        return [cells for _, _, cells in islice(self._ahead, count)]

    def numbers(
        self,
        x_columns: Sequence[int],
        clock_columns: Sequence[int],
        width: float = math.inf,
        until: Collection[str] = (),
        word_columns: Sequence[int] = (),
    ) -> tuple[Array, Array]:
        """Positions (frames, points, 3), and the frame or time columns (frames, clocks).

        Reads to the end, or to a row titled one of `until`. No row may be wider than `width`.
        """
        if not x_columns:
            raise ModiffaeError("names no markers with X, Y and Z columns")
        columns = [*clock_columns, *(x + axis for x in x_columns for axis in range(3))]
        pick, needed = itemgetter(*columns), max(columns) + 1
        inside_marker = {x + axis for x in x_columns for axis in (0, 1)}
        values, previous = array("d"), needed
        while cells := self._next():
            if (first := cells[0].strip().lower()) in until:
                self._put_back(cells)
                break
            if first.startswith("# "):
                continue
            last = _last_filled(cells)
            if not self._terminated and (
                len(cells) < min(needed, previous) or last in inside_marker
            ):
                raise ModiffaeError(f"is cut off in the middle of line {self.line}")
            if last >= width or (len(cells) < needed and last in inside_marker):
                raise ModiffaeError(f"line {self.line}: its cells do not match the header's")
            previous = len(cells)
            self.widest = max(self.widest, previous)
            self.widest_filled = max(self.widest_filled, last + 1)
            if word_columns:
                self.words.append([sys.intern(cell_at(cells, at).strip()) for at in word_columns])
            values.fromlist(self._floats(pick(cells + [""] * (needed - len(cells)))))
            check_expansion(len(values) // len(columns) * needed, self._size)
        if not values:
            raise ModiffaeError("holds no frames")
        table = np.frombuffer(values).reshape(-1, len(columns))
        positions = table[:, len(clock_columns) :].reshape(len(table), -1, 3).copy()
        return positions, table[:, : len(clock_columns)].copy()

    def _next(self) -> Row:
        line = self._ahead.popleft() if self._ahead else next(self._rows, None)
        if line is None:
            return []
        self.line, self._terminated, cells = line
        return cells

    def _put_back(self, cells: Row) -> None:
        self._ahead.appendleft((self.line, self._terminated, cells))

    def _split(self, lines: Iterable[str]) -> Iterator[_Line]:
        blank = f'{self._delimiter} \t\n"\xa0'
        for number, line in enumerate(lines, 1):
            if not line.lstrip(blank):
                continue
            text = line.rstrip("\n")
            if '"' not in text:
                yield number, text != line, text.split(self._delimiter)
                continue
            try:
                cells = next(csv.reader([text], delimiter=self._delimiter, skipinitialspace=True))
            except csv.Error:
                raise ModiffaeError(f"line {number}: has a quoted cell that never ends") from None
            yield number, text != line, cells

    def _floats(self, cells: Sequence[str]) -> list[float]:
        text = "".join(cells)
        self._decimal_marks.update(mark for mark in ".," if mark in text)
        if len(self._decimal_marks) > 1:
            raise ModiffaeError(
                f"line {self.line}: the numbers have both '.' and ','; "
                "save them without thousands separators"
            )
        if "," in text:
            cells = [cell.replace(",", ".") for cell in cells]
        try:
            return [float(cell) if cell else math.nan for cell in cells]
        except ValueError:
            return [self._float_or_gap(cell) for cell in cells]

    def _float_or_gap(self, cell: str) -> float:
        try:
            return math.nan if cell.strip().lower() in _GAPS else float(cell)
        except ValueError:
            raise ModiffaeError(f"line {self.line}: {quoted(cell)} is not a number") from None


def lowered(row: Row) -> Row:
    return [cell.lower() for cell in row]


def cell_at(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def filled_width(cells: Row) -> int:
    return _last_filled(cells) + 1


def xyz_columns(axes: Row) -> list[int]:
    """Where X, Y and Z stand side by side."""
    axes = lowered(axes)
    return [at for at in range(len(axes)) if axes[at : at + 3] == ["x", "y", "z"]]


def names_above(name_row: Row, x_columns: Sequence[int]) -> Row:
    names = [cell_at(name_row, x) for x in x_columns]
    if not all(names):
        raise ModiffaeError(f"its column {x_columns[names.index('')] + 1} has X but no marker name")
    return names


def provenance_in(cells: Iterable[str]) -> str:
    return next((c.removeprefix(SYNTHETIC) for c in cells if c.startswith(SYNTHETIC)), "")


def provenance_cells(motion: Motion) -> Row:
    return [SYNTHETIC + motion.provenance] if motion.provenance else []


def check_count(promised: float, found: int) -> None:
    if found < promised:
        raise cut_off(int(promised), found, "; if it was trimmed on purpose, correct the count")


def first_frame_of(numbers: Array, promised: float = math.nan) -> int:
    """The first of the rows' frame numbers (frames,), having checked that no row is missing."""
    if not np.isfinite(numbers).all():
        if np.isnan(numbers).all():
            return 1
        raise ModiffaeError(f"its data row {np.isfinite(numbers).argmin() + 1} has no frame number")
    steps = np.diff(numbers)
    # Resampled exports skip numbers unevenly, but then their count vouches for them.
    if len(steps) and (len(numbers) != promised or steps.min() < 0):
        usual = np.sort(steps)[(len(steps) - 1) // 2]
        if (odd := (steps != usual) | (steps < 0)).any():
            before, after = numbers[odd.argmax() :][:2]
            raise ModiffaeError(
                f"frame {after:.10g} follows frame {before:.10g}: "
                "rows are missing, repeated or out of order"
            )
    return int(np.clip(numbers[0], -(2**31), 2**31))


def header_bytes(rows: Iterable[Sequence[str | float]], delimiter: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows(
        [_guarded(cell) if isinstance(cell, str) else f"{cell:.12g}" for cell in row]
        for row in rows
    )
    return text.getvalue().encode(errors="replace")


def frame_bytes(motion: Motion, clocks: Sequence[Array], delimiter: str, gap: str = "") -> bytes:
    """One row a frame: the columns `clocks`, each (frames,), then every X, Y and Z."""
    positions = np.where(in_gap(motion.positions)[..., None], np.nan, motion.positions)
    table = np.column_stack([*clocks, positions.reshape(motion.frames, -1)])
    formats = ["%d" if clock.dtype.kind == "i" else "%.6f" for clock in clocks]
    formats += ["%.6f"] * (3 * len(motion.names))
    return b"".join(format_rows(table, formats, delimiter, gap))


def frame_numbers(motion: Motion) -> Array:
    return motion.first_frame + np.arange(motion.frames)


def frame_times(motion: Motion, start: float) -> Array:
    return start + np.arange(motion.frames) / motion.rate


def spaced_names(motion: Motion) -> Row:
    """Each name above the first of its three columns."""
    return [cell for name in motion.names for cell in (name, "", "")]


def _delimiter_of(content: bytes) -> str:
    """Commas count half: as decimal marks they are about as many as the delimiters."""
    sample = content[: 2**18]
    weights = {"\t": 2, ";": 2, "|": 2, ",": 1}
    return max(weights, key=lambda mark: weights[mark] * sample.count(mark.encode()))


def _last_filled(cells: Row) -> int:
    return next((at for at in range(len(cells) - 1, 0, -1) if cells[at].strip()), 0)


def _guarded(cell: str) -> str:
    cell = _LINE_BREAKS.sub(" ", cell).strip()
    return f"'{cell}" if FORMULA.match(cell) and cell != "--" else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell

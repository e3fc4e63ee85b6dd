"""A spreadsheet file as a header and numbered rows of text, and back."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from modiffae.data.attributes import name_key, parse_number
from modiffae.errors import ModiffaeError
from modiffae.formats.track_sheet import FORMULA

MAX_BYTES = 50_000_000
MAX_TITLE_ROWS = 50
MAX_PROBLEMS_SHOWN = 100

Grid = list[list[str]]

_INVISIBLE = re.compile("[\0\u200b\u2060\ufeff]")


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    header_row: int
    rows: dict[int, list[str]]  # by the number that a spreadsheet shows; each as long as `header`
    delimiter: str  # empty for a workbook


class Problems:
    """Everything that is wrong with one table, gathered so that it can be fixed in one sitting."""

    def __init__(self, table: str) -> None:
        self._table = table
        self._found: list[tuple[int, str]] = []

    def add(self, row: int | None, cause: str) -> None:
        self._found.append((row or 0, f"row {row}: {cause}" if row else cause))

    def raise_if_any(self) -> None:
        lines = [line for _, line in sorted(self._found, key=lambda found: found[0])]
        if len(lines) == 1:
            raise ModiffaeError(f"{self._table}: {lines[0]}")
        if lines:
            shown = [f"{self._table}: {len(lines)} problems", *lines[:MAX_PROBLEMS_SHOWN]]
            if len(lines) > MAX_PROBLEMS_SHOWN:
                shown.append(f"and {len(lines) - MAX_PROBLEMS_SHOWN} more")
            raise ModiffaeError("\n  ".join(shown))


def read_small_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ModiffaeError(f"{path}: cannot be read: {error.strerror}") from error
    if len(content) > MAX_BYTES:
        raise ModiffaeError(f"{path}: is over {MAX_BYTES // 10**6} MB, too large for a table")
    return content


def decode(content: bytes, name: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ModiffaeError(f"{name}: is not UTF-8 text; save it as 'CSV UTF-8'") from error


def parse_sheet(content: bytes, name: str, key_column: Sequence[str]) -> Sheet:
    """The table whose header has a column with one of the names in `key_column`."""
    suffix = Path(name).suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise ModiffaeError(f"{name}: {suffix} files cannot be read; save it as .xlsx or CSV")
    if suffix in (".xlsx", ".xlsm"):
        grids = (("", grid) for grid in _worksheets(content, name))
    else:
        text = decode(content, name)
        grids = ((delimiter, _split(text, delimiter, name)) for delimiter in ",;\t|")
    keys = {name_key(column) for column in key_column}
    for delimiter, grid in grids:
        header = _header_index(grid, keys)
        if header is not None:
            return _below(header, grid, delimiter)
    raise ModiffaeError(f"{name}: has no header row with a column called '{key_column[0]}'")


def format_sheet(rows: Iterable[Sequence[str]]) -> str:
    """CSV in which no spreadsheet finds a formula, and that `parse_sheet` reads back as it was."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_protect, row) for row in rows)
    return text.getvalue()


def _protect(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) and parse_number(cell) is None else cell


def _tidy(cell: str) -> str:
    cell = _INVISIBLE.sub("", cell).strip()
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def _split(text: str, delimiter: str, name: str) -> Grid:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        return [[_tidy(cell) for cell in row] for row in reader]
    except csv.Error as error:
        raise ModiffaeError(f"{name}: line {reader.line_num} is not CSV: {error}") from error


def _worksheets(content: bytes, name: str) -> Iterator[Grid]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and other decoration
            values = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(content))
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise ModiffaeError(f"{name}: is not a readable .xlsx workbook ({error})") from error
    for sheet in values.worksheets:
        if sheet.sheet_state != "visible":
            continue
        grid = [[_cell_text(value) for value in row] for row in sheet.values]
        for row in formulas[sheet.title].iter_rows():
            for cell in row:
                saved = sheet[cell.coordinate] if cell.data_type == "f" else None
                if saved is not None and saved.value is None and saved.data_type == "n":
                    grid[cell.row - 1][cell.column - 1] = "#UNCALCULATED!"
        # A cell merged down a column labels each of its rows.
        for merged in sheet.merged_cells.ranges:
            for below in grid[merged.min_row : merged.max_row]:
                below[merged.min_col - 1] = grid[merged.min_row - 1][merged.min_col - 1]
        yield grid


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # what the spreadsheet shows of 0.1 + 0.2
    return "" if value is None else _tidy(str(value))


def _header_index(grid: Grid, keys: Collection[str]) -> int | None:
    """A title may name the key column too; the header is the fullest row that does."""
    candidates = [
        index
        for index, row in enumerate(grid[: MAX_TITLE_ROWS + 1])
        if any(name_key(cell) in keys for cell in row)
    ]
    return max(candidates, key=lambda index: sum(map(bool, grid[index])), default=None)


def _below(header_index: int, grid: Grid, delimiter: str) -> Sheet:
    width = max(map(len, grid[header_index:]))
    header, *body = (row + [""] * (width - len(row)) for row in grid[header_index:])
    rows = {
        number: row
        for number, row in enumerate(body, start=header_index + 2)
        if any(row) and row != header
    }
    return Sheet(header, header_index + 1, rows, delimiter)

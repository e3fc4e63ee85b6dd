"""The table that says which clips a data folder holds, who performed them and what they show."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from modiffae.data.attributes import Attribute, Label, name_key, spell
from modiffae.data.clip_finder import ClipFinder
from modiffae.data.columns import (
    CATEGORY_MARK,
    Cells,
    Column,
    are_numbers,
    column_name,
    read_column,
    usual_spellings,
)
from modiffae.data.orders import format_orders, order_file, read_orders
from modiffae.data.sheet import Problems, Sheet, format_sheet, parse_sheet, read_small_file
from modiffae.data.splits import Split, hold_out_performers
from modiffae.errors import ModiffaeError
from modiffae.files import write_atomically

TABLE_NAME = "labels.csv"

# Headers, best first. Where a table has two of one kind, the other is an attribute.
_FILE = ("file", "file name", "file path", "path", "clip", "files")
_PERFORMER = ("performer", "subject", "participant", "person", "actor", "athlete")
_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks")
_SPLITS: dict[str, Split] = {
    "train": "train",
    "training": "train",
    "validation": "validation",
    "valid": "validation",
    "val": "validation",
    "dev": "validation",
    "test": "test",
    "testing": "test",
}


@dataclass(frozen=True)
class Row:
    file: str  # relative to the data folder, with forward slashes
    path: Path
    performer: str
    split: Split
    labels: Mapping[str, Label]  # by attribute name; None where the cell is blank
    number: int = 0  # the row in the sheet

    @property
    def names_performer(self) -> bool:
        """False for a clip that stands for its own performer, as nothing says who that is."""
        return self.performer != self.file


@dataclass(frozen=True)
class LabelTable:
    folder: Path
    path: Path
    attributes: tuple[Attribute, ...]
    rows: tuple[Row, ...]


def read_labels(
    data: Path,
    labels: Path | None = None,
    *,
    orders: Mapping[str, Sequence[str]] | None = None,
    seed: int = 0,
) -> LabelTable:
    """Read the table of the clips in `data`, or raise one error that lists all its problems."""
    if not data.is_dir():
        raise ModiffaeError(f"{data}: is not a folder; give the folder of clips and {TABLE_NAME}")
    path = labels or _find_table(data)
    sheet = parse_sheet(read_small_file(path), str(path), _FILE)
    problems = Problems(str(path))
    columns = _named_columns(sheet, problems)
    files = _take(columns, _FILE)
    performer_cells = _take(columns, _PERFORMER)
    split_cells = _take(columns, ("split",))

    paths = _find_clips(data, files, problems)
    names = {number: clip.relative_to(data).as_posix() for number, clip in paths.items()}
    performers = _performers(performer_cells, names, problems)
    splits = _splits(split_cells, problems)
    declared = _declared_orders(data, path, orders or {}, list(columns), problems)
    found: list[Column] = []
    for header, cells in columns.items():
        if column := read_column(header, cells, declared.get(header), sheet.delimiter, problems):
            found.append(column)

    rows = [
        Row(
            names[number],
            paths[number],
            performers[number],
            splits.get(number, "train"),
            {attribute.name: values.get(number) for attribute, values in found},
            number,
        )
        for number in paths
    ]
    rows = _without_repeats(rows, problems)
    if not files:
        problems.add(None, "lists no clips")
    problems.raise_if_any()
    if not splits:
        held_out = hold_out_performers(rows, seed)
        rows = [replace(r, split="validation") if r.performer in held_out else r for r in rows]
    return LabelTable(data, path, tuple(attribute for attribute, _ in found), tuple(rows))


def write_labels(folder: Path, attributes: Sequence[Attribute], rows: Iterable[Row]) -> Path:
    """Write labels.csv, and beside it the orders if there are any. Returns the table's path."""
    rows = list(rows)
    header = ["file", "performer", "split", *(_header(a, rows) for a in attributes)]
    body = [
        [row.file, row.performer, row.split, *(spell(row.labels.get(a.name)) for a in attributes)]
        for row in rows
    ]
    lines = [header, *body]
    if not any(row.names_performer or "/" in row.file for row in rows):
        lines = [[file, *rest] for file, _, *rest in lines]  # it reads back the same without
    path = folder / TABLE_NAME
    if orders := format_orders(attributes):
        write_atomically(order_file(path), orders)
    write_atomically(path, format_sheet(lines))
    if not orders:
        order_file(path).unlink(missing_ok=True)  # it described the table just replaced
    return path


def _header(attribute: Attribute, rows: Sequence[Row]) -> str:
    """Marked only where the column would otherwise be read back as numbers."""
    words = (spell(row.labels.get(attribute.name)) for row in rows)
    if attribute.kind == "categorical" and are_numbers(filter(None, words)):
        return attribute.name + CATEGORY_MARK
    return attribute.name


def _find_table(data: Path) -> Path:
    tables = sorted(p for p in data.iterdir() if p.name.lower() in (TABLE_NAME, "labels.xlsx"))
    if not tables:
        raise ModiffaeError(f"{data}: has no {TABLE_NAME} or labels.xlsx to list its clips")
    if len(tables) > 1:
        both = " and ".join(table.name for table in tables)
        raise ModiffaeError(f"{data}: has both {both}; keep only the one to use")
    return tables[0]


def _named_columns(sheet: Sheet, problems: Problems) -> dict[str, Cells]:
    """Each header's cells, in the rows that are about clips."""
    keys = [name_key(column_name(header)) for header in sheet.header]
    file_index = next(keys.index(name_key(name)) for name in _FILE if name_key(name) in keys)
    rows = {number: row for number, row in sheet.rows.items() if not _is_comment(row, file_index)}
    if rows and _is_units_row(list(rows.values()), file_index):
        del rows[min(rows)]
    columns: dict[str, Cells] = {}
    for index, (header, key) in enumerate(zip(sheet.header, keys, strict=True)):
        cells = {number: row[index] for number, row in rows.items()}
        is_row_counter = index < file_index and all(cell.isdigit() for cell in cells.values())
        if key in _REMARKS or key.startswith("#") or (not key and is_row_counter):
            continue
        if not key:
            for number in filter(cells.get, cells):
                problems.add(number, f"'{cells[number]}' is in column {index + 1}, with no header")
        elif key in keys[:index]:
            problems.add(sheet.header_row, f"two columns are called '{header}'")
        else:
            columns[header] = cells
    return columns


def _is_comment(row: list[str], file_index: int) -> bool:
    names_a_file = Path(row[file_index]).suffix[1:].isalnum()
    return row[0].startswith("#") and not names_a_file


def _is_units_row(rows: list[list[str]], file_index: int) -> bool:
    """Whether the first row names no clip and holds nothing that a clip's row would."""
    first, *others = rows
    if first[file_index].strip("()[]-: ").lower() not in ("", "unit", "units", "text", "name"):
        return False
    return not any(
        cell and (are_numbers([cell]) or any(name_key(o[index]) == name_key(cell) for o in others))
        for index, cell in enumerate(first)
    )


def _take(columns: dict[str, Cells], names: Sequence[str]) -> Cells:
    """Remove and return the column with the first of these names; empty if there is none."""
    headers = {name_key(column_name(header)): header for header in columns}
    return next((columns.pop(headers[name_key(n)]) for n in names if name_key(n) in headers), {})


def _find_clips(data: Path, files: Cells, problems: Problems) -> dict[int, Path]:
    finder = ClipFinder(data)
    paths = {}
    for number, typed in files.items():
        if not typed:
            problems.add(number, "the file is blank")
            continue
        try:
            paths[number] = finder.find(typed)
        except ModiffaeError as error:
            problems.add(number, str(error))
    return paths


def _performers(cells: Cells, files: Cells, problems: Problems) -> Cells:
    if not any(cells.values()):
        return {number: file.split("/")[0] for number, file in files.items()}
    for number, cell in cells.items():
        if not cell:
            problems.add(number, "the performer is blank")
    usual = usual_spellings(cells.values())
    return {number: usual[cell] for number, cell in cells.items()}


def _splits(cells: Cells, problems: Problems) -> dict[int, Split]:
    """The splits that are stated. Blank means train in a table that marks only the others."""
    splits = {n: _SPLITS[name_key(cell)] for n, cell in cells.items() if name_key(cell) in _SPLITS}
    blank_is_train = "train" not in splits.values()
    for number, cell in cells.items():
        if number not in splits and (cell or not blank_is_train):
            stated = f"'{cell}'" if cell else "blank"
            problems.add(number, f"the split is {stated}; use train, validation or test")
    return splits


def _declared_orders(
    data: Path,
    table: Path,
    given: Mapping[str, Sequence[str]],
    headers: Sequence[str],
    problems: Problems,
) -> dict[str, Sequence[str]]:
    """Levels by header. The folder's orders also serve another table, which may omit columns."""
    by_key = {name_key(column_name(header)): header for header in headers}
    own = [*read_orders(order_file(table)).items(), *given.items()]
    for name, _ in own:
        if name_key(name) not in by_key:
            known = ", ".join(headers) or "none"
            problems.add(None, f"an order is given for '{name}', but the attributes are: {known}")
    return {
        by_key[name_key(name)]: [" ".join(level.split()) for level in levels]
        for name, levels in [*read_orders(order_file(data / TABLE_NAME)).items(), *own]
        if name_key(name) in by_key
    }


def _without_repeats(rows: Sequence[Row], problems: Problems) -> list[Row]:
    first: dict[str, Row] = {}
    for row in rows:
        earlier = first.setdefault(row.file, row)
        if replace(row, number=earlier.number) != earlier:
            problems.add(row.number, f"{row.file} is labelled differently in row {earlier.number}")
    return list(first.values())

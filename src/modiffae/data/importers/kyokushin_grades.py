"""Each Kyokushin athlete's grade, from the data set's table of participants."""

import re
from collections.abc import Iterator
from pathlib import Path

from modiffae.data.attributes import Attribute, Label, name_key
from modiffae.data.columns import read_column
from modiffae.data.importers.report import Report
from modiffae.data.importers.source import SourceFile, source_files
from modiffae.data.sheet import Problems, Sheet, parse_sheet, read_small_file
from modiffae.errors import ModiffaeError

GRADE = Attribute(
    "grade",
    "ordered",
    (*(f"{n} kyu" for n in range(9, 0, -1)), *(f"{n} dan" for n in range(1, 5))),
)
ATHLETE = re.compile(r"B\d{4}", re.IGNORECASE)


def read_grades(
    source: Path, table: Path | None, scratch: Path, report: Report
) -> dict[str, Label]:
    """Grades by athlete, from `table`, or else from the first such table in or beside `source`."""
    if table is not None:
        return _grades(_parse(read_small_file(table), str(table)), str(table))
    for file in _candidates(source, scratch):
        if not file.name.lower().endswith((".csv", ".xlsx")):
            continue
        try:
            sheet = _parse(file.read(), file.path)
        except ModiffaeError:
            if "participants" in file.name.lower():
                raise
            continue
        report.note(file.path, "the grades come from this table")
        return _grades(sheet, file.path)
    raise ModiffaeError(
        f"{source}: holds no table of participants (columns Code and Grade); "
        "give it with --participants FILE"
    )


def _candidates(source: Path, scratch: Path) -> Iterator[SourceFile]:
    if source.is_file():  # looking beside the zip is instant; looking through it is not
        for path in sorted(source.parent.glob("*[Pp]articipants*")):
            if path.is_file() and not path.name.startswith((".", "~$")):
                yield SourceFile.on_disk(path, source.parent)
    yield from source_files(source, scratch, Report())


def _parse(content: bytes, name: str) -> Sheet:
    sheet = parse_sheet(content, name, ("Code",))
    if GRADE.name not in map(name_key, sheet.header):
        raise ModiffaeError(f"{name}: has no column called 'Grade'")
    return sheet


def _grades(sheet: Sheet, name: str) -> dict[str, Label]:
    keys = [name_key(header) for header in sheet.header]
    code, grade = keys.index("code"), keys.index(GRADE.name)
    rows = {number: row for number, row in sheet.rows.items() if ATHLETE.fullmatch(row[code])}
    problems = Problems(name)
    cells = {number: row[grade] for number, row in rows.items()}
    _, labels = read_column(GRADE.name, cells, GRADE.values, "", problems) or (GRADE, {})
    grades: dict[str, Label] = {}
    for number, label in labels.items():
        athlete = rows[number][code].upper()
        if grades.setdefault(athlete, label) != label:
            problems.add(number, f"{athlete} has another grade in an earlier row")
    if not any(cells.values()):
        problems.add(None, "gives no grade for any code like B0367")
    problems.raise_if_any()
    return grades

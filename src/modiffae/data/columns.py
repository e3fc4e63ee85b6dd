"""One column of typed cells becomes an attribute and its labels."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from modiffae.data.attributes import Attribute, name_key, parse_number
from modiffae.data.sheet import Problems
from modiffae.errors import ModiffaeError

Cells = Mapping[int, str]  # by row number
Column = tuple[Attribute, Mapping[int, str | float]]  # blank rows are left out

CATEGORY_MARK = " (category)"  # ends the header of a column whose numbers are only names

_MARKED = re.compile(r"\s*[(\[]\s*categor(y|ies|ical)\s*[)\]]$", re.IGNORECASE)
_NOT_KNOWN = {"n/a", "#n/a", "na", "nan", "null"}
_NO_NUMBER = {"-", "--", "\N{EN DASH}", "\N{EM DASH}", "?", "."}  # may be labels among words
_LOOKALIKES = str.maketrans("oOlI", "0011")
_SPREADSHEET_ERROR = re.compile(r"#(DIV/0|REF|VALUE|NUM|NULL|SPILL|UNCALCULATED)!|#NAME\?")
_WITH_UNIT = re.compile(r"(.*\d)\s*(%|°|deg|mm|cm|m|kg|ms|s|m/s)")
_THOUSANDS = r"[+\-\N{{MINUS SIGN}}]?[1-9]\d{{0,2}}([{separators}\s'’]\d{{3}})+([{decimal}]\d*)?"


def column_name(header: str) -> str:
    return " ".join(_MARKED.sub("", header).split())


def usual_spellings(cells: Iterable[str]) -> dict[str, str]:
    """Each spelling, to the commonest one among those that mean the same."""
    usual: dict[str, str] = {}
    return {
        cell: usual.setdefault(name_key(cell), " ".join(cell.split()))
        for cell, _ in Counter(cells).most_common()
    }


def read_column(
    header: str, cells: Cells, order: Sequence[str] | None, delimiter: str, problems: Problems
) -> Column | None:
    """None for a column that labels nothing."""
    name = column_name(header)
    filled = {}
    for row, cell in cells.items():
        if _SPREADSHEET_ERROR.fullmatch(cell):
            problems.add(row, f"{name} is a formula with no result ({cell}); type its value")
        elif cell and (cell.lower() not in _NOT_KNOWN or cell in (order or ())):
            filled[row] = cell
    if not filled:
        return None
    if order is not None:
        return _ordered(Attribute(name, "ordered", tuple(order)), filled, problems)
    if not _MARKED.search(header) and are_numbers(filled.values()):
        return _numeric(name, filled, delimiter, problems)
    usual = usual_spellings(filled.values())
    attribute = Attribute(name, "categorical", tuple(sorted(set(usual.values()))))
    return attribute, {row: usual[cell] for row, cell in filled.items()}


def are_numbers(cells: Iterable[str]) -> bool:
    """True also of numbers with slips among them, however few the numbers are.

    A word is a category and not a slip if it is used again, unless numbers far outnumber words.
    """
    counts = Counter(cell for cell in cells if cell not in _NO_NUMBER)
    words = [cell for cell in counts if not _readings(cell)]
    numbers = counts.keys() - words
    if not numbers:
        return False
    if all(counts[word] == 1 or _is_misspelt_number(word) for word in words):
        return len(words) <= sum(counts[number] for number in numbers)
    return len(numbers) >= 4 * len(words)


def _is_misspelt_number(cell: str) -> bool:
    """With a letter for the digit that it looks like, or with a doubled decimal mark."""
    mended = re.sub(r"([.,])[.,]+", r"\1", cell.translate(_LOOKALIKES))
    return any(map(str.isdigit, cell)) and bool(_readings(mended))


def _ordered(attribute: Attribute, cells: Cells, problems: Problems) -> Column:
    for level in attribute.values:
        if sum(name_key(level) == name_key(other) for other in attribute.values) > 1:
            problems.add(None, f"the order of {attribute.name} lists '{level}' more than once")
            break
    labels = {}
    for row, cell in cells.items():
        try:
            labels[row] = attribute.label(attribute.code(cell))
        except ModiffaeError as error:
            problems.add(row, str(error))
    return attribute, labels


def _readings(cell: str) -> dict[str, float]:
    """What the cell is worth if the decimal mark is a point, and if it is a comma."""
    if with_unit := _WITH_UNIT.fullmatch(cell):
        cell = with_unit[1]
    readings = {}
    for decimal, separator in (".,", ",."):
        text = cell
        if re.fullmatch(_THOUSANDS.format(separators=separator, decimal=decimal), cell):
            text = re.sub(rf"[{separator}\s'’]", "", cell)
        number = None if separator in text else parse_number(text.replace(decimal, "."))
        if number is not None:
            readings[decimal] = number
    return readings


def _numeric(name: str, cells: Cells, delimiter: str, problems: Problems) -> Column:
    readings = {row: _readings(cell) for row, cell in cells.items() if cell not in _NO_NUMBER}
    units = {row: match[2] for row, cell in cells.items() if (match := _WITH_UNIT.fullmatch(cell))}
    for row, unit in units.items():
        if unit != (first_unit := next(iter(units.values()))):
            problems.add(row, f"{name} is in {unit} here, but in {first_unit} above")
    proven_marks = {mark for found in readings.values() if len(found) == 1 for mark in found}
    usual_mark = "," if delimiter == ";" else "."
    labels = {}
    for row, found in readings.items():
        cell = cells[row]
        if not found:
            problems.add(
                row,
                f"{name} '{cell}' is not a number like the rest; if they are names, "
                f"head the column '{name}{CATEGORY_MARK}'",
            )
        elif len(set(found.values())) == 1:
            labels[row] = next(iter(found.values()))
        elif len(proven_marks) == 1:
            labels[row] = found[next(iter(proven_marks))]
        elif usual_mark in cell:
            labels[row] = found[usual_mark]
        else:
            small, large = sorted(found.values())
            problems.add(row, f"{name} '{cell}' is ambiguous; write {small:.4f} or {large:.0f}")
    low, high = min(labels.values(), default=0.0), max(labels.values(), default=1.0)
    return Attribute(name, "numeric", low=low, high=high), labels

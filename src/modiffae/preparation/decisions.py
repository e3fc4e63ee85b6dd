"""What is done with each stretch of each recording, as a table that a user can change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from modiffae.data.attributes import name_key, parse_number
from modiffae.data.clip_finder import ClipFinder
from modiffae.data.labels import LabelTable, Row
from modiffae.data.sheet import Problems, format_sheet, parse_sheet, read_small_file
from modiffae.errors import ModiffaeError
from modiffae.preparation.siding import side_label

# Frames, as spreadsheets of some languages turn 1.12 seconds into a date.
_NEEDED = ("file", "action", "mirror", "first frame", "last frame")
_ACTIONS = {"keep": True, "drop": False, "remove": False, "delete": False}
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "0", ""), False
)


@dataclass(frozen=True)
class Decision:
    row: Row  # of the recording
    first: int = 0
    stop: int | None = None  # the frame after the last; None for the recording's end
    keep: bool = True
    mirror: bool = False
    reasons: tuple[str, ...] = ()  # each is "topic: detail"
    line: int = 0  # its row in a replayed table

    def because(self, reason: str, *, drop: bool = False, mirror: bool = False) -> "Decision":
        """With that reason first, as the latest is the gravest."""
        reasons = (reason, *(each for each in self.reasons if each != reason))
        return replace(
            self, reasons=reasons, keep=self.keep and not drop, mirror=self.mirror or mirror
        )

    @property
    def topic(self) -> str:
        return self.reasons[0].partition(":")[0] if self.reasons else "by hand"

    @property
    def cells(self) -> list[str]:
        action, mirror = "keep" if self.keep else "drop", "yes" if self.mirror else "no"
        frames = str(self.first + 1), str(self.stop or "")
        return [self.row.file, action, mirror, *frames, " | ".join(self.reasons)]


HEADER = (*_NEEDED, "reason")


def format_decisions(decisions: Sequence[Decision]) -> str:
    # The byte order mark makes Excel read file names as UTF-8.
    return "\ufeff" + format_sheet([HEADER, *(decision.cells for decision in decisions)])


def read_decisions(path: Path, table: LabelTable) -> dict[str, list[Decision]]:
    """By the recording's file. Raises one error that lists all the table's problems."""
    sheet = parse_sheet(read_small_file(path), str(path), ("file",))
    problems = Problems(str(path))
    keys = [name_key(header) for header in sheet.header]
    for name in _NEEDED:
        if keys.count(name_key(name)) != 1:
            problems.add(sheet.header_row, f"there must be one column called '{name}'")
    if not sheet.rows:
        problems.add(None, "lists no decisions")
    problems.raise_if_any()
    rows, finder = {row.path: row for row in table.rows}, ClipFinder(table.folder)
    found: dict[str, list[Decision]] = defaultdict(list)
    for line, texts in sheet.rows.items():
        cells = {name: texts[keys.index(name_key(name))] for name in _NEEDED}
        if cells["file"].startswith("#") and not cells["action"]:
            continue
        reason = texts[keys.index("reason")] if "reason" in keys else ""
        try:
            if not cells["file"]:
                raise ModiffaeError("the file is blank")
            row = rows.get(finder.find(cells["file"]))
            if row is None:
                raise ModiffaeError(f"'{cells['file']}' is not in {table.path}")
            decision = _decision(row, cells, reason, line)
        except ModiffaeError as error:
            problems.add(line, str(error))
            continue
        if all(other.cells[:-1] != decision.cells[:-1] for other in found[row.file]):
            found[row.file].append(decision)
    for decisions in found.values():
        decisions.sort(key=lambda decision: decision.first)  # the sheet may be sorted any way
        for before, after in zip(decisions, decisions[1:], strict=False):
            if (before.first, before.stop) == (after.first, after.stop):
                problems.add(after.line, f"decides otherwise about the frames of row {before.line}")
    problems.raise_if_any()
    return dict(found)


def _decision(row: Row, cells: Mapping[str, str], reason: str, line: int) -> Decision:
    keep, mirror = _ACTIONS.get(name_key(cells["action"])), _ANSWERS.get(name_key(cells["mirror"]))
    if keep is None:
        raise ModiffaeError(f"the action is '{cells['action']}'; write keep or drop")
    if mirror is None:
        raise ModiffaeError(f"mirror is '{cells['mirror']}'; write yes or no")
    if keep and mirror and (label := side_label(row)):
        raise ModiffaeError(f"mirroring {row.file} would make its label {label} false")
    first, last = _frame(cells, "first frame") or 1, _frame(cells, "last frame")
    if last is not None and last < first:
        raise ModiffaeError(f"the last frame, {last}, comes before the first, {first}")
    reasons = tuple(filter(None, reason.split(" | ")))
    return Decision(row, first - 1, last, keep, mirror, reasons, line)


def _frame(cells: Mapping[str, str], name: str) -> int | None:
    if not (cell := cells[name]):
        return None
    number = parse_number(cell)
    # "1.000" is a thousand in some languages.
    if number is None or number < 1 or number % 1 or cell.endswith(".000"):
        raise ModiffaeError(f"the {name} is '{cell}'; write a whole number from 1, in digits only")
    return int(number)

"""Qualisys Track Manager's 3D TSV export: one setting a line, the last being MARKER_NAMES."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from modiffae.errors import ModiffaeError
from modiffae.formats import track_sheet as sheets
from modiffae.formats.checks import UNREAD, choose_rate
from modiffae.formats.tables.layout import (
    Layout,
    MarkerRow,
    columns_called,
    named_coordinates,
    other_columns,
)
from modiffae.formats.text import number_in
from modiffae.formats.track_sheet import Row, Sheet, cell_at
from modiffae.motion import Event, Motion

_NO_WORD = re.compile(r"[^\w-]")  # no delimiter and no formula goes out in a type
_SAMPLE_TYPES = "the Type column of each marker"


class SampleTypes(NamedTuple):
    """Measured, Gap-filled and so on, which holds only for the recording as it was read."""

    names: list[str]
    provenance: str
    words: list[Row]  # (frames, markers)

    def describe(self, motion: Motion) -> bool:
        before = (self.names, self.provenance, len(self.words))
        return before == (list(motion.names), motion.provenance, motion.frames)

    def inserted(self, frames: bytes, delimiter: str) -> bytes:
        """The lines `frames`, with each marker's type after its Z."""
        lines = []
        for line, words in zip(frames.decode().splitlines(), self.words, strict=True):
            cells = line.split(delimiter)
            first = len(cells) - 3 * len(words)
            for z, word in zip(range(first + 2, len(cells), 3), words, strict=True):
                cells[z] += delimiter + _NO_WORD.sub(" ", word).lstrip(" -")
            lines.append(delimiter.join(cells) + "\n")
        return "".join(lines).encode()


@dataclass(frozen=True)
class Qualisys(Layout):
    implied_units = "mm"
    settings: dict[str, Row]  # by upper-case key, in the file's order
    headings: bool  # whether a row names the columns
    clocks: bool  # whether Frame and Time come before the markers
    marker_rows: Sequence[MarkerRow] = ()  # below MARKER_NAMES, such as TRAJECTORY_TYPES
    sample_types: SampleTypes | None = None

    def own_details(self) -> list[str]:
        details = ["Qualisys's settings of the measurement"]
        details += [f"the header row {row.title}" for row in self.marker_rows]
        return details + ([_SAMPLE_TYPES] if self.sample_types else [])

    def lost_in_writing(self, motion: Motion) -> list[str]:
        stale = self.sample_types and not self.sample_types.describe(motion)
        return [_SAMPLE_TYPES] if stale else []

    def write(self, motion: Motion, delimiter: str) -> bytes:
        settings: dict[str, Sequence[str | float]] = dict(self.settings)
        settings["NO_OF_FRAMES"], settings["FREQUENCY"] = [motion.frames], [motion.rate]
        settings["NO_OF_MARKERS"] = [len(motion.names)]
        if motion.provenance:
            settings["DESCRIPTION"] = sheets.provenance_cells(motion)
        header: list[Sequence[str | float]] = [[key, *values] for key, values in settings.items()]
        start = (motion.first_frame - 1) / motion.rate
        for event in motion.events:
            frame = motion.first_frame + round(event.time * motion.rate)
            header.append(["EVENT", event.label, frame, event.time + start])
        header.append(["MARKER_NAMES", *motion.names])
        for row in self.marker_rows:
            header.append([row.title, *(row.cells.get(name, "") for name in motion.names)])
        types = None if self.lost_in_writing(motion) else self.sample_types
        clocks = [sheets.frame_numbers(motion), sheets.frame_times(motion, start)]
        if self.headings:
            parts = ("X", "Y", "Z", "Type") if types else "XYZ"
            axes = [f"{name} {part}" for name in motion.names for part in parts]
            header.append(["Frame", "Time", *axes] if self.clocks else axes)
        frames = sheets.frame_bytes(motion, clocks if self.clocks else [], delimiter, gap="NaN")
        if types:
            frames = types.inserted(frames, delimiter)
        return sheets.header_bytes(header, delimiter) + frames


def begins(row: Row) -> bool:
    return row[0].upper() == "MARKER_NAMES"


def read(sheet: Sheet, above: list[Row], row: Row, rate: float | None) -> Motion:
    settings = {line[0].upper(): line[1:] for line in above if line[0].upper() != "EVENT"}
    rate = choose_rate(rate, number_in(cell_at(settings.get("FREQUENCY", []), 0)))
    if (included := cell_at(settings.get("DATA_INCLUDED", []), 0).upper()) not in ("", "3D"):
        raise ModiffaeError(f"holds {included[:20]!r} data, not 3D marker positions")
    names = row[1:]
    headings: Row = []
    marker_rows = []
    while words := sheet.row_of_words():
        if named_coordinates(words):
            headings = words
        else:
            marker_rows.append(MarkerRow(words[0], dict(zip(names, words[1:], strict=False))))
    if headings:
        x_columns = [x for x, _, _ in named_coordinates(headings)]
        frame, width = columns_called(headings, "frame"), len(headings)
    else:
        frame = [0] if sum(map(sheets.filled_width, sheet.rows_ahead(1))) % 3 == 2 else []
        width = 2 * len(frame) + 3 * len(names)
        x_columns = list(range(2 * len(frame), width, 3))
    if len(x_columns) != len(names):
        raise ModiffaeError(f"names {len(names)} markers, but has columns for {len(x_columns)}")
    typed = all(cell_at(headings, x + 3).lower().endswith(" type") for x in x_columns)
    type_columns = [x + 3 for x in x_columns] if typed else []
    positions, clocks = sheet.numbers(x_columns, frame, width, word_columns=type_columns)
    promised = number_in(cell_at(settings.get("NO_OF_FRAMES", []), 0))
    sheets.check_count(promised, len(positions))
    first_frame = sheets.first_frame_of(clocks[:, 0], promised) if frame else 1

    if provenance := sheets.provenance_in(settings.get("DESCRIPTION", [])):
        settings["DESCRIPTION"] = ["--"]
    events = [
        Event(line[1], time - (first_frame - 1) / rate)
        for line in above
        if line[0].upper() == "EVENT" and math.isfinite(time := number_in(cell_at(line, 3)))
    ]
    types = SampleTypes(list(names), provenance, sheet.words) if typed else None
    layout = Qualisys(None, settings, bool(headings), bool(frame), marker_rows, types)
    known = [*frame, *columns_called(headings, "time"), *type_columns]
    return Motion(
        names,
        positions,
        rate,
        events=tuple(events),
        first_frame=first_frame,
        provenance=provenance,
        extras={"table": layout, UNREAD: tuple(other_columns(headings, x_columns, known))},
    )

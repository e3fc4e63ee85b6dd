"""Qualisys Track Manager's 3D TSV export: one setting a line, the last being MARKER_NAMES."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from modiffae.errors import ModiffaeError
from modiffae.formats import track_sheet as sheets
from modiffae.formats.checks import choose_rate
from modiffae.formats.tables.layout import Layout, columns_called, named_coordinates
from modiffae.formats.text import number_in
from modiffae.formats.track_sheet import Row, Sheet, cell_at
from modiffae.motion import Event, Motion


@dataclass(frozen=True)
class Qualisys(Layout):
    implied_units = "mm"
    settings: dict[str, Row]  # by upper-case key, in the file's order
    headings: bool  # whether a row names the columns
    clocks: bool  # whether Frame and Time come before the markers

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
        clocks = [sheets.frame_numbers(motion), sheets.frame_times(motion, start)]
        if self.headings:
            axes = [f"{name} {axis}" for name in motion.names for axis in "XYZ"]
            header.append(["Frame", "Time", *axes] if self.clocks else axes)
        frames = sheets.frame_bytes(motion, clocks if self.clocks else [], delimiter, gap="NaN")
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
    while words := sheet.row_of_words():  # TRAJECTORY_TYPES comes before the headings
        headings = words if named_coordinates(words) else headings
    if headings:
        x_columns = [x for x, _, _ in named_coordinates(headings)]
        frame, width = columns_called(headings, "frame"), len(headings)
    else:
        frame = [0] if sheet.width_ahead() % 3 == 2 else []
        width = 2 * len(frame) + 3 * len(names)
        x_columns = list(range(2 * len(frame), width, 3))
    if len(x_columns) != len(names):
        raise ModiffaeError(f"names {len(names)} markers, but has columns for {len(x_columns)}")
    positions, clocks = sheet.numbers(x_columns, frame, width)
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
    return Motion(
        names,
        positions,
        rate,
        events=tuple(events),
        first_frame=first_frame,
        provenance=provenance,
        extras={"table": Qualisys(None, settings, bool(headings), bool(frame))},
    )

"""TRC, the marker format of Motion Analysis and OpenSim."""

import math
from typing import NamedTuple

from modiffae.errors import ModiffaeError
from modiffae.formats import track_sheet as sheets
from modiffae.formats.checks import choose_rate
from modiffae.formats.points import mark_gaps
from modiffae.formats.text import check_names, number_in
from modiffae.formats.track_sheet import Row, Sheet, lowered
from modiffae.motion import Motion


class Clock(NamedTuple):
    """Kept in `Motion.extras["trc"]`: OpenSim matches force files to markers by time."""

    first_frame: int
    start: float  # seconds


def decode(content: bytes, rate: float | None) -> Motion:
    sheet = Sheet(content)
    provenance, settings = _read_settings(sheet)
    rate = choose_rate(rate, number_in(settings.get("datarate", "")))
    frame_column, names, x_columns = _read_names(sheet)
    check_names(names)
    while sheet.row_of_words():  # X1, Y1, Z1, ...
        pass
    positions, clocks = sheet.numbers(x_columns, [frame_column, frame_column + 1])
    mark_gaps(positions, names)

    promised = number_in(settings.get("numframes", ""))
    first_frame = sheets.first_frame_of(clocks[:, 0], promised)
    # A file that has lost its first rows was trimmed by someone who left the count alone.
    if first_frame <= 1 or first_frame == number_in(settings.get("origdatastartframe", "")):
        sheets.check_count(promised, len(positions))
    start = float(clocks[0, 1])
    return Motion(
        names,
        positions,
        rate,
        units=settings.get("units") or None,
        first_frame=first_frame,
        provenance=provenance,
        extras={"trc": Clock(first_frame, start)} if math.isfinite(start) else {},
    )


def encode(motion: Motion) -> bytes:
    settings: dict[str, str | float] = {
        "DataRate": motion.rate,
        "CameraRate": motion.rate,
        "NumFrames": motion.frames,
        "NumMarkers": len(motion.names),
        "Units": motion.units or "",
        "OrigDataRate": motion.rate,
        "OrigDataStartFrame": motion.first_frame,
        "OrigNumFrames": motion.frames,
    }
    axes = [f"{axis}{number}" for number in range(1, len(motion.names) + 1) for axis in "XYZ"]
    header: list[list[str] | list[str | float]] = [
        ["PathFileType", "4", "(X/Y/Z)", *(sheets.provenance_cells(motion) or ["markers.trc"])],
        [*settings],
        [*settings.values()],
        ["Frame#", "Time", *sheets.spaced_names(motion)],
        ["", "", *axes],
        [],
    ]
    clock = motion.extras.get("trc", Clock(min(motion.first_frame, 1), 0.0))
    start = clock.start + (motion.first_frame - clock.first_frame) / motion.rate
    clocks = [sheets.frame_numbers(motion), sheets.frame_times(motion, start)]
    return sheets.header_bytes(header, "\t") + sheets.frame_bytes(motion, clocks, "\t", gap="NaN")


def _read_settings(sheet: Sheet) -> tuple[str, dict[str, str]]:
    """The provenance, and the header's values by lower-case key."""
    provenance = ""
    for row in sheet:
        if "datarate" in (keys := lowered(row)):
            values = sheet.row()
            # Some programs pad the values with tabs, so that they do not line up with their keys.
            if len(values) > len(keys):
                keys, values = list(filter(None, keys)), list(filter(None, values))
            return provenance, dict(zip(keys, values, strict=False))
        provenance = provenance or sheets.provenance_in(row)
    raise ModiffaeError("is cut off, or is not a TRC file: no row has DataRate between tabs")


def _read_names(sheet: Sheet) -> tuple[int, Row, list[int]]:
    """The frame column, the names and their X columns. NumMarkers is too often wrong to be used."""
    row = sheet.row()
    frame_column, *others = (column for column, cell in enumerate(row) if cell)
    if not row[frame_column].lower().startswith("frame"):
        raise ModiffaeError(f"line {sheet.line}: expected Frame#, Time and the markers' names")
    named, first = others[1:], frame_column + 2
    names = [row[column] for column in named]
    if any((column - first) % 3 for column in named):  # one or two tabs between the names
        return frame_column, names, list(range(first, first + 3 * len(names), 3))
    return frame_column, names, named

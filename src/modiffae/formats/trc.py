"""TRC, the marker format of Motion Analysis and OpenSim."""

import math
from typing import NamedTuple

from modiffae.errors import ModiffaeError
from modiffae.formats import track_sheet as sheets
from modiffae.formats.checks import choose_rate
from modiffae.formats.points import mark_gaps
from modiffae.formats.text import check_names, number_in
from modiffae.formats.track_sheet import Row, Sheet, lowered
from modiffae.formats.trc_names import NameRow
from modiffae.motion import Motion


class Clock(NamedTuple):
    """Kept in `Motion.extras["trc"]`: OpenSim matches force files to markers by time."""

    first_frame: int
    start: float  # seconds


def decode(content: bytes, rate: float | None) -> Motion:
    sheet = Sheet(content)
    provenance, settings = _read_settings(sheet)
    rate = choose_rate(rate, number_in(settings.get("datarate", "")))
    name_row = NameRow(sheet, number_in(settings.get("nummarkers", "")))
    names, frame_column = name_row.names, name_row.frame_column
    check_names(names)
    positions, clocks = sheet.numbers(name_row.x_columns, [frame_column, frame_column + 1])
    remarks = name_row.check(sheet.widest_filled, sheet.widest)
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
        remarks=tuple(remarks),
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
        keys = lowered(_words(row))
        if keys[0] == "datarate" or "datarate" in lowered(row):
            values = _words(sheet.row())
            # Some programs pad the values with tabs, so that they do not line up with their keys.
            if len(values) > len(keys):
                keys, values = list(filter(None, keys)), list(filter(None, values))
            return provenance, dict(zip(keys, values, strict=False))
        provenance = provenance or sheets.provenance_in(row)
    raise ModiffaeError("is cut off, or is not a TRC file: no row has DataRate between tabs")


def _words(row: Row) -> Row:
    """Settings hold no spaces, so those lie between them. Empty cells keep their places."""
    return [word for cell in row for word in cell.split() or [""]]

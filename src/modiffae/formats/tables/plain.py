"""The plain table: settings on lines that start with #, then one heading for each column."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.formats import track_sheet as sheets
from modiffae.formats.checks import UNREAD, choose_rate, counted
from modiffae.formats.tables.layout import Layout, columns_called, named_coordinates, other_columns
from modiffae.formats.text import number_in
from modiffae.formats.track_sheet import Row, Sheet, cell_at, lowered
from modiffae.motion import Array, Event, Motion

_SETTINGS = ("rate", "frames", "units", "provenance", "outputs", "event")


@dataclass(frozen=True)
class Plain(Layout):
    title: Sequence[Row] = ()  # the rows above the headings that are none of the settings

    def own_details(self) -> list[str]:
        return [f"{counted(len(self.title), 'row')} above the headings"] if self.title else []

    def write(self, motion: Motion, delimiter: str) -> bytes:
        header: list[Sequence[str | float]] = [*self.title]
        header += [["# rate", motion.rate], ["# frames", motion.frames]]
        if motion.units:
            header.append(["# units", motion.units])
        if motion.provenance:
            header.append(["# provenance", *sheets.provenance_cells(motion)])
        if motion.outputs:
            header.append(["# outputs", *sorted(motion.outputs)])
        header += [["# event", e.time, e.label, e.context, e.subject] for e in motion.events]
        header.append(["frame", "time", *(f"{n}_{axis}" for n in motion.names for axis in "xyz")])
        start = max(motion.first_frame - 1, 0) / motion.rate
        clocks = [sheets.frame_numbers(motion), sheets.frame_times(motion, start)]
        return sheets.header_bytes(header, delimiter) + sheets.frame_bytes(
            motion, clocks, delimiter
        )


def begins(row: Row) -> bool:
    # Vicon's other sections have a Sub Frame column, and may have channels such as "Acc X".
    if row[0].startswith("# ") or "sub frame" in lowered(row[:2]):
        return False
    return bool(named_coordinates(row))


def read(sheet: Sheet, above: list[Row], row: Row, rate: float | None) -> Motion:
    # Programs that change a table's delimiter leave its comments as they were.
    above = [line[0].split(",") if _is_unsplit_setting(line) else line for line in above]
    keyed = [(_key(line), line[1:]) for line in above if len(line) > 1]
    settings = {key: values[0] for key, values in keyed}
    x_columns, names, units = map(list, zip(*named_coordinates(row), strict=True))
    frame = columns_called(row, "frame", "frame#", "frames")
    time = columns_called(row, "time", "time (s)", "time_s", "time (seconds)", "seconds")
    under = sheet.row_of_words()  # people put units under the headings
    positions, clocks = sheet.numbers(x_columns, frame + time, width=len(row))

    promised = number_in(settings.get("frames", ""))
    sheets.check_count(promised, len(positions))
    first_frame = sheets.first_frame_of(clocks[:, 0], promised) if frame else 1
    stated = number_in(settings.get("rate", ""))
    if rate is None and math.isnan(stated) and time:
        stated = _rate_of(clocks[:, -1])
    events = [
        Event(cell_at(values, 1), number_in(values[0]), cell_at(values, 2), cell_at(values, 3))
        for key, values in keyed
        if key == "event"
    ]
    unread = other_columns(row, x_columns, frame + time)
    unit = settings.get("units") or units[0] or cell_at(under, x_columns[0]) or None
    title = [line for line in above if _key(line) not in _SETTINGS]
    return Motion(
        names,
        positions,
        choose_rate(rate, stated),
        units=unit,
        events=tuple(event for event in events if math.isfinite(event.time)),
        outputs=frozenset(dict(keyed).get("outputs", ())).intersection(names),
        first_frame=first_frame,
        provenance=sheets.provenance_in(settings.values()),
        extras={"table": Plain(unit, title), UNREAD: tuple(unread)},
    )


def _key(line: Row) -> str:
    return line[0].lstrip("# ").lower()


def _is_unsplit_setting(line: Row) -> bool:
    return len(line) == 1 and _key(line[0].split(",")) in _SETTINGS


def _rate_of(times: Array) -> float:
    """From times (frames,) in seconds, which are usually rounded."""
    if not times[-1] > times[0]:
        return math.nan
    rate = float((len(times) - 1) / (times[-1] - times[0]))
    if rate <= 1:
        raise ModiffaeError(
            "its times do not look like seconds; give the frames a second with --rate"
        )
    jitter = np.abs(np.diff(times) * rate - 1).max()  # in frames
    if not jitter < 0.5:
        raise ModiffaeError("its times are not evenly spaced; if its rows are, give --rate")
    whole = float(np.rint(rate))
    fits_whole = abs(whole / rate - 1) * len(times) <= 2 * jitter + 1e-6
    return whole if fits_whole else rate

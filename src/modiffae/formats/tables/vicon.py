"""Vicon's ASCII export: titled sections, of which Trajectories holds the markers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

import numpy as np

from modiffae.formats import track_sheet as sheets
from modiffae.formats.checks import UNREAD, choose_rate
from modiffae.formats.points import output_kind
from modiffae.formats.tables.layout import Layout, is_samples, other_columns
from modiffae.formats.text import number_in
from modiffae.formats.track_sheet import Row, Sheet, cell_at, lowered
from modiffae.motion import Event, Motion

_UNREAD_SECTIONS = frozenset(
    {"analog", "analysis", "devices", "force plates", "gait cycle parameters", "joints"}
    | {"model outputs", "segments", "trajectory count"}
)
_SECTIONS = _UNREAD_SECTIONS | {"events"}
_EVENT_HEADINGS = ["Subject", "Context", "Name", "Time (s)", "Description"]


@dataclass(frozen=True)
class Vicon(Layout):
    implied_units = "mm"
    title: list[Row]  # the rows above the first section
    sub_frames: bool  # as from Nexus 2; older exports have "Field #" and no units
    point_units: dict[str, str]
    descriptions: dict[Event, str] = field(default_factory=dict)  # by event, at time 0

    def own_details(self) -> list[str]:
        details = {"the title rows": self.title, "the events' descriptions": self.descriptions}
        return [detail for detail, held in details.items() if held]

    def write(self, motion: Motion, delimiter: str) -> bytes:
        header: list[Sequence[str | float]] = [*self.title, []] if self.title else []
        if motion.events:
            start = (motion.first_frame - 1) / motion.rate
            header += [["Events"], [motion.rate]] if self.sub_frames else [["EVENTS"]]
            header.append(_EVENT_HEADINGS)
            for event in motion.events:
                described = self.descriptions.get(replace(event, time=0), "")
                header.append(
                    [event.subject, event.context, event.label, event.time + start, described]
                )
            header.append([])
        names, axes = sheets.spaced_names(motion), [*"XYZ"] * len(motion.names)
        provenance, clocks = sheets.provenance_cells(motion), [sheets.frame_numbers(motion)]
        if self.sub_frames:
            header += [["Trajectories", *provenance], [motion.rate], ["", "", *names]]
            header.append(["Frame", "Sub Frame", *axes])
            clocks.append(np.zeros(motion.frames, int))
        else:
            header += [["TRAJECTORIES", *provenance], [motion.rate, "Hz"], ["", *names]]
            header.append(["Field #", *axes])
        if self.units:
            units = [
                self.point_units.get(name) or self.units for name in motion.names for _ in "XYZ"
            ]
            header.append([""] * len(clocks) + units)
        return sheets.header_bytes(header, delimiter) + sheets.frame_bytes(
            motion, clocks, delimiter
        )


def begins(row: Row) -> bool:
    return row[0].lower() == "trajectories"


def read(sheet: Sheet, above: list[Row], row: Row, rate: float | None) -> Motion:
    rate = choose_rate(rate, number_in(sheet.row()[0]))
    name_row, axes, unit_row = sheet.row(), sheet.row(), sheet.row_of_words()
    x_columns = sheets.xyz_columns(axes)
    names = sheets.names_above(name_row, x_columns)
    positions, clocks = sheet.numbers(x_columns, [0], width=len(axes), until=_SECTIONS)
    first_frame = sheets.first_frame_of(clocks[:, 0])

    point_units = {name: cell_at(unit_row, x) for name, x in zip(names, x_columns, strict=True)}
    outputs = {n for n in names if output_kind(n) or point_units[n].lower() in ("deg", "n", "w")}
    units = next(filter(None, (point_units[name] for name in names if name not in outputs)), None)
    others = above + [line for line in sheet if not is_samples(line)]
    title = list(takewhile(lambda line: line[0].lower() not in _SECTIONS, above))
    unread = [f"the {line[0]} section" for line in others if line[0].lower() in _UNREAD_SECTIONS]
    unread += other_columns(axes, x_columns, range(x_columns[0]))
    events = _events(others, (first_frame - 1) / rate)
    descriptions = {replace(event, time=0): text for event, text in events if text}
    layout = Vicon(units, title, "sub frame" in lowered(axes), point_units, descriptions)
    return Motion(
        names,
        positions,
        rate,
        units=units,
        events=tuple(event for event, _ in events),
        outputs=frozenset(outputs),
        first_frame=first_frame,
        provenance=sheets.provenance_in(row),
        extras={"table": layout, UNREAD: tuple(unread)},
    )


def _events(rows: list[Row], start: float) -> list[tuple[Event, str]]:
    """Each with its description."""
    events, inside = [], False
    for row in rows:
        if row[0].lower() in _SECTIONS:
            inside = row[0].lower() == "events"
        elif inside and math.isfinite(time := number_in(cell_at(row, 3))):
            events.append((Event(row[2], time - start, row[1], row[0]), cell_at(row, 4)))
    return events

"""OptiTrack Motive's CSV export: a line of settings, then a heading of several rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from modiffae.errors import ModiffaeError
from modiffae.formats import track_sheet as sheets
from modiffae.formats.checks import UNREAD, choose_rate
from modiffae.formats.tables.layout import Layout, MarkerRow, other_columns
from modiffae.formats.text import number_in
from modiffae.formats.track_sheet import Row, Sheet, cell_at
from modiffae.motion import Motion

_MAX_HEADING_ROWS = 8


@dataclass(frozen=True)
class Motive(Layout):
    holds_events = False
    settings: dict[str, tuple[str, str]]  # by lower-case key: its spelling and its value
    identifiers: dict[str, str]
    time_heading: str
    labelled: bool  # newer versions put Type, Name and ID beside the heading's rows
    kinds: dict[str, str] = field(default_factory=dict)  # Marker, Bone Marker and so on
    further_rows: Sequence[MarkerRow] = ()  # below the identifiers, such as Parent
    title: Sequence[Row] = ()

    def own_details(self) -> list[str]:
        titles = ["ID", *(row.title or "unnamed" for row in self.further_rows)]
        return [f"Motive's settings of the take, and its header rows {', '.join(titles)}"]

    def write(self, motion: Motion, delimiter: str) -> bytes:
        settings: dict[str, tuple[str, str | float]] = dict(self.settings)
        settings["export frame rate"] = "Export Frame Rate", motion.rate
        settings["total exported frames"] = "Total Exported Frames", motion.frames
        if motion.provenance:
            settings["total frames in take"] = "Total Frames in Take", motion.frames
            settings["take notes"] = "Take Notes", sheets.SYNTHETIC + motion.provenance
        names = [name for name in motion.names for _ in "XYZ"]
        kind, name, identifier = ("Type", "Name", "ID") if self.labelled else ("", "", "")
        header: list[Sequence[str | float]] = [
            *self.title,
            list(chain(*settings.values())),
            [],
            ["", kind, *(self.kinds.get(name, "Marker") for name in names)],
            ["", name, *names],
            ["", identifier, *(self.identifiers.get(name) or "0" for name in names)],
            *(
                ["", row.title, *(row.cells.get(name, "") for name in names)]
                for row in self.further_rows
            ),
            ["", "", *["Position"] * len(names)],
            ["Frame", self.time_heading, *"XYZ" * len(motion.names)],
        ]
        times = sheets.frame_times(motion, motion.first_frame / motion.rate)
        frames = sheets.frame_bytes(motion, [sheets.frame_numbers(motion), times], delimiter)
        return sheets.header_bytes(header, delimiter) + frames


def begins(row: Row) -> bool:
    return row[0].lower() == "format version"


def read(sheet: Sheet, above: list[Row], row: Row, rate: float | None) -> Motion:
    pairs = zip_longest(row[::2], row[1::2], fillvalue="")
    settings = {key.lower(): (key, value) for key, value in pairs}
    values = {key: value for key, (_, value) in settings.items()}
    stated = values.get("export frame rate") or values.get("capture frame rate", "")
    rate = choose_rate(rate, number_in(stated))
    kinds, name_row, id_row, *further, axes = _read_heading(sheet)
    kind_at = {x: cell_at(kinds, x).lower() for x in sheets.xyz_columns(axes)}
    # Bone and rigid-body markers are where the solver expects the measured ones to be.
    x_columns = [x for x, kind in kind_at.items() if kind in ("marker", "unlabeled marker")]
    x_columns = x_columns or [x for x, kind in kind_at.items() if kind.endswith("marker")]
    names = sheets.names_above(name_row, x_columns)
    positions, clocks = sheet.numbers(x_columns, [0], width=max(len(kinds), len(axes)))
    promised = number_in(values.get("total exported frames", ""))
    sheets.check_count(promised, len(positions))

    units = values.get("length units") or None
    if provenance := sheets.provenance_in(row):
        settings["take notes"] = "Take Notes", ""

    def by_marker(cells: Row) -> dict[str, str]:
        return {name: cell_at(cells, x) for name, x in zip(names, x_columns, strict=True)}

    layout = Motive(
        units,
        settings,
        by_marker(id_row),
        cell_at(axes, 1),
        labelled=bool(cell_at(kinds, 1)),
        kinds=by_marker(kinds),
        further_rows=[MarkerRow(cell_at(cells, 1), by_marker(cells)) for cells in further[:-1]],
        title=above,
    )
    unread = other_columns(further[-1] if further else [], x_columns, [0, 1])
    if len(kind_at) > len(names):
        unread = ["the columns of rigid bodies and bones"]
    return Motion(
        names,
        positions,
        rate,
        units=units,
        first_frame=sheets.first_frame_of(clocks[:, 0], promised),
        provenance=provenance,
        extras={"table": layout, UNREAD: tuple(unread)},
    )


def _read_heading(sheet: Sheet) -> list[Row]:
    """The rows of kinds, names, identifiers and so on, down to the row of axes."""
    rows = [sheet.row() for _ in range(4)]
    while rows[-1][0].lower() != "frame":
        if len(rows) == _MAX_HEADING_ROWS:
            raise ModiffaeError("has Motive's first line, but no row that starts with Frame")
        rows.append(sheet.row())
    return rows

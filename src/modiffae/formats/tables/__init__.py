"""Marker tables: each vendor's layout, and a plain one. A table goes back in its own layout."""

from modiffae.errors import ModiffaeError
from modiffae.formats.points import mark_gaps
from modiffae.formats.tables import motive, plain, qualisys, vicon
from modiffae.formats.tables.layout import Layout, is_samples
from modiffae.formats.text import check_names
from modiffae.formats.track_sheet import Row, Sheet
from modiffae.motion import Motion

_MAX_HEADER_ROWS = 100_000


def decode(content: bytes, rate: float | None) -> Motion:
    sheet = Sheet(content)
    above: list[Row] = []
    for row in sheet:
        if is_samples(row):
            continue
        for layout in (vicon, motive, qualisys, plain):
            if layout.begins(row):
                motion: Motion = layout.read(sheet, above, row, rate)
                check_names(motion.names)
                mark_gaps(motion.positions, motion.names, motion.outputs)
                return motion
        if len(above) == _MAX_HEADER_ROWS:
            break
        above.append(row)
    raise ModiffaeError(
        "is not a marker table: it has no Vicon, Motive or Qualisys header, "
        "and no columns named like LKNE_x, LKNE_y, LKNE_z"
    )


def encode(motion: Motion, delimiter: str) -> bytes:
    return layout_for(motion).write(motion, delimiter)


def layout_for(motion: Motion) -> Layout:
    """The layout that the motion came in, unless its units are no longer that layout's."""
    layout: Layout | None = motion.extras.get("table")
    return layout if layout and layout.units == motion.units else plain.Plain(motion.units)

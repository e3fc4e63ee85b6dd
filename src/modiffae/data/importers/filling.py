"""What every importer writes: clips, their table, their licence and a report."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from modiffae import formats
from modiffae.data.attributes import Attribute
from modiffae.data.destination import ORDERS_NAME, Destination, open_destination
from modiffae.data.importers.markers import MARKERS
from modiffae.data.importers.report import REPORT_NAME, Report
from modiffae.data.labels import TABLE_NAME, Row, write_labels
from modiffae.data.licence_files import Licence, write_licences
from modiffae.errors import ModiffaeError
from modiffae.files import write_atomically
from modiffae.motion import Array, Motion


@contextmanager
def importing(
    source: Path, folder: Path, overwrite: bool, *inputs: Path | None
) -> Iterator[Destination]:
    with open_destination(folder, source, inputs, overwrite) as destination:
        destination.check([TABLE_NAME, ORDERS_NAME, REPORT_NAME])
        yield destination


def check_import(source: Path, folder: Path, overwrite: bool, *inputs: Path | None) -> None:
    """Raise now what the import would raise at its start."""
    with importing(source, folder, overwrite, *inputs):
        pass


def put_aside(destination: Destination, positions: Array, rate: float) -> Path:
    """A clip that may yet be dropped. `positions`: (frames, 39, 3) in mm, in MARKERS' order."""
    path = destination.scratch / f"{uuid4().hex}.c3d"
    formats.write(Motion(list(MARKERS), positions, rate, "mm"), path)
    return path


def finish(
    destination: Destination,
    attributes: Sequence[Attribute],
    rows: Sequence[Row],
    report: Report,
    licence: Licence,
) -> None:
    """Move each row's clip from its `path` to its `file`, and write what describes them."""
    ready = destination.ready
    for row in rows:
        (ready / row.file).parent.mkdir(parents=True, exist_ok=True)
        row.path.replace(ready / row.file)
    report.rows = [replace(row, path=destination.folder / row.file) for row in rows]
    write_atomically(ready / REPORT_NAME, report.text().encode(errors="replace") + b"\n")
    write_licences(ready, [licence])
    write_labels(ready, attributes, report.rows)
    destination.check([*destination.staged(), ORDERS_NAME])
    destination.move_in(stale=[ORDERS_NAME])


def nothing_imported(source: Path, expected: str, report: Report) -> ModiffaeError:
    return ModiffaeError(f"{source}: holds no usable {expected}\n{report.text(3)}".strip())

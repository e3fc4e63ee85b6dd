"""The folder that an import fills: nothing in it changes until every clip is ready."""

from __future__ import annotations

import filecmp
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from modiffae import formats
from modiffae.data.attributes import Attribute
from modiffae.data.importers.markers import MARKERS
from modiffae.data.importers.report import REPORT_NAME, Report
from modiffae.data.labels import TABLE_NAME, Row, write_labels
from modiffae.data.orders import order_file
from modiffae.errors import ModiffaeError
from modiffae.files import write_atomically
from modiffae.motion import Array, Motion


@dataclass
class Destination:
    source: Path
    folder: Path
    scratch: Path  # inside `folder`, so that clips are moved into place and not copied
    overwrite: bool
    staged: int = 0

    def stage(self, positions: Array, rate: float) -> Path:
        """Put a clip aside. `positions`: (frames, 39, 3) in mm, in the order of MARKERS."""
        self.staged += 1
        path = self.scratch / f"{self.staged}.c3d"
        formats.write(Motion(list(MARKERS), positions, rate, "mm"), path)
        return path

    def finish(self, attributes: Sequence[Attribute], rows: Sequence[Row], report: Report) -> None:
        """Move each row's staged `path` to its `file`, and write the table and the report."""
        targets = {row.path: self.folder / row.file for row in rows}
        for staged, target in targets.items():
            _refuse_inside(self.source, target)
            if target.exists() and not filecmp.cmp(staged, target, shallow=False):
                _refuse_replacing(target, self.overwrite)
        for staged, target in targets.items():
            target.parent.mkdir(exist_ok=True)
            staged.replace(target)
        report.rows = [replace(row, path=targets[row.path]) for row in rows]
        write_atomically(self.folder / REPORT_NAME, report.text().encode(errors="replace") + b"\n")
        write_labels(self.folder, attributes, report.rows)


def check_destination(source: Path, folder: Path, overwrite: bool) -> None:
    _refuse_inside(source, folder)
    if folder.exists() and not folder.is_dir():
        raise ModiffaeError(f"{folder}: is a file; choose a folder")
    table = folder / TABLE_NAME
    for path in (table, order_file(table)):
        if path.exists():
            _refuse_replacing(path, overwrite)


@contextmanager
def open_destination(source: Path, folder: Path, overwrite: bool) -> Iterator[Destination]:
    check_destination(source, folder, overwrite)
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".importing-", dir=folder) as scratch:
            yield Destination(source, folder, Path(scratch), overwrite)
    except OSError as error:
        raise ModiffaeError(f"{error.filename or folder}: {error.strerror or error}") from error
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # succeeds only if the import failed and left it empty


def nothing_imported(source: Path, expected: str, report: Report) -> ModiffaeError:
    return ModiffaeError(f"{source}: holds no usable {expected}\n{report.text(3)}".strip())


def _refuse_inside(source: Path, path: Path) -> None:
    if path.resolve().is_relative_to(source.resolve()):
        raise ModiffaeError(f"{path}: is inside the source, {source}; choose another output")


def _refuse_replacing(path: Path, overwrite: bool) -> None:
    if not overwrite:
        raise ModiffaeError(f"{path}: already exists; choose another folder, or add --overwrite")

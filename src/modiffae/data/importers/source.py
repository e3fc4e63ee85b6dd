"""The files of a folder or zip, and of the zips inside it, one at a time."""

import lzma
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Self

from modiffae.data.importers.report import Report
from modiffae.errors import ModiffaeError

MAX_FILE_BYTES = 250_000_000  # a file is held whole, and as float64 takes several times this
MAX_ZIP_DEPTH = 4

# zipfile raises RuntimeError for a password and for an unknown compression.
_DAMAGE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class SourceFile:
    """Can be read only until the next one is asked for."""

    path: str  # within the source, through any zips
    open: Callable[[], IO[bytes]]

    @classmethod
    def on_disk(cls, path: Path, root: Path) -> Self:
        return cls(path.relative_to(root).as_posix(), lambda: path.open("rb"))

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def read(self) -> bytes:
        try:
            with self.open() as file:
                content = file.read(MAX_FILE_BYTES + 1)
        except _DAMAGE as error:
            raise ModiffaeError(f"{self.path}: cannot be read: {error}") from error
        if len(content) > MAX_FILE_BYTES:
            raise ModiffaeError(f"{self.path}: is over {MAX_FILE_BYTES // 10**6} MB")
        return content


def check_source(source: Path) -> None:
    if not source.exists():
        raise ModiffaeError(f"{source}: there is no such folder or zip")
    if not source.is_dir() and not zipfile.is_zipfile(source):
        raise ModiffaeError(f"{source}: is neither a folder nor a whole zip")


def source_files(source: Path, scratch: Path, report: Report) -> Iterator[SourceFile]:
    """In order of name, plain files before zips. Inner zips are unpacked to `scratch` in turn."""
    paths = [path for path in source.rglob("*") if path.is_file()] if source.is_dir() else [source]
    root = source if source.is_dir() else source.parent
    files = [SourceFile.on_disk(path, root) for path in paths]
    if source.is_dir():
        return _walk(files, scratch, report, depth=0)
    return _unzip(files[0], scratch, report, depth=0)


def _walk(
    files: Iterable[SourceFile], scratch: Path, report: Report, depth: int
) -> Iterator[SourceFile]:
    zips = []
    for file in sorted(files, key=lambda file: file.path):
        if file.name.startswith((".", "~$")):  # left by macOS and Office
            continue
        if file.name.lower().endswith(".zip"):
            zips.append(file)
        else:
            yield file
    for file in zips:
        yield from _unzip(file, scratch, report, depth)


def _unzip(file: SourceFile, scratch: Path, report: Report, depth: int) -> Iterator[SourceFile]:
    if depth == MAX_ZIP_DEPTH:
        report.skip(file.path, f"is inside {depth} other zips")
        return
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(file.open())
            if depth:
                # Every seek backwards in a compressed member would unpack it again from its start.
                copy = stack.enter_context(tempfile.TemporaryFile(dir=scratch))
                shutil.copyfileobj(stream, copy)
                stream = copy
            archive = stack.enter_context(zipfile.ZipFile(stream))
        except _DAMAGE as error:
            report.skip(file.path, f"cannot be opened as a zip: {error}")
            return
        members = [
            SourceFile(
                f"{file.path}/" + member.filename.replace("\\", "/"), partial(archive.open, member)
            )
            for member in archive.infolist()
            if not member.is_dir()
        ]
        yield from _walk(members, scratch, report, depth + 1)

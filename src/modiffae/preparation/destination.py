"""The output folder. Only files that an earlier run wrote, and nobody changed, are replaced."""

import hashlib
import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import count
from pathlib import Path

from modiffae.data.labels import TABLE_NAME, LabelTable
from modiffae.data.orders import order_file
from modiffae.data.sheet import read_small_file
from modiffae.errors import ModiffaeError
from modiffae.files import check_writable, refuse_overwriting, write_atomically
from modiffae.preparation.settings import Settings

FORMAT = 1
RECORD_NAME, REPORT_NAME, DECISIONS_NAME = "prepared.json", "report.html", "decisions.csv"


class Destination:
    def __init__(self, folder: Path, table: LabelTable, replayed: Path | None) -> None:
        """Raises now for whatever can be known to be in the way."""
        self.folder, self._table = folder, table
        self._refuse_source(folder)
        if folder.exists() and not folder.is_dir():
            raise ModiffaeError(f"{folder}: is a file; choose a folder")
        check_writable(folder)
        self._written = _read_record(folder / RECORD_NAME)
        for name in list(self._written):
            # A table that is replayed is the user's from then on.
            if replayed and (folder / name).resolve() == replayed.resolve():
                del self._written[name]
        for name in (TABLE_NAME, "labels.xlsx", order_file(Path(TABLE_NAME)).name, REPORT_NAME):
            self._refuse_replacing(name)
        tables = {DECISIONS_NAME, *(name for name in self._written if name.startswith("decisions"))}
        for name in sorted(tables):
            if not replayed and name.endswith(".csv") and not self._is_free(name):
                raise ModiffaeError(
                    f"{folder / name}: holds your own decisions; replay them with "
                    f"--decisions {folder / name}, or move the file away to decide afresh"
                )
        names = (DECISIONS_NAME if n == 1 else f"decisions-{n}.csv" for n in count(1))
        self.decisions_name = next(filter(self._is_free, names))

    @contextmanager
    def staging(self, settings: Settings) -> Iterator[Path]:
        """A scratch folder, whose files move into place only once all of them are there."""
        is_new = not self.folder.exists()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".preparing-", dir=self.folder) as scratch:
                yield Path(scratch)
                self._move_in(Path(scratch), settings)
        except OSError as error:
            raise ModiffaeError(f"{error.filename or self.folder}: {error.strerror}") from error
        finally:
            if is_new and self.folder.is_dir() and not any(self.folder.iterdir()):
                self.folder.rmdir()

    def _move_in(self, scratch: Path, settings: Settings) -> None:
        paths = sorted(path for path in scratch.rglob("*") if path.is_file())
        staged = {path.relative_to(scratch).as_posix(): [_digest(path)] for path in paths}
        stale = [name for name in self._written if name not in staged and self._is_free(name)]
        touched = [self.folder / name for name in (*staged, *stale)]
        refuse_overwriting([self._table.path, *(row.path for row in self._table.rows)], touched)
        for path in touched:
            self._refuse_source(path)
        for name in staged:
            self._refuse_replacing(name)
        for name in staged:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        # If the moving is interrupted, the next run knows both old and new files for its own.
        either = {name: [*self._written.get(name, ()), *new] for name, new in staged.items()}
        self._write_record(self._written | either, settings)
        (self.folder / TABLE_NAME).unlink(missing_ok=True)
        for name in stale:
            (self.folder / name).unlink(missing_ok=True)
        for name in sorted(staged, key=lambda name: name == TABLE_NAME):
            (scratch / name).replace(self.folder / name)
        for emptied in {(self.folder / name).parent for name in stale}:
            with suppress(OSError):
                emptied.rmdir()
        self._write_record(staged, settings)

    def _write_record(self, files: Mapping[str, Sequence[str]], settings: Settings) -> None:
        record = {"format": FORMAT, "settings": asdict(settings), "files": files}
        write_atomically(self.folder / RECORD_NAME, json.dumps(record, indent=1) + "\n")

    def _is_free(self, name: str) -> bool:
        path = self.folder / name
        return not path.exists() or (
            path.is_file() and _digest(path) in self._written.get(name, ())
        )

    def _refuse_replacing(self, name: str) -> None:
        if not self._is_free(name):
            why = "was changed since it was written" if name in self._written else "is in the way"
            raise ModiffaeError(f"{self.folder / name}: {why}; move it, or choose another output")

    def _refuse_source(self, path: Path) -> None:
        if path.resolve().is_relative_to(self._table.folder.resolve()):
            raise ModiffaeError(
                f"{path}: would change the source, {self._table.folder}; choose an output beside it"
            )


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_record(path: Path) -> dict[str, list[str]]:
    """The digests of the files that earlier runs wrote, by their names inside the folder."""
    if not path.exists():
        return {}
    try:
        record = json.loads(read_small_file(path))
        if record["format"] != FORMAT:
            raise ModiffaeError(
                f"{path}: is in format {record['format']}, and this version writes {FORMAT}; "
                "choose another output"
            )
        return {
            name: list(digests)
            for name, digests in record["files"].items()
            if not Path(name).anchor and ".." not in Path(name).parts
        }
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModiffaeError(f"{path}: is not a record of prepare; choose another output") from error

"""What a run wrote, so that a later one on the same recordings knows those files for its own."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import count
from pathlib import Path

from modiffae.data.destination import ORDERS_NAME, Destination
from modiffae.data.labels import TABLE_NAME, LabelTable
from modiffae.data.sheet import read_small_file
from modiffae.errors import ModiffaeError
from modiffae.files import file_checksum, write_atomically
from modiffae.preparation.settings import Settings

FORMAT = 1
RECORD_NAME, REPORT_NAME, DECISIONS_NAME = "prepared.json", "report.html", "decisions.csv"


class Record:
    def __init__(self, destination: Destination, table: LabelTable, replayed: Path | None) -> None:
        self._destination, self._folder, self._replayed = destination, destination.folder, replayed
        self._sources = sorted(_checksums(row.path for row in table.rows))
        self._written, sources = _read(self._folder / RECORD_NAME, destination.overwrite)
        # Release 0.1.0 listed no sources.
        is_rerun = bool(self._written) and (not sources or not sources.isdisjoint(self._sources))
        destination.check([RECORD_NAME], lambda _: is_rerun)
        names = (DECISIONS_NAME if n == 1 else f"decisions-{n}.csv" for n in count(1))
        self.decisions_name = next(filter(self._is_free, names)) if replayed else DECISIONS_NAME

    def check(self, clips: Iterable[str]) -> None:
        """Raise now for whatever can be known to be in the way."""
        if (workbook := self._folder / "labels.xlsx").exists():
            raise ModiffaeError(f"{workbook}: would be a second label table; move it away")
        self._destination.check([TABLE_NAME, ORDERS_NAME, REPORT_NAME, *clips], self._is_own)
        tables = {DECISIONS_NAME, *(name for name in self._written if name.startswith("decisions"))}
        for name in () if self._replayed or self._destination.overwrite else sorted(tables):
            if name.endswith(".csv") and not self._is_free(name):
                raise ModiffaeError(
                    f"{self._folder / name}: holds your own decisions; replay them with "
                    f"--decisions {self._folder / name}, or add --overwrite to decide afresh"
                )

    def move_in(self, settings: Settings) -> None:
        destination = self._destination
        staged = {name: [file_checksum(destination.ready / name)] for name in destination.staged()}
        stale = [name for name in self._written if name not in staged and self._is_own(name)]
        stale.append(ORDERS_NAME)  # it describes the table that is replaced
        destination.check([*staged, *stale], self._is_own)
        # If the moving is interrupted, the next run knows both old and new files for its own.
        either = {name: [*self._written.get(name, ()), *new] for name, new in staged.items()}
        self._write(self._written | either, settings)
        destination.move_in(stale)
        self._write(staged, settings)

    def _is_own(self, name: str) -> bool:
        """A table that is replayed is the user's from then on, changed or not."""
        path = self._folder / name
        if name not in self._written or not path.is_file():
            return False
        is_replayed = self._replayed is not None and path.samefile(self._replayed)
        return not is_replayed and file_checksum(path) in self._written[name]

    def _is_free(self, name: str) -> bool:
        return not (self._folder / name).exists() or self._is_own(name)

    def _write(self, files: Mapping[str, Sequence[str]], settings: Settings) -> None:
        record = {
            "format": FORMAT,
            "settings": asdict(settings),
            "files": files,
            "sources": self._sources,
        }
        write_atomically(self._folder / RECORD_NAME, json.dumps(record, indent=1) + "\n")


def _read(path: Path, overwrite: bool) -> tuple[dict[str, list[str]], set[str]]:
    """The checksums of the files that earlier runs wrote, by name, and of those that they read."""
    if not path.is_file():
        return {}, set()
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        record = json.loads(read_small_file(path))
        if record["format"] == FORMAT:
            written = {
                name: list(checksums)
                for name, checksums in record["files"].items()
                if not Path(name).anchor and ".." not in Path(name).parts
            }
            return written, set(record.get("sources", ()))
        if not overwrite:
            raise ModiffaeError(
                f"{path}: is in format {record['format']}, and this version writes {FORMAT}; "
                "choose another output, or add --overwrite"
            )
    return {}, set()


def _checksums(recordings: Iterable[Path]) -> set[str]:
    found = set()
    for path in recordings:
        with suppress(OSError):  # it is dropped later, with the reason
            found.add(file_checksum(path)[:16])
    return found

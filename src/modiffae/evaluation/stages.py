"""Stages that each fill a folder, and are skipped while their settings and inputs stay the same."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from modiffae.errors import ModiffaeError
from modiffae.files import check_writable, write_atomically

FORMAT_VERSION = 1
RECORD = "stages.json"
_COMPARED_BYTES = 2**20  # of each file, with its size: a source may be ten gigabytes


class Stage:
    """The stage that fills `folder`. It is recorded beside that, with the other stages."""

    def __init__(self, folder: Path, result: str, inputs: Sequence[Path], *settings: Any) -> None:
        """`result` names the file that the stage writes last."""
        self.folder, self._result, self._record = folder, folder / result, folder.parent / RECORD
        described = json.dumps([[fingerprint(path) for path in inputs], settings])
        self._key = hashlib.sha256(described.encode()).hexdigest()
        earlier = _read(self._record).get(folder.name, {})
        self.unchanged = earlier.get("begun") == self._key  # since it was last begun
        finished = self.unchanged and earlier.get("finished") == self._key
        self.up_to_date = finished and self._result.is_file()

    def run(self, work: Callable[[], object], say: Callable[[str], None]) -> None:
        if self.up_to_date:
            say(f"{self.folder}: is up to date")
            return
        check_writable(self.folder)
        self._note("begun")
        work()
        self._note("finished")

    def _note(self, event: str) -> None:
        stages = _read(self._record)
        own = stages.setdefault(self.folder.name, {})
        if "finished" in own:
            own["finished"] = ""  # from now on the folder may hold a part of the new result
        own[event] = self._key
        record = {"format_version": FORMAT_VERSION, "stages": stages}
        write_atomically(self._record, json.dumps(record, indent=1) + "\n")


def fingerprint(path: Path) -> str:
    """Of a file or folder, by content, so that moving or copying it does not cost a training."""
    total = hashlib.sha256()
    try:
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            name = file.relative_to(path)
            if not any(part.startswith(".") for part in name.parts):
                with file.open("rb") as opened:
                    total.update(f"{name.as_posix()!a} {file.stat().st_size}".encode())
                    total.update(opened.read(_COMPARED_BYTES))
    except OSError as error:
        raise ModiffaeError(f"{error.filename or path}: {error.strerror}") from error
    return total.hexdigest()


def _read(path: Path) -> dict[str, dict[str, str]]:
    if not path.is_file():
        return {}
    try:
        record = json.loads(path.read_bytes())
        if record["format_version"] == FORMAT_VERSION:
            return {name: dict(stage) for name, stage in record["stages"].items()}
        cause = f"has format version {record['format_version']}"
    except (ValueError, LookupError, TypeError, AttributeError):
        cause = "is not a record of stages"
    raise ModiffaeError(f"{path}: {cause}; choose another output folder")

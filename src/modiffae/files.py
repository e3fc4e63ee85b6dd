"""Writing files so that a failure loses nothing."""

import os
import secrets
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from modiffae.errors import ModiffaeError


def write_atomically(path: Path, content: bytes | str, *, durable: bool = False) -> None:
    """Replace `path` whole or not at all. `durable` also waits for the disk."""
    partial = path.parent / f".modiffae-{secrets.token_hex(6)}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise ModiffaeError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def check_writable(folder: Path) -> None:
    """Raise now, not after minutes of work, if nothing could be written into `folder`."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        with tempfile.TemporaryFile(dir=nearest):
            pass
    except OSError as error:
        raise ModiffaeError(f"{folder}: cannot be written: {error.strerror}") from error


def free_path(path: Path) -> Path:
    """`path`, numbered if that is taken: a name that the user did not choose replaces nothing."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in chain([path], numbered) if not each.exists())


def refuse_overwriting(inputs: Iterable[Path], outputs: Iterable[Path]) -> None:
    """Raise if an output is one of the inputs, under any name or link."""
    sources = {_identity(path) for path in inputs} - {None}
    for path in outputs:
        if _identity(path) in sources:
            raise ModiffaeError(f"{path}: is also an input; choose another output")


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino

"""Writing files so that a failure loses nothing."""

import hashlib
import os
import re
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from modiffae.errors import ModiffaeError

PARTIAL = re.compile(r"\.modiffae-[0-9a-f]{12}\.partial")  # the name of a file being written


def write_atomically(
    path: Path, content: bytes | str | Iterator[bytes], *, durable: bool = False
) -> None:
    """Replace `path` whole or not at all. `durable` also waits for the disk."""
    partial = path.parent / f".modiffae-{secrets.token_hex(6)}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            content = content.encode() if isinstance(content, str) else content
            file.writelines(content if isinstance(content, Iterator) else [content])
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise ModiffaeError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def check_writable(folder: Path, output: Path | None = None) -> None:
    """Raise now, not after minutes of work, if nothing could be written into `folder`.

    The message names the `output` that is meant for it, if there is one.
    """
    nearest = next(filter(os.path.lexists, (folder, *folder.absolute().parents)))
    try:
        with tempfile.TemporaryFile(dir=nearest):
            pass
    except OSError as error:
        raise ModiffaeError(f"{output or folder}: cannot be written: {error.strerror}") from error


def free_path(path: Path) -> Path:
    """`path`, numbered if that is taken: a name that the user did not choose replaces nothing."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in chain([path], numbered) if not os.path.lexists(each))


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

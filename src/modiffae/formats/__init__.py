"""Recordings from files and back. A file's suffix chooses its format."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.files import write_atomically
from modiffae.formats import bvh, tables, trc
from modiffae.formats.c3d import reader as c3d_reader
from modiffae.formats.c3d import writer as c3d_writer
from modiffae.formats.checks import MAX_FILE_BYTES, choose_rate
from modiffae.formats.conversion import TABLE_DELIMITERS, fit, holds_joints, losses
from modiffae.formats.points import in_gap
from modiffae.formats.turning import with_up_axis
from modiffae.motion import Motion

__all__ = [
    "MAX_FILE_BYTES",
    "READABLE",
    "WRITABLE",
    "from_bytes",
    "holds_joints",
    "losses",
    "read",
    "to_bytes",
    "with_up_axis",
    "write",
]

Decoder = Callable[[bytes, float | None], Motion]
_READERS: dict[str, Decoder] = {
    ".c3d": c3d_reader.decode,
    ".trc": trc.decode,
    ".bvh": bvh.decode,
    **dict.fromkeys(TABLE_DELIMITERS, tables.decode),
}
_WRITERS: dict[str, Callable[[Motion], bytes]] = {
    ".c3d": c3d_writer.encode,
    ".trc": trc.encode,
    ".bvh": bvh.encode,
    **{end: partial(tables.encode, delimiter=mark) for end, mark in TABLE_DELIMITERS.items()},
    # Imported late: it needs SciPy and pygltflib, which take longer to load than any file.
    ".glb": lambda motion: import_module("modiffae.formats.gltf").encode(motion),
}
READABLE = tuple(_READERS)
WRITABLE = tuple(_WRITERS)


def read(path: str | os.PathLike[str], *, rate: float | None = None) -> Motion:
    """Read a recording. `rate`, in frames a second, supplies or overrides the file's."""
    name = os.fspath(path)
    with _blaming(name):
        content = _file_content(Path(path))
    return from_bytes(content, name, rate=rate)


def write(motion: Motion, path: str | os.PathLike[str]) -> None:
    """Write the whole file or nothing."""
    target = Path(path)
    with _blaming(os.fspath(path)):
        content = _encode(motion, target.suffix)
    write_atomically(target, content)


def from_bytes(content: bytes, name: str, *, rate: float | None = None) -> Motion:
    """Read the content of a file called `name`."""
    with _blaming(name):
        reader = _reader(Path(name).suffix)
        _check_size(len(content))
        motion = reader(content, rate)
        _check_seen(motion)
    return replace(motion, source=name)


def to_bytes(motion: Motion, suffix: str) -> bytes:
    """The content of a file that ends in `suffix`, such as ".c3d"."""
    with _blaming(motion.source):
        return _encode(motion, suffix)


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Put the file's name before the cause. Damaged numbers become gaps, not warnings."""
    try:
        with np.errstate(all="ignore"):
            yield
    except ModiffaeError as error:
        raise ModiffaeError(f"{name}: {error}") from None
    except MemoryError:
        raise ModiffaeError(f"{name}: does not fit in this computer's memory") from None


def _file_content(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise ModiffaeError("is a folder, not a recording")
        if not stat.S_ISREG(status.st_mode):  # a pipe or a device might never end
            raise ModiffaeError("is not an ordinary file")
        _reader(path.suffix)
        _check_size(status.st_size)
        return path.read_bytes()
    except FileNotFoundError:
        raise ModiffaeError("no such file") from None
    except OSError as error:
        raise ModiffaeError(f"cannot be read: {error.strerror}") from None


def _check_size(size: int) -> None:
    if not size:
        raise ModiffaeError("is empty")
    if size > MAX_FILE_BYTES:
        raise ModiffaeError(f"is larger than the limit of {MAX_FILE_BYTES / 2**30:g} GiB")


def _check_seen(motion: Motion) -> None:
    places = [name not in motion.outputs for name in motion.names]
    if in_gap(motion.positions)[:, places].all():
        raise ModiffaeError("holds only gaps: no marker is seen in any frame")


def _reader(suffix: str) -> Decoder:
    if suffix.lower() not in _READERS:
        raise ModiffaeError(f"is not a kind of file that can be read: {', '.join(READABLE)}")
    return _READERS[suffix.lower()]


def _encode(motion: Motion, suffix: str) -> bytes:
    suffix = suffix.lower()
    if suffix not in _WRITERS:
        raise ModiffaeError(f"can only be written as one of {', '.join(WRITABLE)}")
    shape = np.shape(motion.positions)
    if shape[1:] != (len(motion.names), 3) or 0 in shape:
        raise ModiffaeError(
            f"the positions must be (frames, {len(motion.names)} points, 3), and are {shape}"
        )
    choose_rate(motion.rate, motion.rate)
    _check_seen(motion)
    return _WRITERS[suffix](fit(motion, suffix))

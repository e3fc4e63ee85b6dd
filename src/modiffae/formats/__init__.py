"""Recordings from files and back. A file's suffix chooses its format."""

import os
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np

from modiffae.body.blocks import blocks_of
from modiffae.errors import ModiffaeError
from modiffae.files import write_atomically
from modiffae.formats import bvh, tables, trc
from modiffae.formats.c3d import reader as c3d_reader
from modiffae.formats.c3d import writer as c3d_writer
from modiffae.formats.checks import MAX_FILE_BYTES, choose_rate
from modiffae.formats.conversion import (
    SCENES,
    TABLE_DELIMITERS,
    character_of,
    fit,
    holds_joints,
    losses,
)
from modiffae.formats.gltf.beside import Fetch, from_folder, from_mapping
from modiffae.formats.points import in_gap
from modiffae.formats.turning import with_up_axis
from modiffae.motion import Motion

__all__ = [
    "MAX_FILE_BYTES",
    "READABLE",
    "WRITABLE",
    "character_of",
    "files_of",
    "from_bytes",
    "holds_joints",
    "losses",
    "read",
    "to_bytes",
    "with_up_axis",
    "write",
]


def _gltf(module: str) -> ModuleType:
    """Imported late: SciPy and pygltflib take longer to load than most files."""
    return import_module(f"modiffae.formats.gltf.{module}")


_READERS: dict[str, Callable[[bytes, float | None], Motion]] = {
    ".c3d": c3d_reader.decode,
    ".trc": trc.decode,
    ".bvh": bvh.decode,
    **dict.fromkeys(TABLE_DELIMITERS, tables.decode),
}
_WRITERS: dict[str, Callable[[Motion], bytes | Iterator[bytes]]] = {
    ".c3d": c3d_writer.encode,
    ".trc": trc.encode,
    ".bvh": bvh.encode,
    **{end: partial(tables.encode, delimiter=mark) for end, mark in TABLE_DELIMITERS.items()},
    ".glb": lambda motion: _gltf("writer").encode(motion, binary=True),
    ".gltf": lambda motion: _gltf("writer").encode(motion, binary=False),
}
READABLE = (*_READERS, *SCENES)
WRITABLE = tuple(_WRITERS)


def read(
    path: str | os.PathLike[str], *, rate: float | None = None, animation: str | None = None
) -> Motion:
    """Read a recording. `rate`, in frames a second, supplies or overrides the file's.
    `animation` chooses among a glTF character's, and means nothing to other formats."""
    name = os.fspath(path)
    with _blaming(name):
        content = _file_content(Path(path))
    return _decode(content, name, rate, animation, from_folder(Path(path).parent))


def files_of(path: Path) -> list[Path]:
    """`path`, and the files beside it that it refers to, as far as it can be read."""
    with suppress(ModiffaeError):
        if path.suffix.lower() in SCENES:
            names = _gltf("document").files_named(_file_content(path))
            return [path, *(path.parent / name for name in names)]
    return [path]


def write(motion: Motion, path: str | os.PathLike[str]) -> None:
    """Write the whole file or nothing."""
    target = Path(path)
    with _blaming(os.fspath(path)):
        content = _encode(motion, target.suffix)
    with np.errstate(all="ignore"):  # some parts are encoded only now
        write_atomically(target, content)


def from_bytes(
    content: bytes,
    name: str,
    *,
    rate: float | None = None,
    animation: str | None = None,
    beside: Mapping[str, bytes] | None = None,
) -> Motion:
    """Read the content of a file called `name`. `beside` has the files that a glTF refers to, by
    their relative paths or their bare names. The disk is never touched."""
    return _decode(content, name, rate, animation, from_mapping(beside or {}))


def to_bytes(motion: Motion, suffix: str) -> bytes:
    """The content of a file that ends in `suffix`, such as ".c3d"."""
    with _blaming(motion.source):
        content = _encode(motion, suffix)
        return content if isinstance(content, bytes) else b"".join(content)


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Put the file's name before the cause. Damaged numbers become gaps, not warnings."""
    try:
        with np.errstate(all="ignore"):
            yield
    except ModiffaeError as error:
        error.args = (f"{name}: {error}",)
        raise error from None
    except MemoryError:
        raise ModiffaeError(f"{name}: does not fit in this computer's memory") from None


def _file_content(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise ModiffaeError("is a folder, not a recording")
        if not stat.S_ISREG(status.st_mode):  # a pipe or a device might never end
            raise ModiffaeError("is not an ordinary file")
        _check_suffix(path.suffix.lower())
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
    if all(in_gap(motion.positions[at])[:, places].all() for at in blocks_of(motion.frames)):
        raise ModiffaeError("holds only gaps: no marker is seen in any frame")


def _check_suffix(suffix: str) -> None:
    if suffix == ".fbx":
        raise ModiffaeError(
            "FBX cannot be read; import it into Blender and choose File > Export > glTF 2.0"
        )
    if suffix not in READABLE:
        raise ModiffaeError(f"is not a kind of file that can be read: {', '.join(READABLE)}")


def _decode(
    content: bytes, name: str, rate: float | None, animation: str | None, fetch: Fetch
) -> Motion:
    suffix = Path(name).suffix.lower()
    with _blaming(name):
        _check_suffix(suffix)
        _check_size(len(content))
        if suffix in SCENES:
            motion = _gltf("reader").decode(content, rate, animation, fetch)
        else:
            motion = _READERS[suffix](content, rate)
        _check_seen(motion)
    return replace(motion, source=name)


def _encode(motion: Motion, suffix: str) -> bytes | Iterator[bytes]:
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

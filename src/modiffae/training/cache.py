"""Arrays on disk, mapped into memory, that are made again when a file behind them changes."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from modiffae import __version__
from modiffae.motion import Array

_KEPT = 4  # data sets whose caches stay; the ones used longest ago go


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, default=_describe).encode()).hexdigest()[:20]


def _describe(part: Any) -> Any:
    if isinstance(part, np.ndarray):
        return hashlib.sha256(np.ascontiguousarray(part).tobytes()).hexdigest()
    if isinstance(part, Path):
        status = part.stat()
        return str(part.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return repr(part)


class Cache:
    """One folder for one state of some files."""

    def __init__(self, files: Iterable[Path], *settings: Any) -> None:
        root = Path(os.environ.get("MODIFFAE_CACHE") or user_cache_path("modiffae")) / "training"
        self.key = digest(__version__, list(files), settings)
        self.folder = root / self.key
        # It holds people's recordings, so it is for this user alone.
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.touch()
        for stale in sorted(root.iterdir(), key=lambda one: -one.stat().st_mtime)[_KEPT:]:
            shutil.rmtree(stale, ignore_errors=True)

    def rows(self, name: str, shape: tuple[int, ...], make: Callable[[], Iterator[Array]]) -> Array:
        """Float32 (rows, *shape), from the blocks of rows that `make` yields if it is not there."""
        path = self.folder / f"{name}.f32"
        if not path.exists():
            self.folder.mkdir(mode=0o700, exist_ok=True)  # another run may have cleared it
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                partial = Path(scratch) / "rows"
                with partial.open("wb") as file:
                    for block in make():
                        file.write(np.ascontiguousarray(block, np.float32).tobytes())
                partial.replace(path)
        if not path.stat().st_size:
            return np.zeros((0, *shape), np.float32)
        return np.asarray(np.memmap(path, np.float32, "c")).reshape(-1, *shape)

"""One run at a time. The system drops a lock with its process, so a killed run blocks nobody."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from modiffae.errors import ModiffaeError
from modiffae.files import PARTIAL, check_writable

_LOCK_NAME = ".modiffae.lock"
# Release 0.1.0 used the other two words.
_SCRATCH = re.compile(r"\.(staging|preparing|importing)-[a-z0-9_]{8}")


@contextmanager
def locked(output: Path, lock_file: Path) -> Iterator[None]:
    """Hold `output` for this run. Folders made for the lock go again if nothing else is in them."""
    folder = lock_file.parent
    check_writable(folder)
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    lock = FileLock(lock_file, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise ModiffaeError(
            f"{output}: another run is writing it; wait for that, or choose another output"
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):  # on Windows, releasing removes it
            lock_file.unlink()
        lock.release()
        with suppress(OSError):
            for each in made:
                each.rmdir()


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Hold `folder` for this run. Unfinished files in it are then a killed run's, and go."""
    with locked(folder, folder / _LOCK_NAME):
        for path in list(folder.iterdir()):
            if _SCRATCH.fullmatch(path.name):
                shutil.rmtree(path, ignore_errors=True)
            elif PARTIAL.fullmatch(path.name):
                path.unlink(missing_ok=True)
        yield


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """Claim `folder`, and give a hidden one inside it, from which files move without copying."""
    with claimed(folder), tempfile.TemporaryDirectory(prefix=".staging-", dir=folder) as scratch:
        yield Path(scratch)

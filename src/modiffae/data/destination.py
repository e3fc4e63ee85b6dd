"""A data folder that is being filled: nothing in it changes until every new file is ready."""

import filecmp
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from modiffae.data.labels import TABLE_NAME
from modiffae.data.orders import order_file
from modiffae.errors import ModiffaeError
from modiffae.outputs.locks import scratch_in
from modiffae.outputs.rule import check_outputs, refuse_inside

ORDERS_NAME = order_file(Path(TABLE_NAME)).name


@dataclass(frozen=True)
class Destination:
    """Files are named by their paths inside the folder, with forward slashes."""

    folder: Path
    source: Path
    inputs: Sequence[Path | None]
    overwrite: bool
    scratch: Path  # for any use; it goes when the run ends

    @property
    def ready(self) -> Path:
        """Where the new files are written, laid out as they will be in the folder."""
        return self.scratch / "ready"

    def staged(self) -> list[str]:
        paths = filter(Path.is_file, self.ready.rglob("*"))
        return sorted(path.relative_to(self.ready).as_posix() for path in paths)

    def check(self, names: Iterable[str], is_own: Callable[[str], bool] = lambda _: False) -> None:
        """Raise if one of these may not be written or removed."""
        paths = {self.folder / name: name for name in names}
        for path in paths:
            refuse_inside(self.source, path)

        def loses_nothing(path: Path) -> bool:
            new = self.ready / paths[path]
            is_same = new.exists() and path.exists() and filecmp.cmp(new, path, shallow=False)
            return is_same or is_own(paths[path])

        check_outputs(paths, self.inputs, self.overwrite, loses_nothing)

    def move_in(self, stale: Sequence[str]) -> None:
        """Once checked, put the new files in place, and remove the `stale` ones.

        The table goes first and comes last, so that half a folder never passes for a whole one.
        """
        staged = self.staged()
        for name in staged:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        for name in (TABLE_NAME, *stale):
            (self.folder / name).unlink(missing_ok=True)
        for name in sorted(staged, key=lambda name: name == TABLE_NAME):
            (self.ready / name).replace(self.folder / name)
        for emptied in {(self.folder / name).parent for name in stale}:
            with suppress(OSError):
                emptied.rmdir()


@contextmanager
def open_destination(
    folder: Path, source: Path, inputs: Sequence[Path | None], overwrite: bool
) -> Iterator[Destination]:
    """Hold `folder` for one run that reads `inputs` and the folder or zip `source`."""
    refuse_inside(source, folder)
    if folder.exists() and not folder.is_dir():
        raise ModiffaeError(f"{folder}: is a file; choose a folder")
    try:
        with scratch_in(folder) as scratch:
            yield Destination(folder, source, inputs, overwrite, scratch)
    except OSError as error:
        raise ModiffaeError(f"{error.filename or folder}: {error.strerror or error}") from error

"""The one rule for what a command may replace. Commands ask it before their work starts."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from modiffae.errors import ModiffaeError
from modiffae.files import check_writable, free_path
from modiffae.formats import files_of
from modiffae.outputs.disposable import is_disposable


def check_outputs(
    outputs: Iterable[Path],
    inputs: Iterable[Path | None],
    overwrite: bool,
    is_own: Callable[[Path], bool] = lambda path: False,
) -> None:
    """Raise unless every output can be written with nothing lost, or with leave to `overwrite`.

    `is_own` tells the files that an earlier attempt at the same work left. No input is ever
    replaced, under any name or link, nor a file that an input refers to.
    """
    outputs = list(outputs)
    for folder, path in {path.parent: path for path in outputs}.items():
        check_writable(folder, path)
    taken = list(filter(os.path.lexists, outputs))
    sources = {_identity(own) for path in inputs if path and taken for own in files_of(path)} - {
        None
    }
    for path in taken:
        if _identity(path) in sources:
            raise ModiffaeError(f"{path}: is also an input; choose another output")
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "not an ordinary file"
            raise ModiffaeError(f"{path}: cannot be written: it is {kind}")
    for path in taken:
        if not (overwrite or is_own(path) or is_disposable(path)):
            raise ModiffaeError(
                f"{path}: already exists; choose another output, or add --overwrite to replace it"
            )


def paths_in(
    folder: Path, names: Iterable[str], inputs: Iterable[Path | None], overwrite: bool
) -> list[Path]:
    """Checked outputs, for names that the user did not choose: a taken one gets a number."""
    paths = [folder / name if overwrite else free_path(folder / name) for name in names]
    check_outputs(paths, inputs, overwrite)
    return paths


def refuse_inside(source: Path, path: Path) -> None:
    """Folders are compared as files are, as one folder may have several spellings."""
    place = Path(os.path.realpath(path))
    above = (place, *place.parents)
    identities = set(map(_identity, above)) - {None}
    if Path(os.path.realpath(source)) in above or _identity(source) in identities:
        raise ModiffaeError(
            f"{path}: is inside the source, {source}, so writing it would change the source; "
            "choose an output beside it"
        )


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino

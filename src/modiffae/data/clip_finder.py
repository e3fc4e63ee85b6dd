"""Finding the clip that a typed file name means."""

import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PureWindowsPath

from modiffae.errors import ModiffaeError


class ClipFinder:
    """Finds files inside one folder, whatever their letter case and kind of slash."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listings: dict[Path, dict[str, list[Path]]] = {}

    def find(self, typed: str) -> Path:
        written = PureWindowsPath(typed.strip('"'))  # which takes both kinds of slash
        parts = [part.strip() for part in written.parts[bool(written.anchor) :]]
        if ".." in parts:
            raise ModiffaeError(f"'{typed}' leads outside {self._folder}")
        for start in self._starts(parts, absolute=bool(written.anchor)):
            matches = self._follow(parts[start:])
            if not matches and len(parts) == 1:
                matches = self._anywhere.get(_fold(parts[0]), [])
            if len(matches) == 1:
                return matches[0]
            if matches:
                names = " or ".join(str(path.relative_to(self._folder)) for path in matches[:3])
                raise ModiffaeError(f"'{typed}' could be {names}")
        raise ModiffaeError(f"there is no file '{typed}' in {self._folder}")

    def _starts(self, parts: list[str], absolute: bool) -> range:
        """Where in a path the part inside the folder may begin: it may be another computer's."""
        if absolute:
            return range(len(parts))
        from_above = len(parts) > 1 and _fold(parts[0]) == _fold(self._folder.resolve().name)
        return range(2 if from_above else min(len(parts), 1))

    def _follow(self, parts: list[str]) -> list[Path]:
        found = [self._folder]
        for part in parts:
            alike = [path for parent in found for path in self._list(parent).get(_fold(part), [])]
            found = [path for path in alike if path.name == part] or alike
        return [path for path in found if path.is_file()]

    def _list(self, folder: Path) -> dict[str, list[Path]]:
        if folder not in self._listings:
            self._listings[folder] = _by_name(sorted(folder.iterdir()) if folder.is_dir() else [])
        return self._listings[folder]

    @cached_property
    def _anywhere(self) -> dict[str, list[Path]]:
        return _by_name(sorted(path for path in self._folder.rglob("*") if path.is_file()))


def _by_name(paths: list[Path]) -> dict[str, list[Path]]:
    """Files are listed without their extensions too, as Windows shows them."""
    index = defaultdict(list)
    for path in paths:
        for name in {path.name, path.stem if path.is_file() else path.name}:
            index[_fold(name)].append(path)
    return index


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())

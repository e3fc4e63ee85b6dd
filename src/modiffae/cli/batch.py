"""Going through many files, past those that must be refused."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import typer

from modiffae import formats
from modiffae.cli.console import say, show
from modiffae.errors import AnimationNeeded, ModiffaeError
from modiffae.motion import Motion

T = TypeVar("T")


class Batch:
    """Prints each file's result as it comes: as text, or as an item of one JSON list."""

    def __init__(self, as_json: bool) -> None:
        self._as_json, self._failed = as_json, False
        self._held = ""  # the latest item, until it is known whether a comma follows

    def run(
        self,
        paths: Sequence[Path],
        read: Callable[[Path], Motion],
        work: Callable[[Iterable[Motion]], Iterable[T | ModiffaeError]],
        report: Callable[[int, T], tuple[str, dict[str, Any]]],
        finish: Callable[[], None] = lambda: None,
    ) -> None:
        """`report` gets a file's number and its result, and gives it as text and as JSON.
        `finish` follows the last file, though some were refused."""
        waiting: deque[int] = deque()
        unreadable: deque[tuple[int, ModiffaeError]] = deque()

        def readable() -> Iterator[Motion]:
            for number, path in enumerate(paths):
                try:
                    motion = read(path)
                except ModiffaeError as error:
                    unreadable.append((number, error))
                    continue
                for remark in motion.remarks:
                    say(f"{path}: {remark}")
                waiting.append(number)
                yield motion

        def catch_up(number: int) -> None:
            """Files are read ahead, but reported in the order that they were given."""
            while unreadable and unreadable[0][0] < number:
                earlier, error = unreadable.popleft()
                self._refuse(paths[earlier], error)

        for outcome in work(readable()):
            number = waiting.popleft()
            catch_up(number)
            try:
                if isinstance(outcome, ModiffaeError):
                    raise outcome
                self._print(paths[number], *report(number, outcome))
            except ModiffaeError as error:
                self._refuse(paths[number], error)
        catch_up(len(paths))
        if self._as_json:
            show(self._held + "]")
        finish()
        if self._failed:
            raise typer.Exit(1)

    def _refuse(self, path: Path, error: ModiffaeError) -> None:
        self._failed = True
        say(str(error))
        if self._as_json:
            self._print(path, "", {"error": str(error), **error.figures})

    def _print(self, path: Path, text: str, record: dict[str, Any]) -> None:
        if not self._as_json:
            show(text)
            return
        if self._held:
            show(self._held + ",")
        self._held = (" " if self._held else "[") + json.dumps({"file": str(path), **record})


def reader(rate: float | None, animation: str | None) -> Callable[[Path], Motion]:
    return partial(formats.read, rate=rate, animation=animation)


def read_example(
    path: Path, rate: float | None, animation: str | None, own: str | None, option: str
) -> Motion:
    """`rate` and `animation` are the clips'. They hold for an example or a reference only if that
    leaves them open, and has no animation of its `own` from the `option` for that."""
    try:
        try:
            return formats.read(path, animation=own)
        except AnimationNeeded:
            return formats.read(path, animation=own or animation)
        except ModiffaeError:
            return formats.read(path, rate=rate, animation=own)
    except AnimationNeeded as error:
        cause = str(error).rpartition("; ")[0]
        raise AnimationNeeded(f"{cause}; choose one with {option}", error.animations) from None

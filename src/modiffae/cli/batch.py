"""Going through many files, past those that must be refused."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import typer

from modiffae import formats
from modiffae.cli.console import say, show
from modiffae.cli.pool import each_file
from modiffae.errors import AnimationNeeded, ModiffaeError
from modiffae.motion import Motion


@dataclass(frozen=True)
class Told:
    """What a command has to say of one file."""

    text: str = ""
    record: dict[str, Any] = field(default_factory=dict)  # for --json
    messages: Sequence[str] = ()
    result: Any = None  # for the command's last step


Reader = Callable[[Path], Motion]
Work = Callable[[int, Motion], Told]


def run_batch(
    paths: Sequence[Path],
    read: Reader,
    work: Work,
    as_json: bool,
    finish: Callable[[dict[int, Any]], None] = lambda results: None,
) -> None:
    """Print what `work` makes of each file's number and motion: as text, or in one JSON list.

    `read` and `work` may be pickled. `finish` follows the last file, though some were refused.
    """
    results = {}
    for number, told in enumerate(each_file(partial(_tell, paths, read, work), paths)):
        for message in told.messages:
            say(message)
        if as_json:
            record = json.dumps({"file": str(paths[number]), **told.record})
            show((" " if number else "[") + record + ("," if number + 1 < len(paths) else "]"))
        elif told.text:
            show(told.text)
        if "error" not in told.record:
            results[number] = told.result
    finish(results)
    if len(results) < len(paths):
        raise typer.Exit(1)


def _tell(paths: Sequence[Path], read: Reader, work: Work, number: int) -> Told:
    remarks = []
    try:
        motion = read(paths[number])
        remarks = [f"{paths[number]}: {remark}" for remark in motion.remarks]
        told = work(number, motion)
    except ModiffaeError as error:
        told = Told("", {"error": str(error), **error.figures}, [str(error)])
    return replace(told, messages=[*remarks, *told.messages])


def reader(rate: float | None, animation: str | None) -> Reader:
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

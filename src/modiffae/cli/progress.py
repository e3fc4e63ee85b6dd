"""Training's progress: a bar in a terminal, and a line now and then in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from modiffae.cli.console import say
from modiffae.training.checkpoint import Position

_LOG_SECONDS = 15.0


@contextmanager
def training_progress() -> Iterator[Callable[[Position], None]]:
    bar = Progress(
        BarColumn(),
        TextColumn("{task.description}"),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    task, logged = bar.add_task("", visible=False), 0.0

    def report(position: Position) -> None:
        nonlocal logged
        left = round(position.seconds * (position.planned / position.step - 1))
        line = f"step {position.step} of {position.planned}, loss {position.loss:.3f}, "
        line += f"{left // 60}:{left % 60:02} left"
        bar.update(
            task,
            description=line,
            completed=position.step,
            total=position.planned,
            visible=True,
            refresh=True,
        )
        if bar.disable and position.seconds > logged + (_LOG_SECONDS if logged else 5.5):
            logged = position.seconds
            say(line)

    with bar:
        yield report

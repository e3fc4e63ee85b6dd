"""`python -m benchmarks`, in the project's folder."""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.cases import choose
from benchmarks.hardware import describe_hardware
from benchmarks.report import Report
from benchmarks.run import benchmark
from modiffae.cli import options
from modiffae.cli.console import say, show
from modiffae.errors import ModiffaeError


def command(
    data: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Real labelled clips, in place of generated ones."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A case, such as read-c3d, or a family, such as read."),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Use small inputs, and extrapolate the baseline.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Time every feature on this computer, against the paper's procedure. Takes some minutes."""
    try:
        results = benchmark(choose(only or ()), data, quick, say)
    except ModiffaeError as error:
        say(str(error))
        raise typer.Exit(1) from None
    inputs = f"clips of {data}" if data else "generated clips"
    report = Report(describe_hardware(), inputs, quick, results)
    show(report.as_json() if as_json else report.as_markdown())
    for failure in report.failures:
        say(failure)
    if report.failures:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(command)

from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import options
from modiffae.cli.console import say, show


def command(
    data: Annotated[Path, typer.Argument(help="A folder of recordings with a labels.csv.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="CLEAN_DATA", help="The folder to fill.")
    ],
    decisions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Replay this table of decisions.")
    ] = None,
    to_rate: Annotated[float, typer.Option(help="Frames a second of the clean clips.")] = 25.0,
    cut: Annotated[bool, typer.Option(help="Cut recordings into repetitions or strides.")] = True,
    cut_over: Annotated[
        float, typer.Option(metavar="SECONDS", help="Without events, cut only longer recordings.")
    ] = 10.0,
    mirror: Annotated[bool, typer.Option(help="Turn one-sided movements to the right.")] = True,
    labels: options.Labels = None,
    rate: options.Rate = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Clean a folder of recordings for training, and report what was done."""
    from modiffae.preparation import Settings, prepare

    settings = Settings(to_rate=to_rate, rate=rate, cut=cut, cut_over=cut_over, mirror=mirror)
    outcome = prepare(
        data,
        output,
        settings,
        labels=labels,
        decisions=decisions,
        overwrite=overwrite,
        progress=say,
    )
    for line in outcome.summary():
        show(line)
    say(f"Wrote {output}. Look at {outcome.report}; the decisions are in {outcome.table}")

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import options
from modiffae.cli.console import say, show

Edits = Annotated[
    int | None,
    typer.Option(min=0, max=5000, help="The most edits to try: 800, or 40 for the paper's recipe."),
]
Generated = Annotated[
    int | None,
    typer.Option(min=0, max=2000, help="Clips to generate: 200, or 10 for the paper's recipe."),
]
Pca = Annotated[bool, typer.Option("--pca", help="Project by PCA, which starts faster than UMAP.")]


class HeldOut(StrEnum):
    test = "test"
    validation = "validation"


def command(
    data: Annotated[Path, typer.Argument(help="Labelled clips, some of them of unseen people.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="REPORT", help="The report's folder.")
    ],
    model: options.ModelFolder = None,
    labels: options.Labels = None,
    split: Annotated[
        HeldOut | None, typer.Option(help="The rows to test on: test, if it has unseen people.")
    ] = None,
    edits: Edits = None,
    generated: Generated = None,
    pca: Pca = False,
    seed: options.Seed = 0,
    rate: options.Rate = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Measure a model on people that it has not seen, and write a report."""
    from modiffae.api import load
    from modiffae.evaluation.run import PAGE, Options, evaluate
    from modiffae.evaluation.summary import summary_lines

    held_out = split.value if split else None
    chosen = Options(labels, held_out, edits, generated, not pca, seed, rate, overwrite)
    report = evaluate(data, load(model), output, chosen, say)
    for note in report["notes"]:
        say(note)
    show("\n".join(summary_lines(report)))
    say(f"Wrote {output / PAGE}")

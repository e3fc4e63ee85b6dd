from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import options
from modiffae.cli.console import say, show
from modiffae.errors import ModiffaeError


class RecipeName(StrEnum):
    default = "default"
    paper = "paper"


class BodyName(StrEnum):
    human = "human"
    own = "own"


def command(
    data: Annotated[list[Path], typer.Argument(help="Folders of clips, each with a labels.csv.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The model's folder.")
    ],
    labels: options.Labels = None,
    recipe: Annotated[RecipeName, typer.Option(help="Ours, or the paper's.")] = RecipeName.default,
    body: Annotated[
        BodyName | None,
        typer.Option(help="The human body, wherever one is found, or the clips' own points."),
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(min=0.001, help="Take at most this long.")
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="In place of the recipe's own.")] = None,
    seed: options.Seed = 0,
    use_all: Annotated[bool, typer.Option("--all", help="Train on held-out rows too.")] = False,
    order: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=LOW,...,HIGH", help="Declare an attribute's order."),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="MODEL",
            help="Fine-tune this model; 'exercises' and 'walking' are the packaged ones.",
        ),
    ] = None,
    size: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=N", help="Change one of the recipe's sizes, such as width=128."),
    ] = None,
    devices: Annotated[
        int | None, typer.Option(min=1, help="GPUs or CPU processes to use.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue an interrupted run.")] = False,
    rate: options.Rate = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Train a model on labelled clips."""
    from modiffae.cli.progress import training_progress
    from modiffae.data.orders import parse_orders
    from modiffae.model.description import model_folder
    from modiffae.training.run import Settings, train
    from modiffae.training.validation.report import validation_lines

    sizes = options.assignments(size, "--size")
    if not all(value.isdecimal() and int(value) for value in sizes.values()):
        raise ModiffaeError("--size takes whole numbers above 0, as in width=128")
    settings = Settings(
        labels=labels,
        recipe=recipe.value,
        minutes=minutes,
        steps=steps,
        seed=seed,
        use_all=use_all,
        orders=parse_orders(order or []),
        rate=rate,
        base=model_folder(base) if base else None,
        sizes={name: int(value) for name, value in sizes.items()},
        devices=devices,
        resume=resume,
        body=body.value if body else None,
        overwrite=overwrite,
    )
    try:
        with training_progress() as report:
            model = train(data, output, settings, say, report)
    except KeyboardInterrupt:
        say(f"{output}: interrupted; the same command with --resume continues")
        raise typer.Exit(130) from None
    if model is None:
        return
    show(f"{output}: trained for {model.training['steps']} steps in {model.training['seconds']} s")
    for line in validation_lines(model):
        show(line)

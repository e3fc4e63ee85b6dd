from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import evaluate, import_data, options, prepare, train
from modiffae.cli.console import say, show
from modiffae.errors import ModiffaeError


def command(
    source: Annotated[Path, typer.Argument(help="The Kyokushin data set: its zip, or a folder.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="For every stage's results.")
    ],
    recipe: Annotated[
        train.RecipeName, typer.Option(help="Which to train. Both fit in one FOLDER.")
    ] = train.RecipeName.default,
    minutes: Annotated[float | None, typer.Option(min=0.001, help="Limit the training.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Train for so many steps.")] = None,
    size: Annotated[
        list[str] | None, typer.Option(metavar="NAME=N", help="One of the recipe's sizes.")
    ] = None,
    participants: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The table of grades, if not in SOURCE.")
    ] = None,
    test_athlete: Annotated[
        str | None, typer.Option(metavar="CODE", help="Who is kept for testing, if not B0372.")
    ] = None,
    edits: evaluate.Edits = None,
    generated: evaluate.Generated = None,
    pca: evaluate.Pca = False,
    seed: options.Seed = 0,
) -> None:
    """Rerun the paper: import, prepare, train and evaluate. Finished stages are reused."""
    from modiffae.data.importers.source import check_source
    from modiffae.data.labels import TABLE_NAME
    from modiffae.evaluation.run import FIGURES, PAGE
    from modiffae.evaluation.stages import Stage
    from modiffae.model.description import DESCRIPTION
    from modiffae.training.checkpoint import FILE_NAME as CHECKPOINT

    check_source(source)
    if output.resolve().is_relative_to(source.resolve()):
        raise ModiffaeError(f"{output}: is inside the source, {source}; choose a folder beside it")
    sizes = sorted(options.assignments(size, "--size").items())
    data, clean = output / "data", output / "clean"
    model, report = (output / f"{name}-{recipe.value}" for name in ("model", "report"))

    say("1 of 4: import")
    sources = [source, *filter(None, [participants])]
    importing = Stage(data, TABLE_NAME, sources, test_athlete, seed)
    importing.run(
        lambda: import_data.command(
            import_data.DataSet.KYOKUSHIN,
            source,
            data,
            overwrite=importing.finished_before,
            participants=participants,
            test_athlete=test_athlete,
            seed=seed,
        ),
        say,
    )

    say("2 of 4: prepare")
    Stage(clean, TABLE_NAME, [data]).run(lambda: prepare.command(data, clean), say)

    say("3 of 4: train")
    training = Stage(model, DESCRIPTION, [clean], minutes, steps, sizes, seed)
    if not training.unchanged:
        (model / CHECKPOINT).unlink(missing_ok=True)  # it belongs to other settings
    try:
        training.run(
            lambda: train.command(
                [clean],
                model,
                recipe=recipe,
                minutes=minutes,
                steps=steps,
                seed=seed,
                size=size,
                devices=1,  # more would each start this whole command again
                resume=(model / CHECKPOINT).exists(),
            ),
            say,
        )
    except typer.Exit:
        say("reproduce resumes by itself: repeat the command as it was")
        raise

    say("4 of 4: evaluate")
    Stage(report, FIGURES, [clean, model], edits, generated, pca, seed).run(
        lambda: evaluate.command(
            clean, report, model, edits=edits, generated=generated, pca=pca, seed=seed
        ),
        say,
    )
    show(str(report / PAGE))

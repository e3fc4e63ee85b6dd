from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import evaluate, import_data, options, prepare, train
from modiffae.cli.console import say, show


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
    overwrite: options.Overwrite = False,
) -> None:
    """Rerun the paper: import, prepare, train and evaluate. Finished stages are reused."""
    from modiffae.data.importers.filling import check_import
    from modiffae.data.importers.source import check_source
    from modiffae.data.labels import TABLE_NAME
    from modiffae.evaluation.run import FIGURES, PAGE, check_report
    from modiffae.evaluation.stages import Stage
    from modiffae.model.description import DESCRIPTION
    from modiffae.outputs.locks import claimed
    from modiffae.outputs.rule import check_outputs, refuse_inside
    from modiffae.training.checkpoint import FILE_NAME as CHECKPOINT
    from modiffae.training.folder import check_folder

    check_source(source)
    refuse_inside(source, output)
    sizes = sorted(options.assignments(size, "--size").items())
    data, clean = output / "data", output / "clean"
    model, report = (output / f"{name}-{recipe.value}" for name in ("model", "report"))

    def checked_training() -> Stage:
        """The stage, for the clean clips that are there now."""
        stage = Stage(
            model, DESCRIPTION, [clean] if clean.exists() else [], minutes, steps, sizes, seed
        )
        if not stage.unchanged:
            check_outputs([model / CHECKPOINT], [], overwrite)
        if not stage.up_to_date:
            check_folder(model, None, stage.unchanged, overwrite)
        return stage

    with claimed(output):
        sources = [source, *filter(None, [participants])]
        importing = Stage(data, TABLE_NAME, sources, test_athlete, seed)
        if not importing.up_to_date:
            check_import(source, data, overwrite, participants)
        checked_training()
        check_report(report, overwrite)

        say("1 of 4: import")
        importing.run(
            lambda: import_data.command(
                import_data.DataSet.KYOKUSHIN,
                source,
                data,
                overwrite=overwrite,
                participants=participants,
                test_athlete=test_athlete,
                seed=seed,
            ),
            say,
        )

        say("2 of 4: prepare")
        preparing = Stage(clean, TABLE_NAME, [data])
        preparing.run(lambda: prepare.command(data, clean, overwrite=overwrite), say)

        say("3 of 4: train")
        training = checked_training()
        if not training.unchanged and (model / CHECKPOINT).exists():
            with claimed(model):
                (model / CHECKPOINT).unlink()  # it belongs to other settings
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
                    overwrite=overwrite,
                ),
                say,
            )
        except typer.Exit:
            say("reproduce resumes by itself: repeat the command as it was")
            raise

        say("4 of 4: evaluate")
        Stage(report, FIGURES, [clean, model], edits, generated, pca, seed).run(
            lambda: evaluate.command(
                clean,
                report,
                model,
                edits=edits,
                generated=generated,
                pca=pca,
                seed=seed,
                overwrite=overwrite,
            ),
            say,
        )
    show(str(report / PAGE))

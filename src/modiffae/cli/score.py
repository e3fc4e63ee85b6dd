from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from modiffae.cli import options
from modiffae.errors import ModiffaeError

if TYPE_CHECKING:
    from modiffae.cli.batch import Told
    from modiffae.editing.scores import Reading, Score
    from modiffae.motion import Motion


def command(
    clips: options.Clips,
    model: options.ModelFolder = None,
    as_json: options.AsJson = False,
    table: Annotated[
        Path | None,
        typer.Option("--csv", metavar="TABLE", help="Also write each repetition's measures."),
    ] = None,
    start: options.Start = None,
    end: options.End = None,
    subject: options.Subject = None,
    mapping: options.MappingFile = None,
    animation: options.Animation = None,
    rate: options.Rate = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Say what attributes recordings have, by repetition or stride."""
    from modiffae.files import write_atomically
    from modiffae.outputs.rule import check_outputs

    if table:
        # So that a forgotten name never makes a table of the first recording.
        if table.suffix.lower() != ".csv":
            raise ModiffaeError(f"{table}: the name of the table for --csv must end in .csv")
        check_outputs([table], [*clips, mapping], overwrite)

    from modiffae.api import load, score_by_movement
    from modiffae.cli.batch import reader, run_batch
    from modiffae.editing.score_table import score_table
    from modiffae.segments.selection import Selection

    selection = options.selection(subject, mapping, start, end)
    Selection(**selection)  # a fault here is not any one file's
    scoring = partial(load(model).score if model else score_by_movement, **selection)

    def write_table(scores: dict[int, "Score"]) -> None:
        if table and scores:
            write_atomically(table, score_table([(str(clips[n]), s) for n, s in scores.items()]))

    work = partial(_tell, scoring, bool(table))
    run_batch(clips, reader(rate, animation), work, as_json, write_table)


def _tell(scoring: Callable[..., "Score"], measures: bool, _: int, motion: "Motion") -> "Told":
    from modiffae.cli.batch import Told
    from modiffae.editing.scores import describe

    score = scoring(motion, measures=measures)
    lines = [f"{motion.source}: {score}"]
    if score.gait:
        # Strides that read alike share a line.
        runs = [list(own) for _, own in groupby(score.repetitions, _categories)]
        lines[0] += f", {len(score.repetitions)} strides" * (len(score.repetitions) > 1)
        lines += [f"  {part}" for part in str(score.gait).split("; ")]
        lines += [
            f"  {own[0].start:6.1f} to {own[-1].end:6.1f} s  {describe(own[0])}"
            for own in runs * (len(runs) > 1)
        ]
    elif score.familiar and len(score.repetitions) > 1:
        lines[0] += f", {len(score.repetitions)} repetitions"
        lines += [
            f"  {count:3}  {one.start:6.1f} to {one.end:6.1f} s  {describe(one)}"
            for count, one in enumerate(score.repetitions, 1)
        ]
    lines += [f"  {reason}" for reason in score.reasons]
    lines += [f"  warning: {doubt}" for doubt in score.doubts]
    record = {"summary": str(score), **asdict(score), "reliable": not score.doubts}
    record["reasons"] = [one.to_json() for one in score.reasons]
    return Told("\n".join(lines), record, result=score if measures else None)


def _categories(stride: "Reading") -> list[object]:
    return [stride.familiar, *(each for each in stride.values.values() if isinstance(each, str))]

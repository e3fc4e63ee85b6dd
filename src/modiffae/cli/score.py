from typing import Any

from modiffae.cli import options


def command(
    clips: options.Clips,
    model: options.ModelFolder = None,
    as_json: options.AsJson = False,
    start: options.Start = None,
    end: options.End = None,
    subject: options.Subject = None,
    mapping: options.MappingFile = None,
    rate: options.Rate = None,
) -> None:
    """Say what attributes recordings have, repetition by repetition."""
    from dataclasses import asdict

    from modiffae.api import load
    from modiffae.cli.batch import Batch
    from modiffae.editing.scores import Score, describe

    loaded, selection = load(model), options.selection(subject, mapping, start, end)

    def report(number: int, score: Score) -> tuple[str, dict[str, Any]]:
        lines = [f"{clips[number]}: {score}"]
        if score.familiar and len(score.repetitions) > 1:
            lines[0] += f", {len(score.repetitions)} repetitions"
            lines += [
                f"  {count:3}  {one.start:6.1f} to {one.end:6.1f} s  {describe(one)}"
                for count, one in enumerate(score.repetitions, 1)
            ]
        lines += [f"  warning: {doubt}" for doubt in score.doubts]
        record = {"summary": str(score), **asdict(score), "reliable": not score.doubts}
        return "\n".join(lines), record

    Batch(as_json).run(clips, rate, lambda motions: loaded.score_many(motions, **selection), report)

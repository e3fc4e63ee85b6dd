"""`modiffae compare`."""

from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import captions, options
from modiffae.cli.console import say, show


def command(
    clip: Annotated[Path, typer.Argument(metavar="CLIP", help="The recording to describe.")],
    reference: Annotated[
        Path, typer.Argument(metavar="REFERENCE", help="What to hold it against, by anyone.")
    ],
    as_json: options.AsJson = False,
    view: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw both: .png, .gif, .html.")
    ] = None,
    title: captions.Heading = None,
    note: captions.Note = None,
    start: options.Start = None,
    end: options.End = None,
    subject: options.Subject = None,
    reference_start: Annotated[
        float | None,
        typer.Option("--reference-from", metavar="SECONDS", help="Begin the reference here."),
    ] = None,
    reference_end: Annotated[
        float | None,
        typer.Option("--reference-to", metavar="SECONDS", help="End the reference here."),
    ] = None,
    reference_subject: Annotated[
        str | None, typer.Option(help="Whom to use, where the reference holds two people.")
    ] = None,
    reference_animation: Annotated[
        str | None, typer.Option(metavar="NAME", help="The reference's, if not --animation.")
    ] = None,
    mapping: options.MappingFile = None,
    animation: options.Animation = None,
    rate: options.Rate = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Say in plain words how a recording differs from a reference."""
    import json

    from modiffae import formats
    from modiffae.cli.batch import read_example
    from modiffae.differences.comparison import compare
    from modiffae.outputs.rule import check_outputs

    if view:
        from modiffae import viewer

        viewer.check_viewable(view)
        check_outputs([view], [clip, reference, mapping], overwrite)
    else:
        captions.check_unused(title, note)
    motions = (
        formats.read(clip, rate=rate, animation=animation),
        read_example(reference, rate, animation, reference_animation, "--reference-animation"),
    )
    for path, motion in zip((clip, reference), motions, strict=True):
        for remark in motion.remarks:
            say(f"{path}: {remark}")
    comparison = compare(
        *motions,
        **options.selection(subject, mapping, start, end),
        reference_subject=reference_subject,
        reference_start=reference_start,
        reference_end=reference_end,
    )
    if view:
        viewer.view_scene(viewer.scene_of_comparison(comparison, *motions), view, title, note)
    if as_json:
        show(json.dumps({"file": str(clip), "reference": str(reference), **comparison.to_json()}))
        return
    ours, theirs = (
        f"{count} {'stride' if walks else 'repetition'}{'s' * (count != 1)}"
        for count, walks in zip(comparison.repetitions, comparison.walks, strict=True)
    )
    lines = [*(f"note: {each}" for each in comparison.notes), *str(comparison).splitlines()]
    show("\n  ".join([f"{clip} ({ours}) against {reference} ({theirs})", *lines]))

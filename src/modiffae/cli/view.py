"""`modiffae view`."""

from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import captions, options


def command(
    clips: options.Clips,
    out: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A keyframe strip (.png, .svg, .pdf), an animation (.gif) or a page (.html).",
        ),
    ],
    title: Annotated[
        list[str] | None,
        typer.Option(help="A title; give one for each clip. File names are never shown."),
    ] = None,
    heading: captions.Heading = None,
    note: captions.Note = None,
    subject: options.Subject = None,
    mapping: options.MappingFile = None,
    animation: options.Animation = None,
    rate: options.Rate = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Draw recordings as a strip, an animation, or an interactive page that works offline."""
    from modiffae import formats, viewer
    from modiffae.outputs.rule import check_outputs

    viewer.check_viewable(out)
    check_outputs([out], [*clips, mapping], overwrite)
    motions = [formats.read(clip, rate=rate, animation=animation) for clip in clips]
    names = options.selection(subject, mapping, None, None)["mapping"]
    scene = viewer.scene_of(motions, title or None, subject, mapping=names)
    viewer.view_scene(scene, out, heading, note)

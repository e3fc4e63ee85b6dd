"""`modiffae view`."""

from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import options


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
    animation: options.Animation = None,
    rate: options.Rate = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Draw recordings as a strip, an animation, or an interactive page that works offline."""
    from modiffae import formats, viewer
    from modiffae.outputs.rule import check_outputs

    viewer.check_viewable(out)
    check_outputs([out], clips, overwrite)
    viewer.view(
        [formats.read(clip, rate=rate, animation=animation) for clip in clips], out, title or None
    )

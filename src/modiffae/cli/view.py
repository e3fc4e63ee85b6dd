"""`modiffae view`."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    clips: Annotated[list[Path], typer.Argument(help="The recordings to show together.")],
    out: Annotated[
        Path,
        typer.Option(
            "--out",
            "-o",
            help="A keyframe strip (.png, .svg, .pdf), an animation (.gif) or a page (.html).",
        ),
    ],
    title: Annotated[
        list[str] | None,
        typer.Option(help="A title; give one for each clip. File names are never shown."),
    ] = None,
    rate: Annotated[
        float | None, typer.Option(help="Frames a second, where a file's is absent or wrong.")
    ] = None,
) -> None:
    """Draw recordings as a strip, an animation, or an interactive page that works offline."""
    from modiffae import formats, viewer
    from modiffae.files import refuse_overwriting

    viewer.check_viewable(out)
    refuse_overwriting(clips, [out])
    viewer.view([formats.read(clip, rate=rate) for clip in clips], out, title or None)

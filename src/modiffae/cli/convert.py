"""`modiffae convert`."""

from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import options
from modiffae.cli.console import say


def command(
    clip: Annotated[Path, typer.Argument(help="A C3D, TRC, BVH or glTF file, or a marker table.")],
    out: Annotated[
        Path, typer.Argument(help="To write: .c3d, .trc, .bvh, .csv, .tsv, .txt, .glb or .gltf.")
    ],
    up: Annotated[
        str | None,
        typer.Option(metavar="AXIS", help="Turn it so that this axis points up: Y for OpenSim."),
    ] = None,
    animation: options.Animation = None,
    rate: options.Rate = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a recording in another format, and say what that format cannot hold."""
    from modiffae import formats
    from modiffae.formats.conversion import SCENES
    from modiffae.outputs.rule import check_outputs

    check_outputs([out], [clip], overwrite)
    motion = formats.read(clip, rate=rate, animation=animation)
    if up is not None and out.suffix.lower() in SCENES:
        say(f"{out}: glTF always has Y up, so it was not turned")
    elif up is not None:
        motion = formats.with_up_axis(motion, up)
    formats.write(motion, out)
    for remark in motion.remarks:
        say(f"{clip}: {remark}")
    for loss in formats.losses(motion, out.suffix):
        say(f"{out}: {loss}")

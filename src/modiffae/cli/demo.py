from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import options
from modiffae.cli.console import say, show


def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER")] = Path(
        "modiffae-demo"
    ),
    overwrite: options.Overwrite = False,
) -> None:
    """Edit an example that the model generates, and draw it. Needs no file."""
    from modiffae import formats, viewer
    from modiffae.api import load
    from modiffae.cli.edit_job import describe
    from modiffae.outputs.rule import paths_in

    names = "before.c3d", "after.c3d", "before_after.png"
    before, after, picture = paths_in(output, names, [], overwrite)
    model = load()
    example, attribute = model.example(), model.attributes[-1]
    say("The example is not a recording: the model generated it, on an average body.")
    edit = model.edit_and_report(example, {attribute.name: attribute.values[0]})
    formats.write(example, before)
    formats.write(edit.motion, after)
    viewer.view_scene(viewer.scene_of_edit(edit), picture)
    show(describe(f"{before} -> {after}", edit))
    show(f"picture: {picture}")

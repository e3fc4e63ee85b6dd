from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import options
from modiffae.cli.console import say, show
from modiffae.errors import ModiffaeError


def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER")],
    set_: options.Assignments = None,
    count: Annotated[int, typer.Option("-n", "--count", min=1, help="How many clips.")] = 1,
    model: options.ModelFolder = None,
    body: Annotated[
        Path | None,
        typer.Option(metavar="CLIP", help="Use this person's body, not an average one."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The same seed gives the same clips.")
    ] = None,
    subject: options.Subject = None,
    mapping: options.MappingFile = None,
    animation: options.Animation = None,
    rate: options.Rate = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Make new clips with the given attributes."""
    from modiffae import formats
    from modiffae.api import load
    from modiffae.data import licences
    from modiffae.editing.generating import shortfall
    from modiffae.formats.conversion import in_character
    from modiffae.model.description import packaged_with
    from modiffae.outputs.rule import paths_in

    targets, selection = options.assignments(set_), options.selection(subject, mapping)
    person = formats.read(body, rate=rate, animation=animation) if body else None
    loaded = load(model or packaged_with(targets))
    suffix = body.suffix if body else ".bvh" if loaded.trained.mean_body.rig else ".c3d"
    names = (f"generated_{number:04}{suffix}" for number in range(1, count + 1))
    paths = paths_in(output, names, [body, mapping], overwrite)
    motions = loaded.generate_many(targets, count, body=person, seed=seed, **selection)
    made = 0
    for path, motion in zip(paths, motions, strict=False):
        formats.write(in_character(motion, person) if person else motion, path)
        made += 1
        show(str(path))
    for note in licences.notes(loaded.training) if made else ():
        say(f"{output}: {note}")
    if made < count:
        raise ModiffaeError(shortfall(made, count) + f"; those are in {output}" * bool(made))

from pathlib import Path
from typing import Annotated
from unicodedata import normalize

import typer

from modiffae.cli import captions, options
from modiffae.errors import ModiffaeError

_PARTS = "legs, trunk, arms or head"


def command(
    clips: options.Clips,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE_OR_FOLDER",
            help="In a folder, each clip keeps its name.",
        ),
    ],
    set_: options.Assignments = None,
    like: Annotated[
        list[Path] | None,
        typer.Option(metavar="EXAMPLE", help="Move like this recording. May be repeated."),
    ] = None,
    unlike: Annotated[
        list[Path] | None,
        typer.Option(metavar="EXAMPLE", help="Add the change from this one to those of --like."),
    ] = None,
    side: Annotated[
        str | None, typer.Option(metavar="left|right", help="The same as --set side=...")
    ] = None,
    strength: Annotated[float, typer.Option(help="Scales the edit; 0 returns the input.")] = 1.0,
    model: options.ModelFolder = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="PART", help=f"Change only {_PARTS}.")
    ] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="PART", help=f"Keep timing, steps, {_PARTS}.")
    ] = None,
    start: options.Start = None,
    end: options.End = None,
    force: Annotated[
        bool, typer.Option("--force", help="Edit whatever is there, and write a failed edit.")
    ] = False,
    editor: Annotated[
        str | None, typer.Option(metavar="NAME", help="'linear' edits without the decoder.")
    ] = None,
    view: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also draw before and after: .png, .gif, .html."),
    ] = None,
    title: captions.Heading = None,
    note: captions.Note = None,
    as_json: options.AsJson = False,
    subject: options.Subject = None,
    mapping: options.MappingFile = None,
    animation: options.Animation = None,
    like_animation: Annotated[
        str | None, typer.Option(metavar="NAME", help="That of --like, if not --animation.")
    ] = None,
    unlike_animation: Annotated[
        str | None, typer.Option(metavar="NAME", help="That of --unlike, if not --animation.")
    ] = None,
    rate: options.Rate = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Change attributes of recordings, or make them like an example, and keep the rest."""
    from modiffae.cli.batch import read_example, reader, run_batch
    from modiffae.outputs.rule import check_outputs

    targets = options.assignments([*(set_ or ()), *[f"side={side}"] * (side is not None)])
    outputs = _outputs(clips, output)
    if view:
        from modiffae import viewer

        viewer.check_viewable(view)
        if len(clips) > 1:
            raise ModiffaeError(f"{view}: --view draws one clip, and {len(clips)} were given")
    else:
        captions.check_unused(title, note)
    check_outputs(
        [*outputs, *filter(None, [view])],
        [*clips, *(like or ()), *(unlike or ()), mapping],
        overwrite,
    )

    from modiffae.api import load
    from modiffae.cli.edit_job import EditJob
    from modiffae.model.description import packaged_with

    loaded = load(model or packaged_with(targets))
    liked, unliked = (
        [read_example(path, rate, animation, own, option) for path in paths or ()]
        for paths, own, option in (
            (like, like_animation, "--like-animation"),
            (unlike, unlike_animation, "--unlike-animation"),
        )
    )
    selection = options.selection(subject, mapping, start, end)
    editing = loaded.editing(
        targets,
        strength,
        like=liked,
        unlike=unliked,
        only=only or (),
        keep=keep or (),
        force=force,
        editor=editor,
        **selection,
    )
    job = EditJob(editing, outputs, as_json, view, title, note)
    run_batch(clips, reader(rate, animation), job, as_json)


def _outputs(clips: list[Path], typed: str) -> list[Path]:
    from modiffae.formats import WRITABLE

    output = Path(typed)
    is_folder = output.is_dir() or typed.endswith(("/", "\\"))
    if not is_folder and output.suffix.lower() in WRITABLE:
        if len(clips) > 1:
            raise ModiffaeError(f"{output}: names one file; give a folder for {len(clips)} clips")
        return [output]
    if not is_folder and (output.exists() or (len(clips) == 1 and output.suffix[1:2].isalpha())):
        raise ModiffaeError(f"{output}: is neither a folder nor one of {', '.join(WRITABLE)}")
    first: dict[str, Path] = {}
    for clip in clips:
        # To some file systems, neither case nor the coding of accents tells names apart.
        if (other := first.setdefault(normalize("NFD", clip.name).casefold(), clip)) != clip:
            raise ModiffaeError(
                f"{other} and {clip} would both be written to {output / clip.name}; "
                "edit them into different folders"
            )
    return [output / clip.name for clip in clips]

"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from modiffae.errors import ModiffaeError

Clips = Annotated[
    list[Path], typer.Argument(metavar="CLIP...", help="C3D, TRC, BVH, glTF or a marker table.")
]
ModelFolder = Annotated[
    Path | None,
    typer.Option(
        "--model",
        metavar="MODEL",
        help="A model's folder, or a packaged one: exercises or walking.",
    ),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="An attribute's new value. May be repeated."),
]
Labels = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The label table, if not DATA's own.")
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace existing files, whatever they hold.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Rate = Annotated[
    float | None, typer.Option(help="Frames a second, where a file has none or is wrong.")
]
Animation = Annotated[
    str | None, typer.Option(metavar="NAME", help="Which to use, where a character has several.")
]
Subject = Annotated[str | None, typer.Option(help="Whom to use, where a file holds two people.")]
MappingFile = Annotated[
    Path | None,
    typer.Option("--mapping", metavar="FILE", help="A table of your marker names and the model's."),
]
Start = Annotated[float | None, typer.Option("--from", metavar="SECONDS", help="Begin here.")]
End = Annotated[float | None, typer.Option("--to", metavar="SECONDS", help="End here.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]


def assignments(typed: list[str] | None, option: str = "--set") -> dict[str, str]:
    result: dict[str, str] = {}
    for each in typed or ():
        name, equals, value = (part.strip() for part in each.partition("="))
        if not equals:
            raise ModiffaeError(f"{option} {each}: write it as NAME=VALUE")
        if result.setdefault(name, value) != value:
            raise ModiffaeError(f"{option}: {name} is set twice")
    return result


def selection(
    subject: str | None, mapping: Path | None, start: float | None = None, end: float | None = None
) -> dict[str, Any]:
    names = None
    if mapping:
        from modiffae.data.mapping import read_mapping

        names = read_mapping(mapping)
    return {"subject": subject, "mapping": names, "start": start, "end": end}

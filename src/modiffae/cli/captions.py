"""The user's own words on a picture."""

from typing import Annotated

import typer

from modiffae.errors import ModiffaeError

Heading = Annotated[str | None, typer.Option(metavar="TEXT", help="The picture's heading.")]
Note = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Your own words for the picture's reader.")
]


def check_unused(title: str | None, note: str | None) -> None:
    """For a command that was asked for no picture."""
    if title is not None or note is not None:
        raise ModiffaeError("--title and --note are written on a picture; name one with --view")

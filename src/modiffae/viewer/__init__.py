"""Pictures of motion. They hold the body's shape and the titles given, and no text of the file."""

import os
from collections.abc import Sequence
from pathlib import Path

from modiffae.errors import ModiffaeError
from modiffae.files import write_atomically
from modiffae.motion import Motion
from modiffae.viewer.actor import cast

__all__ = ["MOST_MOTIONS", "VIEWABLE", "check_viewable", "render", "view"]

VIEWABLE = (".png", ".svg", ".pdf", ".gif", ".html")
MOST_MOTIONS = 12


def view(
    motions: Sequence[Motion], path: str | os.PathLike[str], titles: Sequence[str] | None = None
) -> None:
    """Write a keyframe strip (.png, .svg, .pdf), an animation (.gif) or a page (.html)."""
    check_viewable(path)
    write_atomically(Path(path), render(motions, Path(path).suffix, titles))


def check_viewable(path: str | os.PathLike[str]) -> None:
    """Raise unless `path` names a kind of picture, so that a command can fail before its work."""
    if Path(path).suffix.lower() not in VIEWABLE:
        raise ModiffaeError(f"{path}: a picture can only be one of {', '.join(VIEWABLE)}")


def render(motions: Sequence[Motion], suffix: str, titles: Sequence[str] | None = None) -> bytes:
    """The content of a picture file that ends in `suffix`."""
    check_viewable(f"picture{suffix}")
    if not 1 <= len(motions) <= MOST_MOTIONS:
        raise ModiffaeError(f"a picture shows 1 to {MOST_MOTIONS} motions, not {len(motions)}")
    if titles is not None and len(titles) != len(motions):
        raise ModiffaeError(f"give one title for each motion: {len(motions)}, not {len(titles)}")
    actors, suffix = cast(motions, titles), suffix.lower()
    # Each kind loads only its own drawing library, which takes longer than drawing a strip.
    if suffix == ".html":
        from modiffae.viewer.page import page_html

        return page_html(actors).encode()
    if suffix == ".gif":
        from modiffae.viewer.animation import gif

        return gif(actors)
    from modiffae.viewer.strip import strip

    if suffix == ".png":
        from modiffae.viewer.raster import png

        return png(strip(actors))
    from modiffae.viewer.vector import vector

    return vector(strip(actors), suffix)

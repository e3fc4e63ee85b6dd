"""Pictures of motion. They hold the body's shape and the titles given, and no text of the file."""

import os
from collections.abc import Sequence
from pathlib import Path

from modiffae.errors import ModiffaeError
from modiffae.files import write_atomically
from modiffae.motion import Motion
from modiffae.viewer.banner import Banner
from modiffae.viewer.scene import MOST_MOTIONS, Scene, scene_of, scene_of_comparison, scene_of_edit

__all__ = [
    "MOST_MOTIONS",
    "VIEWABLE",
    "check_viewable",
    "render",
    "render_scene",
    "scene_of",
    "scene_of_comparison",
    "scene_of_edit",
    "view",
    "view_scene",
]

VIEWABLE = (".png", ".svg", ".pdf", ".gif", ".html")


def view(
    motions: Sequence[Motion], path: str | os.PathLike[str], titles: Sequence[str] | None = None
) -> None:
    """Write a keyframe strip (.png, .svg, .pdf), an animation (.gif) or a page (.html)."""
    view_scene(scene_of(motions, titles), path)


def view_scene(
    scene: Scene, path: str | os.PathLike[str], title: str | None = None, note: str | None = None
) -> None:
    """The same for any scene, under a heading and a note of the user's own."""
    check_viewable(path)
    write_atomically(Path(path), render_scene(scene, Path(path).suffix, title, note))


def check_viewable(path: str | os.PathLike[str]) -> None:
    """Raise unless `path` names a kind of picture, so that a command can fail before its work."""
    if Path(path).suffix.lower() not in VIEWABLE:
        raise ModiffaeError(f"{path}: a picture can only be one of {', '.join(VIEWABLE)}")


def render(motions: Sequence[Motion], suffix: str, titles: Sequence[str] | None = None) -> bytes:
    """The content of a picture file that ends in `suffix`."""
    return render_scene(scene_of(motions, titles), suffix)


def render_scene(
    scene: Scene, suffix: str, title: str | None = None, note: str | None = None
) -> bytes:
    """The content of the file that `view_scene` writes."""
    check_viewable(f"picture{suffix}")
    actors, suffix = scene.actors, suffix.lower()
    banner = Banner(title, note, scene.warnings)
    # Each kind loads only its own drawing library, which takes longer than drawing a strip.
    if suffix == ".html":
        from modiffae.viewer.page import page_html

        return page_html(scene, title, note).encode()
    if suffix == ".gif":
        from modiffae.viewer.animation import gif

        return gif(actors, banner)
    from modiffae.viewer.strip import strip

    drawing = banner.above(strip(actors))
    if suffix == ".png":
        from modiffae.viewer.raster import png

        return png(drawing)
    from modiffae.viewer.vector import vector

    return vector(drawing, suffix)

"""The interactive player as one HTML file that needs no network."""

import json
from html import escape
from importlib.resources import files
from string import Template

from modiffae.errors import ModiffaeError
from modiffae.motion import Motion
from modiffae.viewer import style
from modiffae.viewer.following import FLOOR_IN_SIGHT
from modiffae.viewer.packing import actor_data, camera_data  # noqa: F401
from modiffae.viewer.scene import Scene, scene_of

_LOOK = {
    "body": style.BODY,
    "shades": style.SHADES,
    "coats": [share for share, _ in style.COATS],
    "trails": style.TRAILS,
    "light": style.LIGHT,
    "ink": style.INK,
    "faintInk": style.FAINT_INK,
    "floor": style.FLOOR,
    "grid": style.GRID,
    "shadow": style.SHADOW,
    "curves": style.CURVES,
    "gridStep": style.GRID_STEP,
    "groundStep": style.GROUND_STEP,
    "floorInSight": FLOOR_IN_SIGHT.tolist(),
    "floorNote": style.FLOOR_NOTE,
    "faintShadow": style.FAINT_SHADOW,
    "inks": list(style.INKS.values()),
    "rest": style.REST,
    "map": style.MAP,
    "trailSeconds": style.TRAIL_SECONDS,
}


def page_html(scene: Scene, title: str | None = None, note: str | None = None) -> str:
    return Template(asset("player/page.html")).substitute(
        title=escape(title or scene.heading),
        style=asset("player/player.css"),
        script=player_script(),
        scene=json.dumps(scene.data()).replace("<", "\\u003c"),  # a title must not end the script
    )


def notebook_html(motion: Motion) -> str:
    """In a frame of its own, so that neither page's styles and scripts reach the other."""
    try:
        page = page_html(scene_of([motion]))
    except ModiffaeError as error:
        return f"<pre>{escape(str(error))}</pre>"
    return (
        f'<iframe sandbox="allow-scripts" title="Motion" srcdoc="{escape(page)}" '
        'style="width:100%;height:600px;border:0"></iframe>'
    )


def asset(name: str) -> str:
    return files("modiffae.viewer").joinpath(name).read_text("utf-8")


def player_script() -> str:
    """Defines the class `Player`."""
    parts = (asset(f"player/{name}.js") for name in ("journey", "actor", "stage", "plot", "player"))
    return "\n".join(['"use strict";', f"const LOOK = {json.dumps(_LOOK)};", *parts])

"""A scene as one HTML file that needs no network: its words, and the player."""

import base64
import json
from html import escape
from importlib.resources import files

from modiffae.errors import ModiffaeError
from modiffae.motion import Motion
from modiffae.viewer import style
from modiffae.viewer.following import FLOOR_IN_SIGHT
from modiffae.viewer.raster import png
from modiffae.viewer.scene import Scene, scene_of
from modiffae.viewer.still import still_of
from modiffae.viewer.templates import filled

_SCRIPTS = "common journey actor view stage cell plot gestures keys player"
_SMALLEST_STILL = 0.55  # of its size; on a narrower screen it scrolls
_LOOK = {
    "body": style.BODY,
    "shades": style.SHADES,
    "coats": [share for share, _ in style.COATS],
    "trails": style.TRAILS,
    "light": style.LIGHT,
    "ink": style.INK,
    "faintInk": style.FAINT_INK,
    "halo": style.HALO,
    "badge": style.BADGE,
    "floor": style.FLOOR,
    "grid": style.GRID,
    "shadow": style.SHADOW,
    "curves": style.CURVES,
    "elevation": style.ELEVATION,
    "gridStep": style.GRID_STEP,
    "groundStep": style.GROUND_STEP,
    "floorInSight": FLOOR_IN_SIGHT.tolist(),
    "floorNote": style.FLOOR_NOTE,
    "otherNote": style.OTHER_NOTE,
    "faintShadow": style.FAINT_SHADOW,
    "inks": list(style.INKS.values()),
    "rest": style.REST,
    "map": style.MAP,
    "trailSeconds": style.TRAIL_SECONDS,
}


def page_html(
    scene: Scene, title: str | None = None, note: str | None = None, headed: bool = True
) -> str:
    still = still_of(scene)
    return filled(
        asset("handout/page.html"),
        scene=scene,
        heading=title or scene.heading,
        own_heading=bool(title),
        headed=headed,
        note=note,
        still=base64.b64encode(png(still, density=1)).decode(),
        still_width=round(_SMALLEST_STILL * still.width),
        style=asset("player/player.css") + asset("handout/page.css"),
        script=player_script() + asset("handout/page.js"),
    )


def notebook_html(motion: Motion) -> str:
    """In a frame of its own, so that neither page's styles and scripts reach the other."""
    try:
        page = page_html(scene_of([motion]), headed=False)
    except ModiffaeError as error:
        return f"<pre>{escape(str(error))}</pre>"
    return (
        f'<iframe sandbox="allow-scripts" title="Motion" srcdoc="{escape(page)}" '
        'style="width:100%;height:640px;border:0"></iframe>'
    )


def asset(name: str) -> str:
    return files("modiffae.viewer").joinpath(name).read_text("utf-8")


def player_script() -> str:
    """Defines the class `Player`."""
    constants = {"LOOK": _LOOK, "CONTROLS": asset("player/controls.html")}
    return "\n".join(
        [
            '"use strict";',
            *(f"const {name} = {json.dumps(value)};" for name, value in constants.items()),
            *(asset(f"player/{name}.js") for name in _SCRIPTS.split()),
        ]
    )

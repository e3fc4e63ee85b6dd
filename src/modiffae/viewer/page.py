"""The interactive player as one HTML file that needs no network."""

import base64
import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.motion import Array, Motion
from modiffae.viewer import style
from modiffae.viewer.actor import Actor, cast, ghost_for
from modiffae.viewer.camera import camera_for, sample_of
from modiffae.viewer.following import FLOOR_IN_SIGHT
from modiffae.viewer.overview import outline

_STEP = 0.0005  # metres: points are sent as 16-bit multiples of it
_GAP = -(2**15)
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


def page_html(actors: Sequence[Actor]) -> str:
    scene = {
        "camera": camera_data(actors),
        "actors": [actor_data(actor, actors) for actor in actors],
    }
    return Template(asset("player/page.html")).substitute(
        title=escape(" · ".join(actor.title for actor in actors)),
        style=asset("player/player.css"),
        script=player_script(),
        scene=json.dumps(scene).replace("<", "\\u003c"),  # a title must not end the script
    )


def notebook_html(motion: Motion) -> str:
    """In a frame of its own, so that neither page's styles and scripts reach the other."""
    try:
        page = page_html(cast([motion]))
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


def camera_data(actors: Sequence[Actor]) -> dict[str, float]:
    camera = camera_for(actors)
    low, high = camera.bounds([sample_of(actor) for actor in actors])
    return {
        "azimuth": camera.azimuth,
        "elevation": camera.elevation,
        "height": camera.height,
        "distance": camera.distance,
        "floorRadius": camera.floor_radius,
        "across": float(2 * max(-low[0], high[0])),
        "above": float(-low[1]),
        "below": float(high[1]),
    }


def actor_data(actor: Actor, actors: Sequence[Actor]) -> dict[str, Any]:
    """What the player's class `Actor` reads."""
    steps = (actor.body.points - actor.focus[:, None]) / _STEP
    seen = (np.abs(steps) < -_GAP - 1).all(-1, keepdims=True)
    return {
        "title": actor.title,
        "synthetic": actor.synthetic,
        "isVersion": ghost_for(actor, actors) is not None,
        "rate": actor.rate,
        "frames": actor.frames,
        "step": _STEP,
        "points": _packed(np.where(seen, steps.round(), _GAP), "<i2"),
        "focus": _packed(actor.focus, "<f4"),
        "ground": None if actor.ground is None else actor.ground.tolist(),
        "journey": _journey_data(actor),
        "solids": [
            {"side": side, "balls": list(dict(zip(balls, radii, strict=True)).items())}
            for side, balls, radii in zip(
                actor.body.sides, actor.body.balls.tolist(), actor.body.radii.tolist(), strict=True
            )
        ],
        "tips": actor.body.tips,
        "angles": {
            joint: _packed(degrees, "<f4")
            for joint, degrees in actor.angles.items()
            if np.isfinite(degrees).any()
        },
    }


def _journey_data(actor: Actor) -> dict[str, Any] | None:
    if not (marks := actor.marks):
        return None
    rows = np.column_stack([marks.shown, marks.inks, marks.discs.reshape(len(marks.inks), -1)])
    return {
        "marks": _packed(rows, "<f4"),
        "markSize": rows.shape[1],
        "route": _packed(np.column_stack([actor.route.points, actor.route.covered]), "<f4"),
        "outline": outline(actor.route).round(2).tolist() if actor.is_followed else None,
    }


def _packed(numbers: Array, kind: str) -> str:
    return base64.b64encode(numbers.astype(kind).tobytes()).decode()

"""Actors as the data that the player reads."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from modiffae.motion import Array
from modiffae.viewer.actor import Actor, ghost_for
from modiffae.viewer.camera import camera_for, sample_of
from modiffae.viewer.cues import Cue
from modiffae.viewer.in_step import InStep
from modiffae.viewer.overview import outline

_STEP = 0.0005  # metres: points are sent as 16-bit multiples of it
_GAP = -(2**15)


def camera_data(actors: Sequence[Actor]) -> dict[str, float]:
    """It frames the subject, who on a phone would be too small beside someone far away."""
    actors = [replace(actor, body=actor.body.without_others()) for actor in actors]
    camera = camera_for(actors)
    low, high = camera.bounds([sample_of(actor) for actor in actors])
    return {
        "azimuth": camera.azimuth,
        "elevation": camera.elevation,
        "height": camera.height,
        "distance": camera.distance,
        "floorRadius": camera.floor_radius,
        "across": float(2 * max(-low[0], high[0], camera.reach)),  # so that it fits when turned
        "above": float(-low[1]),
        "below": float(high[1]),
    }


def actor_data(actor: Actor, actors: Sequence[Actor]) -> dict[str, Any]:
    """What the player's class `Actor` reads."""
    steps = (actor.body.points - actor.focus[:, None]) / _STEP
    return {
        "title": actor.title,
        "synthetic": actor.synthetic,
        "isVersion": ghost_for(actor, actors) is not None,
        "rate": actor.rate,
        "frames": actor.frames,
        "step": _STEP,
        "points": packed(np.where(np.abs(steps) < -_GAP - 1, steps.round(), _GAP), "<i2"),
        "focus": packed(actor.focus, "<f4"),
        "ground": None if actor.ground is None else actor.ground.tolist(),
        "journey": _journey_data(actor),
        "solids": [
            {"side": side, "balls": list(dict(zip(balls, radii, strict=True)).items())}
            for side, balls, radii in zip(
                actor.body.sides, actor.body.balls.tolist(), actor.body.radii.tolist(), strict=True
            )
        ],
        "tips": actor.body.tips,
        "joints": actor.body.joints,
        "inCompany": actor.placement.in_company,
        "angles": {
            joint: packed(degrees, "<f4")
            for joint, degrees in actor.angles.items()
            if np.isfinite(degrees).any()
        },
    }


def _journey_data(actor: Actor) -> dict[str, Any] | None:
    if not (marks := actor.marks):
        return None
    rows = np.column_stack([marks.shown, marks.inks, marks.discs.reshape(len(marks.inks), -1)])
    return {
        "marks": packed(rows, "<f4"),
        "markSize": rows.shape[1],
        "route": packed(np.column_stack([actor.route.points, actor.route.covered]), "<f4"),
        "outline": outline(actor.route).round(2).tolist() if actor.is_followed else None,
    }


def packed(numbers: Array, kind: str) -> str:
    return base64.b64encode(numbers.astype(kind).tobytes()).decode()


def cue_data(cue: Cue, steps: InStep) -> dict[str, Any]:
    return {
        "halos": [{"joints": joints, "radius": radius} for joints, radius in cue.halos],
        "azimuth": cue.azimuth,
        "time": None if cue.knot is None else float(steps.clock[cue.knot]),
    }

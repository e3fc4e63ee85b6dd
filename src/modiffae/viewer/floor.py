"""Draws the floor, and what lies on it. All of it is fixed to the room, and not to the camera."""

import numpy as np

from modiffae.motion import Array
from modiffae.viewer import style
from modiffae.viewer.actor import Actor
from modiffae.viewer.camera import Cell, rectangle
from modiffae.viewer.drawing import Drawing, hulls


def draw_disc(drawing: Drawing, cell: Cell, focus: Array) -> None:
    """The floor of a body on the spot."""
    radius = cell.camera.floor_radius
    drawing.fill(cell.project(cell.camera.floor_rim())[0][None], style.FLOOR)
    for axis in (0, 1):
        offsets = _rulings(-radius, radius, focus[axis], style.GRID_STEP)
        half = np.sqrt(np.maximum(radius**2 - offsets**2, 0))
        _rule(drawing, cell, axis, offsets, half[:, None] * [-1, 1])


def draw_ground(drawing: Drawing, cell: Cell, focus: Array, corners: Array) -> None:
    """The floor of a journey, between `corners` (2, 2) in metres from the `focus`."""
    drawing.fill(cell.on_floor(rectangle(corners))[None], style.FLOOR)
    for axis in (0, 1):
        low, high = corners[:, axis]
        offsets = _rulings(low, high, focus[axis], style.GROUND_STEP)
        _rule(drawing, cell, axis, offsets, corners[:, 1 - axis])


def draw_shadow(drawing: Drawing, cell: Cell, actor: Actor, frame: int, colour: str) -> None:
    balls = (actor.body.points[frame] - actor.focus[frame])[actor.body.balls]
    drawing.fill(cell.on_floor(hulls(balls[..., :2], actor.body.radii)), colour)


def draw_marks(
    drawing: Drawing, cell: Cell, actor: Actor, chosen: Array, focus: Array, corners: Array
) -> None:
    """The `chosen` (marks,) of an actor's marks, cut off at the floor's `corners`."""
    assert actor.marks
    discs, inks = actor.marks.discs[chosen], actor.marks.inks[chosen]
    outlines = hulls(discs[..., :2] - focus[:2], discs[..., 2])
    inside = ((corners[0] < outlines) & (outlines < corners[1])).all(-1).any(-1)
    for at, colour in enumerate(style.INKS.values()):
        drawing.fill(cell.on_floor(outlines[inside & (inks == at)].clip(*corners)), colour)


def _rulings(low: float, high: float, focus: float, step: float) -> Array:
    """Where the room's grid lines fall between `low` and `high`, all in metres from `focus`."""
    return np.arange(low + (-low - focus) % step, high, step)


def _rule(drawing: Drawing, cell: Cell, axis: int, offsets: Array, spans: Array) -> None:
    ends = np.zeros((len(offsets), 2, 2))
    ends[..., axis], ends[..., 1 - axis] = offsets[:, None], spans
    drawing.lines(cell.on_floor(ends), 0.8, style.GRID)

"""Draws one moment of a motion: floor, shadow, trails and body."""

from dataclasses import dataclass

import numpy as np

from modiffae.motion import Array
from modiffae.viewer import style
from modiffae.viewer.actor import Actor
from modiffae.viewer.camera import Camera
from modiffae.viewer.drawing import Drawing, hulls


@dataclass(frozen=True, eq=False)
class Cell:
    """The part of a drawing that one pose takes."""

    camera: Camera
    centre: Array  # (2,) pixels: where the camera's axis meets the page
    scale: float  # pixels a metre

    def project(self, points: Array) -> tuple[Array, Array]:
        """Pixels (..., 2), and pixels a metre (...), at `points` (..., 3) from the focus."""
        page, zoom = self.camera.project(points)
        return self.centre + self.scale * page, self.scale * zoom


def draw_pose(
    drawing: Drawing,
    cell: Cell,
    actor: Actor,
    frame: int,
    *,
    ghost: tuple[Actor, int] | None = None,
    trails: bool = False,
) -> None:
    """`ghost` is another actor and its frame, to be drawn in grey behind."""
    body, focus = actor.body, actor.focus[frame]
    _draw_floor(drawing, cell, focus)
    balls = (body.points[frame] - focus)[body.balls]
    _draw_shadow(drawing, cell, balls, body.radii)
    if ghost:
        other, other_frame = ghost[0].body, ghost[1]
        centres, zoom = cell.project((other.points[other_frame] - focus)[other.balls])
        drawing.fill(hulls(centres, other.radii * zoom), style.GHOST)
    if trails:
        _draw_trails(drawing, cell, actor, frame)
    centres, zoom = cell.project(balls)
    radii = body.radii * zoom
    coats = [
        hulls(centres + ((1 - share) * radii)[..., None] * style.LIGHT, share * radii)
        for share, _ in style.COATS
    ]
    nearness = zoom.min(1) + zoom.max(1)
    for solid in np.argsort(nearness)[: np.isfinite(nearness).sum()]:
        shades = style.SHADES[body.sides[solid]]
        drawing.polygons += zip((coat[solid] for coat in coats), shades, strict=True)


def _draw_floor(drawing: Drawing, cell: Cell, focus: Array) -> None:
    """The grid is fixed to the room, so it slides by when the camera follows a body."""
    radius = cell.camera.floor_radius
    drawing.fill(cell.project(cell.camera.floor_rim())[0][None], style.FLOOR)
    for axis in (0, 1):
        offsets = np.arange(
            (radius - focus[axis]) % style.GRID_STEP - radius, radius, style.GRID_STEP
        )
        half = np.sqrt(np.maximum(radius**2 - offsets**2, 0))
        ends = np.zeros((len(offsets), 2, 3))
        ends[..., axis], ends[..., 1 - axis] = offsets[:, None], half[:, None] * [-1, 1]
        drawing.lines(cell.project(ends)[0], 0.8, style.GRID)


def _draw_shadow(drawing: Drawing, cell: Cell, balls: Array, radii: Array) -> None:
    outlines = hulls(balls[..., :2], radii)
    drawing.fill(cell.project(np.pad(outlines, ((0, 0), (0, 0), (0, 1))))[0], style.SHADOW)


def _draw_trails(drawing: Drawing, cell: Cell, actor: Actor, frame: int) -> None:
    start = max(frame - style.TRAIL_SECONDS * actor.rate, 0)
    frames = np.linspace(start, frame, 22).round().astype(int)
    for point, side in actor.body.tips:
        path, _ = cell.project(actor.body.points[frames, point] - actor.focus[frame])
        steps = np.stack([path[:-1], path[1:]], axis=1)
        drawing.lines(steps, np.linspace(0.5, 3, len(steps)), style.TRAILS[side])

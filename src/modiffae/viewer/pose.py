"""Draws one moment of a motion: floor, shadow, trails and body."""

from collections.abc import Sequence

import numpy as np

from modiffae.viewer import style
from modiffae.viewer.actor import Actor
from modiffae.viewer.camera import Cell
from modiffae.viewer.cues import Halo
from modiffae.viewer.drawing import Drawing, hulls
from modiffae.viewer.floor import draw_disc, draw_shadow
from modiffae.viewer.mannequin import OTHER


def draw_pose(
    drawing: Drawing,
    cell: Cell,
    actor: Actor,
    frame: int,
    *,
    ghost: tuple[Actor, int] | None = None,
    trails: bool = False,
    halos: Sequence[Halo] = (),
) -> None:
    """`ghost` is another actor and its frame, to be drawn in grey behind."""
    focus = actor.focus[frame]
    draw_disc(drawing, cell, focus)
    draw_shadow(drawing, cell, actor, frame, style.SHADOW)
    for joints, radius in halos:
        if points := [actor.body.joints[name] for name in joints if name in actor.body.joints]:
            centres, zoom = cell.project(actor.body.points[frame, [points]] - focus)
            drawing.fill(hulls(centres, radius * zoom), style.shade(style.HALO, 0.6))
    if ghost:
        other, other_frame = ghost[0].body, ghost[1]
        centres, zoom = cell.project((other.points[other_frame] - focus)[other.balls])
        drawing.fill(hulls(centres, other.radii * zoom), style.GHOST)
    if trails:
        _draw_trails(drawing, cell, actor, frame)
    draw_body(drawing, cell, actor, frame)


def draw_body(drawing: Drawing, cell: Cell, actor: Actor, frame: int) -> None:
    body = actor.body
    centres, zoom = cell.project((body.points[frame] - actor.focus[frame])[body.balls])
    radii = body.radii * zoom
    coats = [
        hulls(centres + ((1 - share) * radii)[..., None] * style.LIGHT, share * radii)
        for share, _ in style.COATS
    ]
    nearness = zoom.min(1) + zoom.max(1)
    # Someone else is always behind, so as never to hide the person whom it is about.
    nearness = np.where(np.equal(body.sides, OTHER), -1 / nearness, nearness)
    for solid in np.argsort(nearness)[: np.isfinite(nearness).sum()]:
        shades = style.SHADES[body.sides[solid]]
        drawing.polygons += zip((coat[solid] for coat in coats), shades, strict=True)


def _draw_trails(drawing: Drawing, cell: Cell, actor: Actor, frame: int) -> None:
    start = max(frame - style.TRAIL_SECONDS * actor.rate, 0)
    frames = np.linspace(start, frame, 22).round().astype(int)
    for point, side in actor.body.tips:
        path, _ = cell.project(actor.body.points[frames, point] - actor.focus[frame])
        steps = np.stack([path[:-1], path[1:]], axis=1)
        drawing.lines(steps, np.linspace(0.5, 3, len(steps)), style.TRAILS[side])

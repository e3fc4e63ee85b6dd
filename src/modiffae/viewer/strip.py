"""A row of keyframes for each motion, with their times."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.motion import Array
from modiffae.viewer.actor import Actor, ghost_for, sides_in
from modiffae.viewer.camera import Cell, camera_for
from modiffae.viewer.cues import Cue
from modiffae.viewer.drawing import Drawing, Text
from modiffae.viewer.keyframes import KEYFRAMES, keyframes
from modiffae.viewer.pose import draw_pose
from modiffae.viewer.tracks import footing
from modiffae.viewer.travel_strip import travel_strip

__all__ = ["KEYFRAMES", "keyframes", "strip"]

_LARGEST_POSE = np.array([210, 250])  # pixels, across and down
_MARGIN, _HEADING, _CAPTION, _GUTTER = 18, 44, 28, 6  # pixels


def strip(actors: Sequence[Actor], times: Array | None = None, cue: Cue | None = None) -> Drawing:
    """On the spot, `times` (keyframes, actors) may choose the seconds, and a `cue` the side to look
    from and the parts to mark."""
    if any(actor.travels for actor in actors):
        return travel_strip(actors)
    # Each keyframe has a floor of its own, so it needs no room to move about on.
    actors = [replace(actor, focus=footing(actor.body.points)) for actor in actors]
    camera = camera_for(actors)
    if cue and cue.azimuth is not None:
        camera = replace(camera, azimuth=cue.azimuth)
    ghosts = [ghost_for(actor, actors) for actor in actors]
    rows = _rows(actors, times)
    leading = rows[0]
    poses = [actor.around_focus(row) for actor, row in zip(actors, rows, strict=True)]
    poses += [
        ghost.body.points[leading] - actor.focus[row, None]
        for actor, ghost, row in zip(actors, ghosts, rows, strict=True)
        if ghost
    ]
    low, high = camera.bounds(poses)
    scale = float((_LARGEST_POSE / (high - low)).min())
    across, down = (high - low) * scale
    row_height = _HEADING + down + _CAPTION
    width = max(2 * _MARGIN + max(map(len, rows)) * (across + _GUTTER), 420)
    drawing = Drawing(round(width), round(len(actors) * row_height + 34))
    for at, (actor, ghost, row) in enumerate(zip(actors, ghosts, rows, strict=True)):
        top = at * row_height + _HEADING
        drawing.heading(actor.title, actor.synthetic, _MARGIN, top - 18, width - 2 * _MARGIN)
        for column, frame in enumerate(row):
            left = _MARGIN + column * (across + _GUTTER)
            cell = Cell(camera, np.array([left, top]) - low * scale, scale)
            behind = (ghost, leading[column]) if ghost else None
            draw_pose(drawing, cell, actor, frame, ghost=behind, halos=cue.halos if cue else ())
            time = f"{frame / actor.rate:.2f} s"
            drawing.texts.append(Text(time, cell.centre[0], top + down + 18, align="center"))
    drawing.legend(drawing.height - 14, sides_in(actors), actors[0].title if any(ghosts) else None)
    return drawing


def _rows(actors: Sequence[Actor], times: Array | None) -> list[Array]:
    """Each one's frames."""
    if times is not None:
        return [actor.frames_at(own) for actor, own in zip(actors, times.T, strict=True)]
    leading = keyframes(actors[0])
    return [
        _matching(leading, actors[0], actor) if ghost_for(actor, actors) else keyframes(actor)
        for actor in actors
    ]


def _matching(frames: Array, ghost: Actor, actor: Actor) -> Array:
    """The frames of `actor` that are as far through it as `frames` are through `ghost`."""
    return np.asarray((frames * (actor.frames - 1) / max(ghost.frames - 1, 1)).round().astype(int))

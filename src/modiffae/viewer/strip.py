"""A row of keyframes for each motion, with their times."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.motion import Array
from modiffae.viewer.actor import Actor, ghost_for
from modiffae.viewer.camera import camera_for
from modiffae.viewer.drawing import Drawing, Text
from modiffae.viewer.pose import Cell, draw_pose
from modiffae.viewer.tracks import footing

KEYFRAMES = 7
_LARGEST_POSE = np.array([210, 250])  # pixels, across and down
_MARGIN, _HEADING, _CAPTION, _GUTTER = 18, 44, 28, 6  # pixels


def strip(actors: Sequence[Actor]) -> Drawing:
    # Each keyframe has a floor of its own, so it needs no room to move about on.
    actors = [replace(actor, focus=footing(actor.body.points)) for actor in actors]
    camera = camera_for(actors)
    ghosts = [ghost_for(actor, actors) for actor in actors]
    leading = keyframes(actors[0])
    rows = [
        _matching(leading, ghost, actor) if ghost else keyframes(actor)
        for actor, ghost in zip(actors, ghosts, strict=True)
    ]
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
            draw_pose(
                drawing, cell, actor, frame, ghost=(ghost, leading[column]) if ghost else None
            )
            time = f"{frame / actor.rate:.2f} s"
            drawing.texts.append(Text(time, cell.centre[0], top + down + 18, align="center"))
    drawing.legend(drawing.height - 14, actors[0].title if any(ghosts) else None)
    return drawing


def _matching(frames: Array, ghost: Actor, actor: Actor) -> Array:
    """The frames of `actor` that are as far through it as `frames` are through `ghost`."""
    return np.asarray((frames * (actor.frames - 1) / max(ghost.frames - 1, 1)).round().astype(int))


def keyframes(actor: Actor) -> Array:
    """Frames spaced by how much the pose changes, so that waiting takes up little of the strip.
    One of them is the turning point: the pose farthest from the first."""
    points = actor.body.points
    seen = np.isfinite(points[..., 0]).sum(1)
    frames = np.flatnonzero(seen >= min(0.9 * seen.max(), np.median(seen[seen > 0])))
    if len(frames) <= KEYFRAMES:
        return frames
    poses = (points - footing(points)[:, None])[frames]
    steps = np.nansum(np.linalg.norm(np.diff(poses, axis=0), axis=-1), axis=1)
    progress = np.cumsum([0, *(steps + 0.25 * steps.mean() + 1e-9)])
    peak = np.nansum((poses - poses[0]) ** 2, axis=(1, 2)).argmax()
    last = KEYFRAMES - 1
    slot = int(np.clip(round(last * progress[peak] / progress[-1]), 1, last - 1))
    stops = np.linspace(0, progress[-1], KEYFRAMES)
    if 0.08 < progress[peak] / progress[-1] < 0.92:
        stops = np.interp(range(KEYFRAMES), [0, slot, last], progress[[0, peak, -1]])
    return frames[np.unique(np.abs(progress[:, None] - stops).argmin(0))]

"""Motions on the spot, side by side and on one clock."""

import math
from collections.abc import Sequence

import numpy as np

from modiffae.viewer.actor import Actor, ghost_for, sides_in
from modiffae.viewer.camera import Cell, camera_for, sample_of
from modiffae.viewer.drawing import Drawing, Text
from modiffae.viewer.pose import draw_pose

_PANEL = np.array([380, 430])  # pixels
_COLUMNS, _MARGIN, _HEADING, _FOOTER = 3, 18, 48, 36
_ROOM = _PANEL - [2 * _MARGIN, _HEADING]


class SpotFilm:
    rest = 0.0  # seconds on the last picture: an exercise ends as it begins

    def __init__(self, actors: Sequence[Actor], longest: float) -> None:
        """Beyond `longest` seconds it plays faster."""
        self.seconds = max(actor.seconds for actor in actors)
        self.speed = max(math.ceil(self.seconds / longest), 1)
        self._actors, self._camera = actors, camera_for(actors)
        low, high = self._camera.bounds([sample_of(actor) for actor in actors])
        self._scale = float((_ROOM / (high - low)).min())
        self._centre = np.array([_MARGIN, _HEADING]) + _ROOM / 2 - self._scale * (low + high) / 2

    def drawing(self, time: float) -> Drawing:
        actors = self._actors
        rows = math.ceil(len(actors) / _COLUMNS)
        columns = math.ceil(len(actors) / rows)
        ghosts = [ghost_for(actor, actors) for actor in actors]
        drawing = Drawing(int(columns * _PANEL[0]), int(rows * _PANEL[1] + _FOOTER))
        for at, (actor, ghost) in enumerate(zip(actors, ghosts, strict=True)):
            corner = _PANEL * [at % columns, at // columns]
            cell = Cell(self._camera, corner + self._centre, self._scale)
            behind = (ghost, ghost.frame_at(time)) if ghost else None
            draw_pose(drawing, cell, actor, actor.frame_at(time), ghost=behind, trails=True)
            left, top = corner + [_MARGIN, 28]
            drawing.heading(actor.title, actor.synthetic, left, top, _ROOM[0])
        baseline = drawing.height - 14
        drawing.legend(baseline, sides_in(actors), actors[0].title if any(ghosts) else None)
        clock = f"{time:.1f} s" + (f", at {self.speed}× speed" if self.speed > 1 else "")
        drawing.texts.append(Text(clock, drawing.width - _MARGIN, baseline, 12, align="right"))
        return drawing

"""Journeys in motion, in real time: the faster arrives first, and waits."""

from collections.abc import Sequence

import numpy as np

from modiffae.viewer import style
from modiffae.viewer.actor import Actor
from modiffae.viewer.camera import camera_for, sample_of
from modiffae.viewer.drawing import Drawing
from modiffae.viewer.floor import draw_ground, draw_marks, draw_shadow
from modiffae.viewer.lanes import MARGIN, Lanes
from modiffae.viewer.overview import Overview
from modiffae.viewer.pose import draw_body
from modiffae.viewer.stretch import stretches

_LARGEST_LANE = np.array([800, 290])  # pixels, for two lanes; more lanes are smaller
_EXCERPT = 8.0  # seconds


class TravelFilm:
    speed = 1  # a walk that is played faster is no longer that walk
    rest = style.REST

    def __init__(self, actors: Sequence[Actor], longest: float) -> None:
        """Beyond `longest` seconds it shows an excerpt, from one place on the routes."""
        self._actors, self._starts = actors, [0.0] * len(actors)
        self.seconds = max(actor.seconds for actor in actors)
        self._partial = self.seconds > longest
        if self._partial:
            self.seconds = _EXCERPT
            self._starts = [
                max(part.first / actor.rate, _outset(actor))
                for actor, part in zip(actors, stretches(actors), strict=True)
            ]
        largest = _LARGEST_LANE * min(2 / len(actors), 1) ** 0.5
        self._lanes = Lanes(camera_for(actors), [sample_of(actor) for actor in actors], largest, 4)
        self._maps = {
            lane: Overview(actor.route, self._lanes.width - MARGIN, self._lanes.top(lane) + 22)
            for lane, actor in enumerate(actors)
            if actor.is_followed
        }

    def drawing(self, time: float) -> Drawing:
        drawing = self._lanes.sheet(self._actors)
        for lane, (actor, start) in enumerate(zip(self._actors, self._starts, strict=True)):
            own = min(start + time, actor.seconds)
            cell, frame = self._lanes.cell(lane), actor.frame_at(own)
            focus, corners = actor.focus[frame], actor.floor_at(frame)
            draw_ground(drawing, cell, focus, corners)
            draw_shadow(drawing, cell, actor, frame, style.FAINT_SHADOW)
            words = f"{own:.1f} s" + (f" of {actor.seconds:.0f} s" if self._partial else "")
            if actor.marks:
                draw_marks(drawing, cell, actor, actor.marks.shown_at(own), focus, corners)
                words = f"{actor.route.covered[frame]:.1f} m in {words}"
            draw_body(drawing, cell, actor, frame)
            if lane in self._maps:
                self._maps[lane].draw(drawing, frame, frame)
            self._lanes.note(drawing, lane, words, lane in self._maps)
        return drawing


def _outset(actor: Actor) -> float:
    """Seconds: a moment before the body first leaves its place."""
    return float(actor.route.frames_at(np.array(0.3))) / actor.rate - 1 if actor.travels else 0

"""Journeys one above the other, at one scale, so that their strides line up."""

from collections.abc import Sequence

import numpy as np

from modiffae.motion import Array
from modiffae.viewer import style
from modiffae.viewer.actor import Actor, sides_in
from modiffae.viewer.camera import Camera, Cell
from modiffae.viewer.drawing import Drawing, Text

MARGIN, _HEADING, _FOOTER, _NARROWEST = 18, 46, 34, 560  # pixels


class Lanes:
    def __init__(
        self, camera: Camera, poses: Sequence[Array], largest: Array, caption: float
    ) -> None:
        """Room for the `poses` (..., 3) of each lane, in metres from the focus, within `largest`
        (2,) pixels and with `caption` pixels free below."""
        low, high = camera.bounds(poses)
        self._camera, self._count = camera, len(poses)
        self._scale = float((largest / (high - low)).min())
        across, down = (high - low) * self._scale
        self.width, self._height = round(max(across + 2 * MARGIN, _NARROWEST)), _HEADING + down
        self._pitch = self._height + caption
        self._centre = np.array([(self.width - across) / 2, _HEADING]) - self._scale * low

    def cell(self, lane: int) -> Cell:
        return Cell(self._camera, self._centre + [0, self.top(lane)], self._scale)

    def top(self, lane: int) -> float:
        return float(lane * self._pitch)

    def bottom(self, lane: int) -> float:
        return float(self.top(lane) + self._height)

    def sheet(self, actors: Sequence[Actor]) -> Drawing:
        """A drawing with only the titles and the legend."""
        drawing = Drawing(self.width, round(self.top(self._count) + _FOOTER))
        for lane, actor in enumerate(actors):
            room = self.width / 2 - MARGIN
            drawing.heading(actor.title, actor.synthetic, MARGIN, self.top(lane) + 28, room)
        drawing.legend(drawing.height - 14, sides_in(actors))
        drawing.texts.append(
            Text(style.FLOOR_NOTE, self.width - MARGIN, drawing.height - 14, 12, align="right")
        )
        return drawing

    def note(self, drawing: Drawing, lane: int, words: str, beside_map: bool) -> None:
        """Write opposite a lane's title."""
        right = self.width - MARGIN - (style.MAP[0] + 16 if beside_map else 0)
        drawing.texts.append(Text(words, right, self.top(lane) + 28, align="right"))

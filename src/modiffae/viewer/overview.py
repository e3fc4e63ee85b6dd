"""A small map of a whole route, for pictures that show only part of it."""

import numpy as np

from modiffae.motion import Array
from modiffae.viewer import style
from modiffae.viewer.drawing import Drawing
from modiffae.viewer.route import Route

_GRAIN = 2  # pixels: laps that agree this closely are drawn once


class Overview:
    """Seen from above, with the same direction to the right as the picture."""

    def __init__(self, route: Route, right: float, top: float) -> None:
        """`right` and `top` are its edges, in pixels."""
        self._route = route
        low, high = route.points.min(0), route.points.max(0)
        self._scale = (np.array(style.MAP) / np.maximum(high - low, 0.1)).min() * np.array([1, -1])
        self._origin = np.array([right, top]) - self._scale * high
        line = self._pixels(outline(route))
        pieces = np.stack([line[:-1], line[1:]], axis=1)
        _, kept = np.unique((pieces / _GRAIN).round().reshape(-1, 4), axis=0, return_index=True)
        self._pieces = pieces[kept]

    def draw(self, drawing: Drawing, first: int, last: int) -> None:
        """With the frames from `first` to `last` picked out, and a dot at the last."""
        drawing.lines(self._pieces, 1.5, style.INKS["route"])
        part = self._pixels(self._route.points[np.linspace(first, last, 24).astype(int)])
        drawing.lines(np.stack([part[:-1], part[1:]], axis=1), 2.5, style.INK)
        drawing.lines(part[None, [-1, -1]], 7, style.INK)

    def _pixels(self, places: Array) -> Array:
        return np.asarray(self._origin + self._scale * places)


def outline(route: Route) -> Array:
    """Enough places (places, 2) along a route to draw its map, in metres."""
    return route.at(route.stations(np.ptp(route.points, axis=0).max() / 30, 3000))

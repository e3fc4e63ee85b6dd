"""How much floor a journey gets, and which spot of it the camera stays over."""

import numpy as np

from modiffae.motion import Array
from modiffae.viewer.tracks import footing, smooth

_ROOM = 0.9  # metres that a body on the spot may stray before the camera follows it
_FREEDOM = np.array([2.4, 0.8])  # metres from the focus that a traveller may go, along and across
MARGIN = np.array([0.75, 0.5])  # metres of floor around a route
IN_FRAME = _FREEDOM + MARGIN
# Along the route the floor runs out of the picture, or it would look like a treadmill.
FLOOR_IN_SIGHT = np.array([8.0, IN_FRAME[1]])


def ground_under(places: Array) -> Array:
    """The low and high corners (2, 2) of a floor for `places` (places, 2), in metres."""
    return np.stack([places.min(0) - MARGIN, places.max(0) + MARGIN])


def focus_on_the_spot(points: Array, rate: float) -> Array:
    """(frames, 3) for a body's `points` (frames, points, 3)."""
    centre = footing(points)
    if np.ptp(centre, axis=0).max() < _ROOM:
        return np.zeros_like(centre)
    return smooth(centre, 0.6 * rate)


def focus_on_route(route: Array, ground: Array, rate: float) -> Array:
    """(frames, 3) for `route` (frames, 2): still if all the `ground` is in frame, and otherwise
    following as far as its edges."""
    slack = np.maximum(np.ptp(ground, axis=0) / 2 - IN_FRAME, 0)
    held = np.clip(route, ground.mean(0) - slack, ground.mean(0) + slack)
    return np.pad(smooth(held, rate), ((0, 0), (0, 1)))

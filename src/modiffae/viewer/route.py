"""The way that a body takes across the floor."""

from dataclasses import dataclass

import numpy as np

from modiffae.body.geometry import length, unit
from modiffae.body.landmarks import Landmarks
from modiffae.motion import Array
from modiffae.viewer.tracks import bridge, footing, smooth

_SWAY = 0.6  # seconds to each side over which a route is averaged, so that steps do not bend it
_JOURNEY = 0.9  # metres in one direction that are more than a lunge
_ROAMING = 2.0  # metres to and fro that are more than a player's footwork


@dataclass(frozen=True, eq=False)
class Route:
    points: Array  # (frames, 2) metres
    covered: Array  # (frames,) metres since the start

    @property
    def metres(self) -> float:
        return float(self.covered[-1])

    @property
    def travels(self) -> bool:
        """Whether the body goes somewhere, rather than working on the spot."""
        direct = length(self.points[-1] - self.points[0])
        farthest = length(self.points - self.points[0]).max()
        return bool(direct > max(_JOURNEY, 0.7 * self.metres) or farthest > _ROAMING)

    def at(self, metres: Array) -> Array:
        """The places (..., 2) after these `metres` (...)."""
        return np.stack([np.interp(metres, self.covered, axis) for axis in self.points.T], -1)

    def frames_at(self, metres: Array) -> Array:
        """The first frames (...) by which these `metres` (...) are covered, or else the last."""
        return np.minimum(np.searchsorted(self.covered, metres), len(self.covered) - 1)

    def stations(self, spacing: float, most: int) -> Array:
        """Even distances (stations,) from end to end, `spacing` metres apart if `most` allows."""
        return np.linspace(0, self.metres, int(np.clip(self.metres / spacing + 1, 2, most)))

    def main_direction(self) -> Array:
        """The unit vector (2,) along the route's longest axis, the way that it is first taken."""
        offsets = self.at(self.stations(0.1, 2000)) - self.points[0]
        spread = np.cov(offsets.T)
        # A round lap has no longest axis, and then the first steps decide.
        outset = unit(self.at(np.array(_JOURNEY)) - self.points[0])
        axis = np.linalg.eigh(spread + 0.05 * np.trace(spread) * np.outer(outset, outset))[1][:, 1]
        along = offsets @ axis
        return np.asarray(axis * np.sign(along[np.argmax(np.abs(along) > np.ptp(along) / 3)]))


def route_of(positions: Array, drawn: list[int], landmarks: Landmarks, rate: float) -> Route:
    """From `positions` (frames, points, 3) in metres, Z up: the way of the hips, and wherever
    they are unseen that of the `drawn` points."""
    centre = footing(positions[:, drawn])
    if hips := [*landmarks.get("left hip", ()), *landmarks.get("right hip", ())]:
        offset = positions[:, hips].mean(1) - centre
        centre = centre + np.nan_to_num(bridge(offset[:, None])[:, 0])
    points = smooth(centre[:, :2], _SWAY * rate)
    return Route(points, np.cumsum(length(np.diff(points, axis=0, prepend=points[:1]))))

"""A repetition that starts at its low point, as from a chair, seen as one that starts standing."""

from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.body import Body
from modiffae.features.clip import Clip
from modiffae.features.route import Route, split_route
from modiffae.motion import Array

RISE = 0.15  # metres that the pelvis must rise


@dataclass(frozen=True, eq=False)
class Shift:
    """A circular shift in time."""

    share: float  # of the shifted clip, at which the recorded one begins
    drift: Array  # (points, 3): the recorded clip's last pose less its first
    route: Route

    def undo(self, points: Array) -> Array:
        rolled = _roll(self.route.apply(points), round(self.share * (len(points) - 1)))
        return np.asarray(rolled + _ramp(points) * self.drift)


def rests_low(body: Body, points: Array) -> bool:
    """Whether `points` (frames, points, 3) start and end well below standing."""
    heights = points[:, body.chain.root, 2]
    return bool(body.is_human and heights.max() - heights[[0, -1]].max() > RISE)


def from_standing(body: Body, clip: Clip) -> tuple[Clip, Shift]:
    """`clip` begun in the middle of its highest stretch."""
    heights = clip.points[:, body.chain.root, 2]
    top = round(float(np.flatnonzero(heights > heights.max() - 0.2 * RISE).mean()))
    shifted, route = split_route(body, _roll(clip.points, top), clip.rate)
    shift = Shift(1 - top / (len(heights) - 1), clip.points[-1] - clip.points[0], route)
    return replace(clip, points=shifted.points), shift


def _roll(points: Array, first: int) -> Array:
    """`points` (frames, points, 3) closed into a loop, and opened again at frame `first`."""
    loop = points - _ramp(points) * (points[-1] - points[0])
    return np.concatenate([loop[first:], loop[1 : first + 1]])


def _ramp(points: Array) -> Array:
    return np.linspace(-0.5, 0.5, len(points))[:, None, None]

"""A repetition that starts at its low point, as from a chair, seen as one that starts standing."""

from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.body import Body
from modiffae.body.geometry import smoothstep
from modiffae.body.timing import sample_at
from modiffae.features.clip import Clip
from modiffae.features.route import Route, split_route
from modiffae.motion import Array

_USUAL_CROSSINGS = (0.25, 0.75)
_SITTING = 0.4  # seconds
RISE = 0.15  # metres that the pelvis must rise


@dataclass(frozen=True, eq=False)
class Shift:
    """A circular shift in time, and then a warp."""

    share: float  # of the shifted clip, at which the recorded one begins
    ends: Array  # (2, points, 3): the recorded clip's first and last pose
    route: Route
    crossings: Array  # (2,): the shares of the shifted clip at which it passed half height

    def undo(self, body: Body, points: Array) -> Array:
        """Edited `points` (frames, points, 3), which start and end on the same seat as before."""
        frames = np.arange(len(points))
        points = sample_at(points, np.interp(frames, _warp(len(points), self.crossings), frames))
        rolled = _roll(self.route.apply(points), round(self.share * (len(points) - 1)))
        heights = rolled[:, body.chain.root, 2, None, None]
        seated = 1 - smoothstep(2 * (heights - heights[0]) / max(np.ptp(heights), RISE))
        drift = _ramp(points) * (self.ends[1] - self.ends[0])
        return np.asarray(rolled + drift + seated * (self.ends.mean(0) - rolled[0]))


def rests_low(body: Body, points: Array) -> bool:
    """Whether `points` (frames, points, 3) start and end near their lowest, well below standing."""
    heights = points[:, body.chain.root, 2]
    rise = heights.max() - heights[[0, -1]].max()
    return bool(body.is_human and rise > max(RISE, 0.75 * np.ptp(heights)))


def stays_seated(body: Body, points: Array, rate: float) -> bool:
    """Whether the pelvis rests at the start of `points` (frames, points, 3) or at their end."""
    heights, count = points[:, body.chain.root, 2], max(2, round(_SITTING * rate))
    return bool(min(np.ptp(heights[:count]), np.ptp(heights[-count:])) < 0.1 * RISE)


def from_seat_to_seat(body: Body, points: Array, spans: list[Span]) -> list[Span]:
    """`spans` of `points` (frames, points, 3), each widened until the pelvis has come down."""
    heights = points[:, body.chain.root, 2]
    borders = [0, *(frame for span in spans for frame in span), len(points)]
    for at in range(0, len(borders), 2):
        if len(pause := heights[borders[at] : borders[at + 1]]):
            low = borders[at] + np.flatnonzero(pause < pause.min() + 0.1 * RISE)
            borders[at], borders[at + 1] = int(low[0]), int(low[-1]) + 1
    return list(zip(borders[1:-1:2], borders[2:-1:2], strict=True))


def from_standing(body: Body, clip: Clip) -> tuple[Clip, Shift]:
    """`clip` begun in the middle of its highest stretch, and with the usual time spent low: how
    long someone sits is no part of how they stand up."""
    heights = clip.points[:, body.chain.root, 2]
    top = round(float(np.flatnonzero(heights > heights.max() - 0.2 * RISE).mean()))
    shifted, route = split_route(body, _roll(clip.points, top), clip.rate)
    heights, last = shifted.points[:, body.chain.root, 2], len(heights) - 1
    crossings = np.flatnonzero(heights <= (heights.min() + heights.max()) / 2)[[0, -1]] / last
    crossings = np.clip(crossings, [0.05, 0.55], [0.45, 0.95])
    shift = Shift(1 - top / last, clip.points[[0, -1]], route, crossings)
    return replace(clip, points=sample_at(shifted.points, _warp(last + 1, crossings))), shift


def _warp(frames: int, crossings: Array) -> Array:
    """(frames,): where to sample, so that the shares `crossings` (2,) come at the usual ones."""
    from scipy.interpolate import PchipInterpolator

    curve = PchipInterpolator([0, *_USUAL_CROSSINGS, 1], [0, *crossings, 1])
    return np.asarray((frames - 1) * curve(np.linspace(0, 1, frames)))


def _roll(points: Array, first: int) -> Array:
    """`points` (frames, points, 3) closed into a loop, and opened again at frame `first`."""
    loop = points - _ramp(points) * (points[-1] - points[0])
    return np.concatenate([loop[first:], loop[1 : first + 1]])


def _ramp(points: Array) -> Array:
    return np.linspace(-0.5, 0.5, len(points))[:, None, None]

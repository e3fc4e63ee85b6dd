"""The body's way across the floor, kept apart from its pose. No model sees it or changes it."""

from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.binding import Binding
from modiffae.body.body import Body
from modiffae.body.geometry import TINY, length, smoothstep
from modiffae.body.human.anatomy import places
from modiffae.body.placement import Placement
from modiffae.features.clip import Clip
from modiffae.motion import Array, about_axis

_LEFT, _RIGHT = (list(places(f"{side} hip, {side} shoulder")) for side in ("left", "right"))
_END_SECONDS = 0.1  # a clip's first and last place are those of this long a stretch
_SWAY = np.radians(20)  # a turn up to this is sway and belongs to the pose; twice as much is route


@dataclass(frozen=True, eq=False)
class Route:
    """Where a repetition starts, and how it moves on at an even pace."""

    start: Placement
    travel: Array  # (3,) metres along the floor, seen from `start`
    turning: float = 0.0  # radians

    def apply(self, points: Array) -> Array:
        """A pose track (frames, points, 3) of any length, laid along this route."""
        return self.start.undo(self._progress(len(points)).undo(points))

    def remove(self, points: Array) -> Array:
        """The inverse of `apply`."""
        return self._progress(len(points)).apply(self.start.apply(points))

    def _progress(self, frames: int) -> Placement:
        shares = np.linspace(0, 1, frames)
        turn = about_axis(2, self.turning * shares) if self.turning else np.eye(3)
        return Placement(shares[:, None] * self.travel, turn)


def split_route(
    body: Body, points: Array, rate: float, binding: Binding | None = None
) -> tuple[Clip, Route]:
    """One repetition's upright `points` (frames, points, 3), as its pose and its route.

    The feet say where a human has gone, as the rest may only lean. An own body's travel is part of
    its pose, since nothing is known of how it gets about.
    """
    count = max(1, round(_END_SECONDS * rate))
    first, last = points[:count].mean(0), points[-count:].mean(0)
    start = Placement.onto(first, body.reference, body.steadiness)
    route = Route(start, np.zeros(3))
    if body.is_human:
        first, last = start.apply(first), start.apply(last)
        turn = Placement.onto(last, first, body.steadiness).turn
        angle = np.arctan2(turn[1, 0], turn[0, 0])
        angle *= smoothstep(abs(angle) / _SWAY - 1)
        here, there = (pose[list(body.feet)].mean(0) * [1, 1, 0] for pose in (first, last))
        # Both places are means, so they lie a little inside the clip's ends.
        stretch = (len(points) - 1) / max(len(points) - count, 1)
        route = Route(start, stretch * (there - about_axis(2, angle) @ here), float(angle))
    clip = Clip(route.remove(points), rate, travel=float(length(route.travel)))
    return replace(clip, absent=~binding.seen, sensor=binding.sensor) if binding else clip, route


def on_floor(points: Array) -> Array:
    """(...): the places of `points` (..., 3) on the floor, as complex numbers."""
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def in_space(places: Array, heights: Array | float = 0) -> Array:
    """(..., 3): the inverse of `on_floor`."""
    return np.stack(np.broadcast_arrays(places.real, places.imag, heights), -1)


def facing(points: Array) -> Array:
    """(frames,): the way that human `points` (frames, points, 3) face, as complex units."""
    left = on_floor(points[:, _LEFT] - points[:, _RIGHT]).sum(1)
    return np.asarray(-1j * left / (np.abs(left) + TINY))


def clip_of(body: Body, binding: Binding) -> Clip:
    """All that is in view of a bound recording, as one repetition."""
    points = binding.points[slice(*binding.in_view)]
    return split_route(body, points, binding.motion.rate, binding)[0]

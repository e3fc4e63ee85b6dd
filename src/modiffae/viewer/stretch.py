"""Which part of a long route to show."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.geometry import length
from modiffae.motion import Array
from modiffae.viewer.actor import Actor
from modiffae.viewer.route import Route

_LONGEST_WHOLE = 8.0  # metres of route that still give readable figures
_EXCERPT = 6.5  # metres
_SAME_PLACE = 1.0  # metres by which both ends together may miss those of another stretch


@dataclass(frozen=True)
class Stretch:
    first: int  # frames
    last: int

    @property
    def frames(self) -> Array:
        return np.arange(self.first, self.last + 1)

    def is_all_of(self, actor: Actor) -> bool:
        return self.first == 0 and self.last == actor.frames - 1


def stretches(actors: Sequence[Actor]) -> list[Stretch]:
    """All of a short route. Of long ones the same part of the room, wherever they share it."""
    found, leading = [], None
    for actor in actors:
        route = actor.route
        if route.metres <= _LONGEST_WHOLE or not actor.travels:
            found.append(Stretch(0, actor.frames - 1))
            continue
        ends = _matching(route, *leading) if leading else None
        if ends is None:
            ends = _clearest(actor)
        leading = leading or (route, ends)
        found.append(Stretch(*route.frames_at(ends).tolist()))
    return found


def _windows(route: Route, metres: float) -> Array:
    """Starts and ends (windows, 2) of the parts of this length, in metres along the route."""
    starts = route.stations(0.02, 50_000)
    return np.asarray(starts[starts <= route.metres - metres, None] + [0, metres])


def _clearest(actor: Actor) -> Array:
    """The ends (2,) of a part that crosses the page with no gap or halt, mid-route if it can."""
    route = actor.route
    windows = _windows(route, _EXCERPT)
    first, last = route.frames_at(windows).T
    across = (route.points[last, 0] - route.points[first, 0]) / _EXCERPT
    unseen = np.cumsum(np.isnan(actor.body.points[..., 0]).mean(1))
    frames = np.maximum(last - first, 1)
    merit = (
        np.maximum(across, -0.9 * across)  # rightward reads best
        - 2 * (unseen[last] - unseen[first]) / frames
        - 0.3 * np.abs(np.log(frames / np.median(frames)))
        - 0.1 * np.abs(windows.mean(1) / route.metres - 0.5)
    )
    # In a small room even the best part turns back, and figures would hide each other.
    metres = windows[merit.argmax(), 0] + np.linspace(0, _EXCERPT, 100)
    x = route.at(metres)[:, 0]
    return np.sort(metres[[x.argmin(), x.argmax()]])


def _matching(route: Route, other: Route, ends: Array) -> Array | None:
    """The ends (2,) of the part of `route` that lies where `other` does between `ends`."""
    windows = _windows(route, ends[1] - ends[0])
    miss = length(route.at(windows) - other.at(ends)).sum(1)
    # Of laps that pass the same place, take the one that is as far through the recording.
    apart = np.abs(windows[:, 0] - ends[0] * route.metres / other.metres)
    best = (miss + 0.02 * apart).argmin()
    return windows[best] if miss[best] < _SAME_PLACE else None

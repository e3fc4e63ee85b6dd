"""Where each foot comes down, and how far it slides while it is down.

Stillness cannot be the test of contact, as a skating foot is never still. A foot is down when the
body is passing over it and it is at its lowest.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from modiffae.body.geometry import dot, length, unit
from modiffae.body.landmarks import Landmarks
from modiffae.body.names import Side
from modiffae.body.timing import runs
from modiffae.motion import Array
from modiffae.viewer.tracks import mean_of_seen, smooth

_FROM_HEEL = {"heel": 0.0, "ankle": 0.06, "toe": 0.19}  # metres along a foot
_JITTER = 0.02  # seconds to each side over which the feet are averaged
_OVERTAKING = 0.2  # metres a second by which a swinging foot outruns the body
_SHORTEST_SWING = 0.1  # metres; less is a tracker's noise
_SHORTEST_STANCE = 0.06  # seconds
_WHOLE_STANCE = 0.4  # seconds: longer than a foot takes to come down
_LOW = 0.03  # metres above a point's lowest in one step
_SETTLED = 0.3  # metres a second from a foot's usual velocity in one step
_FAR = 100.0  # more than any height in metres, or speed in metres a second
_MOST = 4000  # footfalls of each foot, which is over an hour of walking


@dataclass(frozen=True, eq=False)
class Footfall:
    side: Side
    times: Array  # (moments,) seconds, from landing to lifting
    heel: Array  # (moments, 2) metres: where the back of the sole is
    forward: Array  # (2,) unit vector from heel to toe

    @property
    def slide(self) -> float:
        """Metres that the foot strays from where it landed."""
        return float(length(self.heel - self.heel[0]).max())


def footfalls_of(
    track: Callable[[tuple[int, ...]], Array], landmarks: Landmarks, body: Array, rate: float
) -> list[Footfall]:
    """`track` gives the mean (frames, 3) of some points, in metres with Z up. `body` (frames, 2)
    is the route. A foot needs any one of heel, ankle and toe."""
    found = []
    pace = np.gradient(body, axis=0) * rate
    facing = _facing(track, landmarks, pace)
    for side in ("left", "right"):
        parts = [part for part in _FROM_HEEL if f"{side} {part}" in landmarks]
        if not parts:
            continue
        tracks = (smooth(track(landmarks[f"{side} {part}"]), _JITTER * rate) for part in parts)
        foot = np.stack(list(tracks), axis=1)
        along = np.array([_FROM_HEEL[part] for part in parts])
        velocity = np.gradient(foot[..., :2], axis=0) * rate
        for frames, slip in list(_stances(foot[..., 2], velocity, pace, rate))[:_MOST]:
            path = np.cumsum([np.zeros(2), *(slip[1:] + slip[:-1])], axis=0) / (2 * rate)
            # The foot's shape (parts, 2) where it landed, with the slide taken out.
            sole = mean_of_seen((foot[frames, :, :2] - path[:, None]).swapaxes(0, 1))
            seen = np.isfinite(sole[:, 0])
            axis = sole[seen][-1] - sole[seen][0]
            has_toe = seen.sum() > 1 and seen[-1] and parts[-1] == "toe"
            forward = unit(axis if has_toe else facing[frames].mean(0))
            heel = (sole - along[:, None] * forward)[seen].mean(0)
            found.append(Footfall(side, frames / rate, heel + path, forward))
    return sorted(found, key=lambda footfall: footfall.times[0])


def _facing(track: Callable[[tuple[int, ...]], Array], landmarks: Landmarks, pace: Array) -> Array:
    """Vectors (frames, 2) to the front of the hips, or along the route where they are unseen."""
    if "left hip" not in landmarks or "right hip" not in landmarks:
        return pace
    leftward = track(landmarks["left hip"]) - track(landmarks["right hip"])
    front = leftward[:, [1, 0]] * [1, -1]
    return np.where(np.isfinite(front), front, pace)


def _stances(
    heights: Array, velocity: Array, pace: Array, rate: float
) -> Iterator[tuple[Array, Array]]:
    """The frames (moments,) of each stance, and the sole's velocity (moments, 2) in them. A foot
    has `heights` (frames, parts) and `velocity` (frames, parts, 2); the body's is `pace`."""
    whole = mean_of_seen(velocity)
    seen = np.isfinite(whole[:, 0])
    floor = np.percentile(np.nan_to_num(heights, nan=_FAR), 10, axis=0)
    for start, stop in runs(seen & ~_swinging(whole, pace, rate)):
        parts = velocity[start:stop]
        low = heights[start:stop] < np.fmin.reduce(heights[start:stop]) + _LOW
        if not (low := low & np.isfinite(parts[..., 0])).any():
            continue
        usual = np.median(parts[low], axis=0)
        astray = np.nan_to_num(length(parts - usual), nan=np.inf)
        # As a foot rolls from heel to toe, the slowest of its settled parts is the one that bears.
        bearing = np.where(astray < _SETTLED, length(parts), _FAR + astray).argmin(1)
        slip = parts[np.arange(len(parts)), bearing]
        down = np.flatnonzero(low.any(1) & (astray.min(1) < _SETTLED))
        if not len(down) or down[-1] - down[0] + 1 < _SHORTEST_STANCE * rate:
            continue
        # Beside a gap or an end of the recording, the lowest that is seen may be in mid-air.
        cut = start == 0 or stop == len(seen) or not (seen[start - 1] and seen[stop])
        brief = stop - start < _WHOLE_STANCE * rate
        grounded = (heights[start + down] < floor + _LOW).any(1).all()
        if grounded or not (cut and brief and length(usual) > _SETTLED):
            frames = np.arange(down[0], down[-1] + 1)
            yield start + frames, slip[frames]


def _swinging(foot: Array, body: Array, rate: float) -> Array:
    """(frames,) from the velocities (frames, 2) of a foot and of the body."""
    dragged_back = (dot(foot, body) < 0) & (length(body) > _OVERTAKING)
    swinging = (length(foot) > length(body) + _OVERTAKING) & ~dragged_back
    for start, stop in runs(swinging):
        inside = start > 0 and stop < len(foot)
        if inside and length(foot[start:stop].sum(0)) / rate < _SHORTEST_SWING:
            swinging[start:stop] = False
    return np.asarray(swinging)

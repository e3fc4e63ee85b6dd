"""Finding the calibration pose at the start or the end of a recording."""

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.body import Body
from modiffae.body.geometry import dot, length, unit
from modiffae.body.landmarks import locate
from modiffae.body.sites import SIDES
from modiffae.motion import Array
from modiffae.preparation.measures import activity

_NEEDED = [f"{side} {part}" for side in SIDES for part in ("shoulder", "elbow", "wrist")]
_OUTWARD = np.cos(np.radians(28))  # how closely an arm must follow the line of the shoulders
_LOWERED = np.cos(np.radians(60))  # and how far from it a lowered arm points
_STANDING = 0.015  # metres that the legs may move; arms are also spread for balance
_HELD = 0.3  # seconds; arms that only pass through the pose are not calibrating
_BEGINS_WITHIN = 0.5  # seconds of the recording's end
_LOWERED_WITHIN = 2.0  # seconds
_SETTLED = 0.2  # of the wrists' peak speed while they leave the pose
_SPEED_OVER = 0.04  # seconds; single frames of a fast camera are mostly noise
_LEAST_REST = 0.5  # seconds that must remain
_LEAST_ACTIVITY = 0.015  # metres that the remainder must move


def can_find_t_pose(body: Body) -> bool:
    return all(name in body.landmarks for name in _NEEDED)


def without_t_poses(body: Body, points: Array, rate: float) -> Span:
    """The frames of upright `points` (frames, points, 3) that are no calibration."""
    whole = (0, len(points))
    if not can_find_t_pose(body):
        return whole
    tracks = locate(points, {name: body.landmarks[name] for name in _NEEDED})
    spread = _arms_spread(tracks)
    wrists = np.stack([tracks[f"{side} wrist"] - tracks[f"{side} shoulder"] for side in SIDES], 1)
    legs = points[:, body.parts.get("legs", (body.chain.root,))]
    lead, tail = (_lead_in(spread[::way], wrists[::way], legs[::way], rate) for way in (1, -1))
    first, stop = lead, len(points) - tail
    if (first, stop) == whole or stop - first < _LEAST_REST * rate:
        return whole
    # Where the arms keep returning to the pose, or nothing else happens, it is the movement.
    returns = lead and tail and (spread[first:stop].min(1) > _OUTWARD).any()
    return whole if returns or activity(points[first:stop]) < _LEAST_ACTIVITY else (first, stop)


def _arms_spread(tracks: dict[str, Array]) -> Array:
    """(frames, 4): for each elbow and wrist, the cosine from pointing level and outward."""
    leftward = unit((tracks["left shoulder"] - tracks["right shoulder"]) * [1, 1, 0])
    along = [
        sign * dot(unit(tracks[f"{side} {part}"] - tracks[f"{side} shoulder"]), leftward)
        for side, sign in zip(SIDES, (1, -1), strict=True)
        for part in ("elbow", "wrist")
    ]
    return np.stack(along, 1)


def _lead_in(spread: Array, wrists: Array, legs: Array, rate: float) -> int:
    """How many frames an opening T-pose takes, with the lowering of the arms."""
    posed = spread.min(1) > _OUTWARD
    if not posed[: max(1, round(_BEGINS_WITHIN * rate))].any():
        return 0
    begins = int(posed.argmax())
    ends = begins + int(np.append(posed[begins:], False).argmin())
    if ends - begins < _HELD * rate or activity(legs[begins:ends]) > _STANDING:
        return 0
    lag = max(1, round(_SPEED_OVER * rate))
    start = max(ends - lag, 0)
    leaving = wrists[start : ends + round(_LOWERED_WITHIN * rate)]
    speed = length(leaving[lag:] - leaving[:-lag]).mean(1)
    settled = np.flatnonzero(speed < _SETTLED * np.maximum.accumulate(speed))
    lowered = [at for at in start + settled if spread[at, 1::2].max() < _LOWERED]
    return int(lowered[0]) if lowered else 0

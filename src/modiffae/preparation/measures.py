"""The few numbers by which a clip is judged, so that its frames need not be kept."""

from dataclasses import dataclass

import numpy as np

from modiffae.body.body import Body
from modiffae.features.route import split_route
from modiffae.features.sides import keyframes
from modiffae.motion import Array


@dataclass(frozen=True, eq=False)
class Measures:
    """Lengths are metres on the body of reference size, so that children compare with adults."""

    duration: float  # seconds
    activity: float
    head: float  # its lowest height over the lower foot
    keyframes: Array  # (moments, points, 3), placed


def measure(body: Body, points: Array, rate: float) -> Measures:
    """Of one clip's upright `points` (frames, points, 3)."""
    clip, _ = split_route(body, points, rate)
    heights = clip.points[..., 2]
    head = body.parts.get("head") or (int(body.reference[:, 2].argmax()),)
    legs = body.parts.get("legs", tuple(range(body.size)))
    return Measures(
        duration=clip.seconds,
        activity=activity(clip.points),
        head=float((heights[:, head].mean(1) - heights[:, legs].min(1)).min()),
        keyframes=keyframes(clip.points),
    )


def activity(points: Array) -> float:
    """The root of the mean variance in time of `points` (frames, points, 3)."""
    return float(np.sqrt(points.var(0).sum(-1).mean()))

"""The few numbers by which a clip is judged, so that its frames need not be kept."""

from dataclasses import dataclass

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.body.timing import resample
from modiffae.motion import Array

_SKETCH_MOMENTS = 8


@dataclass(frozen=True, eq=False)
class Measures:
    """Lengths are metres on the body of reference size, so that children compare with adults."""

    duration: float  # seconds
    activity: float
    head: float  # its lowest height over the lower foot
    sketch: Array  # (moments, points, 3), placed
    travel: Array  # (2,): the longest path of a left and of a right point


def measure(body: Body, points: Array, rate: float) -> Measures:
    """Of one clip's upright `points` (frames, points, 3)."""
    clip, _ = body.place(points, rate)
    heights = clip.points[..., 2]
    head = body.parts.get("head") or (int(body.reference[:, 2].argmax()),)
    legs = body.parts.get("legs", tuple(range(body.size)))
    sketch = resample(clip.points, _SKETCH_MOMENTS).astype(np.float32)
    paths = length(np.diff(sketch, axis=0)).sum(0)
    return Measures(
        duration=clip.seconds,
        activity=activity(clip.points),
        head=float((heights[:, head].mean(1) - heights[:, legs].min(1)).min()),
        sketch=sketch,
        travel=paths[np.array(body.pairs, int).reshape(-1, 2)].max(0, initial=0),
    )


def activity(points: Array) -> float:
    """The root of the mean variance in time of `points` (frames, points, 3)."""
    return float(np.sqrt(points.var(0).sum(-1).mean()))

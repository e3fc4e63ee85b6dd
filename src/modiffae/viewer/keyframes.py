"""Which moments of a motion a still picture shows."""

import numpy as np

from modiffae.motion import Array
from modiffae.viewer.actor import Actor
from modiffae.viewer.tracks import footing

KEYFRAMES = 7


def well_seen(actor: Actor) -> Array:
    """The frames in which little of the body is missing."""
    seen = np.isfinite(actor.body.points[..., 0]).sum(1)
    return np.flatnonzero(seen >= min(0.9 * seen.max(), np.median(seen[seen > 0])))


def keyframes(actor: Actor) -> Array:
    """Frames spaced by how much the pose changes, so that waiting takes up little of the strip.
    One of them is the turning point: the pose farthest from the first."""
    points, frames = actor.body.points, well_seen(actor)
    if len(frames) <= KEYFRAMES:
        return frames
    poses = (points - footing(points)[:, None])[frames]
    steps = np.nansum(np.linalg.norm(np.diff(poses, axis=0), axis=-1), axis=1)
    progress = np.cumsum([0, *(steps + 0.25 * steps.mean() + 1e-9)])
    peak = np.nansum((poses - poses[0]) ** 2, axis=(1, 2)).argmax()
    last = KEYFRAMES - 1
    slot = int(np.clip(round(last * progress[peak] / progress[-1]), 1, last - 1))
    stops = np.linspace(0, progress[-1], KEYFRAMES)
    if 0.08 < progress[peak] / progress[-1] < 0.92:
        stops = np.interp(range(KEYFRAMES), [0, slot, last], progress[[0, peak, -1]])
    return frames[np.unique(np.abs(progress[:, None] - stops).argmin(0))]

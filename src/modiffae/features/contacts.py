"""When a foot is on the floor."""

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import length, smoothstep
from modiffae.motion import Array

_LOW = (0.025, 0.05)  # metres above its standing height: surely down, surely up
_SLOW = (0.2, 0.5)  # metres a second: surely standing, surely moving


def foot_contacts(body: Body, points: Array, rate: float, heights: Array | None = None) -> Array:
    """(frames, feet) from 0 to 1: low and slow. `heights` (feet,) are this person's when down."""
    feet = points[:, list(body.feet)]
    above = feet[..., 2] - (body.foot_heights if heights is None else heights)
    reach = max(1, round(0.04 * rate))
    frames = np.arange(len(feet))
    later, earlier = np.minimum(frames + reach, len(feet) - 1), np.maximum(frames - reach, 0)
    speed = length(feet[later] - feet[earlier]) * rate / np.maximum(later - earlier, 1)[:, None]
    return np.asarray(_fading(above, *_LOW) * _fading(speed, *_SLOW))


def _fading(values: Array, start: float, end: float) -> Array:
    return 1 - smoothstep((values - start) / (end - start))

"""What a body cannot do, measured frame by frame. No model has a say in any of this.

All `points` are (frames, points, 3): metres at the reference size, Z up, with the floor at 0.
"""

from collections.abc import Sequence

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.body import Body
from modiffae.body.geometry import distances_between, frame_from, length, stack_tracks, transform
from modiffae.body.landmarks import locate
from modiffae.body.sites import SIDES
from modiffae.body.timing import gaussian_smooth, runs, thinned
from modiffae.cleanup.feet import each_foot
from modiffae.features.route import on_floor
from modiffae.features.stance import feet_of
from modiffae.motion import Array
from modiffae.segments.postures import departures

# Its base (frames, 3), its axes (frames, 3, 3) up, left and back, and its height (frames,).
Trunk = tuple[Array, Array, Array]
_DOWN, _LIFTED = 0.02, 0.05  # metres above a foot's standing height
_MOVING = 0.2  # metres a second
# Half the width and half the depth, in metres, of a core that is inside any trunk.
TRUNK = np.array([0.11, 0.075])
_AWAY, _BACK = 0.6, 0.25  # shares of a repetition's furthest departure


def skating(body: Body, points: Array, heights: Array, rate: float) -> float:
    """Metres a second along the floor that feet exceed for a quarter of the time that they are
    down. A foot that skims the floor on its way into the air or back is not down."""
    feet = gaussian_smooth(points[:, list(body.feet)], 0.05 * rate)
    above, speeds = feet[1:, :, 2] - heights, length(np.diff(feet[..., :2], axis=0)) * rate
    samples = []
    for foot in each_foot(body):
        # A foot that rolls or pivots still has one point at rest.
        lowest, speed = above[:, foot].min(1), speeds[:, foot].min(1)
        down = lowest < _DOWN
        for start, end in runs(speed > _MOVING):
            down[start:end] &= lowest[start:end].max() < _LIFTED
        samples.append(speed[down])
    ordered = np.sort(np.concatenate(samples))
    return float(ordered[3 * len(ordered) // 4]) if len(ordered) else 0.0


def skating_in_steps(
    body: Body, points: Array, belt: Array, spans: Sequence[Span], rate: float
) -> float:
    """Metres a second over the floor that each foot's slowest point stays under for a seventh of
    the time in `spans`, which even a runner's stands for. `belt` (frames,) is the floor's place."""
    feet, stride = (
        on_floor(points[:, feet_of(body)]) - belt[:, None, None],
        max(1, round(rate / 30)),
    )
    steps = np.concatenate([np.diff(feet[start:end:stride], axis=0) for start, end in spans])
    slowest = np.sort(np.abs(steps).min(-1), 0)
    return float(slowest[len(slowest) // 7].max() * rate / stride) if len(steps) else 0.0


def bone_lengths(body: Body, points: Array, seen: Array) -> Array:
    """(frames, bones) between the points that are `seen` (points,)."""
    bones = body.rigid[seen[body.rigid].all(1)] if len(body.rigid) else np.zeros((0, 2), int)
    return distances_between(points, bones)


def trunk_frames(body: Body, points: Array) -> Trunk | None:
    names = [f"{side} {part}" for part in ("hip", "shoulder") for side in SIDES]
    if not all(name in body.landmarks for name in names):
        return None
    at = locate(points, {name: body.landmarks[name] for name in names})
    left_hip, right_hip, left_shoulder, right_shoulder = at.values()
    up = (left_shoulder + right_shoulder - left_hip - right_hip) / 2
    across = left_shoulder - right_shoulder + left_hip - right_hip
    return (left_hip + right_hip) / 2, frame_from(up, across), length(up)


def depth_in_trunk(body: Body, points: Array) -> Array:
    """(frames,): metres by which an elbow, a forearm, a hand or a knee is inside the trunk."""
    trunk, at = trunk_frames(body, points), locate(points, body.landmarks)
    limbs = [at[name] for name in at if name.endswith(("elbow", "wrist", "hand", "knee"))]
    limbs += [
        (at[f"{side} elbow"] + at[f"{side} wrist"]) / 2
        for side in SIDES
        if f"{side} elbow" in at and f"{side} wrist" in at
    ]
    if trunk is None or not limbs:
        return np.zeros(len(points))
    return np.asarray(depths_in(trunk, stack_tracks(limbs)).max(1))


def in_trunk_frame(trunk: Trunk, points: Array) -> Array:
    return transform(points - trunk[0][:, None], trunk[1].swapaxes(1, 2))


def depths_in(trunk: Trunk, points: Array) -> Array:
    """(frames, points): metres, and 0 for those outside."""
    local = in_trunk_frame(trunk, points)
    sideways = (1 - length(local[..., 1:] / TRUNK)) * TRUNK.min()
    lengthways = np.minimum(local[..., 0], trunk[2][:, None] - local[..., 0])
    return np.asarray(np.minimum(sideways, lengthways).clip(0))


def excursions(body: Body, points: Array) -> int:
    """How often the body goes far from its first pose, having come back to it in between."""
    away = length(departures(body, thinned(points, 100)))
    return sum(
        bool(away[start:end].max() > _AWAY * away.max())
        for start, end in runs(away > _BACK * away.max())
    )

"""Keeping an edit's accelerations near the source's."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import maximum_filter1d

from modiffae.body.binding import Binding
from modiffae.body.geometry import length
from modiffae.body.timing import bridge_gaps, gaussian_radius, gaussian_smooth, resample
from modiffae.features.clip import Clip
from modiffae.motion import Array, Motion

_HARDER = 1.3  # times the source's peak
_GENTLE = 3.0  # metres a second squared, which is no jerk however calm the source
# Another movement has its own accelerations. A jerk is this many times what smoothing leaves.
_SUDDEN = 2.5
# Deviations of Gaussian filters, in seconds: against a sensor's noise, and those to mend a jerk by.
_NOISE, _SMOOTH, _MENDING = 0.02, 0.1, (0.03, 0.04, 0.055, 0.075, 0.1, 0.13)
_MARGIN = 0.88  # of the limit, as a file's own points lie further out than the body's


def accelerations(tracks: Array, rate: float, seconds: float = _NOISE) -> Array:
    """(frames, points) in metres a second squared, of `tracks` (frames, points, 3) with gaps, after
    a Gaussian filter of that many `seconds`."""
    second = np.pad(np.diff(bridge_gaps(tracks), 2, axis=0), ((1, 1), (0, 0), (0, 0)), "edge")
    return np.asarray(np.nan_to_num(length(gaussian_smooth(second, seconds * rate))) * rate**2)


def usual_limit(source: Array, rate: float, strength: float) -> float:
    """The peak acceleration that an edit of the tracks `source` may have."""
    return max(_HARDER * float(accelerations(source, rate).max()), _GENTLE) * max(strength, 1)


def limit_of_new_movement(tracks: Array, rate: float) -> float:
    return _SUDDEN * float(accelerations(tracks, rate, _SMOOTH).max())


def within_limits(
    binding: Binding, clips: Sequence[Clip], strength: float, same_movement: bool, retime: bool
) -> tuple[list[Clip], Array]:
    """The edited `clips`, slowed down where that is needed and allowed, and the accelerations
    (points,) that the body's points may have."""
    rate = binding.motion.rate
    limit = usual_limit(binding.worn(), rate, strength)
    if not same_movement:
        limit = max(limit, *(limit_of_new_movement(clip.points, rate) for clip in clips))
    elif retime:
        clips = [_unhurried(clip, limit) for clip in clips]
    # Points that are worked out from markers may shake more than those do.
    return list(clips), np.maximum(limit, _HARDER * accelerations(binding.points, rate).max(0))


def _unhurried(clip: Clip, limit: float) -> Clip:
    """`clip`, slowed down if its movement as a whole is too brisk for any smoothing to help."""
    slower = np.sqrt(accelerations(clip.points, clip.rate, _SMOOTH).max() / (_MARGIN**2 * limit))
    return replace(clip, points=resample(clip.points, round(len(clip.points) * max(slower, 1))))


def without_jerks(
    points: Array,
    limits: Array | float,
    touched: Array,
    rate: float,
    restore: Callable[[Array, Array], Array] = lambda points, frames: points,
) -> Array:
    """`points` (frames, points, 3) smoothed as little as will do, in those `touched` (frames,) that
    come near the `limits` (points,). `restore` mends what that deforms, given which frames."""
    for seconds in _MENDING:
        jerks = (accelerations(points, rate) > _MARGIN * limits).any(1) & touched
        if not jerks.any():
            break
        deviation = seconds * rate
        near = maximum_filter1d(jerks, 4 * gaussian_radius(deviation) + 1)
        weights = gaussian_smooth(near.astype(float), 1.5 * deviation) * touched
        # Continued through its ends, so that those stay where they are.
        reach = min(gaussian_radius(deviation), len(points) - 1)
        padded = np.pad(points, ((reach, reach), (0, 0), (0, 0)), "reflect", reflect_type="odd")
        change = np.nan_to_num(gaussian_smooth(padded, deviation)[reach:-reach] - points)
        points = points + weights[:, None, None] * change
        points[weights > 0] = restore(points[weights > 0], weights > 0)
    return points


def with_steady_markers(binding: Binding, written: Motion, limit: float, touched: Array) -> Motion:
    """A marker may jerk on a body that does not, where its segment's twist is in doubt."""
    positions, scale = written.positions.copy(), binding.world.scale
    jerks = np.flatnonzero(scale * accelerations(positions, written.rate).max(0) > _MARGIN * limit)
    for at in set(jerks.tolist()) & _columns_in(binding, written):
        positions[:, [at]] = without_jerks(positions[:, [at]], limit / scale, touched, written.rate)
    return replace(written, positions=positions)


def _columns_in(binding: Binding, written: Motion) -> set[int]:
    own = {binding.motion.names[at] for at in binding.own_columns()}
    return {at for at, name in enumerate(written.names) if name in own}

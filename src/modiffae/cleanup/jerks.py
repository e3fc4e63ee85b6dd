"""Keeping an edit's accelerations near the source's.

Peaks and limits come in pairs, in metres a second squared: for any one point, and for the mean over
the body, which a small jolt of all points shows in.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.ndimage import maximum_filter1d

from modiffae.body.binding import Binding, Posed
from modiffae.body.blocks import in_blocks
from modiffae.body.chain import Chain
from modiffae.body.geometry import TINY, length
from modiffae.body.rig_binding import RigBinding, smooth_joints
from modiffae.body.timing import (
    bridge_gaps,
    gaussian_radius,
    gaussian_smooth,
    resample,
    smooth_trend,
)
from modiffae.features.clip import Clip
from modiffae.motion import Array, Motion

_HARDER = 1.3  # times the source's peak
_GENTLE = np.array([3.0, 0.6])  # no jerk, however calm the source
_SUDDEN = (2.5, 6.0)  # a peak over what smoothing leaves of it: in exercises, and in strikes
# Deviations of Gaussian filters, in seconds: against a sensor's noise, for the movement as a whole,
# and those to mend a jerk by.
_NOISE, _SMOOTH, _MENDING = 0.005, 0.1, (0.02, 0.035, 0.055, 0.075, 0.1, 0.13)
_MARGIN = 0.88  # of a limit, as a file's own points lie further out than the body's


def accelerations(tracks: Array, rate: float, seconds: float = _NOISE) -> Array:
    """(frames, points) of `tracks` (frames, points, 3) with gaps, filtered over `seconds`."""
    tracks, margin = bridge_gaps(tracks), gaussian_radius(seconds * rate) + 2

    def of(block: slice) -> Array:
        first = max(block.start - margin, 0)
        second = np.diff(tracks[first : block.stop + margin], 2, axis=0)
        smooth = gaussian_smooth(np.concatenate([second[:1], second, second[-1:]]), seconds * rate)
        return np.fmax(length(smooth[block.start - first : block.stop - first]), 0) * rate**2

    return in_blocks(of, len(tracks))


def peaks(tracks: Array, rate: float, seconds: float = _NOISE) -> Array:
    each = accelerations(tracks, rate, seconds)
    return np.array([each.max(), each.mean(1).max()])


def smooth_peaks(tracks: Array, rate: float) -> Array:
    """Those of the movement as a whole."""
    return peaks(tracks, rate, _SMOOTH)


def limits_of(source: Array, rate: float, strength: float, new: Array | None = None) -> Array:
    """For an edit of the tracks `source`. Another movement has accelerations of its own, the
    `smooth_peaks` that are `new`, which only must not be more sudden than the source's."""
    allowed = _HARDER * peaks(source, rate)
    limits = np.maximum(allowed, _GENTLE) * max(strength, 1)
    if new is not None:
        own = smooth_peaks(source, rate)
        limits = np.maximum(limits, np.clip(allowed / (own + TINY), *_SUDDEN) * new)
    return np.asarray(limits)


def within_limits(
    binding: Binding, clips: Sequence[Clip], strength: float, same_movement: bool, retime: bool
) -> tuple[list[Clip], tuple[Array, float]]:
    """The edited `clips`, slowed down where that is needed and allowed, and the limits for the
    body's points: each one's (points,), and their mean's."""
    rate = binding.motion.rate
    new = None if same_movement else np.max([smooth_peaks(one.points, rate) for one in clips], 0)
    anywhere = limits_of(binding.worn(), rate, strength, new)[0]
    overall = limits_of(binding.points, rate, strength, new)[1]
    if same_movement and retime:
        clips = [_unhurried(clip, np.array([anywhere, overall])) for clip in clips]
    # Points that are worked out from markers may shake more than those do.
    own = _HARDER * accelerations(binding.points, rate).max(0)
    return list(clips), (np.maximum(anywhere, own), overall)


def _unhurried(clip: Clip, limits: Array) -> Clip:
    """`clip`, slowed down if its movement as a whole is too brisk for any smoothing to help."""
    slower = np.sqrt((smooth_peaks(clip.points, clip.rate) / limits).max()) / _MARGIN
    return replace(clip, points=resample(clip.points, round(len(clip.points) * max(slower, 1))))


def without_jerks(
    points: Array,
    limits: tuple[Array | float, float],
    touched: Array,
    rate: float,
    restore: Callable[[Array, Array], Array] = lambda points, frames: points,
) -> Array:
    """`points` (frames, points, 3) smoothed as little as will do, in those `touched` (frames,) that
    come near the `limits`. `restore` mends what that deforms, given which frames."""
    for seconds in _MENDING:
        each = accelerations(points, rate) / _MARGIN
        jerks = ((each > limits[0]).any(1) | (each.mean(1) > limits[1])) & touched
        if not jerks.any():
            break
        deviation = seconds * rate
        near = maximum_filter1d(jerks, 4 * gaussian_radius(deviation) + 1)
        weights = gaussian_smooth(near.astype(float), 1.5 * deviation) * touched
        change = np.nan_to_num(smooth_trend(points, deviation) - points)
        points = points + weights[:, None, None] * change
        points[weights > 0] = restore(points[weights > 0], weights > 0)
    return points


def with_steady_markers(binding: Binding, written: Motion, limits: Array, touched: Array) -> Motion:
    """A marker may jerk on a body that does not, where its segment's twist is in doubt."""
    names = {binding.motion.names[at] for at in binding.own_columns()}
    own = [at for at, name in enumerate(written.names) if name in names]
    positions, (anywhere, overall) = written.positions.copy(), limits / binding.world.scale
    # Each alone at first, so that the others keep their snap.
    jerking = accelerations(positions[:, own], written.rate).max(0) > _MARGIN * anywhere
    for group in (*([at] for at in compress(own, jerking)), own):
        both = anywhere, overall if group is own else np.inf
        positions[:, group] = without_jerks(positions[:, group], both, touched, written.rate)
    return replace(written, positions=positions)


def with_steady_carriers(
    binding: RigBinding, written: Motion, limits: Array, posed: Posed
) -> Motion:
    """A kept part swings on the joints above it, whose twist no point of their own shows. With
    none kept it is a limb that jerks, as a knee does that snaps straight between far frames."""
    rig, own = written.rig, binding.own_columns()
    assert rig
    held = [at for at, segment in binding.driven.items() if segment in posed.held]
    paths = Chain(tuple(joint.parent for joint in rig.joints)).paths
    hardest = accelerations(written.positions[:, own], written.rate).max(0) * binding.world.scale
    jerking = list(compress(own, hardest > limits[0]))
    above = paths[held].sum(0) if held else paths[jerking].sum(0) + paths[:, jerking].sum(1)
    carriers = [at for at in own[1:] if above[at] and at not in held]
    for seconds in _MENDING if carriers else ():
        steady = smooth_joints(rig, carriers, seconds * written.rate, posed.touched)
        written = replace(written, rig=steady, positions=steady.world_pose()[0])
        if (peaks(written.positions[:, own], written.rate) * binding.world.scale < limits).all():
            break
    return written

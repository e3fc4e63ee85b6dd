"""From joined repetitions to points that obey the floor and the body again."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import minimum_filter1d

from modiffae.body.binding import Binding, Posed
from modiffae.body.body import Body
from modiffae.body.geometry import length, smoothstep
from modiffae.body.timing import gaussian_radius, gaussian_smooth, sample_at
from modiffae.cleanup.collisions import clear_arms, lift_for_sunk_knees
from modiffae.cleanup.feet import floor_travel, lift_for_sunk_feet, plant_feet, standing_heights
from modiffae.cleanup.hands import keep_touching
from modiffae.cleanup.hinges import straighten
from modiffae.cleanup.jerks import without_jerks
from modiffae.cleanup.keeping import TIMING, held_segments, keep_parts
from modiffae.cleanup.rigidity import restore_rigid, rigid_distances
from modiffae.motion import Array
from modiffae.segments.joining import Joined

# Clean-up grows with the edit, so that a faint edit leaves the recording nearly as it was.
_FULL_CLEANUP = 0.01  # metres
_NEW_MOVEMENT = 0.1
_CLEARING_ROUNDS = 3


def clean_up(
    body: Body,
    binding: Binding,
    joined: Joined,
    kept: frozenset[str] = frozenset(),
    unknown_arms: Sequence[str] = (),
    limits: tuple[Array, float] | None = None,
) -> Posed:
    """The `kept` parts stay as they were, and hands of `unknown_arms` stay on what they touch.
    Jerks are smoothed where they come near the `limits` of acceleration."""
    body, rate = body.showing(binding.seen), binding.motion.rate
    source = sample_at(binding.points, joined.times)
    moved = length(joined.points - source).mean(1)
    amount, settled = (_amount(moved, metres, rate) for metres in (_FULL_CLEANUP, _NEW_MOVEMENT))
    if kept - {TIMING}:
        settled = np.zeros_like(settled)
    distances = rigid_distances(body, binding.points, joined.times, settled)
    points = straighten(body, joined.points, source)
    if body.feet:
        heights, floor = standing_heights(body, source), floor_travel(body, source, rate)
        points = plant_feet(body, points - floor, source, heights, amount, rate) + floor
    # A straight leg that has no room for its length buckles, and may do so backwards.
    points = straighten(body, restore_rigid(body, points, distances), source, ["knee"])
    # A strong edit deforms a foot, which may sink again as it gets its shape back.
    lift = lift_for_sunk_feet(body, points, heights, amount) if body.feet else np.zeros(1)
    if body.is_human:
        lift = lift + amount[:, None] * lift_for_sunk_knees(body, points, source, rate)
    if lift.any():
        points[..., 2] += lift
        points = restore_rigid(body, points, distances)
    points = keep_touching(
        _arms_clear(body, points, source, amount, rate), source, unknown_arms, rate
    )
    parts = kept - {TIMING}
    if limits is not None:
        # A kept part rides on an edited one, which may shake it.
        points = keep_parts(body, points, source, kept) if parts else points
        smooth = without_jerks(
            points,
            limits,
            moved > 1e-7,
            rate,
            lambda part, frames: restore_rigid(body, part, distances[:, frames]),
        )
        # Smoothing cuts corners, also through a joint's limit or the trunk.
        if smooth is not points:
            points = _arms_clear(body, straighten(body, smooth, source), source, amount, rate)
    if parts:
        points = keep_touching(keep_parts(body, points, source, kept), source, unknown_arms, rate)
    return Posed(points, joined.times, settled, moved > 1e-7, held_segments(body, kept))


def _arms_clear(body: Body, points: Array, source: Array, amount: Array, rate: float) -> Array:
    for _ in range(_CLEARING_ROUNDS * body.is_human):
        if (cleared := clear_arms(body, points, source, rate)) is points:
            break
        points = points + amount[:, None, None] * (cleared - points)
        points = straighten(body, points, source, ["elbow"])
    return points


def _amount(moved: Array, metres: float, rate: float) -> Array:
    """(frames,): rises smoothly from 0 where nothing `moved` (frames,), to 1 at `metres`."""
    amount = smoothstep(moved / metres) * (moved > 1e-7)
    if amount.min() == 1:
        return np.asarray(amount)
    # Eroded by the filter's radius first, so that it stays 0 where it is 0.
    deviation = 0.15 * rate
    eroded = minimum_filter1d(amount, 2 * gaussian_radius(deviation) + 1, mode="nearest")
    return gaussian_smooth(eroded, deviation)

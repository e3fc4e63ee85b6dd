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


def clean_up(
    body: Body,
    binding: Binding,
    joined: Joined,
    kept: frozenset[str] = frozenset(),
    unknown_arms: Sequence[str] = (),
    limits: Array | None = None,
) -> Posed:
    """The `kept` parts stay as they were, and hands of `unknown_arms` stay on what they touch.
    Jerks are smoothed where they come near the `limits` (points,) of acceleration."""
    body, rate = body.showing(binding.seen), binding.motion.rate
    source = sample_at(binding.points, joined.times)
    moved = length(joined.points - source).mean(1)
    amount, settled = (_amount(moved, metres, rate) for metres in (_FULL_CLEANUP, _NEW_MOVEMENT))
    if kept - {TIMING}:
        settled = np.zeros_like(settled)
    distances = rigid_distances(body, source, settled)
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
    if body.is_human:
        points += amount[:, None, None] * (clear_arms(body, points, source, rate) - points)
    points = keep_touching(points, source, unknown_arms, rate)
    if limits is not None:
        points = without_jerks(
            points,
            limits,
            moved > 1e-7,
            rate,
            lambda smooth, frames: restore_rigid(body, smooth, distances[:, frames]),
        )
    if kept - {TIMING}:
        points = keep_touching(keep_parts(body, points, source, kept), source, unknown_arms, rate)
    return Posed(points, joined.times, settled, moved > 1e-7, held_segments(body, kept))


def _amount(moved: Array, metres: float, rate: float) -> Array:
    """(frames,): rises smoothly from 0 where nothing `moved` (frames,), to 1 at `metres`."""
    amount = smoothstep(moved / metres) * (moved > 1e-7)
    if amount.min() == 1:
        return np.asarray(amount)
    # Eroded by the filter's radius first, so that it stays 0 where it is 0.
    deviation = 0.15 * rate
    eroded = minimum_filter1d(amount, 2 * gaussian_radius(deviation) + 1, mode="nearest")
    return gaussian_smooth(eroded, deviation)

"""From joined repetitions to points that obey the floor and the body again."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import minimum_filter1d

from modiffae.body.binding import Binding, Posed
from modiffae.body.blocks import in_blocks
from modiffae.body.body import Body
from modiffae.body.geometry import TINY, length, smoothstep
from modiffae.body.placement import Placement
from modiffae.body.timing import gaussian_radius, gaussian_smooth, sample_at
from modiffae.cleanup.collisions import clear_arms, lift_for_sunk_knees
from modiffae.cleanup.feet import floor_travel, lift_for_sunk_feet, plant_feet, standing_heights
from modiffae.cleanup.footfalls import plant_steps, with_own_feet
from modiffae.cleanup.hands import keep_touching
from modiffae.cleanup.hinges import straighten
from modiffae.cleanup.jerks import without_jerks
from modiffae.cleanup.keeping import STEPS, TIMING, held_segments, keep_parts
from modiffae.cleanup.rigidity import restore_rigid, rigid_distances
from modiffae.cleanup.steps import take_steps
from modiffae.features.route import in_space
from modiffae.features.stance import feet_of
from modiffae.motion import Array
from modiffae.segments.joining import Joined
from modiffae.segments.laying import Laid
from modiffae.segments.pacing import Restriding
from modiffae.segments.strides import placement

# Clean-up grows with the edit, so that a faint edit leaves the recording nearly as it was.
_FULL_CLEANUP = 0.01  # metres
_NEW_MOVEMENT = 0.1
_CLEARING_ROUNDS = 3
_FIRMLY = 0.3  # the strength from which a walk's feet are fully planted


def clean_up(
    body: Body,
    binding: Binding,
    joined: Joined,
    kept: frozenset[str] = frozenset(),
    unknown_arms: Sequence[str] = (),
    limits: tuple[Array, float] | None = None,
    footwork: bool = False,
) -> Posed:
    """The `kept` parts stay as they were, and hands of `unknown_arms` stay on what they touch.
    Jerks are smoothed where they come near the `limits` of acceleration. With `footwork`, feet that
    cannot be planted take steps."""
    body, rate = body.showing(binding.seen), binding.motion.rate
    source = sample_at(binding.points, joined.times)
    moved = in_blocks(lambda at: length(joined.points[at] - source[at]).mean(1), len(source))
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
    if footwork and body.is_human:
        points = take_steps(body, points - floor, source - floor, heights, amount, rate) + floor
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


def clean_up_walk(edit: Restriding, laid: Laid, reach: Array, kept: frozenset[str]) -> Array:
    """The points (frames, points, 3) of new strides in the room. Their legs sweep `reach` (frames,)
    times as far as they were laid."""
    body, rate, amount = edit.walk.body, edit.walk.rate, laid.amount
    pose = straighten(body, with_own_feet(laid.pose, laid.source), laid.source)
    pose = _arms_clear(body, pose, laid.source, amount, rate)
    if kept - {TIMING, STEPS}:
        pose = keep_parts(body, pose, laid.source, kept)
    placed = placement(laid.route, laid.heading, 0 * laid.floor)
    points = placed.undo(pose)
    if "legs" not in kept:
        feet = feet_of(body)
        back = pose[:, feet[:, 0], 1] - pose[:, feet[:, 0], 1].mean(0)
        wanted = ((reach[:, None] - 1) * back)[..., None] * placed.turn[:, None, :, 1]
        # On a ramp, the floor is higher under the foot that is ahead.
        slope = np.gradient(laid.floor) / (np.abs(np.gradient(laid.route)) + TINY)
        ramp, was = (
            -slope.clip(-0.3, 0.3)[:, None, None] * each[:, feet, 1] for each in (pose, laid.source)
        )
        heights = np.quantile(laid.source[:, feet, 2] - was, 0.1, axis=0) + ramp
        arrays = [points, wanted, laid.contacts, heights, amount * min(1, edit.strength / _FIRMLY)]
        planted = plant_steps(body, rate, *_thrice(arrays, placed) if edit.loops else arrays)
        points = planted[len(points) - 1 : 2 * len(points) - 1] if edit.loops else planted
    if edit.loops:
        # What the source leaves between its ends stays, and no more.
        apart = np.diff(placed.apply(points)[[0, -1]] - edit.walk.pose[[0, -1]], axis=0)
        points = placed.undo(
            placed.apply(points) - np.linspace(-0.5, 0.5, len(points))[:, None, None] * apart
        )
    return np.asarray(points + in_space(laid.belt, laid.floor)[:, None])


def _thrice(arrays: Sequence[Array], placed: Placement) -> list[Array]:
    """A loop's points, shifts and weights with another round before and after, so that its feet
    are planted alike at both ends."""
    points, shifts, *weights = arrays
    first, last = (Placement(placed.origin[at], placed.turn[at]) for at in (0, -1))
    turn = first.turn @ last.turn.T
    rounds = [
        (first.undo(last.apply(points)), points, last.undo(first.apply(points))),
        (shifts @ turn.T, shifts, shifts @ turn),
        *((each,) * 3 for each in weights),
    ]
    return [np.concatenate([earlier[:-1], own, later[1:]]) for earlier, own, later in rounds]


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

"""Making edited points obey the floor and the body again."""

import numpy as np
from scipy.ndimage import minimum_filter1d

from modiffae.body.body import Body
from modiffae.body.geometry import dot, smoothstep
from modiffae.body.hinges import straighten
from modiffae.body.knees import knee_leads
from modiffae.body.timing import blur, blur_reach
from modiffae.editing.feet import lift_for_sunk_feet, plant_feet, standing_heights
from modiffae.editing.rigidity import restore_rigid
from modiffae.motion import Array


def amount_of_change(moved: Array, metres: float, rate: float) -> Array:
    """(frames,): rises smoothly from 0 where nothing `moved` (frames,), to 1 at `metres`."""
    amount = smoothstep(moved / metres) * (moved > 1e-7)
    if amount.min() == 1:
        return np.asarray(amount)
    # Worn away by as much as the blur spreads it, so that it stays 0 where it is 0.
    deviation = 0.15 * rate
    return blur(minimum_filter1d(amount, 2 * blur_reach(deviation) + 1, mode="nearest"), deviation)


def clean_up(body: Body, points: Array, source: Array, amount: Array, rate: float) -> Array:
    """Edited `points` (frames, points, 3), put right by each frame's `amount` (frames,)."""
    points = straighten(body, points, source)
    if not body.feet:
        return restore_rigid(body, unbend_knees(body, points, source), source)
    heights = standing_heights(body, source)
    points = plant_feet(body, points, source, heights, amount, rate)
    points = restore_rigid(body, unbend_knees(body, points, source), source)
    # A strong edit deforms a foot, which may sink again as it gets its shape back.
    lift = lift_for_sunk_feet(body, points, heights, amount)
    if not lift.any():
        return points
    points[..., 2] += lift
    return restore_rigid(body, points, source)


def unbend_knees(body: Body, points: Array, source: Array) -> Array:
    """Push forward any knee that is further back than in the source or the training clips."""
    limits = knee_leads(source, body.landmarks)
    points = points.copy()
    for knee, (lead, ahead) in knee_leads(points, body.landmarks).items():
        short = np.maximum(min(body.knee_limit, limits[knee][0].min()) - lead, 0)
        if short.any():
            push = (short / np.maximum(dot(ahead, ahead), 0.5))[:, None] * ahead
            points[:, list(body.landmarks[knee])] += push[:, None]
    return points

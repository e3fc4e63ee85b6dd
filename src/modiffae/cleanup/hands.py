"""Hands that rest on the body stay on it."""

from collections.abc import Sequence

import numpy as np

from modiffae.body.geometry import length, smoothstep, two_bone_joint, unit
from modiffae.body.human.anatomy import INDEX, SEGMENTS, both_sides
from modiffae.body.timing import gaussian_smooth
from modiffae.features.descriptors import ARM_POINTS
from modiffae.motion import Array

# What a hand may rest on, and the metres from its axis within which a wrist or hand touches it.
_SURFACES = {"pelvis": 0.17, "abdomen": 0.2, "chest": 0.2, "head": 0.15} | dict.fromkeys(
    both_sides("? thigh"), 0.11
)
_LETTING_GO = 0.1  # metres further out, a hand is free


def keep_touching(points: Array, source: Array, arms: Sequence[str], rate: float) -> Array:
    """Human `points` (frames, points, 3), with each of the `arms` bent so that its hand lies on
    the body where it does in `source`."""
    if not arms:
        return points
    surfaces = np.array([SEGMENTS.names.index(name) for name in _SURFACES])
    before, after = (
        SEGMENTS.frames(each).take(surfaces, 0 * surfaces) for each in (source, points)
    )
    points = np.copy(points)
    for arm in arms:
        elbow, *hand = ARM_POINTS[arm]
        shoulder = INDEX[arm.replace("arm", "shoulder")]
        local = np.array([before.to_local(source[:, at, None]) for at in hand])
        aside = local[:2].copy()
        aside[..., 0] -= np.clip(aside[..., 0], 0, before.lengths)
        away = length(aside).min(0) - list(_SURFACES.values())
        weights = np.exp((away.min(1, keepdims=True) - away) / 0.02)
        weights *= (1 - smoothstep(away.min(1) / _LETTING_GO))[:, None] / weights.sum(1)[:, None]
        weights = gaussian_smooth(weights, 0.1 * rate)
        free = points[:, hand].swapaxes(0, 1)
        wanted = free + (weights[..., None] * (after.to_world(local) - free[:, :, None])).sum(2)
        top, middle = points[:, shoulder], points[:, elbow]
        upper, lower = length(middle - top), length(free[0] - middle)
        points[:, elbow] = two_bone_joint(
            top, wanted[0], upper, lower, middle - (top + free[0]) / 2
        )
        wrist = points[:, elbow] + lower[:, None] * unit(wanted[0] - points[:, elbow])
        reaches = length(free - free[0])[..., None] * unit(wanted - wanted[0])
        points[:, hand] = (wrist + reaches).swapaxes(0, 1)
    return points

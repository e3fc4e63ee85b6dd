"""Joint angles as a coach reads them, from landmarks."""

import numpy as np

from modiffae.body.landmarks import Landmarks, locate
from modiffae.body.sites import SIDES
from modiffae.motion import Array


def joint_angles(points: Array, landmarks: Landmarks, up: Array) -> dict[str, Array]:
    """Degrees (frames,) from upright standing, for each joint whose landmarks are there.

    "trunk" is its lean from the vertical `up` (3,). Hips and shoulders are measured against the
    trunk, in whatever plane they move.
    """
    at = locate(points, landmarks)
    angles = {}
    girdles = [f"{side} {part}" for part in ("shoulder", "hip") for side in SIDES]
    down = None
    if all(name in at for name in girdles):
        down = at[girdles[2]] + at[girdles[3]] - at[girdles[0]] - at[girdles[1]]
        angles["trunk"] = between(-down, up)
    for side in SIDES:
        for limb in (("hip", "knee", "ankle"), ("shoulder", "elbow", "wrist")):
            top, middle, end = (f"{side} {part}" for part in limb)
            if top in at and middle in at:
                if down is not None:
                    angles[top] = between(at[middle] - at[top], down)
                if end in at:
                    angles[middle] = between(at[middle] - at[top], at[end] - at[middle])
    return angles


def between(first: Array, second: Array) -> Array:
    """Degrees between vectors (..., 3)."""
    sine = np.linalg.norm(np.cross(first, second), axis=-1)
    return np.asarray(np.degrees(np.arctan2(sine, (first * second).sum(-1))))

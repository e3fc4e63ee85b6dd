"""Joint angles as a coach reads them, from landmarks."""

import numpy as np

from modiffae.body.geometry import cross, dot, length, perpendicular, unit
from modiffae.body.human.completion import OUTWARDS
from modiffae.body.human.hinge_axes import knee_axis
from modiffae.body.landmarks import Landmarks, locate
from modiffae.body.sites import SIDES
from modiffae.motion import Array

_BONES = (("hip", "knee"), ("knee", "ankle"), ("shoulder", "elbow"), ("elbow", "wrist"))
Tracks = dict[str, Array]  # (frames, 3), by landmark


def joint_angles(points: Array, landmarks: Landmarks, up: Array) -> dict[str, Array]:
    """Degrees (frames,) from upright standing, for each joint whose landmarks are there.

    The trunk and the pelvis are measured against the vertical `up` (3,), and hips and shoulders
    against the trunk. Forwards, to the left and outwards are positive, as is a knee's flexion.
    A shoulder's own angle is the arm's elevation in any plane, as no plane holds an arm overhead.
    """
    at = locate(points, landmarks)
    angles: dict[str, Array] = {}
    hips, shoulders = (_across(at, part) for part in ("hip", "shoulder"))
    hand = 1.0 if hips is None else _handedness(at, cross(hips, np.asarray(up)))
    spine = None
    if hips is not None and shoulders is not None:
        spine = unit(np.add(*(at[f"{side} shoulder"] - at[f"{side} hip"] for side in SIDES)))
        angles |= _trunk(spine, hips, shoulders, np.asarray(up), hand)
    for side in SIDES:
        thigh, shank, upper, lower = (
            unit(at[f"{side} {end}"] - at[f"{side} {top}"])
            if f"{side} {top}" in at and f"{side} {end}" in at
            else None
            for top, end in _BONES
        )
        if thigh is not None and spine is not None and hips is not None:
            left = perpendicular(hips, spine)
            angles[f"{side} hip"] = _angle(
                hand * dot(thigh, cross(left, spine)), -dot(thigh, spine)
            )
            angles[f"{side} hip, outwards"] = OUTWARDS[side] * _out_of_plane(thigh, left)
        if thigh is not None and shank is not None:
            angles[f"{side} knee"] = _knee(thigh, shank, None if hips is None else hand * hips)
        if upper is not None and spine is not None and shoulders is not None:
            ahead = hand * unit(cross(shoulders, spine))
            angles[f"{side} shoulder"] = between(upper, -spine)
            angles[f"{side} shoulder, forwards"] = _out_of_plane(upper, ahead)
        if upper is not None and lower is not None:
            angles[f"{side} elbow"] = between(upper, lower)
    return angles


def _across(at: Tracks, part: str) -> Array | None:
    """Unit vectors (frames, 3) from the right `part` to the left one."""
    left, right = (at.get(f"{side} {part}") for side in SIDES)
    return None if left is None or right is None else unit(left - right)


def _handedness(at: Tracks, ahead: Array) -> float:
    """-1 if the toes point against `ahead` (frames, 3): the axes are then left-handed."""
    feet = [(f"{side} toe", f"{side} ankle") for side in SIDES]
    along = [dot(at[toe] - at[ankle], ahead) for toe, ankle in feet if toe in at and ankle in at]
    return -1.0 if np.nansum(along) < 0 else 1.0


def _trunk(spine: Array, hips: Array, shoulders: Array, up: Array, hand: float) -> dict[str, Array]:
    left = perpendicular(hips, up)
    below, above = perpendicular(hips, spine), perpendicular(shoulders, spine)
    return {
        "trunk": _angle(hand * dot(spine, cross(left, up)), dot(spine, up)),
        "trunk, to the left": _out_of_plane(spine, left),
        "trunk, twisted left": _angle(hand * dot(cross(below, above), spine), dot(below, above)),
        "pelvis, to the left": -_out_of_plane(hips, up),
    }


def _knee(thigh: Array, shank: Array, left: Array | None) -> Array:
    """Only the way to the body's `left` (frames, 3) tells a backward bend from a forward one."""
    if left is None:
        return between(thigh, shank)
    axis = unit(knee_axis(thigh, shank, left - dot(left, thigh)[:, None] * thigh))
    signed = _angle(dot(cross(thigh, shank), axis), dot(thigh, shank))
    return np.where(np.isnan(signed), between(thigh, shank), signed)


def _angle(sine: Array, cosine: Array) -> Array:
    return np.asarray(np.degrees(np.arctan2(sine, cosine)))


def _out_of_plane(direction: Array, normal: Array) -> Array:
    return np.asarray(90 - between(direction, normal))


def between(first: Array, second: Array) -> Array:
    """Degrees between vectors (..., 3)."""
    return _angle(length(cross(first, second)), dot(first, second))

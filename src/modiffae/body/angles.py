"""Joint angles as a coach reads them, from landmarks."""

import numpy as np

from modiffae.body.geometry import cross, dot, length, perpendicular, stack_tracks, unit
from modiffae.body.human.completion import OUTWARDS
from modiffae.body.human.hinge_axes import knee_axis
from modiffae.body.landmarks import Landmarks, locate
from modiffae.body.sites import SIDES
from modiffae.motion import Array

_PARTS = ("hip", "knee", "ankle", "toe", "shoulder", "elbow", "wrist")
_TRUNK = {f"{side} {part}" for side in SIDES for part in ("hip", "shoulder")}
_OUTWARDS = np.array([OUTWARDS[side] for side in SIDES])


def joint_angles(points: Array, landmarks: Landmarks, up: Array) -> dict[str, Array]:
    """Degrees (frames,) from upright standing, for each joint whose landmarks are there.

    The trunk and the pelvis are measured against the vertical `up` (3,), and hips and shoulders
    against the trunk. Forwards, to the left and outwards are positive, as is a knee's flexion.
    A shoulder's own angle is the arm's elevation in any plane, as no plane holds an arm overhead.
    """
    at, absent = locate(points, landmarks), np.full((len(points), 3), np.nan)
    # (frames, sides, 3) each
    hip, knee, ankle, toe, shoulder, elbow, wrist = (
        stack_tracks([at.get(f"{side} {part}", absent) for side in SIDES]) for part in _PARTS
    )
    thigh, shank, upper, lower = map(
        unit, (knee - hip, ankle - knee, elbow - shoulder, wrist - elbow)
    )
    # (frames, 1, 3) each
    hips, shoulders = (unit(each[:, :1] - each[:, 1:]) for each in (hip, shoulder))
    spine, up = unit((shoulder - hip).sum(1, keepdims=True)), np.asarray(up)
    # Toes that point backwards tell of left-handed axes.
    hand = -1.0 if np.nansum(dot(toe - ankle, cross(hips, up))) < 0 else 1.0
    left, ahead = perpendicular(hips, spine), hand * unit(cross(shoulders, spine))
    flexion = _angle(hand * dot(thigh, cross(left, spine)), -dot(thigh, spine))
    # Each with the parts of its own side that it needs, and other landmarks.
    sided: tuple[tuple[str, Array, list[str], set[str]], ...] = (
        ("hip", flexion, ["knee"], _TRUNK),
        ("hip, outwards", _OUTWARDS * _out_of_plane(thigh, left), ["knee"], _TRUNK),
        ("knee", _knee(thigh, shank, hand * hips), ["hip", "knee", "ankle"], set()),
        ("shoulder", between(upper, -spine), ["elbow"], _TRUNK),
        ("shoulder, forwards", _out_of_plane(upper, ahead), ["elbow"], _TRUNK),
        ("elbow", between(upper, lower), ["shoulder", "elbow", "wrist"], set()),
    )
    trunk = _trunk(spine, hips, shoulders, up, hand) if at.keys() >= _TRUNK else {}
    return {name: both[:, 0] for name, both in trunk.items()} | {
        f"{side} {name}": both[:, column]
        for column, side in enumerate(SIDES)
        for name, both, parts, others in sided
        if at.keys() >= others | {f"{side} {part}" for part in parts}
    }


def _trunk(spine: Array, hips: Array, shoulders: Array, up: Array, hand: float) -> dict[str, Array]:
    left = perpendicular(hips, up)
    below, above = perpendicular(hips, spine), perpendicular(shoulders, spine)
    return {
        "trunk": _angle(hand * dot(spine, cross(left, up)), dot(spine, up)),
        "trunk, to the left": _out_of_plane(spine, left),
        "trunk, twisted left": _angle(hand * dot(cross(below, above), spine), dot(below, above)),
        "pelvis, to the left": -_out_of_plane(hips, up),
    }


def _knee(thigh: Array, shank: Array, left: Array) -> Array:
    """Only the way to the body's `left`, where known, tells a backward bend from a forward one."""
    axis = unit(knee_axis(thigh, shank, left - dot(left, thigh)[..., None] * thigh))
    signed = _angle(dot(cross(thigh, shank), axis), dot(thigh, shank))
    return np.where(np.isnan(signed), between(thigh, shank), signed)


def _angle(sine: Array, cosine: Array) -> Array:
    return np.asarray(np.degrees(np.arctan2(sine, cosine)))


def _out_of_plane(direction: Array, normal: Array) -> Array:
    return np.asarray(90 - between(direction, normal))


def between(first: Array, second: Array) -> Array:
    """Degrees between vectors (..., 3)."""
    return _angle(length(cross(first, second)), dot(first, second))

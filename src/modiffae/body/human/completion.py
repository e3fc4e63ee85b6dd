"""Standing in for the points that a file lacks, so that every segment has a frame."""

import numpy as np

from modiffae.body.geometry import cross, length, perpendicular, stack_tracks, two_bone_joint, unit
from modiffae.body.human.anatomy import POINTS
from modiffae.body.human.hinge_axes import elbow_axis, knee_axis
from modiffae.body.sites import SIDES
from modiffae.motion import Array

Joints = dict[str, Array]  # tracks (frames, 3) by the human body's names: metres, Z up
UP = np.array([0.0, 0.0, 1.0])
CHEST_SHARE = 0.62  # of the way from the pelvis to the neck
OUTWARDS = dict(zip(SIDES, (1, -1), strict=True))


def complete(joints: Joints) -> Array:
    """All points (frames, points, 3), from at least the hips, knees and ankles.

    An absent point takes a neutral place on those around it, so its limb neither bends nor twists.
    """
    at = joints | {"pelvis": _pelvis(joints)}
    if not at.keys() >= set(POINTS):
        _add_absent(at)
    return stack_tracks([at[name] for name in POINTS])


def _pelvis(at: Joints) -> Array:
    return np.asarray((at["left hip"] + at["right hip"]) / 2)


def _add_absent(at: Joints) -> None:
    left, up, ahead = add_trunk(at)
    at.setdefault("head", at["neck"] + 0.18 * up)
    if "face" not in at:
        at["face"] = at["head"] + 0.1 * perpendicular(ahead, unit(at["head"] - at["neck"]))
    for side in SIDES:
        _arm(at, side, OUTWARDS[side] * left, up, ahead)
        _foot(at, side)


def neck_between(shoulders: tuple[Array, Array], pelvis: Array) -> Array:
    middle = (shoulders[0] + shoulders[1]) / 2
    return np.asarray(middle + 0.04 * unit(middle - pelvis))


def middle_joint(top: Array, end: Array, towards: Array) -> Array:
    """A knee or elbow (frames, 3) for a limb that is straight when its ends are furthest apart."""
    half = np.asarray(0.505 * np.quantile(length(end - top), 0.98))
    return two_bone_joint(top, end, half, half, towards)


def add_trunk(at: Joints) -> tuple[Array, Array, Array]:
    """Adds the trunk's points, and gives the chest's axes: left, up and ahead."""
    pelvis = at["pelvis"] = _pelvis(at)
    hips = left = unit(at["left hip"] - at["right hip"])
    if "left shoulder" in at and "right shoulder" in at:
        shoulders = at["left shoulder"], at["right shoulder"]
        left = unit(shoulders[0] - shoulders[1])
        if "neck" not in at:
            at["neck"] = neck_between(shoulders, pelvis)
    if "neck" not in at:
        tilt = cross(at["pelvis front"] - pelvis, hips) if "pelvis front" in at else UP
        at["neck"] = pelvis + 0.52 * unit(tilt)
    at.setdefault("chest", pelvis + CHEST_SHARE * (at["neck"] - pelvis))
    if "pelvis front" not in at:
        at["pelvis front"] = pelvis + 0.1 * unit(cross(hips, at["chest"] - pelvis))
    up = unit(at["neck"] - at["chest"])
    if "chest front" not in at:
        at["chest front"] = at["chest"] + 0.1 * unit(cross(left, up))
    ahead = perpendicular(at["chest front"] - at["chest"], up)
    return cross(up, ahead), up, ahead


def _arm(at: Joints, side: str, out: Array, up: Array, ahead: Array) -> None:
    shoulder, elbow, wrist, hand, thumb = (
        f"{side} {name}" for name in ("shoulder", "elbow", "wrist", "hand", "thumb")
    )
    at.setdefault(shoulder, at["neck"] + 0.18 * out - 0.04 * up)
    if elbow not in at:
        hanging = at[shoulder] + 0.29 * unit(0.15 * out - up)
        at[elbow] = (
            middle_joint(at[shoulder], at[wrist], out - ahead - up) if wrist in at else hanging
        )
    if wrist in at and hand in at and thumb in at:
        return
    upper = unit(at[elbow] - at[shoulder])
    at.setdefault(wrist, at[elbow] + 0.25 * unit(upper + 0.3 * ahead))
    lower = unit(at[wrist] - at[elbow])
    at.setdefault(hand, at[wrist] + 0.08 * lower)
    hinge = elbow_axis(upper, lower, (out, up, ahead))
    at.setdefault(thumb, at[wrist] + 0.05 * unit(cross(lower, hinge)))


def _foot(at: Joints, side: str) -> None:
    hip, knee, ankle, heel, toe = (
        f"{side} {name}" for name in ("hip", "knee", "ankle", "heel", "toe")
    )
    if heel in at and toe in at:
        return
    thigh, shank = unit(at[knee] - at[hip]), unit(at[ankle] - at[knee])
    hinge = knee_axis(thigh, shank, unit(at["left hip"] - at["right hip"]))
    # A foot is mostly flat on the floor, and otherwise at right angles to its shank.
    rising = unit(UP - shank)
    at.setdefault(toe, at[ankle] + 0.14 * unit(cross(hinge, rising)) - 0.05 * rising)
    along = unit(at[toe] - at[ankle])
    at.setdefault(heel, at[ankle] - 0.04 * along - 0.06 * perpendicular(-shank, along))

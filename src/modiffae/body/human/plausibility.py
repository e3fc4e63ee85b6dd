"""Checking against anatomy the points that names or a hierarchy suggest."""

import numpy as np

from modiffae.body.geometry import cross, dot, length, unit
from modiffae.body.human.anatomy import LEG
from modiffae.body.human.completion import Joints
from modiffae.body.sites import SIDES
from modiffae.body.timing import looks
from modiffae.motion import Array

_STEADY = 0.35  # how much a bone may vary, as a share of its length; a depth camera's reach 0.25
# A point, the one that it hangs on, and their least and greatest distance in metres. These leave
# room for children and for drawn characters.
_LEGS = (
    ("left hip", "right hip", 0.05, 0.6),
    ("? knee", "? hip", 0.26, 0.58),
    ("? ankle", "? knee", 0.24, 0.56),
)
_OTHERS = (
    ("? toe", "? ankle", 0.03, 0.45),
    ("? heel", "? ankle", 0.01, 0.25),
    ("? shoulder", "? hip", 0.25, 1.2),
    ("? elbow", "? shoulder", 0.13, 0.6),
    ("? wrist", "? elbow", 0.12, 0.6),
    ("? hand", "? wrist", 0.01, 0.3),
    ("neck", "left hip", 0.25, 1.3),
    ("head", "neck", 0.03, 0.7),
    ("face", "head", 0.02, 0.4),
)


class Implausible(Exception):
    """The points cannot be a human's legs. The message says why."""


def median(values: Array) -> float:
    """The upper median, which unlike `np.median` takes next to no time."""
    return float(np.sort(values, axis=None)[values.size // 2])


def leg_length(joints: Joints) -> float:
    """Thigh plus shank, as a mean over both legs."""
    bones = (
        looks(joints[f"{side} knee"] - joints[f"{side} {end}"])
        for side in SIDES
        for end in ("hip", "ankle")
    )
    return sum(median(length(bone)) for bone in bones) / 2


def faces_backwards(joints: Joints) -> bool:
    """Whether toes and knees point behind a body with this left and right. Then either the sides
    or the file's axes are the other way round."""
    at = {name: looks(track) for name, track in joints.items()}
    across, lead = at["left hip"] - at["right hip"], 0.0
    for side in SIDES:
        hip, ankle = at[f"{side} hip"], at[f"{side} ankle"]
        ahead = unit(cross(across, hip - ankle))
        tips = (at[f"{side} {name}"] for name in ("knee", "toe") if f"{side} {name}" in at)
        lead += sum(dot(tip - ankle, ahead).mean() for tip in tips) / length(hip - ankle).mean()
    return bool(lead < -0.05)


def check(joints: Joints) -> tuple[Joints, list[str]]:
    """The `joints`, of a body with legs of `LEG`, that anatomy allows, and why others are not.

    Raises Implausible if the legs themselves are not.
    """
    at = {name: looks(track) for name, track in joints.items()}
    for side in SIDES:
        for rule in _LEGS:
            if fault := _fault(at, side, *rule):
                raise Implausible(fault)
    hips = at["left hip"] - at["right hip"]
    for name in ("knee", "shoulder"):
        left, right = (at.get(f"{side} {name}") for side in SIDES)
        if left is not None and right is not None and np.mean(dot(left - right, hips) < 0) > 0.9:
            raise Implausible(f"left and right are exchanged between the hips and the {name}s")
    faults = []
    for side in SIDES:
        for rule in _OTHERS:
            if fault := _fault(at, side, *rule):
                faults.append(fault)
                del at[rule[0].replace("?", side)]
        # What hangs on nothing cannot be placed.
        for name, needed in (
            ("elbow", "shoulder"),
            ("wrist", "shoulder"),
            ("hand", "wrist"),
            ("thumb", "wrist"),
        ):
            if f"{side} {needed}" not in at:
                at.pop(f"{side} {name}", None)
    if "head" not in at:
        at.pop("face", None)
    return {name: joints[name] for name in at}, faults


def _fault(at: Joints, side: str, name: str, parent: str, least: float, most: float) -> str:
    name, parent = name.replace("?", side), parent.replace("?", side)
    if name not in at or parent not in at:
        return ""
    apart = length(at[name] - at[parent])
    usual = median(apart)
    if not least <= usual <= most:
        return f"the {name} lies {usual / LEG:.2f} leg lengths from the {parent}"
    if median(np.abs(apart - usual)) > _STEADY * max(usual, 0.2):
        return f"the {name} does not keep its distance from the {parent}"
    return ""

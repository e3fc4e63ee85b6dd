"""Checking against anatomy the points that names or a hierarchy suggest."""

from collections.abc import Iterable

import numpy as np

from modiffae.body.geometry import cross, dot, length, stack_tracks, unit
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
_DISTANCES = {
    (name.replace("?", side), parent.replace("?", side)): (least, most)
    for side in SIDES
    for name, parent, least, most in _LEGS + _OTHERS
}


class Implausible(Exception):
    """The points cannot be a human's legs. The message says why."""


def _medians(values: Array) -> Array:
    """(columns,): the upper ones of `values` (frames, columns). `np.median` takes far longer."""
    return np.asarray(np.sort(values, 0)[len(values) // 2])


def _vectors(joints: Joints, pairs: Iterable[tuple[str, str]]) -> Array:
    """(some frames, pairs, 3): to the first of each pair of `joints`, from the second."""
    return stack_tracks([looks(joints[end]) - looks(joints[start]) for end, start in pairs])


def leg_length(joints: Joints) -> float:
    """Thigh plus shank, as a mean over both legs."""
    bones = [(f"{side} knee", f"{side} {end}") for side in SIDES for end in ("hip", "ankle")]
    return float(_medians(length(_vectors(joints, bones))).sum() / 2)


def faces_backwards(joints: Joints) -> bool:
    """Whether toes and knees point behind a body with this left and right. Then either the sides
    or the file's axes are the other way round."""
    tips = [(side, tip) for side in SIDES for tip in ("knee", "toe") if f"{side} {tip}" in joints]
    legs = _vectors(joints, [(f"{side} hip", f"{side} ankle") for side, _ in tips])
    leads = _vectors(joints, [(f"{side} {tip}", f"{side} ankle") for side, tip in tips])
    ahead = unit(cross(_vectors(joints, [("left hip", "right hip")]), legs))
    return bool((dot(leads, ahead).sum(0) / length(legs).sum(0)).sum() < -0.05)


def check(joints: Joints) -> tuple[Joints, list[str]]:
    """The `joints`, of a body with legs of `LEG`, that anatomy allows, and why others are not.

    Raises Implausible if the legs themselves are not.
    """
    at, wrong = dict(joints), _wrong_distances(joints)
    for side in SIDES:
        for name, parent, *_ in _LEGS:
            if fault := wrong.get((name.replace("?", side), parent.replace("?", side))):
                raise Implausible(fault)
    for name in ("knee", "shoulder"):
        if f"left {name}" in at and f"right {name}" in at:
            across = _vectors(at, [(f"left {part}", f"right {part}") for part in ("hip", name)])
            if (dot(across[:, 0], across[:, 1]) < 0).sum() / len(across) > 0.9:
                raise Implausible(f"left and right are exchanged between the hips and the {name}s")
    faults = []
    for side in SIDES:
        for name, parent, *_ in _OTHERS:
            pair = name.replace("?", side), parent.replace("?", side)
            if pair in wrong and at.keys() >= set(pair):
                faults.append(wrong[pair])
                del at[pair[0]]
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
    return at, faults


def _wrong_distances(joints: Joints) -> dict[tuple[str, str], str]:
    """What is wrong, for each point and the one that it hangs on."""
    pairs = [pair for pair in _DISTANCES if pair[0] in joints and pair[1] in joints]
    apart = length(_vectors(joints, pairs))
    medians = _medians(apart)
    spreads, wrong = _medians(np.abs(apart - medians)), {}
    for (name, parent), usual, spread in zip(
        pairs, medians.tolist(), spreads.tolist(), strict=True
    ):
        least, most = _DISTANCES[name, parent]
        if not least <= usual <= most:
            wrong[name, parent] = f"the {name} lies {usual / LEG:.2f} leg lengths from the {parent}"
        elif spread > _STEADY * max(usual, 0.2):
            wrong[name, parent] = f"the {name} does not keep its distance from the {parent}"
    return wrong

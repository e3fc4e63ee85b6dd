"""A posture's measures in every frame, and the lengths of the limbs that they depend on."""

from statistics import median

import numpy as np

from modiffae.body.angles import joint_angles
from modiffae.body.geometry import TINY, cross, dot, length, unit
from modiffae.body.human.completion import UP
from modiffae.body.landmarks import Landmarks, locate
from modiffae.body.sites import SIDES
from modiffae.motion import Array

_ANGLES = {
    "trunk lean": "trunk",
    "trunk side lean": "trunk, to the left",
    "trunk twist": "trunk, twisted left",
    "pelvic obliquity": "pelvis, to the left",
    "? hip flexion": "? hip",
    "? hip abduction": "? hip, outwards",
    "? knee flexion": "? knee",
    "? arm elevation": "? shoulder",
    "? arm forwards": "? shoulder, forwards",
    "? elbow flexion": "? elbow",
}
_LIMBS = {"leg": ("hip", "knee", "ankle"), "arm": ("shoulder", "elbow", "wrist")}


def for_each_side(names: dict[str, str]) -> dict[str, str]:
    return {
        key.replace("?", side): value.replace("?", side)
        for key, value in names.items()
        for side in SIDES
    }


def curves_of(points: Array, landmarks: Landmarks, starts: Array, cyclic: bool) -> dict[str, Array]:
    """Degrees and metres (frames,) for those measures that the `landmarks` show. `points` (frames,
    points, 3) are upright clips end to end, which begin at the frames `starts` (clips,)."""
    angles, at = joint_angles(points, landmarks, UP), locate(points, landmarks)
    curves = {name: angles[own] for name, own in for_each_side(_ANGLES).items() if own in angles}
    for side in SIDES:
        if all(f"{side} {joint}" in at for joint in _LIMBS["arm"]):
            curves[f"{side} wrist height"] = (at[f"{side} wrist"] - at[f"{side} shoulder"])[:, 2]
    if not all(f"{side} {joint}" in at for side in SIDES for joint in _LIMBS["leg"]):
        return curves
    hips, knees, ankles = (np.array([at[f"{s} {joint}"] for s in SIDES]) for joint in _LIMBS["leg"])
    clip = np.searchsorted(starts, np.arange(len(points)), "right") - 1
    # A stride is seen along its route. A repetition has one way that it faces, however it turns.
    width = (hips[0] - hips[1]) * [1, 1, 0]
    across = np.add.reduceat(np.where(np.isnan(width), 0, width), starts)
    left = np.eye(3)[0] if cyclic else unit(across)[clip]
    # Heights are above a standing ankle, as its own height is a matter of build and of shoes.
    lower = ankles[..., 2].min(0)
    floor = np.array([_low(own) for own in np.split(lower, starts[1:])])[clip]
    return curves | {
        "hip height": hips[..., 2].mean(0) - floor,
        "hip shift": dot((hips - ankles).mean(0), left),
        "stance width": dot(ankles[0] - ankles[1], left),
        "stance length": dot(ankles[0] - ankles[1], cross(left, UP)),
        "knee width": dot(knees[0] - knees[1], left),
        **{
            f"{side} foot height": own[:, 2] - floor
            for side, own in zip(SIDES, ankles, strict=True)
        },
    }


def _low(heights: Array) -> float:
    """NaN sorts last, so gaps do not count."""
    return float(np.sort(heights)[np.isfinite(heights).sum() // 4])


def limb_lengths(points: Array, landmarks: Landmarks) -> dict[str, float]:
    """Metres, for the "leg" and the "arm" if one of them is there."""
    at, found = locate(points, landmarks), {}
    for limb, joints in _LIMBS.items():
        whole = [side for side in SIDES if all(f"{side} {joint}" in at for joint in joints)]
        tracks = np.array([[at[f"{side} {joint}"] for side in whole] for joint in joints])
        if whole:
            found[limb] = median(length(tracks[1:] - tracks[:-1]).sum(0).ravel().tolist()) + TINY
    return found

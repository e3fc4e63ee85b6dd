"""The one description of a body that every picture draws."""

import warnings
from dataclasses import dataclass

import numpy as np

from modiffae.body.chain import distances, rigid_chain
from modiffae.body.landmarks import SIDES, Landmarks, landmarks_of
from modiffae.body.names import Side, split_sides, subjects_of
from modiffae.motion import Motion

Points = tuple[int, ...]  # stands for the mean of these points of the motion

# (from, to, radius in metres), on each side
_LIMBS = (
    ("shoulder", "elbow", 0.038),
    ("elbow", "wrist", 0.030),
    ("wrist", "hand", 0.024),
    ("hip", "knee", 0.055),
    ("knee", "ankle", 0.040),
    ("ankle", "heel", 0.025),
    ("ankle", "toe", 0.025),
    ("heel", "toe", 0.025),
)
_MOST_UNNAMED_POINTS = 120


@dataclass(frozen=True)
class Limb:
    start: Points
    end: Points
    side: Side
    radius: float  # metres


@dataclass(frozen=True)
class Figure:
    limbs: tuple[Limb, ...]
    heads: tuple[Points, ...]
    tips: tuple[tuple[Points, Side], ...]  # hands and feet, for trails


def figure_of(motion: Motion) -> Figure:
    """Limbs for every subject: a rig's bones, else between landmarks, else steady distances."""
    landmarks = landmarks_of(motion)
    limbs = _bones(motion, landmarks[""]) if motion.rig else []
    if not motion.rig:
        for subject, points in subjects_of(motion).items():
            named = _between_landmarks(landmarks[subject])
            limbs += named if len(named) >= 6 else _between_steady_points(motion, points)
        limbs = limbs or _between_steady_points(motion, list(range(len(motion.names))))
    tips: list[tuple[Points, Side]] = []
    for marks in landmarks.values():
        for side in ("left", "right"):
            for parts in (("hand", "wrist"), ("toe", "ankle")):
                found = [marks[name] for part in parts if (name := f"{side} {part}") in marks]
                tips += [(points, side) for points in found[:1]]
    heads = tuple(marks["head"] for marks in landmarks.values() if "head" in marks)
    return Figure(tuple(limbs), heads, tuple(tips))


def _between_landmarks(marks: Landmarks) -> list[Limb]:
    limbs = [
        Limb(marks[f"{side} {start}"], marks[f"{side} {end}"], side, radius)
        for side in ("left", "right")
        for start, end, radius in _LIMBS
        if f"{side} {start}" in marks and f"{side} {end}" in marks
    ]
    shoulders, hips = (
        [marks[name] for side in SIDES if (name := f"{side} {part}") in marks]
        for part in ("shoulder", "hip")
    )
    for pair, radius in ((shoulders, 0.04), (hips, 0.055)):
        if len(pair) == 2:
            limbs.append(Limb(pair[0], pair[1], "centre", radius))
    top = sum(shoulders, ()) if len(shoulders) == 2 else marks.get("neck", ())
    if top and len(hips) == 2:
        limbs.append(Limb(hips[0] + hips[1], top, "centre", 0.085))
    if top and "head" in marks:
        limbs.append(Limb(top, marks["head"], "centre", 0.035))
    return limbs


def _bones(motion: Motion, marks: Landmarks) -> list[Limb]:
    assert motion.rig
    joints, sides = motion.rig.joints, split_sides(motion.names)
    radii = {
        marks[name][0]: radius
        for side in SIDES
        for _, end, radius in _LIMBS
        if (name := f"{side} {end}") in marks
    }
    small = {at for part in ("head", "left wrist", "right wrist") for at in marks.get(part, ())}
    parked = [not motion.positions[:, at].any() for at in range(len(joints))]
    limbs = []
    for at, joint in enumerate(joints):
        # A root left at the origin while the hips move away is no part of the body.
        floats = any("position" in channel for channel in joint.channels)
        if joint.parent < 0 or (parked[joint.parent] and floats):
            continue
        side = sides[at][0]
        if joint.parent in small:
            small.add(at)
        usual = 0.06 if side == "centre" else 0.04
        radius = 0.008 if joint.parent in small else radii.get(at, usual)
        limbs.append(Limb((joint.parent,), (at,), side, radius))
    return limbs


def _between_steady_points(motion: Motion, points: list[int]) -> list[Limb]:
    sample = motion.positions[:: max(1, motion.frames // 60)]
    seen = np.isfinite(sample[..., 0]).mean(0)
    points = [at for at in points if seen[at] > 0.3][:_MOST_UNNAMED_POINTS]
    if len(points) < 2:
        return []
    apart = distances(sample[:, points])
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        chain = rigid_chain(np.nanmean(apart, 0), np.nanstd(apart, 0))
    sides = split_sides([motion.names[at] for at in points])
    return [
        Limb((points[parent],), (points[child],), sides[child][0], 0.018)
        for child, parent in enumerate(chain.parents)
        if parent >= 0
    ]

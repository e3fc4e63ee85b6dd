"""The one description of a body that every picture draws."""

import re
import warnings
from dataclasses import dataclass

import numpy as np

from modiffae.body.axes import guess_scale
from modiffae.body.chain import distances, rigid_chain
from modiffae.body.landmarks import Landmarks, landmarks_of
from modiffae.body.names import Side, split_sides, subjects_of
from modiffae.body.sites import SIDES
from modiffae.motion import Motion

Points = tuple[int, ...]  # stands for the mean of these points of the motion

# (from, to, radius at each end in metres), on each side
_LIMBS = (
    ("shoulder", "elbow", 0.046, 0.035),
    ("elbow", "wrist", 0.036, 0.025),
    ("wrist", "hand", 0.025, 0.030),
    ("hip", "knee", 0.074, 0.050),
    ("knee", "ankle", 0.050, 0.033),
    ("ankle", "heel", 0.033, 0.033),
    ("ankle", "toe", 0.036, 0.027),
    ("heel", "toe", 0.033, 0.027),
)
_THIN = 0.016  # for a link that is not known to be a limb
_THIGH, _SHANK = re.compile("thi"), re.compile("sha|shin|tib")
_MOST_UNNAMED_POINTS = 120


@dataclass(frozen=True)
class Limb:
    start: Points
    end: Points
    side: Side
    radius: float  # metres, at the start
    end_radius: float
    inner: bool = False  # a picture that draws the trunk, neck and head whole leaves it out


@dataclass(frozen=True)
class Trunk:
    shoulders: tuple[Points, Points]
    hips: tuple[Points, Points]
    waist: Points  # empty where no point tells how the spine bends
    head: Points  # empty where it was not recorded


@dataclass(frozen=True)
class Figure:
    limbs: tuple[Limb, ...]
    trunks: tuple[Trunk, ...]
    heads: tuple[Points, ...]
    tips: tuple[tuple[Points, Side], ...]  # hands and feet, for trails
    stumps: tuple[Points, ...]  # wrists and ankles beyond which nothing was recorded


def figure_of(motion: Motion) -> Figure:
    """Limbs for every subject: a rig's bones, else between landmarks, else steady distances."""
    landmarks = landmarks_of(motion)
    limbs = _bones(motion, landmarks[""]) if motion.rig else []
    if not motion.rig:
        for subject, points in subjects_of(motion).items():
            named = _between_landmarks(_with_stand_ins(landmarks[subject], motion, points))
            limbs += named if len(named) >= 6 else _between_steady_points(motion, points)
        limbs = limbs or _between_steady_points(motion, list(range(len(motion.names))))
    tips: list[tuple[Points, Side]] = []
    for marks in landmarks.values():
        for side in ("left", "right"):
            for parts in (("hand", "wrist"), ("toe", "ankle")):
                found = [marks[name] for part in parts if (name := f"{side} {part}") in marks]
                tips += [(points, side) for points in found[:1]]
    heads = tuple(marks["head"] for marks in landmarks.values() if "head" in marks)
    trunks = tuple(trunk for marks in landmarks.values() if (trunk := _trunk(motion, marks)))
    starts = {limb.start for limb in limbs}
    stumps = tuple(
        points
        for marks in landmarks.values()
        for name, points in marks.items()
        if name.endswith(("wrist", "ankle")) and points not in starts
    )
    return Figure(tuple(limbs), trunks, heads, tuple(tips), stumps)


def _girdles(marks: Landmarks) -> list[Points]:
    """Both shoulders and then both hips, or nothing if one of them is missing."""
    names = [f"{side} {part}" for part in ("shoulder", "hip") for side in SIDES]
    return [marks[name] for name in names] if all(name in marks for name in names) else []


def _trunk(motion: Motion, marks: Landmarks) -> Trunk | None:
    if not (corners := _girdles(marks)):
        return None
    waist: Points = ()
    if motion.rig:
        pose = motion.positions[0]
        left, right = (_towards_root(motion, shoulder) for shoulder in corners[:2])
        middle = pose[list(sum(corners + corners[2:], ()))].mean(0)
        waist = tuple(sorted(left & right, key=lambda at: np.linalg.norm(pose[at] - middle))[:1])
    return Trunk((corners[0], corners[1]), (corners[2], corners[3]), waist, marks.get("head", ()))


def _towards_root(motion: Motion, joints: Points) -> set[int]:
    """These joints and all that they hang from."""
    assert motion.rig
    found = set()
    for at in joints:
        while at >= 0:
            found.add(at)
            at = motion.rig.joints[at].parent
    return found


def _with_stand_ins(marks: Landmarks, motion: Motion, points: list[int]) -> Landmarks:
    """Gait labs take knee and ankle markers off for walking, and leave clusters on the leg."""
    marks, sided = dict(marks), split_sides([motion.names[at] for at in points])
    for side in SIDES:
        thigh, shank = (
            [at for at, (on, rest) in zip(points, sided, strict=True) if on == side and is_it(rest)]
            for is_it in (_THIGH.match, _SHANK.match)
        )
        if thigh and shank:
            marks.setdefault(f"{side} knee", (*thigh, *shank))
        if heel := marks.get(f"{side} heel"):
            marks.setdefault(f"{side} ankle", heel)
    return marks


def _between_landmarks(marks: Landmarks) -> list[Limb]:
    limbs = [
        Limb(marks[f"{side} {start}"], marks[f"{side} {end}"], side, radius, end_radius)
        for side in ("left", "right")
        for start, end, radius, end_radius in _LIMBS
        if f"{side} {start}" in marks and f"{side} {end}" in marks
    ]
    limbs = [limb for limb in limbs if limb.start != limb.end]
    for side in ("left", "right"):  # a lost elbow or knee must not cut off what is below it
        for limb in (("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle")):
            top, middle, end = (marks.get(f"{side} {part}", ()) for part in limb)
            if top and end and not middle:
                limbs.append(Limb(top, end, side, _THIN, _THIN))
    whole = bool(_girdles(marks))
    shoulders, hips = (
        [marks[name] for side in SIDES if (name := f"{side} {part}") in marks]
        for part in ("shoulder", "hip")
    )
    for pair, radius in ((shoulders, 0.04), (hips, 0.055)):
        if len(pair) == 2:
            limbs.append(Limb(pair[0], pair[1], "centre", radius, radius, whole))
    top = sum(shoulders, ()) if len(shoulders) == 2 else marks.get("neck", ())
    if top and len(hips) == 2:
        limbs.append(Limb(hips[0] + hips[1], top, "centre", 0.085, 0.085, whole))
    if top and "head" in marks:
        limbs.append(Limb(top, marks["head"], "centre", 0.04, 0.04, whole))
    return limbs


def _bones(motion: Motion, marks: Landmarks) -> list[Limb]:
    assert motion.rig
    joints, sides = motion.rig.joints, split_sides(motion.names)
    radii = {
        marks[name][0]: (radius, end_radius)
        for side in SIDES
        for _, end, radius, end_radius in _LIMBS
        if (name := f"{side} {end}") in marks
    }
    small = {at for part in ("head", "left wrist", "right wrist") for at in marks.get(part, ())}
    parked = [not motion.positions[:, at].any() for at in range(len(joints))]
    girdles = _girdles(marks)
    trunk = _towards_root(motion, sum(girdles, marks.get("head", ()))) if girdles else set()
    limbs = []
    for at, joint in enumerate(joints):
        # A root left at the origin while the hips move away is no part of the body.
        floats = any("position" in channel for channel in joint.channels)
        if joint.parent < 0 or (parked[joint.parent] and floats):
            continue
        side = sides[at][0]
        in_head = not _towards_root(motion, (joint.parent,)).isdisjoint(marks.get("head", ()))
        if joint.parent in small:
            small.add(at)
        radius, end_radius = (0.01, 0.01) if joint.parent in small else radii.get(at, (0.04, 0.04))
        limbs.append(Limb((joint.parent,), (at,), side, radius, end_radius, at in trunk or in_head))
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
        width = np.nanmedian(np.nanmax(apart, axis=(1, 2))) * guess_scale(motion)
    radius = float(np.fmin(_THIN, 0.015 * width))  # the points may be on a hand or a face
    sides = split_sides([motion.names[at] for at in points])
    return [
        Limb((points[parent],), (points[child],), sides[child][0], radius, radius)
        for child, parent in enumerate(chain.parents)
        if parent >= 0
    ]

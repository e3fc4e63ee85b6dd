"""Anatomical landmarks ("left knee", "head") among any markers or joints, by their names."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from modiffae.body.names import split_sides, subjects_of
from modiffae.body.plug_in_gait import KNOWN_SETS
from modiffae.motion import Array, Motion
from modiffae.rig import Joint

Landmarks = dict[str, tuple[int, ...]]  # each is the mean of these points
SIDES = ("left", "right")
_SIDED_WORDS = {
    "shoulder": "should|acromi|^[fb]sh$",
    "elbow": "elbow",
    "wrist": "^wri|wrist|^[oi]wr$",
    "hand": "hand",
    "hip": "^hip|asis|psis",
    "knee": "knee",
    "ankle": "ankle|^mall",
    "heel": "heel|calc",
    "toe": "toe|^mt[125]$|^met$",
}
_CENTRAL_WORDS = {"head": "head|temple", "neck": "neck|^c7", "sternum": "sternum"}


def marker_landmarks(names: Sequence[str]) -> Landmarks:
    """The landmarks among one subject's markers."""
    found = defaultdict(list)
    for at, (side, rest) in enumerate(split_sides(names)):
        for part, words in _CENTRAL_WORDS.items():
            if re.search(words, rest):
                found[part].append(at)
        for part, words in _SIDED_WORDS.items():
            if side != "centre" and re.search(words, rest):
                found[f"{side} {part}"].append(at)
    for marker_set in KNOWN_SETS:
        index = marker_set.find(names)
        for part, markers in marker_set.landmarks.items():
            if present := [index[marker] for marker in markers if marker in index]:
                found[part] = present
    return {part: tuple(points) for part, points in found.items()}


def joint_landmarks(joints: Sequence[Joint]) -> Landmarks:
    """The landmarks of a skeleton. Only hands and feet are named alike everywhere, so the joints
    above them are counted up the hierarchy."""
    sided = split_sides([joint.name for joint in joints])

    def first(side: str, words: str) -> int | None:
        matches = (
            at for at, (on, rest) in enumerate(sided) if on == side and re.search(words, rest)
        )
        return next(matches, None)

    found = {part: first("centre", part) for part in ("head", "neck")}
    for side in SIDES:
        found[f"{side} toe"] = first(side, "toe")
        limbs = {
            "hand|wrist": ("wrist", "elbow", "shoulder"),
            "foot|ankle": ("ankle", "knee", "hip"),
        }
        for words, parts in limbs.items():
            at = first(side, words)
            for part in parts:
                if at is None or at < 0:
                    break
                found[f"{side} {part}"] = at
                at = joints[at].parent
                while at >= 0 and re.search("twist|roll", sided[at][1]):
                    at = joints[at].parent
    return {part: (at,) for part, at in found.items() if at is not None}


def landmarks_of(motion: Motion) -> dict[str, Landmarks]:
    """Each subject's landmarks, as indices into the motion's points."""
    if motion.rig:
        return {"": joint_landmarks(motion.rig.joints)}
    seen = np.isfinite(motion.positions[:: max(1, motion.frames // 100), :, 0]).sum(0) > 0
    result = {}
    for subject, named in subjects_of(motion).items():
        points = [at for at in named if seen[at]]
        local = marker_landmarks([motion.names[at] for at in points])
        result[subject] = {part: tuple(points[at] for at in own) for part, own in local.items()}
    return result


def locate(points: Array, landmarks: Landmarks) -> dict[str, Array]:
    """Each landmark's track (frames, 3) from `points` (frames, points, 3)."""
    return {part: points[:, list(own)].mean(1) for part, own in landmarks.items()}

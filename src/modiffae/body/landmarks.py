"""The file's own points that stand for landmarks ("left knee", "head"), for pictures and angles."""

from collections.abc import Sequence

import numpy as np

from modiffae.body.names import subjects_of
from modiffae.body.sites import SIDES, Sites, as_joints, group_sites, is_on_skin, sites_of
from modiffae.motion import Array, Joint, Motion

Landmarks = dict[str, tuple[int, ...]]  # each is the mean of these points
# For each landmark, groups of sites: the first group that a file has any of is taken.
_CENTRAL = {
    "head": (("head", "head front", "head back"), ("nose",)),
    "neck": (("c7", "clavicle notch"),),
    "sternum": (("sternum",),),
}
_PAIRED = {
    "shoulder": (("shoulder",), ("shoulder centre",)),
    "elbow": (("elbow", "elbow medial"), ("elbow centre",)),
    "wrist": (("wrist", "wrist radial", "wrist ulnar"),),
    "hand": (("hand",),),
    "hip": (("asis", "psis"), ("hip",), ("hip centre",), ("trochanter",)),
    "knee": (("knee", "knee medial"), ("knee centre",)),
    "ankle": (("ankle", "ankle medial"), ("ankle centre",)),
    "heel": (("heel",),),
    "toe": (("toe",), ("toe medial", "toe lateral"), ("toe tip",)),
}


def marker_landmarks(names: Sequence[str]) -> Landmarks:
    """The landmarks among one subject's markers or keypoints."""
    sites = group_sites(sites_of(names), range(len(names)))
    return _landmarks(sites if is_on_skin(sites) else as_joints(sites))


def joint_landmarks(joints: Sequence[Joint]) -> Landmarks:
    """The landmarks of a skeleton: one joint each."""
    sites = group_sites(sites_of([joint.name for joint in joints]), range(len(joints)))
    found = {name: own[:1] for name, own in _landmarks(as_joints(sites)).items()}
    if "head" in found and (neck := joints[found["head"][0]].parent) >= 0:
        found["neck"] = (neck,)
    return found


def _landmarks(sites: Sites) -> Landmarks:
    wanted = _CENTRAL | {
        f"{side} {name}": tuple(tuple(f"{side} {site}" for site in group) for group in groups)
        for side in SIDES
        for name, groups in _PAIRED.items()
    }
    found = {}
    for name, groups in wanted.items():
        options = (sorted(at for site in group for at in sites.get(site, ())) for group in groups)
        if points := next(filter(None, options), None):
            found[name] = tuple(points)
    return found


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
    return {
        part: points[:, own[0]] if len(own) == 1 else points[:, list(own)].mean(1)
        for part, own in landmarks.items()
    }

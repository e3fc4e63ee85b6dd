"""A skeleton as points, so that one method serves markers and joints.

Each modelled joint gets virtual markers that show its twist and, where no single bone does, its
aim. Fingers and what hangs on the head are left out, and keep their own motion.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.geometry import dot, length, unit
from modiffae.body.landmarks import Landmarks, joint_landmarks
from modiffae.body.names import pairs_by_name, without_subject
from modiffae.body.own.marker_set import find_names
from modiffae.errors import ModiffaeError
from modiffae.motion import Array, Motion, Rig

_MARKER_REACH = 0.025  # of the summed length of all bones: about 10 cm
_DETAIL = 0.03  # branches that reach less far than this share are fingers and the like


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Its points are the modelled joints, followed by the virtual markers."""

    joints: tuple[str, ...]
    parents: tuple[int, ...]  # of all points
    bones: Array  # (joints, 3): each joint's offset in its parent's frame
    markers: Array  # (virtual markers, 3): unit offsets in their joint's frame
    aims: tuple[int, ...]  # for each joint, the point along its axis
    twists: tuple[int, ...]  # and the point that shows its twist

    @classmethod
    def discover(cls, rigs: Sequence[Rig], up: Array) -> "Skeleton":
        """From some clips with the same hierarchy, whose first frames show a usual pose."""
        rig = rigs[0]
        first = Rig(rig.joints, np.array([each.values[0] for each in rigs]))
        offsets = np.median(first.local_pose()[0], 0)
        kept = _modelled(rig, offsets)
        parents = [kept.index(rig.joints[at].parent) if at != kept[0] else -1 for at in kept]
        positions, turns = (each[:, kept] for each in first.world_pose())
        bones = offsets[kept] * (np.array(parents) >= 0)[:, None]
        forward = _forward(positions, _landmarks(rig, kept), up)
        markers: list[Array] = []

        def add_marker(joint: int, offset: Array) -> int:
            markers.append(unit(offset))
            parents.append(joint)
            return len(parents) - 1

        aims, twists = [], []
        for joint in range(len(kept)):
            ahead, above = (
                unit(np.einsum("cij,ci->j", turns[:, joint], np.broadcast_to(way, forward.shape)))
                for way in (forward, up)
            )
            children = [at for at in range(len(kept)) if parents[at] == joint]
            if len(children) == 1 and length(bones[children[0]]) > 0.01 * length(bones).sum():
                aims.append(children[0])
                axis = unit(bones[children[0]])
            else:
                axis = unit(bones[joint]) if not children and bones[joint].any() else above
                aims.append(add_marker(joint, axis))
            towards = ahead if abs(ahead @ axis) < 0.8 else above
            twists.append(add_marker(joint, towards - (towards @ axis) * axis))
        names = tuple(without_subject(rig.joints[at].name) for at in kept)
        for left, right in pairs_by_name(names):
            # The markers of a joint between two limbs lie on its plane of symmetry.
            across = unit(bones[left] - bones[right]) * (parents[left] == parents[right])
            for at in np.flatnonzero(np.array(parents[len(kept) :]) == parents[left]):
                markers[at] = unit(markers[at] - (markers[at] @ across) * across)
        return cls(names, tuple(parents), bones, np.array(markers), tuple(aims), tuple(twists))

    @property
    def names(self) -> tuple[str, ...]:
        virtual = range(len(self.joints), len(self.parents))
        return self.joints + tuple(
            f"{self.joints[self.parents[at]]} {'aim' if at in self.aims else 'twist'}"
            for at in virtual
        )

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The (left, right) joints by their names, and the virtual markers of those."""
        joints = pairs_by_name(self.joints)
        markers = [
            (own[left], own[right]) for own in (self.aims, self.twists) for left, right in joints
        ]
        return joints + [pair for pair in markers if min(pair) >= len(self.joints)]

    @property
    def segments(self) -> Array:
        """(joints, 3, points): the blends that give each joint's frame."""
        one = np.eye(len(self.parents))
        joints = one[: len(self.joints)]
        return np.stack([joints, one[list(self.aims)], one[list(self.twists)] - joints], 1)

    def locate(self, motion: Motion, mapping: Mapping[str, str]) -> list[int]:
        """Each modelled joint's place in the motion's rig."""
        if not motion.rig:
            raise ModiffaeError(f"{motion.source}: holds markers; the model is for a BVH skeleton")
        found = find_names(self.joints, motion.names, {}, mapping)
        if absent := [name for name in self.joints if name not in found]:
            raise ModiffaeError(
                f"{motion.source}: lacks the model's joints {' '.join(absent)}; "
                "name them with --mapping, or train a model on this skeleton"
            )
        return list(found.values())

    def points(self, motion: Motion, mapping: Mapping[str, str]) -> Array:
        """(frames, points, 3), in the file's units and axes."""
        joints = self.locate(motion, mapping)
        assert motion.rig
        bones = Rig(motion.rig.joints, motion.rig.values[:1]).local_pose()[0][0, joints[1:]]
        long = length(self.bones[1:]) > _DETAIL * length(self.bones).sum()
        hung_alike = [motion.rig.joints[at].parent for at in joints[1:]] == [
            joints[parent] for parent in self.parents[1 : len(joints)]
        ]
        if not hung_alike or (dot(unit(bones), unit(self.bones[1:]))[long] < 0.8).any():
            raise ModiffaeError(
                f"{motion.source}: its hierarchy or rest pose differs from the model's; "
                "train a model on this skeleton"
            )
        positions, turns = (each[:, joints] for each in motion.rig.world_pose())
        owners = list(self.parents[len(joints) :])
        offsets = self.markers * _MARKER_REACH * length(bones).sum()
        virtual = positions[:, owners] + dot(turns[:, owners], offsets[:, None])
        return np.concatenate([positions, virtual], 1)

    def landmarks(self, motion: Motion) -> Landmarks:
        assert motion.rig
        return _landmarks(motion.rig, self.locate(motion, {}))


def _landmarks(rig: Rig, kept: list[int]) -> Landmarks:
    found = joint_landmarks(rig.joints).items()
    return {part: (kept.index(at),) for part, (at,) in found if at in kept}


def _modelled(rig: Rig, offsets: Array) -> list[int]:
    """The joints from the first fork down, short of fingers and the like."""
    parents = [joint.parent for joint in rig.joints]
    bones = length(offsets)
    reach = np.array([length(np.array(joint.end_site or (0, 0, 0.0))) for joint in rig.joints])
    for at in range(len(parents) - 1, 0, -1):
        reach[parents[at]] = max(reach[parents[at]], reach[at] + bones[at])
    marks = joint_landmarks(rig.joints)
    ends = {marks[part][0] for part in ("head", "left wrist", "right wrist") if part in marks}
    forks = [at for at in range(len(parents)) if parents.count(at) > 1]
    kept = [forks[0] if forks else 0]
    ends |= {at for at in forks if reach[at] < 0.25 * reach[kept[0]]}
    for at in range(kept[0] + 1, len(parents)):
        if parents[at] in kept and parents[at] not in ends:
            kept.append(at)
    return kept


def _forward(positions: Array, marks: Landmarks, up: Array) -> Array:
    """(clips, 3): the way each of the poses `positions` (clips, joints, 3) faces."""
    if "left hip" in marks and "right hip" in marks:
        across = positions[:, marks["left hip"][0]] - positions[:, marks["right hip"][0]]
    else:
        level = positions - (positions @ up)[..., None] * up
        across = np.linalg.svd(level - level.mean(1, keepdims=True))[2][:, 0]
        across *= np.sign(across @ across[0])[:, None]
    return unit(np.cross(across, up))

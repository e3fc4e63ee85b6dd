"""A scene's joints as a rig, and a rig's motion as local poses of those nodes.

The rig is as BVH would have it: in the scene's axes and lengths, and with no rotation in the rest
pose. So armatures' turns and scales, and joints' own axes, show nowhere else.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from modiffae.body.rig_binding import smooth_euler
from modiffae.errors import ModiffaeError
from modiffae.formats.gltf.curves import continuous
from modiffae.formats.gltf.links import relinked
from modiffae.formats.gltf.nodes import Pose, place, quaternions_of, signs_of
from modiffae.motion import Array, Joint, Rig

_ORDER = "ZXY"
_TURNS = tuple(f"{axis}rotation" for axis in _ORDER)
_MOVES = tuple(f"{axis}position" for axis in "XYZ")
_RIGID = 1e-4  # of the skeleton's size, by which a joint may stray on its parent
_FARTHEST = 1e12


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Nodes are counted as in the poses that it is given."""

    joints: tuple[Joint, ...]
    nodes: list[int]  # one for each joint
    free: list[int]  # those that the rig may move on their parents
    parents: list[int]  # of all nodes
    rest_axes: Array  # (joints, 3, 3), in the scene

    def posed(self, rig: Rig, pose: Pose) -> Pose:
        """`pose` with the joints where `rig` has them. Scales and all other nodes stay."""
        pose = {path: values.copy() for path, values in pose.items()}
        nodes, above = np.array(self.nodes), np.array(self.parents)[self.nodes]
        positions, _, axes = place(pose, self.parents)
        positions[:, nodes], turns = rig.world_pose()
        axes[:, nodes] = turns @ self.rest_axes
        local = axes[:, above].swapaxes(2, 3) @ axes[:, nodes]
        local *= signs_of(pose["scale"][:, nodes, None])
        pose["rotation"][:, nodes] = continuous(quaternions_of(local))
        above = np.array(self.parents)[self.free]
        reach = positions[:, self.free] - positions[:, above]
        shrunk = np.linalg.pinv(place(pose, self.parents).linear[:, above])
        pose["translation"][:, self.free] = (shrunk @ reach[..., None])[..., 0]
        return pose


def rigged(
    names: Mapping[int, str], ends: Mapping[int, Array], parents: list[int], rest: Pose, pose: Pose
) -> tuple[Skeleton, Rig]:
    """For the nodes that have `names`. Some have `ends` (3,), in their own frames."""
    at_rest, placed = place(rest, parents), place(pose, parents)
    if not all(np.abs(own).max() < _FARTHEST for each in (at_rest, placed) for own in each):
        raise ModiffaeError("is damaged: its joints are impossibly large or far away")
    turns = placed.axes @ at_rest.axes.swapaxes(2, 3)
    size = np.ptp(placed.positions[0, list(names)], axis=0).max()
    links: dict[int, int] = {}
    for own in _by_armature(names, parents):
        links |= relinked(own, placed.positions, turns)
    numbers = {node: number for number, node in enumerate(links)}
    joints, columns, free = list[Joint](), list[Array](), list[int]()
    for node, parent in links.items():
        reach = placed.positions[:, node] - placed.positions[:, parent]
        offsets = (reach[:, None] @ turns[:, parent])[:, 0]
        # The hips must be free to move, also where they hang on a root that stays on the floor.
        carries = parent < 0 or (links[parent] < 0 and [*links.values()].count(parent) == 1)
        moves = bool(carries or np.ptp(offsets, axis=0).max() > _RIGID * size)
        offset = at_rest.positions[0, node] - at_rest.positions[0, parent] if moves else offsets[0]
        end = _vector(at_rest.linear[0, node] @ ends[node]) if node in ends else None
        channels = _MOVES * moves + _TURNS
        joints.append(Joint(names[node], numbers.get(parent, -1), _vector(offset), channels, end))
        local = turns[:, parent].swapaxes(1, 2) @ turns[:, node]
        columns += [offsets] * moves + [smooth_euler(local, _ORDER, np.zeros(3))]
        free += [node] * (moves or parent != parents[node])
    skeleton = Skeleton(tuple(joints), list(links), free, parents, at_rest.axes[0, list(links)])
    return skeleton, Rig(skeleton.joints, np.hstack(columns))


def _by_armature(joints: Collection[int], parents: list[int]) -> list[dict[int, int]]:
    """Each character's joints, with their parents among them or -1."""
    armatures, found = dict[int, int](), dict[int, dict[int, int]]()
    for joint in joints:
        parent = parents[joint]
        armatures[joint] = armatures.get(parent, parent)
        found.setdefault(armatures[joint], {})[joint] = parent if parent in joints else -1
    return list(found.values())


def _vector(values: Array) -> tuple[float, float, float]:
    x, y, z = (float(f"{value:.7g}") for value in values)  # the file's floats hold no more
    return x, y, z

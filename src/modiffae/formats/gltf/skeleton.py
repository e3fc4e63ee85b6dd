"""A scene's joints as a rig, and a rig's motion as local poses of those nodes.

The rig is as BVH would have it: in the scene's axes and lengths, and with no rotation in the rest
pose. So armatures' turns and scales, and joints' own axes, show nowhere else.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.rig_binding import smooth_euler
from modiffae.errors import ModiffaeError
from modiffae.formats.gltf.curves import continuous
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
        free = [_MOVES[0] in joint.channels for joint in self.joints]
        reach = positions[:, nodes[free]] - positions[:, above[free]]
        shrunk = np.linalg.pinv(place(pose, self.parents).linear[:, above[free]])
        pose["translation"][:, nodes[free]] = (shrunk @ reach[..., None])[..., 0]
        return pose


def rigged(
    names: Sequence[str],
    nodes: list[int],
    ends: Mapping[int, int],
    parents: list[int],
    rest: Pose,
    pose: Pose,
) -> tuple[Skeleton, Rig]:
    """For the joints at `nodes`, of which some have a node for their end site in `ends`."""
    at_rest, placed = place(rest, parents), place(pose, parents)
    if not max(np.abs(each.positions).max() for each in (at_rest, placed)) < _FARTHEST:
        raise ModiffaeError("is damaged: its joints lie impossibly far away")
    turns = placed.axes @ at_rest.axes.swapaxes(2, 3)
    size = np.ptp(placed.positions[0, nodes], axis=0).max()
    numbers = {node: number for number, node in enumerate(nodes)}

    def seen_from(parent: int, node: int) -> Array:
        """(frames, 3): where `node` is, in the rig's frame of `parent`."""
        reach = placed.positions[:, node] - placed.positions[:, parent]
        return np.asarray((reach[:, None] @ turns[:, parent])[:, 0])

    joints, columns = list[Joint](), list[Array]()
    for name, node in zip(names, nodes, strict=True):
        parent = parents[node] if parents[node] in numbers else -1
        offsets = seen_from(parent, node)
        # The hips must be free to move, also where they hang on a root that stays on the floor.
        carries = parent < 0 or (joints[-1].parent < 0 and parents.count(parent) == 1)
        free = carries or np.ptp(offsets, axis=0).max() > _RIGID * size
        offset = at_rest.positions[0, node] - at_rest.positions[0, parent] if free else offsets[0]
        end = _vector(seen_from(node, ends[node])[0]) if node in ends else None
        channels = _MOVES * bool(free) + _TURNS
        joints.append(Joint(name, numbers.get(parent, -1), _vector(offset), channels, end))
        local = turns[:, parent].swapaxes(1, 2) @ turns[:, node]
        columns += [offsets] * bool(free) + [smooth_euler(local, _ORDER, np.zeros(3))]
    skeleton = Skeleton(tuple(joints), nodes, parents, at_rest.axes[0, nodes])
    return skeleton, Rig(skeleton.joints, np.hstack(columns))


def _vector(values: Array) -> tuple[float, float, float]:
    x, y, z = (float(f"{value:.7g}") for value in values)  # the file's floats hold no more
    return x, y, z

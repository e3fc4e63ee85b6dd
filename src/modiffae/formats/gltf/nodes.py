"""A scene's nodes: their hierarchy, their local poses, and where those put them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from modiffae.errors import ModiffaeError
from modiffae.formats.bvh import MAX_DEPTH
from modiffae.formats.gltf.curves import unit_quaternions
from modiffae.formats.gltf.schema import Node, damaged, item
from modiffae.motion import Array

Pose = dict[str, Array]  # "translation", "rotation" and "scale", each (frames, nodes, 3 or 4)


class Placed(NamedTuple):
    """In the scene, with one more node at the end: the scene itself, which is parent -1."""

    positions: Array  # (frames, nodes + 1, 3)
    linear: Array  # (frames, nodes + 1, 3, 3), with scale
    axes: Array  # (frames, nodes + 1, 3, 3), without scale but for its signs


class Hierarchy:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes, self.parents = nodes, [-1] * len(nodes)
        for index, node in enumerate(nodes):
            for child in node.children:
                if item(self.parents, child, "node") >= 0:
                    raise damaged(f"node {child} has two parents")
                self.parents[child] = index

    def ancestors(self, node: int) -> list[int]:
        """From its parent up."""
        found: list[int] = []
        while (node := item(self.parents, node, "node")) >= 0:
            if len(found) == MAX_DEPTH:
                raise ModiffaeError(f"nests its nodes in a circle, or more than {MAX_DEPTH} deep")
            found.append(node)
        return found

    def with_ancestors(self, nodes: Iterable[int]) -> list[int]:
        """Depth first."""
        wanted = {each for node in nodes for each in (node, *self.ancestors(node))}

        def below(level: Iterable[int]) -> list[int]:
            own = (at for at in level if at in wanted)
            return [each for at in own for each in (at, *below(self.nodes[at].children))]

        return below(at for at in sorted(wanted) if self.parents[at] < 0)


def rest_pose(nodes: Sequence[Node]) -> Pose:
    """One frame."""
    parts = zip(*map(_rest, nodes), strict=True)
    translation, rotation, scale = (np.array([each], float) for each in parts)
    return {"translation": translation, "rotation": unit_quaternions(rotation), "scale": scale}


def _rest(node: Node) -> tuple[Iterable[float], ...]:
    numbers = [*node.translation, *node.rotation, *node.scale, *(node.matrix or ())]
    if not np.isfinite(np.array(numbers, np.float32)).all():
        raise damaged("a node's pose holds values that are not numbers")
    if node.matrix is None:
        return node.translation, node.rotation, node.scale
    columns = np.reshape(node.matrix, (4, 4))[:, :3]
    scale = np.linalg.norm(columns[:3], axis=1) * [np.sign(np.linalg.det(columns[:3])) or 1, 1, 1]
    turn = columns[:3].T / scale
    rotation = quaternions_of(turn) if np.linalg.det(turn) > 0 else node.rotation
    return columns[3], rotation, scale


def place(pose: Pose, parents: Sequence[int]) -> Placed:
    """Forward kinematics. Each node comes after its parent."""
    turns, scale = matrices_of(pose["rotation"]), pose["scale"][:, :, None]
    local = np.stack([turns * scale, turns * signs_of(scale)]).transpose(2, 0, 1, 3, 4)
    both = np.empty((len(parents) + 1, *local.shape[1:]))
    positions = np.zeros((len(parents) + 1, len(turns), 3, 1))
    both[-1] = np.eye(3)
    for at, parent in enumerate(parents):
        np.matmul(both[parent], local[at], out=both[at])
        positions[at] = positions[parent] + both[parent, 0] @ pose["translation"][:, at, :, None]
    linear, axes = both.transpose(1, 2, 0, 3, 4)
    return Placed(positions[..., 0].swapaxes(0, 1), linear, axes)


def signs_of(scale: Array) -> Array:
    return np.where(scale < 0, -1.0, 1.0)


def matrices_of(quaternions: Array) -> Array:
    flat = Rotation.from_quat(quaternions.reshape(-1, 4)).as_matrix()
    return np.asarray(flat.reshape(*quaternions.shape[:-1], 3, 3))


def quaternions_of(matrices: Array) -> Array:
    flat = Rotation.from_matrix(matrices.reshape(-1, 3, 3)).as_quat()
    return np.asarray(flat.reshape(*matrices.shape[:-2], 4))

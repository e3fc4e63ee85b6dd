"""A joint hierarchy with its channels, and forward kinematics."""

from dataclasses import dataclass

import numpy as np

from modiffae.motion import Array


@dataclass(frozen=True)
class Joint:
    name: str
    parent: int  # index of an earlier joint; -1 for a root
    offset: tuple[float, float, float]
    channels: tuple[str, ...]  # such as "Xposition" and "Zrotation", in the file's order
    end_site: tuple[float, float, float] | None = None


@dataclass(frozen=True, eq=False)
class Rig:
    joints: tuple[Joint, ...]
    values: Array  # (frames, channels): the file's lengths, and degrees

    def columns(self, kind: str) -> list[list[tuple[int, int]]]:
        """For each joint, the (column, axis) of its "position" or "rotation" channels."""
        found, start = [], 0
        for joint in self.joints:
            numbered = enumerate(joint.channels, start)
            found.append([(at, "XYZ".index(name[0])) for at, name in numbered if name[1:] == kind])
            start += len(joint.channels)
        return found

    def local_pose(self) -> tuple[Array, Array]:
        """Offsets (frames, joints, 3) and rotations (frames, joints, 3, 3), in the parent's frame.

        A position channel replaces its joint's offset.
        """
        frames = len(self.values)
        offsets = np.tile(np.array([joint.offset for joint in self.joints], float), (frames, 1, 1))
        turns = np.tile(np.eye(3), (frames, len(self.joints), 1, 1))
        for joint, channels in enumerate(self.columns("position")):
            for column, axis in channels:
                offsets[:, joint, axis] = self.values[:, column]
        for joint, channels in enumerate(self.columns("rotation")):
            for column, axis in channels:
                turns[:, joint] @= about_axis(axis, np.radians(self.values[:, column]))
        return offsets, turns

    def world_pose(self) -> tuple[Array, Array]:
        """Positions (frames, joints, 3) and rotations (frames, joints, 3, 3), in the room."""
        positions, turns = self.local_pose()
        for index, joint in enumerate(self.joints):
            if joint.parent >= 0:
                above = turns[:, joint.parent]
                reach = np.einsum("fij,fj->fi", above, positions[:, index])
                positions[:, index] = positions[:, joint.parent] + reach
                turns[:, index] = above @ turns[:, index]
        return positions, turns


def about_axis(axis: int, radians: Array) -> Array:
    """Rotation matrices (..., 3, 3) about X, Y or Z."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrices = np.zeros((*np.shape(radians), 3, 3))
    matrices[..., axis, axis] = 1
    matrices[..., first, first] = matrices[..., second, second] = np.cos(radians)
    matrices[..., second, first] = np.sin(radians)
    matrices[..., first, second] = -matrices[..., second, first]
    return matrices

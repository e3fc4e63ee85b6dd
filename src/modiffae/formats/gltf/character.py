"""A rigged character with one of its animations: all that a `Motion` of it needs to go back."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modiffae.formats.checks import counted
from modiffae.formats.gltf.clock import Clock
from modiffae.formats.gltf.curves import Curve, stacked
from modiffae.formats.gltf.document import Document
from modiffae.formats.gltf.nodes import Pose
from modiffae.formats.gltf.packing import Draft, as_glb
from modiffae.formats.gltf.skeleton import Skeleton
from modiffae.motion import Array, Motion


class Player:
    """Poses some `nodes` as an animation does. `targets` has each curve's node and path."""

    def __init__(
        self, nodes: list[int], rest: Pose, targets: list[tuple[int, str]], curves: Sequence[Curve]
    ) -> None:
        self.nodes, self.rest, self.targets, self.curves = nodes, rest, targets, curves
        self.columns = {node: column for column, node in enumerate(nodes)}
        # Most curves share their key times, and are sampled together.
        alike: dict[tuple[str, str, int], dict[int, Curve]] = defaultdict(dict)
        for (node, path), curve in dict(zip(targets, curves, strict=True)).items():
            if path:
                alike[path, curve.interpolation, id(curve.times)][self.columns[node]] = curve
        self._groups = [(key[0], [*own], stacked([*own.values()])) for key, own in alike.items()]

    def at(self, times: Array) -> Pose:
        pose = {path: values.repeat(len(times), 0) for path, values in self.rest.items()}
        for path, columns, curve in self._groups:
            pose[path][:, columns] = curve.at(times)
        return pose


@dataclass(frozen=True, eq=False)
class Character:
    document: Document
    animations: tuple[str, ...]  # all of the file's
    animation: str
    clock: Clock
    player: Player
    skeleton: Skeleton

    @cached_property
    def joints(self) -> frozenset[int]:
        """Their nodes."""
        return frozenset(self.player.nodes[column] for column in self.skeleton.nodes)

    def glb(self) -> bytes:
        """The file as it was read, with all that it refers to inside it."""
        return as_glb(Draft.of(self.document))

    def tracks(self, motion: Motion) -> dict[int, Pose]:
        """By node, for joints and whatever else is animated: local "translation" (frames, 3),
        "rotation" (frames, 4) and, where that is animated, "scale" (frames, 3)."""
        pose, targets = self.pose(motion), set(self.player.targets)
        return {
            node: {
                path: values[:, self.player.columns[node]]
                for path, values in pose.items()
                if path != "scale" or (node, path) in targets
            }
            for node in sorted(self.joints | {node for node, path in targets if path})
        }

    def beyond_motion(self) -> str:
        """What only glTF holds, in words."""
        others = len(self.animations) - 1
        rest = f", and {counted(others, 'other animation')}" * bool(others)
        return f"the character's meshes, materials and all else but its joints{rest}"

    def pose(self, motion: Motion) -> Pose:
        assert motion.rig
        return self.skeleton.posed(motion.rig, self.player.at(self.source_times(motion)))

    def source_times(self, motion: Motion) -> Array:
        """(frames,): the moment of the file's animation that each frame stands for."""
        frames = motion.source_frames
        if frames is None or len(frames) != motion.frames:
            frames = np.linspace(0, self.clock.frames - 1, motion.frames)
        return self.clock.times(np.maximum.accumulate(frames))

"""The one type that crosses every border, with the skeleton that may lie behind it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
METRES_PER_UNIT = {"mm": 0.001, "cm": 0.01, "dm": 0.1, "m": 1.0, "in": 0.0254, "ft": 0.3048}


@dataclass(frozen=True)
class Event:
    """A moment marked in a recording, `time` seconds after its first frame."""

    label: str
    time: float
    context: str = ""
    subject: str = ""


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
        """For each joint, the (column, axis) of its "position", "rotation" or "scale" channels."""
        found, start = [], 0
        for joint in self.joints:
            numbered = enumerate(joint.channels, start)
            found.append([(at, "XYZ".index(name[0])) for at, name in numbered if name[1:] == kind])
            start += len(joint.channels)
        return found

    def local_pose(self) -> tuple[Array, Array]:
        """Offsets (frames, joints, 3) and rotations (frames, joints, 3, 3), in the parent's frame.

        A position channel replaces its joint's offset. Scale channels show in the offsets below.
        """
        return _frames_first(self._offsets()), _frames_first(self._rotations())

    def stretches(self) -> dict[int, Array]:
        """For each joint at or below a scale channel: the matrices (frames, 3, 3) by which all
        those scales stretch what hangs from it, in its own frame."""
        scales = self.columns("scale")
        if not any(scales):
            return {}
        turns, found = _frames_first(self._rotations()), dict[int, Array]()
        for index, (joint, channels) in enumerate(zip(self.joints, scales, strict=True)):
            if channels or joint.parent in found:
                turn = turns[:, index]
                found[index] = turn.swapaxes(1, 2) @ found.get(joint.parent, np.eye(3)) @ turn
                for column, axis in channels:
                    found[index][:, :, axis] *= self.values[:, column, None]
        return found

    def end_sites(self) -> dict[int, Array]:
        """By joint, its end site in its own frame: (frames, 3) where it is scaled, else (1, 3)."""
        stretches = self.stretches()
        return {
            index: stretches.get(index, np.eye(3)[None]) @ np.array(joint.end_site)
            for index, joint in enumerate(self.joints)
            if joint.end_site
        }

    def world_pose(self) -> tuple[Array, Array]:
        """Positions (frames, joints, 3) and rotations (frames, joints, 3, 3), in the room."""
        positions, turns = self._offsets(), self._rotations()
        for index, joint in enumerate(self.joints):
            if joint.parent >= 0:
                above = turns[joint.parent]
                reach = np.einsum("ijf,jf->if", above, positions[index])
                positions[index] = positions[joint.parent] + reach
                turns[index] = np.einsum("ijf,jkf->ikf", above, turns[index])
        return _frames_first(positions), _frames_first(turns)

    def _offsets(self) -> Array:
        """(joints, 3, frames). With the frames last, each step works on contiguous rows."""
        offsets = np.array([joint.offset for joint in self.joints], float)
        offsets, stretches = offsets[..., None].repeat(len(self.values), -1), self.stretches()
        for index, channels in enumerate(self.columns("position")):
            for column, axis in channels:
                offsets[index, axis] = self.values[:, column]
            if (stretch := stretches.get(self.joints[index].parent)) is not None:
                offsets[index] = np.einsum("fij,jf->if", stretch, offsets[index])
        return offsets

    def _rotations(self) -> Array:
        """(joints, 3, 3, frames), in the parent's frame."""
        turns = np.zeros((len(self.joints), 3, 3, len(self.values)))
        turns[:, range(3), range(3)] = 1
        for turn, channels in zip(turns, self.columns("rotation"), strict=True):
            for column, axis in channels:
                if (radians := np.radians(self.values[:, column])).any():
                    cosine, sine = np.cos(radians), np.sin(radians)
                    first, second = turn[:, (axis + 1) % 3], turn[:, (axis + 2) % 3]
                    first[:], second[:] = (
                        cosine * first + sine * second,
                        cosine * second - sine * first,
                    )
        return turns


def _frames_first(values: Array) -> Array:
    return np.moveaxis(values, -1, 0)


def about_axis(axis: int, radians: Array) -> Array:
    """Rotation matrices (..., 3, 3) about X, Y or Z."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrices = np.zeros((*np.shape(radians), 3, 3))
    matrices[..., axis, axis] = 1
    matrices[..., first, first] = matrices[..., second, second] = np.cos(radians)
    matrices[..., second, first] = np.sin(radians)
    matrices[..., first, second] = -matrices[..., second, first]
    return matrices


@dataclass(frozen=True, eq=False, repr=False)
class Motion:
    """A recording, in its file's own units and axes."""

    names: list[str]
    positions: Array  # (frames, points, 3), NaN in gaps; for a rig, the joints
    rate: float  # frames a second
    units: str | None = None  # as the file spells them; None where it does not say
    events: tuple[Event, ...] = ()
    rig: Rig | None = None  # the skeleton and channels behind `positions`: BVH and glTF
    outputs: frozenset[str] = frozenset()  # names that are angles, forces or moments, not places
    analog: tuple[str, ...] = ()  # names of the file's force-plate and other analog channels
    first_frame: int = 1  # the number that the file gives its first frame
    provenance: str = ""  # how a synthetic motion was made; empty for a recording
    source: str = "motion"  # what messages call it
    extras: Mapping[str, Any] = field(default_factory=dict)  # a format's own details, by format
    remarks: tuple[str, ...] = ()  # what was odd about the file, and how it was read all the same
    # (frames,), once a rig is edited: the file's fractional frame that each frame stands for.
    source_frames: Array | None = None

    @property
    def frames(self) -> int:
        return len(self.positions)

    @property
    def seconds(self) -> float:
        return self.frames / self.rate

    @property
    def metres_per_unit(self) -> float | None:
        """None where the file states no unit of length that is known here."""
        spelled = (self.units or "").strip().lower().replace("meter", "metre").removesuffix("s")
        words = {"millimetre": "mm", "centimetre": "cm", "metre": "m", "inch": "in", "inche": "in"}
        return METRES_PER_UNIT.get(words.get(spelled, spelled))

    def __repr__(self) -> str:
        return (
            f"Motion({self.source!r}, {self.frames} frames at {self.rate:g} Hz, "
            f"{len(self.names)} points, units={self.units!r})"
        )

    def _repr_html_(self) -> str:
        """Notebooks call this to display the motion."""
        return str(import_module("modiffae.viewer.page").notebook_html(self))

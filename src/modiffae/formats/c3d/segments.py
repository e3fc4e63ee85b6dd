"""The ROTATION section of a C3D file: a 4 x 4 pose for each segment, as Theia3D writes."""

from dataclasses import dataclass, replace

import numpy as np

from modiffae.formats.c3d.header import Header, block_start, stated_rate
from modiffae.formats.c3d.parameters import FLOAT, INTEGER, Group, Groups
from modiffae.formats.c3d.processors import Processor
from modiffae.formats.checks import cut_off
from modiffae.motion import Array

POSE_WORDS = 17  # the matrix, column by column, and a reliability that is negative in gaps


@dataclass(frozen=True, eq=False)
class SegmentPoses:
    names: tuple[str, ...]
    rotations: Array  # (samples, segments, 3, 3): from a segment's axes to the room's; NaN in gaps
    origins: Array  # (samples, segments, 3), in the points' units; NaN in gaps
    reliability: Array  # (samples, segments)
    ratio: int  # samples in each of the motion's frames

    @property
    def joints(self) -> Array:
        """The origins (frames, segments, 3) at the motion's rate."""
        return self.origins[:: self.ratio]

    def of_the_room(self) -> list[str]:
        """Segments such as Theia's `worldbody`, which stand for the room and are no joints."""
        at_origin = (self.origins == 0).all((0, 2))
        return [name for name, fixed in zip(self.names, at_origin, strict=True) if fixed]

    def turned(self, turn: Array) -> "SegmentPoses":
        """With the room turned by the rotation (3, 3)."""
        return replace(self, rotations=turn @ self.rotations, origins=self.origins @ turn.T)

    def to_words(self) -> Array:
        """(samples, segments, 17) floats."""
        words = np.zeros((*self.reliability.shape, POSE_WORDS), "<f4")
        for column in range(3):
            words[..., 4 * column : 4 * column + 3] = self.rotations[..., column]
        words[..., 12:15], words[..., 15] = self.origins, 1
        words[..., 16] = np.where(np.isnan(self.origins[..., 0]), -1, np.fmax(self.reliability, 0))
        return words

    def describe_in(self, group: Group, rate: float, before: Group) -> None:
        """Set the ROTATION parameters, but for DATA_START. `rate` is the points'."""
        group.set_numbers("USED", INTEGER, len(self.names))
        group.set_numbers("RATE", FLOAT, rate * self.ratio)
        group.set_numbers("RATIO", INTEGER, self.ratio)
        group.set_texts("LABELS", self.names)
        group.set_texts("DESCRIPTIONS", before.descriptions_of(self.names))


def pose_counts(header: Header, groups: Groups) -> tuple[int, int]:
    """The segments, and the samples of each in a frame."""
    group, rate = groups["ROTATION"], stated_rate(header, groups)
    ratio = group.number("RATIO") or (group.number("RATE") / rate if rate else 1)
    return max(int(group.number("USED")), 0), max(round(ratio), 1)


def read_poses(
    content: bytes, processor: Processor, header: Header, groups: Groups, block: int, frames: int
) -> SegmentPoses:
    segments, ratio = pose_counts(header, groups)
    start, width = block_start(block), ratio * segments * POSE_WORDS
    if (stored := max(len(content) - start, 0) // (4 * width)) < frames:
        raise cut_off(frames, stored)
    words = processor.floats(content, start, frames * width).reshape(-1, segments, POSE_WORDS)
    matrices = words[..., :16].reshape(-1, segments, 4, 4).swapaxes(2, 3)[..., :3, :].astype(float)
    seen = np.isfinite(matrices).all((2, 3)) & matrices[..., :3].any((2, 3))
    matrices[~seen | (words[..., 16] < 0)] = np.nan
    names = tuple(groups["ROTATION"].labels(segments, "segment {}"))
    return SegmentPoses(names, matrices[..., :3], matrices[..., 3], words[..., 16].copy(), ratio)

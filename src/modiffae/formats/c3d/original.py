"""What a C3D file holds beyond the fields of a Motion."""

from dataclasses import dataclass, replace

import numpy as np

from modiffae.formats.c3d.parameters import FLOAT, Groups
from modiffae.formats.c3d.segments import SegmentPoses
from modiffae.motion import Array, Motion

PROVENANCE_GROUP = "MODIFFAE"
# The POINT parameters that list points which are not places.
OUTPUT_LISTS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")
_SCREEN = ("X_SCREEN", "Y_SCREEN")  # the room's axes that point right and up on a screen
_SCREEN_AXES = {
    f"{sign}{letter}": axis * (-1 if sign == "-" else 1)
    for sign in ("+", "-", "")
    for letter, axis in zip("XYZ", np.eye(3), strict=True)
}


@dataclass(frozen=True, eq=False)
class Original:
    """Kept in `Motion.extras["c3d"]`, so that writing the recording again loses nothing."""

    groups: Groups
    names: tuple[str, ...]
    rate: float
    provenance: str
    scale: float  # file units in one step of a residual
    residuals: Array  # (frames, points): each point's fourth word, its cameras and residual
    analog_names: tuple[str, ...]
    analog: Array  # (frames, samples x channels), before ANALOG:OFFSET and ANALOG:SCALE
    poses: SegmentPoses | None = None

    def describes(self, motion: Motion) -> bool:
        """Whether `motion` is still this recording, and not an edit or a part of it."""
        before = (self.names, len(self.residuals), self.rate, self.provenance)
        return before == (tuple(motion.names), motion.frames, motion.rate, motion.provenance)

    def has_analog_of(self, motion: Motion) -> bool:
        before = (self.analog_names, len(self.analog), self.rate)
        return bool(motion.analog) and before == (motion.analog, motion.frames, motion.rate)

    def turned(self, turn: Array, up: Array) -> "Original":
        """With the room turned by the rotation (3, 3), after which `up` (3,) points up."""
        groups = Groups({title: group.copy() for title, group in self.groups.items()})
        # A plate's forces and its ORIGIN are in its own axes, which its corners define.
        plates = groups["FORCE_PLATFORM"].members
        corners = plates.get("CORNERS")
        if corners and corners.kind == FLOAT and corners.shape[:1] == (3,):
            places = np.frombuffer(corners.data, "<f4").reshape(-1, 3) @ turn.T
            plates["CORNERS"] = corners._replace(data=places.astype("<f4").tobytes())
        point = groups.ensure("POINT")
        screen = [_SCREEN_AXES.get(point.text(name).upper()) for name in _SCREEN]
        if screen[0] is None or screen[1] is None:
            axes = [np.eye(3)[1 if up[0] else 0], up]
        else:
            axes = [turn @ screen[0], turn @ screen[1]]
        for name, axis in zip(_SCREEN, axes, strict=True):
            point.set_text(name, next(key for key, own in _SCREEN_AXES.items() if own @ axis > 0.5))
        for letter in "XYZ":  # Vicon's own codes for the axes, which would now be false
            groups["TRIAL"].remove(f"{letter}_DIRECTION")
        poses = self.poses and self.poses.turned(turn)
        return replace(self, groups=groups.arranged_like(self.groups), poses=poses)


def output_lists(groups: Groups) -> list[str]:
    """The usual lists, and any that the file declares. Modelled markers are places."""
    declared = [name.upper() for name in groups["POINT"].texts("TYPE_GROUPS")[::2]]
    return [name for name in dict.fromkeys([*OUTPUT_LISTS, *declared]) if "MARKER" not in name]

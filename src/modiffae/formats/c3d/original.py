"""What a C3D file holds beyond the fields of a Motion."""

from dataclasses import dataclass

from modiffae.formats.c3d.parameters import Groups
from modiffae.motion import Array, Motion

PROVENANCE_GROUP = "MODIFFAE"
# The POINT parameters that list points which are not places.
OUTPUT_LISTS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")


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

    def describes(self, motion: Motion) -> bool:
        """Whether `motion` is still this recording, and not an edit or a part of it."""
        before = (self.names, len(self.residuals), self.rate, self.provenance)
        return before == (tuple(motion.names), motion.frames, motion.rate, motion.provenance)

    def has_analog_of(self, motion: Motion) -> bool:
        before = (self.analog_names, len(self.analog), self.rate)
        return bool(motion.analog) and before == (motion.analog, motion.frames, motion.rate)


def output_lists(groups: Groups) -> list[str]:
    """The usual lists, and any that the file declares. Modelled markers are places."""
    declared = [name.upper() for name in groups["POINT"].texts("TYPE_GROUPS")[::2]]
    return [name for name in dict.fromkeys([*OUTPUT_LISTS, *declared]) if "MARKER" not in name]

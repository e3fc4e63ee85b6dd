"""The three ways in which a C3D file stores numbers."""

from enum import IntEnum

import numpy as np

from modiffae.motion import Array


class Processor(IntEnum):
    INTEL = 84
    DEC = 85
    MIPS = 86

    @property
    def byte_order(self) -> str:
        return ">" if self is Processor.MIPS else "<"

    def integers(self, content: bytes, start: int = 0, count: int = -1) -> Array:
        """(count,) signed 16-bit words."""
        return np.frombuffer(content, f"{self.byte_order}i2", count, start)

    def floats(self, content: bytes, start: int = 0, count: int = -1) -> Array:
        """(count,) 32-bit floats."""
        if self is not Processor.DEC:
            return np.frombuffer(content, f"{self.byte_order}f4", count, start)
        # DEC swaps the two halves of a float, and its exponent is larger by two.
        bits = np.frombuffer(content, "<u4", count, start)
        return (bits << 16 | bits >> 16).view(np.float32) / np.float32(4)


def shortest(value: float) -> float:
    """The decimal that a 32-bit float stands for: 59.94, not 59.939998626708984."""
    return float(str(np.float32(value)))

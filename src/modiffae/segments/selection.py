"""Which person and which stretch of a recording a user means."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from modiffae.body.binding import FEWEST_FRAMES, Binding, Span
from modiffae.errors import ModiffaeError


@dataclass(frozen=True)
class Selection:
    """Whom in a file, under which names, and between which seconds."""

    subject: str | None = None
    mapping: Mapping[str, str] | None = None
    start: float | None = None
    end: float | None = None

    def __post_init__(self) -> None:
        if any(time is not None and not time >= 0 for time in (self.start, self.end)):
            raise ModiffaeError("--from and --to are seconds from the start, 0 or more")


def window_of(binding: Binding, start: float | None, end: float | None) -> Span:
    """The frames from `start` to `end` seconds in which the person is in view."""
    motion = binding.motion
    times = (0 if start is None else start, motion.seconds if end is None else end)
    first, last = np.clip(np.multiply(times, motion.rate), *binding.in_view).round().astype(int)
    if last - first < FEWEST_FRAMES:
        raise ModiffaeError(
            f"{motion.source}: --from and --to leave too little of its {motion.seconds:.1f} s"
        )
    return int(first), int(last)

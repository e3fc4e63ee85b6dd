"""Which person and which stretch of a recording a user means."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from modiffae.body.binding import FEWEST_FRAMES, Binding, Span
from modiffae.errors import ModiffaeError
from modiffae.motion import Motion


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
    return frames_between(binding.motion, start, end, binding.in_view)


def frames_between(
    motion: Motion, start: float | None, end: float | None, within: Span | None = None
) -> Span:
    times = (0 if start is None else start, motion.seconds if end is None else end)
    frames = np.clip(np.multiply(times, motion.rate), *within or (0, motion.frames))
    first, last = frames.round().astype(int).tolist()
    if last - first < FEWEST_FRAMES:
        raise ModiffaeError(
            f"{motion.source}: --from and --to leave too little of its {motion.seconds:.1f} s"
        )
    return first, last

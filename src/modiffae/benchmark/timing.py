"""What a measurement holds, and how often its work is repeated."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field

_ENOUGH_SECONDS = 0.4


@dataclass(frozen=True)
class Timing:
    seconds: float | None = None  # None if it failed, or if this computer cannot measure it
    parts: dict[str, float] = field(default_factory=dict)  # seconds
    note: str = ""
    peak_mb: float | None = None
    error: str | None = None


def once(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    # Never zero, as rates are worked out from it.
    return max(time.perf_counter() - start, time.get_clock_info("perf_counter").resolution)


def typical(measure: Callable[[], float]) -> float:
    """The median of a brief thing's times, and the only time of a long one."""
    times = [measure()]
    while sum(times) < _ENOUGH_SECONDS:
        times.append(measure())
    return statistics.median(times)


def warm(work: Callable[[], object], first: Callable[[], object] | None = None) -> Timing:
    """The time once late imports are done: by `first`, or else by an untimed run of `work`."""
    (first or work)()
    return Timing(typical(lambda: once(work)))

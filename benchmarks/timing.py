"""What a measurement holds, and how often its work is repeated."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field

_ENOUGH_SECONDS = 0.5


@dataclass(frozen=True)
class Timing:
    seconds: float | None = None  # None if it failed, or if this computer cannot measure it
    parts: dict[str, float] = field(default_factory=dict)  # seconds
    note: str = ""
    peak_mb: float | None = None
    error: str | None = None
    runs: int = 1  # of which `seconds` is the median
    spread: float = 0.0  # seconds: half of the interquartile range


def once(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    # Never zero, as rates are worked out from it.
    return max(time.perf_counter() - start, time.get_clock_info("perf_counter").resolution)


def typical(measure: Callable[[], float]) -> Timing:
    """Of at least five runs, or three of work that takes seconds."""
    times = [measure()]
    while len(times) < (5 if times[0] < 1 else 3) or sum(times) < _ENOUGH_SECONDS:
        times.append(measure())
    low, median, high = statistics.quantiles(times, method="inclusive")
    return Timing(median, runs=len(times), spread=(high - low) / 2)


def warm(work: Callable[[], object], first: Callable[[], object] | None = None) -> Timing:
    """The time once late imports are done: by `first`, or else by an untimed run of `work`."""
    (first or work)()
    return typical(lambda: once(work))

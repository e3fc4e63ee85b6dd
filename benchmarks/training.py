"""A training run, split into its loading and its steps."""

import statistics
import time
from itertools import pairwise

from benchmarks.timing import Timing
from modiffae.training.checkpoint import Position
from modiffae.training.run import Settings, train


def time_training(settings: Settings) -> Timing:
    looks: list[tuple[int, float]] = []  # the steps done, and the seconds that they took
    start, loading = time.perf_counter(), 0.0

    def report(position: Position) -> None:
        nonlocal loading
        loading = loading or time.perf_counter() - start - position.seconds
        looks.append((position.step, position.seconds))

    train("data", "out", settings, report=report)
    whole = time.perf_counter() - start
    # The median, as the first steps compile or warm up, and some include a checkpoint.
    paces = [(now - then) / (step - done) for (done, then), (step, now) in pairwise(looks)]
    parts = {"loading": loading, "step": statistics.median(paces)}
    return Timing(whole, parts, f"{looks[-1][0]} steps")

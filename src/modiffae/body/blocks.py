"""Work on a long recording, some frames at a time."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count

import numpy as np

from modiffae.motion import Array

_BLOCK = 1024  # frames, whose intermediate arrays stay in a processor's cache
_MOST_THREADS = 4
_WORTH_THREADS = 32 * _BLOCK  # frames


def blocks_of(frames: int) -> list[slice]:
    return [slice(start, min(start + _BLOCK, frames)) for start in range(0, frames, _BLOCK)]


def in_blocks(work: Callable[[slice], Array], frames: int) -> Array:
    """`work(slice(0, frames))`, for a `work` in which no frame depends on another."""
    if frames <= 2 * _BLOCK:
        return work(slice(0, frames))
    first, errors = work(slice(0, _BLOCK)), np.geterr()
    result = np.empty_like(first, shape=(frames, *first.shape[1:]))
    result[:_BLOCK] = first

    def fill(block: slice) -> None:
        with np.errstate(**errors):  # a thread does not inherit it
            result[block] = work(block)

    with ThreadPoolExecutor(min(cpu_count() or 1, _MOST_THREADS)) as pool:
        list((pool.map if frames > _WORTH_THREADS else map)(fill, blocks_of(frames)[1:]))
    return result

"""Spreading many files over the cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any, TypeVar

from modiffae.errors import ModiffaeError

T = TypeVar("T")
_WORTH_A_PROCESS = 3 * 10**6  # bytes of recordings that take as long as starting one
_MOST_AT_ONCE = 500 * 10**6  # bytes of recordings
_CHUNK_BYTES = 500_000
_THREAD_LIMITS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"
_job: Callable[[int], Any]  # in a worker


def cores() -> int:
    """Those that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def each_file(job: Callable[[int], T], paths: Sequence[Path]) -> Iterator[T]:
    """`job` of each path's number, in order. It is pickled once for each worker."""
    sizes = list(map(_size, paths))
    total, largest = sum(sizes), max(sizes, default=0) + 1
    workers = min(cores(), len(paths), total // _WORTH_A_PROCESS, _MOST_AT_ONCE // largest)
    if workers < 2:
        yield from map(job, range(len(paths)))
        return
    from concurrent.futures import ProcessPoolExecutor

    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))  # the processes fill the cores
    # Not forked, which is unsafe once a library has started threads.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _begin, (job,))
    try:
        yield from pool.map(_work, range(len(paths)), chunksize=1 + _CHUNK_BYTES // largest)
    except BrokenExecutor:
        raise ModiffaeError("a worker was stopped, perhaps for want of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:  # the job will say what is wrong
        return 0


def _begin(job: Callable[[int], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command ends the pool, between two files
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(number: int) -> Any:
    return _job(number)

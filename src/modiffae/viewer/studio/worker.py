"""Runs a tab's jobs in order, away from the server's thread."""

import threading
from collections.abc import Callable

Job = Callable[[], None]


class Worker:
    """A job replaces a waiting one of its kind, so a dragged slider builds up no backlog."""

    def __init__(self, run: Callable[[Job], None]) -> None:
        self._run = run
        self._waiting: dict[str, Job] = {}
        self._closed = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._work, name="studio tab", daemon=True)
        self._thread.start()

    def submit(self, kind: str, job: Job) -> None:
        with self._changed:
            self._waiting[kind] = job
            self._changed.notify()

    def close(self, wait: bool = False) -> None:
        with self._changed:
            self._closed = True
            self._waiting.clear()
            self._changed.notify()
        if wait:
            self._thread.join()

    def _work(self) -> None:
        while job := self._next():
            self._run(job)
            del job  # or it would hold an upload's bytes until the next job

    def _next(self) -> Job | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            return None if self._closed else self._waiting.pop(next(iter(self._waiting)))

"""One process, with its time and its own peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from modiffae.errors import ModiffaeError


def run_module(
    words: Sequence[str], folder: Path, environment: Mapping[str, str]
) -> tuple[float, float | None]:
    """Seconds and megabytes of `python -m WORDS` in `folder`. A failure raises its last line."""
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-m", *words],
            cwd=folder,
            env={**os.environ, **environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=messages,
        ) as process:
            try:
                peak = _wait(process)
            except BaseException:
                process.kill()  # or it would go on writing into a folder that is being removed
                process.wait()
                raise
        seconds = time.perf_counter() - start
        if process.returncode:
            messages.seek(0)
            lines = messages.read().decode(errors="replace").strip().splitlines()
            raise ModiffaeError(", last saying: ".join([f"code {process.returncode}", *lines[-1:]]))
    return seconds, peak


def _wait(process: subprocess.Popen[bytes]) -> float | None:
    """Its peak in megabytes, where the standard library can tell."""
    if sys.platform == "win32":
        process.wait()
        return None
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6

"""The computer, as far as it bears on the times."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from modiffae.cli.pool import cores


def describe_hardware() -> str:
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", listing.read_text()) if listing.exists() else None
    facts = [named[1] if named else platform.processor() or platform.machine(), f"{cores()} cores"]
    if threads := os.environ.get("OMP_NUM_THREADS"):
        facts.append(f"OMP_NUM_THREADS={threads}")
    facts += [
        platform.system(),
        f"Python {platform.python_version()}",
        f"NumPy {version('numpy')}",
        f"PyTorch {version('torch')}",
    ]
    return ", ".join(facts)

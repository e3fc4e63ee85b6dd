"""Change one attribute of a motion-capture recording and keep the rest."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from modiffae.api import Model, load
    from modiffae.differences.comparison import compare
    from modiffae.errors import ModiffaeError
    from modiffae.formats import read, write
    from modiffae.motion import Event, Motion

__version__ = "0.2.0"
__all__ = ["Event", "Model", "ModiffaeError", "Motion", "compare", "load", "read", "write"]

# Resolved on first use, so that `--help` and `info` never wait for SciPy.
_HOMES = {
    "Event": "motion",
    "Model": "api",
    "ModiffaeError": "errors",
    "Motion": "motion",
    "compare": "differences.comparison",
    "load": "api",
    "read": "formats",
    "write": "formats",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'modiffae' has no attribute {name!r}")
    return getattr(import_module(f"modiffae.{_HOMES[name]}"), name)

"""Settings of the command's own process, as starting it takes far longer than an edit."""

import atexit
import gc
import os
import sys
from importlib import import_module
from importlib.util import LazyLoader, find_spec, module_from_spec

_BRIEF = ("compare", "demo", "edit", "generate", "score")  # the commands that are mostly start-up
# Importing SciPy's filters would run these, and the filters use none of them.
_UNUSED = ("numpy.f2py", "numpy.testing", "scipy.special")
_COLLECTING = (10_000, 50)  # rarer than Python's own, as imports leave next to no garbage


def hasten(command: str) -> None:
    """Call it before NumPy is imported."""
    if command not in _BRIEF:
        return
    if "OMP_NUM_THREADS" not in os.environ:
        # Their matrices are small, and idle threads of BLAS spin on the other cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(*_COLLECTING)
    atexit.register(gc.freeze)  # the system frees memory faster than a last collection does
    for name in _UNUSED:
        import_lazily(name)


def import_lazily(name: str) -> None:
    """The submodule `name` runs only once something in it is used."""
    package, _, own = name.rpartition(".")
    parent = import_module(package)
    if name in sys.modules or not (spec := find_spec(name)) or not spec.loader:
        return
    spec.loader = LazyLoader(spec.loader)
    sys.modules[name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    setattr(parent, own, module)

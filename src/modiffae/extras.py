"""What the plain install leaves out, and the line that adds it."""

from collections.abc import Iterator
from contextlib import contextmanager

from modiffae.errors import ModiffaeError

# The extras of pyproject.toml, with the libraries that each brings.
EXTRAS = {
    "figures": ("matplotlib",),
    "train": ("lightning_fabric", "matplotlib", "sklearn", "torch"),
}


class MissingExtra(ModiffaeError, ModuleNotFoundError):
    """A library of an extra is not installed."""


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """If an import within it lacks a library of `extra`, the error is the line that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in EXTRAS[extra]:
            raise
        line = f'{purpose} needs an extra; in modiffae\'s folder, run: pip install ".[{extra}]"'
        raise MissingExtra(line) from None

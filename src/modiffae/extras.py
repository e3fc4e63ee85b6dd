"""What the plain install leaves out, and the line that adds it."""

from collections.abc import Iterator
from contextlib import contextmanager

from modiffae.errors import ModiffaeError

# The extra of pyproject.toml that brings each library.
_EXTRAS = {"torch": "train", "lightning_fabric": "train", "sklearn": "train"}


class MissingExtra(ModiffaeError, ModuleNotFoundError):
    """A library of an extra is not installed."""


@contextmanager
def needing_extras(purpose: str) -> Iterator[None]:
    """An import of such a library within it fails with the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        extra = _EXTRAS.get((error.name or "").partition(".")[0])
        if not extra:
            raise
        command = f'pip install ".[{extra}]"'
        raise MissingExtra(
            f"{purpose} needs an extra; in modiffae's folder, run: {command}"
        ) from None

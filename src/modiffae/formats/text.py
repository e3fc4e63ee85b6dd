"""What text formats have in common: decoding, and numbers in rows."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence

from modiffae.errors import ModiffaeError
from modiffae.motion import Array


def lines_of(content: bytes) -> io.TextIOWrapper:
    """Bytes that are not UTF-8 do no harm in a title; `check_names` catches them in names."""
    if b"\0" in content[:1024]:
        raise ModiffaeError("is not UTF-8 text; if it is UTF-16, save it as UTF-8")
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace")


def check_names(names: Iterable[str]) -> None:
    for name in names:
        if "\ufffd" in name:
            raise ModiffaeError(f"the name {quoted(name)} is not UTF-8; save the file as UTF-8")


def quoted(text: str) -> str:
    """A file's own text, made safe and short for a one-line message."""
    return repr(text if len(text) <= 40 else f"{text[:40]}...")


def number_in(text: str) -> float:
    """A header's number, with either decimal mark; NaN for anything else."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return math.nan
    return number if math.isfinite(number) else math.nan


def format_rows(
    values: Array, formats: Sequence[str], delimiter: str, gap: str = ""
) -> Iterator[bytes]:
    """The lines for values (rows, columns), in blocks so that an hour needs no huge strings."""
    line = delimiter.join(formats) + "\n"
    for start in range(0, len(values), 1024):
        block = values[start : start + 1024]
        yield (line * len(block) % tuple(block.ravel().tolist())).replace("nan", gap).encode()

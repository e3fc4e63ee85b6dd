"""Telling pictures, reports and synthetic recordings, which can be made again, by their content."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from modiffae import formats
from modiffae.errors import ModiffaeError

_HEAD_BYTES = 1 << 16
_ANY_RATE = 100.0  # a table may state none
# How each kind of file begins, as every release has written it.
_BEGINNINGS = {
    ".png": rb"\x89PNG\r\n\x1a\n",
    ".gif": rb"GIF8[79]a",
    ".svg": rb"(?:\s|<[?!][^>]*>)*<svg\b",
    ".txt": rb"Clips: \d+ \(\d+ train, \d+ validation, \d+ test\)\. Performers: \w+\.\n",
    ".html": rb"<!doctype html>\s*<html lang=\"en\">.*(?:"
    rb"<title>Evaluation \xc2\xb7 modiffae</title>"
    rb"|<title>Prepared data</title>.*<h1>Prepared data, at \S+ Hz</h1>"
    rb"|<meta name=\"generator\" content=\"modiffae view\" />"
    rb"|<noscript>Save this file and open it in a web browser to see the motion\.</noscript>)",
}


def is_disposable(path: Path) -> bool:
    """A file that cannot be read is not: nobody can say what it holds."""
    suffix = path.suffix.lower()
    try:
        if suffix in _BEGINNINGS:
            with path.open("rb") as file:
                if re.match(_BEGINNINGS[suffix], file.read(_HEAD_BYTES), re.DOTALL):
                    return True
        return _JUDGES.get(suffix, _is_synthetic)(path)
    except (ModiffaeError, OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


def _is_synthetic(path: Path) -> bool:
    return bool(formats.read(path, rate=_ANY_RATE).provenance)


def _is_synthetic_scene(path: Path) -> bool:
    from modiffae.formats.gltf.document import split

    return json.loads(split(path.read_bytes())[0])["asset"]["extras"]["synthetic"] is True


def _is_drawing(path: Path) -> bool:
    """Any other PDF may be a document."""
    content = path.read_bytes()
    return b"/Producer (Matplotlib" in content and bool(re.search(rb"/Count 1\b", content))


def _is_evaluation(path: Path) -> bool:
    return {"format_version", "modiffae", "cohorts", "reading"} <= set(
        json.loads(path.read_bytes())
    )


_JUDGES: dict[str, Callable[[Path], bool]] = {
    ".glb": _is_synthetic_scene,
    ".gltf": _is_synthetic_scene,
    ".pdf": _is_drawing,
    ".json": _is_evaluation,
}

"""The licences that a model carries from its data, and what its results say of them.

`training` is a model's record of how it was trained, which holds them under "licences".
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from modiffae.data.licence_files import MAX_CHARACTERS, Licence, read_licences
from modiffae.errors import ModiffaeError

MAX_LICENCES = 50


def gather(
    folders: Iterable[str | Path], base: Mapping[str, Any], say: Callable[[str], None]
) -> list[dict[str, Any]]:
    """Say and return, as JSON, the licences in a `base` model's training and in the folders."""
    found = dict.fromkeys(carried(base))
    for folder in folders:
        found |= dict.fromkeys(read_licences(Path(folder)))
        if len(found) > MAX_LICENCES:
            raise ModiffaeError(
                f"{folder}: makes {len(found)} licences, and a model carries {MAX_LICENCES}; "
                "join the credits that share a licence"
            )
    for licence in found:
        terms = licence.name + ", for non-commercial use only" * licence.non_commercial
        say("licence: " + "; ".join(filter(None, [terms, licence.data, licence.credit])))
    return [asdict(licence) for licence in found]


def carried(training: Mapping[str, Any]) -> list[Licence]:
    """An older model has none. Anyone can edit a model's description, so nothing is assumed."""
    entries = training.get("licences")
    return [
        Licence(
            _text(entry, "name") or "unnamed",
            _text(entry, "data"),
            _text(entry, "credit"),
            bool(entry.get("non_commercial")),
        )
        for entry in (entries[:MAX_LICENCES] if isinstance(entries, list) else ())
        if isinstance(entry, dict)
    ]


def notes(training: Mapping[str, Any]) -> tuple[str, ...]:
    """One note if any of the data is for non-commercial use only, and else none."""
    restricted = (one for one in carried(training) if one.non_commercial)
    named = dict.fromkeys(", ".join(filter(None, [one.data, one.name])) for one in restricted)
    note = f"the model was trained on data for non-commercial use only ({'; '.join(named)})"
    return (note,) if named else ()


def mark(training: Mapping[str, Any]) -> str:
    """The same in brief, to follow a result's provenance."""
    names = dict.fromkeys(one.name for one in carried(training) if one.non_commercial)
    return f", trained on non-commercial data ({', '.join(names)})" if names else ""


def _text(entry: Mapping[str, Any], key: str) -> str:
    return " ".join(str(entry.get(key) or "").split())[:MAX_CHARACTERS]

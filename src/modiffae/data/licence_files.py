"""The terms that a data folder states: in `data-licence.txt`, or in an ordinary LICENSE."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from modiffae.errors import ModiffaeError
from modiffae.files import write_atomically

LICENCE_NAME = "data-licence.txt"
MAX_BYTES = 1_000_000
MAX_CHARACTERS = 300  # of each field

_FIELDS = ("licence", "data", "credit", "non-commercial")
_ORDINARY = re.compile(r"licen[cs]e(\.txt|\.md)?", re.IGNORECASE)
_GAP = r"[\s_*\u2010-\u2015-]*"  # spaces, dashes and Markdown's emphasis
_NON_COMMERCIAL = f"non{_GAP}commercial"
_BY_NC = f"by{_GAP}nc(?![a-z])"
# As the legal text, a notice, an SPDX identifier and a link spell it.
_CREATIVE_COMMONS = re.compile(
    rf"(?:(?:\bcc{_GAP}|creativecommons\.org/licenses/){_BY_NC}"
    rf"|attribution{_GAP}{_NON_COMMERCIAL})"
    rf"(?:{_GAP}(?:(?P<sa>sa|share{_GAP}alike)|(?P<nd>nd|no{_GAP}deriv[a-z]*(?: works)?))\b)?"
    rf"(?:{_GAP}/?(?P<version>\d\.\d))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Licence:
    name: str
    data: str = ""  # the data set's title
    credit: str = ""
    non_commercial: bool = False


def read_licences(folder: Path) -> list[Licence]:
    """Those in the folder's own file, and a Creative Commons NonCommercial one in its LICENSE."""
    try:
        paths = sorted(folder.iterdir())
        stated = [
            licence
            for path in paths
            if path.name.lower() == LICENCE_NAME
            for licence in _parse(_head(path), path)
        ]
        ordinary = [_head(path) for path in paths if is_ordinary(path.name) and path.is_file()]
    except OSError as error:
        raise ModiffaeError(f"{error.filename}: cannot be read: {error.strerror}") from error
    known = {_short_name(licence.name) for licence in stated}
    found = dict.fromkeys(filter(None, map(recognise, ordinary)))
    return stated + [licence for licence in found if licence.name not in known]


def write_licences(folder: Path, licences: Iterable[Licence]) -> None:
    """With no licence, there is no file."""
    blocks = []
    for licence in licences:
        is_implied = licence.non_commercial == _says_non_commercial(licence.name)
        answer = "" if is_implied else "yes" if licence.non_commercial else "no"
        fields = zip(_FIELDS, (licence.name, licence.data, licence.credit, answer), strict=True)
        blocks.append("".join(f"{key}: {value}\n" for key, value in fields if value))
    if blocks:
        write_atomically(folder / LICENCE_NAME, "\n".join(blocks))


def is_ordinary(name: str) -> bool:
    return bool(_ORDINARY.fullmatch(name))


def recognise(content: bytes) -> Licence | None:
    """The Creative Commons NonCommercial licence that a text names.

    Nothing else of the text is taken, as it may name people.
    """
    name = _short_name(_decode(content, "replace"))
    return Licence(name, non_commercial=True) if name else None


def _short_name(text: str) -> str | None:
    """Such as CC BY-NC-SA 4.0."""
    if not (found := _CREATIVE_COMMONS.search(text)):
        return None
    terms = "-SA" if found["sa"] else "-ND" if found["nd"] else ""
    return f"CC BY-NC{terms} {found['version'] or ''}".strip()


def _says_non_commercial(name: str) -> bool:
    return bool(re.search(f"{_NON_COMMERCIAL}|{_BY_NC}", name, re.IGNORECASE))


def _head(path: Path) -> bytes:
    if not path.is_file():  # a pipe might never end
        raise ModiffaeError(f"{path}: is not an ordinary file")
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _decode(content: bytes, errors: str) -> str:
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # from PowerShell
    return content.decode("utf-16" if is_wide else "utf-8-sig", errors)


def _parse(content: bytes, path: Path) -> Iterator[Licence]:
    if len(content) > MAX_BYTES:
        raise ModiffaeError(f"{path}: is over {MAX_BYTES // 10**6} MB; name the licence instead")
    try:
        lines = _decode(content, "strict").splitlines()
    except UnicodeDecodeError as error:
        raise ModiffaeError(f"{path}: is not UTF-8 text") from error
    fields: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, [*lines, ""]), 1):
        if line and not line.startswith("#"):
            key, value = _field(line, f"{path}: line {number}")
            if key in fields:
                raise ModiffaeError(
                    f"{path}: line {number}: a second '{key}'; leave a blank line between data sets"
                )
            fields[key] = value
        elif not line and fields:
            yield _licence(fields, f"{path}: line {number - 1}")
            fields = {}


def _field(line: str, place: str) -> tuple[str, str]:
    typed, colon, rest = line.partition(":")
    key, value = typed.strip().lower().replace("license", "licence"), " ".join(rest.split())
    if not colon or key not in _FIELDS:
        keys = ", ".join(f"'{each}:'" for each in _FIELDS)
        raise ModiffaeError(f"{place}: must start with one of {keys}")
    if len(value) > MAX_CHARACTERS:
        raise ModiffaeError(f"{place}: is over {MAX_CHARACTERS} characters; shorten it")
    if key == "non-commercial" and value.lower() not in ("yes", "no"):
        raise ModiffaeError(f"{place}: 'non-commercial' takes yes or no")
    return key, value


def _licence(fields: dict[str, str], place: str) -> Licence:
    name, data, credit, answer = (fields.get(key, "") for key in _FIELDS)
    if not name:
        raise ModiffaeError(f"{place}: no licence is named; add a line like 'licence: CC BY 4.0'")
    restricted = answer.lower() == "yes" if answer else _says_non_commercial(name)
    return Licence(name, data, credit, restricted)

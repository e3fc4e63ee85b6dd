"""What a point's name says: whose it is, and on which side."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal
from unicodedata import normalize

from modiffae.motion import Motion

Side = Literal["left", "right", "centre"]
_PLACEHOLDER = re.compile(r"^\s*(\*|unlabell?ed|unnamed|worldbody|$)", re.IGNORECASE)


def subject_of(name: str) -> str:
    return name.rpartition(":")[0].strip()


def without_subject(name: str) -> str:
    return name.rpartition(":")[2]


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """The name without its subject, letter case and punctuation."""
    return re.sub(r"[\W_]+", "", normalize("NFKC", without_subject(name))).casefold()


@lru_cache(maxsize=4096)
def is_placeholder(name: str) -> bool:
    return bool(_PLACEHOLDER.match(name) or _PLACEHOLDER.match(without_subject(name)))


def subjects_of(motion: Motion) -> dict[str, list[int]]:
    """Each subject's named points; those without a prefix belong to the subject ""."""
    found = defaultdict(list)
    for index, name in enumerate(motion.names):
        if name not in motion.outputs and not is_placeholder(name):
            found[subject_of(name)].append(index)
    return dict(found)


def split_sides(names: Sequence[str]) -> list[tuple[Side, str]]:
    """Each name's side, and the rest of it.

    A lone L or R counts only if the other side exists too: "Root" and "LowerBack" have no side.
    """
    keys = [key_of(name) for name in names]
    sides: list[tuple[Side, str]] = []
    for key in keys:
        if word := re.search("left|right", key):
            side: Side = "left" if word[0] == "left" else "right"
            sides.append((side, key.replace(word[0], "", 1)))
        else:
            sides.append(_side_by_letter(key, set(keys)))
    return sides


def _side_by_letter(key: str, keys: set[str]) -> tuple[Side, str]:
    for at in (0, len(key) - 1):
        letter, before, after = key[at : at + 1], key[:at], key[at + 1 :]
        if letter in ("l", "r") and before + {"l": "r", "r": "l"}[letter] + after in keys:
            return "left" if letter == "l" else "right", before + after
    return "centre", key


def pairs_by_name(names: Sequence[str]) -> list[tuple[int, int]]:
    """The (left, right) indices of names that differ only in their side."""
    index = {sided: at for at, sided in enumerate(split_sides(names))}
    return [
        (at, index["right", rest])
        for (side, rest), at in index.items()
        if side == "left" and ("right", rest) in index
    ]

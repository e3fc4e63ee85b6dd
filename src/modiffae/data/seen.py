"""Whom a model was trained on, told by the clips' content so that it need hold no name."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from modiffae.data.attributes import name_key
from modiffae.data.labels import Row
from modiffae.errors import ModiffaeError
from modiffae.formats import read
from modiffae.motion import Motion


def clip_checksum(motion: Motion) -> str:
    """Of the recorded numbers alone, so that it outlasts renaming the file or its subject."""
    numbers = motion.rig.values if motion.rig else motion.positions
    plain = np.nan_to_num(numbers).astype("<f4") + 0  # adding makes -0 into 0
    return hashlib.sha256(plain.tobytes()).hexdigest()[:16]


@dataclass(frozen=True)
class Seen:
    checksums: frozenset[str] = frozenset()
    complete: bool = True  # False once someone who was known only by name has been forgotten
    names: frozenset[str] = frozenset()  # a model of format 1 has these instead. Never saved.

    def people_among(self, rows: Iterable[Row], rate: float | None) -> set[str]:
        """The performers of `rows` with any clip that was trained on."""
        named, people = set(map(name_key, self.names)), set()
        for row in rows:
            if row.performer not in people and (
                name_key(row.performer) in named
                or (self.checksums and _checksum_at(row.path, rate) in self.checksums)
            ):
                people.add(row.performer)
        return people

    def adding(self, checksums: Iterable[str]) -> Self:
        return replace(self, checksums=self.checksums.union(checksums))

    def by_checksum(self, rows: Sequence[Row], rate: float | None) -> "Seen":
        """Without names: those who have clips in `rows` are known by these from now on."""
        named = set(map(name_key, self.names))
        theirs = [row for row in rows if name_key(row.performer) in named]
        all_found = named == {name_key(row.performer) for row in theirs}
        checksums = filter(None, (_checksum_at(row.path, rate) for row in theirs))
        return Seen(self.checksums.union(checksums), self.complete and all_found)

    def to_json(self) -> dict[str, Any]:
        """Sorted, so that the order does not tell which clips are one person's."""
        return {"complete": self.complete and not self.names, "checksums": sorted(self.checksums)}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        names = frozenset(map(str, saved.get("names", ())))
        return cls(frozenset(saved["checksums"]), bool(saved["complete"]), names)


def _checksum_at(path: Path, rate: float | None) -> str | None:
    try:
        return clip_checksum(read(path, rate=rate))
    except ModiffaeError:
        return None

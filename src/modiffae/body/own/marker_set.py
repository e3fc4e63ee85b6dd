"""A marker set as data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from modiffae.body.names import key_of
from modiffae.body.sites import split_prefixes

Blend = Mapping[str, float]  # a weighted sum of markers


@dataclass(frozen=True)
class SegmentDefinition:
    """A frame that moves with a part of the body: an axis, and a vector that fixes its twist."""

    start: Blend
    end: Blend
    twist: Blend


@dataclass(frozen=True)
class MarkerSet:
    name: str
    markers: tuple[str, ...]
    parents: Mapping[str, str]  # the chain through all markers; the root has no entry
    centred: Mapping[str, tuple[str, str]]  # set off-centre on purpose: between these two
    aliases: Mapping[str, str]  # other labs' names for the markers
    segments: Mapping[str, SegmentDefinition]
    rides_on: Mapping[str, str]  # each centred marker's segment

    @property
    def core(self) -> tuple[str, ...]:
        return tuple(marker for marker in self.markers if marker not in self.centred)

    def find(self, names: Sequence[str]) -> dict[str, int]:
        """Where each of this set's markers stands among `names`."""
        return find_names(self.markers, names, self.aliases, {})


def find_names(
    wanted: Sequence[str],
    names: Sequence[str],
    aliases: Mapping[str, str],
    mapping: Mapping[str, str],
) -> dict[str, int]:
    """The index in `names` of each wanted name that is there, itself or under an alias.

    A user's `mapping` renames first, so it also holds where it exchanges two names.
    """
    renamed = {key_of(own): key_of(meant) for own, meant in mapping.items()}
    keys = list(enumerate(map(key_of, names)))[::-1]
    # A model keeps no prefix such as `Ann_`, as it may be a person's name.
    bare = [key_of(rest) for _, rest in split_prefixes(tuple(names))]
    present = {bare[at]: at for at, key in keys if key not in renamed}
    present |= {key: at for at, key in keys if key not in renamed}
    present |= {renamed[key]: at for at, key in keys if key in renamed}
    spellings = [*aliases.items(), *((name, name) for name in wanted)]
    found = {name: present[key_of(said)] for said, name in spellings if key_of(said) in present}
    return {name: found[name] for name in wanted if name in found}

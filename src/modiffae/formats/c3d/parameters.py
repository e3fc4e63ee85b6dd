"""The parameter section of a C3D file, from bytes and back."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from modiffae.errors import ModiffaeError
from modiffae.formats.c3d.processors import Processor
from modiffae.formats.c3d.text import decode_text, encode_text
from modiffae.motion import Array

BLOCK = 512
TEXT, BYTE, INTEGER, FLOAT = -1, 1, 2, 4
# A dimension is one byte, so longer lists go on in LABELS2, LABELS3 and so on.
LONGEST = 255
_DTYPES = {BYTE: "u1", INTEGER: "<u2", FLOAT: "<f4"}


class Parameter(NamedTuple):
    name: str  # as the file spells it
    kind: int
    shape: tuple[int, ...]  # fastest dimension first
    data: bytes  # in Intel's encoding, whatever the file's
    description: bytes = b""


@dataclass
class Group:
    description: bytes = b""
    members: dict[str, Parameter] = field(default_factory=dict)  # by upper-case name
    name: str = ""  # as the file spells it
    identifier: float = math.inf  # the file's number for it, by which many programs list groups

    def labels(self, wanted: int, placeholder: str) -> list[str]:
        labels = (self.texts("LABELS") + [""] * wanted)[:wanted]
        return [label or placeholder.format(index) for index, label in enumerate(labels)]

    def descriptions_of(self, labels: Sequence[str]) -> list[str]:
        described = dict(zip(self.texts("LABELS"), self.texts("DESCRIPTIONS"), strict=False))
        return [described.get(label, "") for label in labels]

    def copy(self) -> Group:
        return replace(self, members=dict(self.members))

    def texts(self, name: str) -> list[str]:
        found = []
        for part in self._parts(name):
            if part.kind == TEXT:
                width = part.shape[0] if part.shape else 1
                rows = range(min(math.prod(part.shape[1:]), len(part.data) or LONGEST))
                found += [decode_text(part.data[row * width : (row + 1) * width]) for row in rows]
        return found

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")

    def numbers(self, name: str) -> list[float]:
        """Flat. Integers are read as unsigned, as counts need."""
        parts = [part for part in self._parts(name) if part.kind != TEXT]
        return [n for part in parts for n in np.frombuffer(part.data, _DTYPES[part.kind]).tolist()]

    def number(self, name: str) -> float:
        """Zero where it is absent or not finite."""
        return next(filter(math.isfinite, self.numbers(name)), 0)

    def set_text(self, name: str, text: str) -> None:
        data = encode_text(text)[:LONGEST]
        self._set(name, TEXT, (len(data),), data)

    def set_texts(self, name: str, texts: Sequence[str]) -> None:
        encoded = [encode_text(text)[:LONGEST] for text in texts]
        for part, rows in self._split(name, len(encoded)):
            width = max([1, *map(len, encoded[rows])])
            data = b"".join([text.ljust(width) for text in encoded[rows]])
            self._set(part, TEXT, (width, len(data) // width), data)

    def set_text_pairs(self, name: str, pairs: Sequence[tuple[str, str]]) -> None:
        self.set_texts(name, [text for pair in pairs[: LONGEST // 2] for text in pair])
        flat = self.members[name]
        self._set(name, TEXT, (flat.shape[0], 2, flat.shape[1] // 2), flat.data)

    def set_numbers(self, name: str, kind: int, values: ArrayLike) -> None:
        array: Array = np.asarray(values, _DTYPES[kind])
        if not array.ndim:
            self._set(name, kind, (), array.tobytes())
            return
        for part, rows in self._split(name, len(array)):
            self._set(part, kind, array[rows].shape[::-1], array[rows].tobytes())

    def remove(self, name: str) -> None:
        for part in list(self._parts(name)):
            del self.members[part.name.upper()]

    def _set(self, name: str, kind: int, shape: tuple[int, ...], data: bytes) -> None:
        self.members[name] = Parameter(name, kind, shape, data)

    def _split(self, name: str, length: int) -> list[tuple[str, slice]]:
        """The name and rows of each part of a list, whose old continuations are forgotten."""
        for part in list(self._parts(name))[1:]:
            del self.members[part.name.upper()]
        starts = enumerate(range(0, length or 1, LONGEST), 1)
        return [(_part_name(name, number), slice(at, at + LONGEST)) for number, at in starts]

    def _parts(self, name: str) -> Iterator[Parameter]:
        for number in count(1):
            if (part := self.members.get(_part_name(name, number))) is None:
                return
            yield part


class Groups(dict[str, Group]):
    """Groups by upper-case name. An absent group reads as an empty one."""

    def __missing__(self, name: str) -> Group:
        return Group()

    def ensure(self, name: str) -> Group:
        return self.setdefault(name, Group())

    def arranged_like(self, before: Groups) -> Groups:
        """In the order of `before`, with its spellings and descriptions. What is new comes last."""
        arranged = Groups()
        for title in _in_order(self, before):
            old, new = before[title], self[title].members
            members = {key: new[key] for key in _in_order(new, old.members)}
            for key in members.keys() & old.members.keys():
                was = old.members[key]
                members[key] = members[key]._replace(name=was.name, description=was.description)
            arranged[title] = replace(old, members=members)
        return arranged


def parse_parameters(section: bytes, processor: Processor) -> Groups:
    """Read records up to the first that makes no sense: many programs leave junk after the last."""
    names: dict[int, str] = {}
    numbered: dict[int, Group] = {}
    record = struct.Struct(f"{processor.byte_order}H")
    at = 4
    while at + 2 <= len(section):
        length, number = struct.unpack_from("bb", section, at)
        body = at + 4 + abs(length)
        if not length or not number or body >= len(section):
            break
        name = decode_text(section[at + 2 : body - 2])
        (step,) = record.unpack_from(section, body - 2)
        end = body - 2 + step if step else len(section)
        group = numbered.setdefault(abs(number), Group())
        if number < 0:
            names[-number] = name.upper()
            group.name, group.identifier = name, -number
            group.description = _description(section[body:end])
        elif parameter := _parse_parameter(name, section[body:end], processor):
            group.members[name.upper()] = parameter
        else:
            break
        at = end
    return Groups({name: numbered[number] for number, name in names.items()})


def pack_parameters(groups: Groups) -> bytes:
    """Whole blocks, in Intel's encoding."""
    if len(groups) > 127:
        raise ModiffaeError("has more parameter groups than C3D can hold")
    records = []
    ranked = sorted(groups, key=lambda title: groups[title].identifier)
    for title, group in groups.items():
        number = ranked.index(title) + 1
        records.append(_record(group.name or title, -number, b"", group.description))
        for member in group.members.values():
            head = bytes([member.kind & 0xFF, len(member.shape), *member.shape])
            records.append(_record(member.name, number, head + member.data, member.description))
    body = b"".join(records)
    blocks = (len(body) + 8) // BLOCK + 1  # with room for the empty record that ends the list
    if blocks > LONGEST:
        raise ModiffaeError("has more names and parameters than C3D can hold")
    return (bytes([1, 80, blocks, Processor.INTEL]) + body).ljust(blocks * BLOCK, b"\0")


def _in_order(keys: Mapping[str, object], before: Iterable[str]) -> list[str]:
    return [key for key in dict.fromkeys([*before, *keys]) if key in keys]


def _part_name(name: str, number: int) -> str:
    return f"{name}{number}" if number > 1 else name


def _description(data: bytes) -> bytes:
    return data[1 : 1 + data[0]] if data else b""


def _parse_parameter(name: str, body: bytes, processor: Processor) -> Parameter | None:
    if len(body) < 2:
        return None
    kind, dimensions = struct.unpack_from("bB", body)
    shape = tuple(body[2 : 2 + dimensions])
    end = 2 + dimensions + abs(kind) * math.prod(shape)
    if kind not in (TEXT, BYTE, INTEGER, FLOAT) or end > len(body):
        return None
    data = body[2 + dimensions : end]
    if processor is not Processor.INTEL and kind == INTEGER:
        data = processor.integers(data).astype("<i2").tobytes()
    elif processor is not Processor.INTEL and kind == FLOAT:
        data = processor.floats(data).astype("<f4").tobytes()
    return Parameter(name, kind, shape, data, _description(body[end:]))


def _record(name: str, number: int, body: bytes, description: bytes) -> bytes:
    spelled = encode_text(name) or b"?"
    step = 3 + len(body) + len(description)
    if step > 0xFFFF or len(spelled) > 127:
        raise ModiffaeError(f"its parameter {name[:40]!r} is too large for C3D")
    head = struct.pack(f"<bb{len(spelled)}sH", len(spelled), number, spelled, step)
    return head + body + bytes([len(description)]) + description

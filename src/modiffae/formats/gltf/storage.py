"""Putting new accessors in the place of those that nothing needs any longer.

Nothing is renumbered, since an unknown extension may refer to anything by its index.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.formats.gltf.document import byte_ranges
from modiffae.formats.gltf.packing import ALIGNMENT, Draft, append
from modiffae.formats.gltf.schema import Gltf, Json, checked
from modiffae.motion import Array

_FLOAT = 5126


def as_floats(values: Array) -> Array:
    floats = values.astype("<f4")
    if not np.isfinite(floats).all():
        raise ModiffaeError("has coordinates too large for glTF")
    return floats


def store(draft: Draft, arrays: Sequence[Array], dropped: set[int]) -> list[int]:
    """An accessor for each of `arrays` (count, 1 to 4). The `dropped` accessors give up their
    places and their bytes, unless the draft still refers to them."""
    accessors, views = draft.json["accessors"], draft.json.setdefault("bufferViews", [])
    unknown = set(_numbers_in_extensions(draft.json))
    free = dropped - _accessors_in_use(checked(draft.json, Gltf)) - unknown
    kept = [each for at, each in enumerate(accessors) if at not in free]
    free_views = set(_views_in([accessors[at] for at in free]))
    free_views -= {*_views_in(draft.json | {"accessors": kept}), *unknown}
    _cut_out(draft, free_views)
    home, buffer = _home(draft)
    floats = [as_floats(values) for values in arrays]
    new_views = [
        {"buffer": home, "byteOffset": append(buffer, own.tobytes()), "byteLength": own.nbytes}
        for own in floats
    ]
    places = _fill(views, free_views, new_views)
    return _fill(accessors, free, list(map(_accessor, floats, places)))


def _accessor(floats: Array, view: int) -> Json:
    count, width = floats.shape
    accessor = {"bufferView": view, "componentType": _FLOAT, "count": count}
    if width > 1:
        return accessor | {"type": f"VEC{width}"}
    return accessor | {"type": "SCALAR", "min": [float(floats.min())], "max": [float(floats.max())]}


def _fill(items: list[Json], free: set[int], new: list[Json]) -> list[int]:
    """The places of the `new` items. Places left over must stay valid, and get copies."""
    free = set(free)
    while len(items) - 1 in free:
        free.remove(len(items) - 1)
        items.pop()
    places = sorted(free) + list(range(len(items), len(items) + len(new) - len(free)))
    for number, place in enumerate(places):
        items[place : place + 1] = [deepcopy(new[min(number, len(new) - 1)])]
    return places[: len(new)]


def _home(draft: Draft) -> tuple[int, bytearray]:
    """The first buffer with data. Any other that has just been emptied may not stay so."""
    filled = [(at, data) for at, data in enumerate(draft.buffers) if data is not None]
    if not filled:
        raise ModiffaeError("has no buffer to hold an animation")
    for _, data in filled[1:]:
        data += bytes(ALIGNMENT * (not data))
    return filled[0]


def _cut_out(draft: Draft, views: set[int]) -> None:
    """Remove the bytes that only those `views` cover, in whole words, so alignment holds."""
    ranges = [
        (own, at in views)
        for at, view in enumerate(draft.json["bufferViews"])
        for own in byte_ranges(view)
    ]
    for index, data in enumerate(draft.buffers):
        inside = [(own, dead) for own, dead in ranges if own["buffer"] == index]
        if data is None or not any(dead for _, dead in inside):
            continue
        data += bytes(-len(data) % ALIGNMENT)
        cut = np.zeros(len(data) // ALIGNMENT, bool)
        for own, dead in sorted(inside, key=lambda each: not each[1]):
            start = own.get("byteOffset", 0)
            cut[start // ALIGNMENT : -(-(start + own["byteLength"]) // ALIGNMENT)] = dead
        words = np.flatnonzero(cut)
        for own, _ in inside:
            if before := int(np.searchsorted(words, own.get("byteOffset", 0) // ALIGNMENT)):
                own["byteOffset"] -= ALIGNMENT * before
        draft.buffers[index] = bytearray(np.frombuffer(data, f"V{ALIGNMENT}")[~cut].tobytes())


def _accessors_in_use(gltf: Gltf) -> set[int | None]:
    used = {skin.inverse_bind_matrices for skin in gltf.skins}
    for animation in gltf.animations:
        used.update(at for each in animation.samplers for at in (each.input, each.output))
    for primitive in (each for mesh in gltf.meshes for each in mesh.primitives):
        tables = (primitive.attributes, *primitive.targets)
        used.update([primitive.indices], *(table.values() for table in tables))
    return used


def _views_in(described: object) -> Iterator[int]:
    return (value for key, value in _entries(described) if key == "bufferView" and _whole(value))


def _numbers_in_extensions(described: Json) -> Iterator[int]:
    """Any of them may be an index. A buffer view's own extensions speak only of bytes."""
    for key, extensions in _entries(described | {"bufferViews": None}):
        if key == "extensions":
            yield from (value for _, value in _entries(extensions) if _whole(value))


def _whole(value: object) -> bool:
    return type(value) is int


def _entries(described: object) -> Iterator[tuple[object, Any]]:
    """Every key and value, at any depth."""
    waiting = [described]
    while waiting:
        if isinstance(own := waiting.pop(), dict | list):
            entries = list(own.items() if isinstance(own, dict) else enumerate(own))
            waiting += [value for _, value in entries]
            yield from entries

"""Dataclasses as JSON plus named arrays. Reading builds only the classes that it is given."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from modiffae.motion import Array


def pack(value: Any, name: str, arrays: dict[str, Array]) -> Any:
    """`value` as JSON; its arrays are put into `arrays` under names that start with `name`."""
    if isinstance(value, np.ndarray):
        arrays[name] = value.copy(order="C")
        return {"array": name}
    if is_dataclass(value):
        parts = {field.name: getattr(value, field.name) for field in fields(value)}
        return {"type": type(value).__name__, **pack(parts, name, arrays)}
    if isinstance(value, Mapping):
        return {"fields": {key: pack(each, f"{name}.{key}", arrays) for key, each in value.items()}}
    if isinstance(value, tuple | list | frozenset):
        return [pack(each, f"{name}.{at}", arrays) for at, each in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def unpack(packed: Any, arrays: Mapping[str, Array], classes: Sequence[type]) -> Any:
    """The inverse of `pack`, with tuples for lists."""
    if isinstance(packed, list):
        return tuple(unpack(each, arrays, classes) for each in packed)
    if not isinstance(packed, dict):
        return packed
    if "array" in packed:
        return arrays[packed["array"]]
    parts = {key: unpack(each, arrays, classes) for key, each in packed["fields"].items()}
    if "type" not in packed:
        return parts
    return {each.__name__: each for each in classes}[packed["type"]](**parts)

"""Every kind of attribute as a few classes, for counting, grouping and judging."""

import numpy as np

from modiffae.data.attributes import Attribute
from modiffae.motion import Array

BLANK = -1
_BANDS = 5  # equal parts of a numeric attribute's range
_NEAR = 0.15  # of a scale


def class_names(attribute: Attribute) -> list[str]:
    if attribute.kind != "numeric":
        return list(attribute.values)
    edges = [float(attribute.label(step / _BANDS)) for step in range(_BANDS + 1)]
    return [f"{low:.4g} to {high:.4g}" for low, high in zip(edges, edges[1:], strict=False)]


def class_codes(attribute: Attribute) -> Array:
    """(classes,): the code that stands for each."""
    if attribute.kind == "numeric":
        return (np.arange(_BANDS) + 0.5) / _BANDS
    return np.array([attribute.code(value) for value in attribute.values])


def classes_of(attribute: Attribute, codes: Array) -> Array:
    """(clips,): the nearest class to each of `codes`, or BLANK for NaN."""
    nearest = np.abs(codes[:, None] - class_codes(attribute)).argmin(1)
    return np.where(np.isnan(codes), BLANK, nearest)


def tolerance(attribute: Attribute) -> float:
    """How near two codes must be to agree: on a scale, at least half a level."""
    if attribute.kind == "categorical":
        return 0.5
    return max(_NEAR, 0.5 / max(1, len(attribute.values) - 1)) if attribute.values else _NEAR


def agree(attribute: Attribute, said: Array, wanted: Array) -> Array:
    """1 or 0 for each pair of codes; NaN where either is."""
    apart = np.abs(said - wanted)
    return np.where(np.isnan(apart), np.nan, apart < tolerance(attribute))


def spell_class(attribute: Attribute, index: int) -> str:
    """What an edit to this class asks for, in words."""
    label = attribute.label(class_codes(attribute)[index])
    return f"{attribute.name} = {label if isinstance(label, str) else format(label, '.4g')}"

"""Labels that name a side, which mirroring a clip would make false."""

import re

import numpy as np

from modiffae.data.labels import Row
from modiffae.motion import Array

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NEARLY_ALL = 0.9


def side_label(row: Row) -> str | None:
    """The label, as NAME=VALUE, that mirroring would make false."""
    for name, label in row.labels.items():
        words = {word.lower() for word in _WORD.findall(f"{name} {label}")}
        if label is not None and (words & {"left", "right"} or str(label).upper() in ("L", "R")):
            return f"{name}={label}"
    return None


def defined_by_side(left_sided: Array, classes: Array, usual: Array) -> Array:
    """(clips,): those of a class that is always done on the left, while others are not.

    Its label may name the side in words that are not known here, as "links" or "jab" do.
    """
    known = np.unique(classes[usual])
    shares = np.array([left_sided[usual & (classes == group)].mean() for group in known])
    always_left = shares >= _NEARLY_ALL
    return np.isin(classes, known[always_left & ~always_left.all()])

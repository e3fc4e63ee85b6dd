"""Choosing the performers whose clips check a model instead of training it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, Protocol

Split = Literal["train", "validation", "test"]

HELD_OUT_SHARE = 0.2


class Labelled(Protocol):
    @property
    def performer(self) -> str: ...
    @property
    def split(self) -> Split: ...
    @property
    def labels(self) -> Mapping[str, object]: ...


def shuffled(names: Iterable[str], seed: int) -> list[str]:
    """An order that depends on the seed alone: not on the given order, platform or version."""
    return sorted(names, key=lambda name: hashlib.sha256(f"{seed}:{name!a}".encode()).digest())


def hold_out_performers(rows: Iterable[Labelled], seed: int) -> set[str]:
    """About a fifth of the performers of the training rows, and at least one where possible.

    Nobody is held out who is the last to show some value, or the last left to train on.
    """
    shown: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for row in rows:
        if row.split == "train":
            # Numbers are all different, so any number stands for its attribute.
            shown[row.performer].update(
                (name, label if isinstance(label, str) else "")
                for name, label in row.labels.items()
                if label is not None
            )
    wanted = min(max(round(HELD_OUT_SHARE * len(shown)), 1), len(shown) - 1)
    performers_left = Counter(value for values in shown.values() for value in values)
    held_out: set[str] = set()
    for performer in shuffled(shown, seed):
        if len(held_out) < wanted and all(performers_left[v] > 1 for v in shown[performer]):
            held_out.add(performer)
            performers_left.subtract(shown[performer])
    return held_out

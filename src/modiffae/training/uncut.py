"""Which files of a data set are whole takes, and the templates that they are cut by."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.body import Body
from modiffae.segments.repetitions import Templates
from modiffae.segments.takes import Take, learn_templates

_STUDIED = 16  # takes of each combination of labels, at most


@dataclass(frozen=True)
class Glance:
    """What one file shows by itself."""

    kind: Hashable  # its combination of labels
    seconds: float
    own_set: list[Span]


def find_takes(
    body: Body, glances: Mapping[int, Glance], take: Callable[[int], Take], known: Templates | None
) -> tuple[list[int], Templates | None]:
    """Of the files that are numbered in `glances`, those to cut, and by what: a model's `known`
    templates, or else those that the takes themselves teach."""
    sets = defaultdict(list)
    for number, glance in glances.items():
        if glance.own_set:
            sets[glance.kind].append(number)
    expected = bool(known and known.from_takes)
    if sets and not known:
        studied = [[(take(at), glances[at].own_set) for at in _some(own)] for own in sets.values()]
        known = learn_templates(body, studied)
    if not known:
        return [], None
    # Among takes, a long file is one too, though its repetitions be few or uneven.
    return [
        number
        for number, glance in glances.items()
        if glance.own_set
        or ((expected or glance.kind in sets) and glance.seconds > known.longest_usual)
    ], known


def _some(numbers: Sequence[int]) -> list[int]:
    return [numbers[at] for at in np.unique(np.linspace(0, len(numbers) - 1, _STUDIED).astype(int))]

"""Which files of a data set are whole takes, and the templates that they are cut by."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.body import Body
from modiffae.segments.repetitions import Templates
from modiffae.segments.takes import FEWEST, Take, learn_templates

_FEWEST_AMONG_CLIPS = 5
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
    files = Counter(glance.kind for glance in glances.values())
    with_sets = Counter(glance.kind for glance in glances.values() if glance.own_set)
    uncut = {kind for kind in files if 2 * with_sets[kind] >= files[kind]}
    uncut |= set(files) if known and known.from_takes else set()
    sets = defaultdict(list)
    for number, glance in glances.items():
        # Among clips that someone has cut, a few goes in one are a slip, and no set.
        if len(glance.own_set) >= (FEWEST if glance.kind in uncut else _FEWEST_AMONG_CLIPS):
            sets[glance.kind].append(number)
    if sets and not known:
        studied = [[(take(at), glances[at].own_set) for at in _some(own)] for own in sets.values()]
        known = learn_templates(body, studied)
    if not known:
        return [], None
    # Among takes, a long file is one too, though its repetitions be few or uneven.
    takes = {number for own in sets.values() for number in own} | {
        number
        for number, glance in glances.items()
        if glance.kind in uncut and glance.seconds > known.longest_usual
    }
    return sorted(takes), known


def _some(numbers: Sequence[int]) -> list[int]:
    return [numbers[at] for at in np.unique(np.linspace(0, len(numbers) - 1, _STUDIED).astype(int))]

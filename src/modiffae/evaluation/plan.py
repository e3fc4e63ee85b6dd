"""Which edits to try, within a budget."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from modiffae.evaluation.classes import BLANK, class_codes, tolerance
from modiffae.evaluation.study import Study

_EXAMPLE_SHARE = 4  # the FID table's change gets at most one in so many of the edits
_MOST_IN_EXAMPLE = 50


@dataclass(frozen=True)
class Trial:
    source: int  # an unseen clip
    target: int  # a class of the attribute
    partner: int | None = None  # another repetition of the same, which gets the same edit


@dataclass(frozen=True)
class Plan:
    at: int  # the attribute
    trials: list[Trial]  # spread evenly over the changes
    example: list[Trial]  # one change, on clips with the same labels, for the FID table
    possible: int


def plan_edits(study: Study, budget: int, random: np.random.Generator) -> list[Plan]:
    """Attributes share the budget equally; what one cannot use goes to the others."""
    orders = {at: _in_order(study, at, random) for at in range(len(study.attributes))}
    waiting = sorted(filter(orders.get, orders), key=lambda at: len(orders[at]))
    plans = []
    for done, at in enumerate(waiting):
        share = budget // (len(waiting) - done)
        example = _example(study, orders[at])[: min(_MOST_IN_EXAMPLE, share // _EXAMPLE_SHARE)]
        example = example if len(example) > 1 else []
        if trials := orders[at][: share - len(example)]:
            plans.append(Plan(at, trials, example, len(orders[at])))
        budget -= len(trials) + len(example)
    return sorted(plans, key=lambda plan: plan.at)


def _in_order(study: Study, at: int, random: np.random.Generator) -> list[Trial]:
    """Every possible edit, such that any first few take turns between the changes."""
    unseen, attribute = study.unseen, study.attributes[at]
    taught = np.setdiff1d(study.training.classes[:, at], BLANK).tolist()
    codes, near = class_codes(attribute), tolerance(attribute)
    repetitions = defaultdict(list)
    for source in random.permutation(len(unseen)).tolist():
        if unseen.classes[source, at] != BLANK:
            repetitions[study.peers[source], *unseen.classes[source]].append(source)
    couples = [own[n : n + 2] for own in repetitions.values() for n in range(0, len(own), 2)]
    changes = defaultdict(list)
    for target in taught:
        for couple in (couples[index] for index in random.permutation(len(couples))):
            # A target that the clip already agrees with would be reached by doing nothing.
            far = [one for one in couple if abs(unseen.codes[one, at] - codes[target]) >= near]
            partners = far[::-1] if len(far) == 2 else [None] * len(far)
            if trials := [Trial(one, target, by) for one, by in zip(far, partners, strict=True)]:
                changes[unseen.classes[far[0], at], target].append(trials)
    queues = list(changes.values())
    turns = zip_longest(*(queues[index] for index in random.permutation(len(queues))))
    return [trial for couple in chain.from_iterable(turns) for trial in couple or ()]


def _example(study: Study, trials: list[Trial]) -> list[Trial]:
    """As in the paper, the change that has the most clips."""
    labels = list(map(tuple, study.unseen.classes.tolist()))
    [(most, _)] = Counter((labels[one.source], one.target) for one in trials).most_common(1)
    return [one for one in trials if (labels[one.source], one.target) == most]

"""Which edits failed, and on whose evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from modiffae.evaluation.attempts import Attempts
from modiffae.evaluation.classes import agree, class_codes, class_names, classes_of
from modiffae.evaluation.plan import Plan
from modiffae.evaluation.study import Study
from modiffae.motion import Array

# Each kind of reason, as it follows a number of edits.
KINDS = {
    "refused": "refused by the model",
    "physical": "failed the physical check",
    "judge": "not read as the target by the judge",
    "model": "not read as the target by the model",
}


def list_failures(study: Study, plan: Plan, attempts: Attempts, reached: Array) -> dict[str, Any]:
    """The trials that were not `reached` (trials,), by change, with the most first. One edit may
    fail for several reasons."""
    attribute = study.attributes[plan.at]
    names, said = class_names(attribute), study.judge.read(attempts.results)[:, plan.at]
    judged, wanted = classes_of(attribute, said), class_codes(attribute)

    def reasons(number: int) -> Iterator[tuple[str, str]]:
        if refusal := attempts.refusals.get(number):
            yield "refused", refusal
            return
        for check in attempts.faults.get(number, ()):
            yield "physical", f"physical check: {check}"
        if not attempts.made[number]:
            yield "judge", "the judge finds no whole stride"
        elif agree(attribute, said[number], wanted[plan.trials[number].target]) != 1:
            yield "judge", f"the judge reads {names[judged[number]]}"
        if attempts.missed[number]:
            yield "model", "the model does not read the target"

    tried: Counter[tuple[int, int]] = Counter()
    failed: dict[tuple[int, int], list[list[tuple[str, str]]]] = defaultdict(list)
    for number, trial in enumerate(plan.trials):
        change = int(study.unseen.classes[trial.source, plan.at]), trial.target
        tried[change] += 1
        if not reached[number]:
            failed[change].append(list(reasons(number)))
    every = [dict(one) for own in failed.values() for one in own]
    return {
        "count": len(every),
        "by_kind": {kind: sum(kind in one for one in every) for kind in KINDS},
        "by_class": [
            {
                "source": names[source],
                "target": names[target],
                "tried": tried[source, target],
                "failed": len(own),
                "why": dict(Counter(why for one in own for _, why in one).most_common()),
            }
            for (source, target), own in sorted(failed.items(), key=lambda x: (-len(x[1]), x[0]))
        ],
    }

"""The paper's Table 1: one change's FIDs to groups of training clips, before and after."""

from typing import Any

from modiffae.evaluation.classes import class_codes
from modiffae.evaluation.distances import frechet_distance
from modiffae.evaluation.plan import Plan
from modiffae.evaluation.study import Study
from modiffae.motion import Array


def fid_table(study: Study, plan: Plan, edited: Array) -> dict[str, Any]:
    """`edited` (clips, latent) is z after the edits of `plan.example`. A group differs from what
    the clips are, or should have become, in one attribute only."""
    first = plan.example[0]
    before = dict(enumerate(study.unseen.classes[first.source].tolist()))
    stages = {
        "before": (before, study.unseen.read.z[[trial.source for trial in plan.example]]),
        "after": (before | {plan.at: first.target}, edited),
    }

    def row(at: int, classes: dict[int, int], z: Array) -> list[float]:
        count = len(class_codes(study.attributes[at]))
        groups = (study.reference(classes | {at: index}, at, fewest=2) for index in range(count))
        return [frechet_distance(z, study.training.read.z[group]) for group in groups]

    return {
        "clips": len(plan.example),
        "source": before[plan.at],
        "target": first.target,
        "groups": {
            attribute.name: {
                stage: {"expected": classes[at], "fid": row(at, classes, z)}
                for stage, (classes, z) in stages.items()
            }
            for at, attribute in enumerate(study.attributes)
        },
    }

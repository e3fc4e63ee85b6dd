"""Each class's gait measures: of its real walks, and of the edits to it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from modiffae.evaluation.attempts import Attempts
from modiffae.evaluation.classes import class_names
from modiffae.evaluation.intervals import Estimate, estimate
from modiffae.evaluation.plan import Plan
from modiffae.evaluation.study import Study
from modiffae.features.clip import Clip
from modiffae.features.gait import gait_of
from modiffae.motion import Array

Means = dict[str, Estimate | None] | None  # None for a class with no walks


def describe_locomotion(study: Study, edited: Mapping[str, list[Means]]) -> dict[str, Any]:
    """`edited` is `edited_gaits` by attribute, for those that were edited."""
    unseen, everyone = study.unseen, np.arange(len(study.unseen))
    measures = [_measures(study, study.corpus.clip(at)) for at in unseen.places]
    gait = {}
    for at, one in enumerate(study.attributes):
        real = _by_class(study, at, measures, unseen.classes[:, at], everyone)
        gait[one.name] = {"real": real, "edited": edited.get(one.name, [None] * len(real))}
    return {
        "performers_known": all(row.names_performer for row in unseen.rows),
        "speeds": list(study.model.trained.speeds),
        "gait": gait,
    }


def edited_gaits(study: Study, plan: Plan, attempts: Attempts) -> list[Means]:
    """By target, over the edits that a user would get."""
    numbers = np.flatnonzero(attempts.delivered).tolist()
    measures = [_measures(study, attempts.strides[number]) for number in numbers]
    targets = np.array([plan.trials[number].target for number in numbers], int)
    sources = np.array([plan.trials[number].source for number in numbers], int)
    return _by_class(study, plan.at, measures, targets, sources)


def _measures(study: Study, stride: Clip) -> dict[str, float]:
    gait = gait_of(study.corpus.body, [stride], np.ones(1))
    left, right = gait.stance_share
    return {
        "speed_m_s": gait.speed,
        "cadence_per_min": gait.cadence,
        "stride_length_m": gait.stride_length,
        "step_width_m": gait.step_width,
        "left_stance": left,
        "right_stance": right,
        # Limps on different sides cancel in the means of the two above.
        "stance_gap": abs(left - right),
    }


def _by_class(
    study: Study, at: int, measures: list[dict[str, float]], classes: Array, origins: Array
) -> list[Means]:
    """`classes` and `origins` (walks,) are each one's class and the unseen clip that it is from."""

    def mean(key: str, own: Array) -> Estimate | None:
        values, clips = np.array([measures[number][key] for number in own]), origins[own]
        return estimate(
            lambda kept: float(values[kept].mean()) if kept.any() else np.nan,
            study.unseen.people[clips],
            clips,
            # Feet that cross have a width below 0.
            lowest=-np.inf if key == "step_width_m" else 0.0,
        )

    count = len(class_names(study.attributes[at]))
    members = (np.flatnonzero(classes == index) for index in range(count))
    return [{key: mean(key, own) for key in measures[0]} if len(own) else None for own in members]

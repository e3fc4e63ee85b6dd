"""Each class's gait measures: of its real walks, and of the edits to it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from modiffae.evaluation.attempts import Attempts
from modiffae.evaluation.classes import class_names
from modiffae.evaluation.intervals import Estimate, estimate
from modiffae.evaluation.plan import Plan, Trial
from modiffae.evaluation.study import Study
from modiffae.features.clip import Clip
from modiffae.features.gait import gait_of
from modiffae.motion import Array

Measures = dict[str, float]
Edited = list[tuple[Trial, Measures]]


def edited_gaits(study: Study, plan: Plan, attempts: Attempts) -> Edited:
    """Of the edits that a user would get."""
    numbers = np.flatnonzero(attempts.delivered).tolist()
    return [(plan.trials[number], _measures(study, attempts.strides[number])) for number in numbers]


def describe_locomotion(study: Study, edited: Mapping[int, Edited]) -> dict[str, Any]:
    """`edited` is by attribute, for those that were edited."""
    real = [_measures(study, study.corpus.clip(at)) for at in study.unseen.places]
    return {
        "performers_known": all(row.names_performer for row in study.unseen.rows),
        "speeds": list(study.model.trained.speeds),
        "gait": {
            one.name: _by_class(study, at, real, edited.get(at, []))
            for at, one in enumerate(study.attributes)
        },
    }


def _measures(study: Study, stride: Clip) -> Measures:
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


def _by_class(study: Study, at: int, real: Sequence[Measures], edited: Edited) -> dict[str, Any]:
    table: dict[str, Any] = {"real": [], "edited": []}
    for index in range(len(class_names(study.attributes[at]))):
        made = [measures for trial, measures in edited if trial.target == index]
        sources = np.array([trial.source for trial, _ in edited if trial.target == index], int)
        clips = np.flatnonzero(study.unseen.classes[:, at] == index)
        weights = like_for_like(
            *(
                [tuple(study.like(int(n), at, index).values()) for n in own]
                for own in (clips, sources)
            )
        )
        clips, weights = clips[weights > 0], weights[weights > 0]
        table["real"].append(_means(study, [real[n] for n in clips.tolist()], clips, weights))
        table["edited"].append(_means(study, made, sources, np.ones(len(made))))
    return table


def like_for_like(real: Sequence[tuple[int, ...]], edited: Sequence[tuple[int, ...]]) -> Array:
    """(real,): weights that give real walks the mix of labels that the edits have, or else a style
    would seem slow because few of its edits were runs. Equal where the two have none in common."""
    have, wanted = Counter(real), Counter(edited)
    weights = np.array([wanted[labels] / have[labels] for labels in real])
    return weights if weights.any() else np.ones(len(real))


def _means(
    study: Study, walks: Sequence[Measures], origins: Array, weights: Array
) -> dict[str, Estimate | None] | None:
    """`origins` (walks,) are the unseen clips that they come from."""

    def mean(key: str) -> Estimate | None:
        values = np.array([one[key] for one in walks])
        found = estimate(
            lambda kept: np.average(values[kept], weights=weights[kept]) if kept.any() else np.nan,
            study.unseen.people[origins],
            origins,
            # Feet that cross have a width below 0.
            lowest=-np.inf if key == "step_width_m" else 0.0,
        )
        if found and found["high"] and "stance" in key:
            found["high"] = min(found["high"], 1.0)
        return found

    return {key: mean(key) for key in walks[0]} if walks else None

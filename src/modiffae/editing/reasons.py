"""Why a recording reads as it does: how it differs from itself, done in another way."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.differences.account import differences, worth_telling
from modiffae.differences.profile import profile_of
from modiffae.differences.tolerance import between_versions
from modiffae.editing.changes import full_profile, spread
from modiffae.editing.direction import Direction
from modiffae.editing.encoding import EncodedClip, Recording
from modiffae.editing.linear_editor import LinearEditor
from modiffae.editing.scores import Reason, Score, score_of
from modiffae.model.statistics import FeatureStatistics
from modiffae.model.trained import Trained
from modiffae.motion import Array

MOST_CLIPS, _MOST_DIFFERENCES = 6, 4


class _Unexaggerated(LinearEditor):
    """An edit goes past the other value to be sure of it, which would inflate every size."""

    def refine(
        self,
        model: Trained,
        statistics: FeatureStatistics,
        clips: Sequence[EncodedClip],
        direction: Direction,
        original: Array,
        moved: Array,
    ) -> Array:
        return moved


def explained_score(model: Trained, recording: Recording, measures: bool) -> Score:
    """With its reasons, and if asked with the `measures` of each repetition."""
    rows = measures_in(model, recording) if measures else []
    return with_reasons(model, recording, with_measures(score_of(model, recording), rows))


def measures_in(model: Trained, recording: Recording) -> list[dict[str, float]]:
    if not recording.repetitions:
        return []
    return full_profile(model.body, recording.binding, recording.repetitions).rows()


def with_measures(score: Score, rows: Sequence[dict[str, float]]) -> Score:
    if not rows:
        return score
    measured = zip(score.repetitions, rows, strict=True)
    return replace(score, repetitions=tuple(replace(a, measures=b) for a, b in measured))


def with_reasons(model: Trained, recording: Recording, score: Score) -> Score:
    if not score.familiar or not model.statistics:
        return score
    reasons = (
        _reason(model, recording, at, score.values[one.name])
        for at, one in enumerate(model.public_attributes)
        if not model.names_movement[at] and one.name not in model.speeds
    )
    return replace(score, reasons=tuple(filter(None, reasons)))


def _reason(model: Trained, recording: Recording, at: int, value: str | float) -> Reason | None:
    """For the attribute `at`. No value is known to be the good one, so the rival is the next
    likeliest category, or a scale's further end."""
    attribute, body = model.attributes[at], model.body
    familiar = [one for one in recording.repetitions if not one.encoded.rejection_reason]
    read = list(dict.fromkeys(one.encoded for one in familiar if not one.partial))
    code = attribute.code(value)
    if attribute.kind == "categorical":
        read = [one for one in read if one.codes[at] == code]
    if not read or len(attribute.values) == 1:
        return None
    if attribute.kind == "categorical":
        chances = np.mean([one.predictions[at] for one in read], 0)
        rival = attribute.label(
            int(np.where(np.arange(len(chances)) == code, -1, chances).argmax())
        )
    else:
        rival = attribute.label(float(code < 0.5))
    # Mirror images would cancel what is told of one side, so the commoner side speaks.
    mirrored = 2 * sum(one.verdict.mirrored for one in read) > len(read)
    clips = spread([one for one in read if one.verdict.mirrored == mirrored], MOST_CLIPS)
    direction = Direction.from_labels(model, {attribute.name: rival}, clips)
    edited = _Unexaggerated().edit(model, clips, direction, 1.0, keep_timing=False)
    ours, theirs = (
        profile_of(
            body,
            [one.mirrored(body) if mirrored else one for one in own],
            recording.binding.metres,
        ).without_gait()
        for own in ([one.clip for one in clips], edited)
    )
    told = worth_telling(differences(ours, theirs, between_versions, same_person=True))
    return Reason(attribute.name, value, rival, told[:_MOST_DIFFERENCES]) if told else None

"""A recording's attributes, as users get them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from modiffae.data.attributes import name_key
from modiffae.differences.account import Difference, in_words
from modiffae.editing.encoding import Recording, Segment
from modiffae.editing.striding import gait_in
from modiffae.features.gait import Gait
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.shares import percent

Values = dict[str, str | float]


@dataclass(frozen=True)
class Reading:
    """One repetition, from `start` to `end` seconds. An unfamiliar one has no values."""

    start: float
    end: float
    familiar: bool
    values: Values
    confidence: dict[str, float]  # from 0 to 1, for categorical attributes
    measures: dict[str, float] = field(default_factory=dict, compare=False)  # only if asked for


@dataclass(frozen=True)
class Reason:
    """How a recording with this `value` differs from what it would be with the `rival` one."""

    attribute: str
    value: str | float
    rival: str | float
    differences: tuple[Difference, ...]

    def __str__(self) -> str:
        words = in_words(self.differences).replace("\n", " ")
        return f"against {_assigned(self.attribute, self.rival)}: {words}"

    def to_json(self) -> dict[str, Any]:
        listed = [one.to_json() for one in self.differences]
        return vars(self) | {"differences": listed, "text": in_words(self.differences)}


@dataclass(frozen=True)
class Score:
    """A recording's commonest or mean values. An unfamiliar one has a `reason` instead."""

    familiar: bool
    reason: str
    values: Values
    confidence: dict[str, float]
    repetitions: tuple[Reading, ...]
    doubts: tuple[str, ...] = ()  # sentences on those of the values that cannot be relied on
    gait: Gait | None = None  # of a walk or run, whose `repetitions` are its strides
    reasons: tuple[Reason, ...] = field(default=(), compare=False)  # for how it is done

    def __getitem__(self, attribute: str) -> str | float:
        return self.values[attribute] if self.familiar else "unfamiliar"

    def __str__(self) -> str:
        return describe(self) if self.familiar else f"unfamiliar: {self.reason}"


def _assigned(name: str, value: str | float) -> str:
    return f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value}"


def describe(read: Score | Reading) -> str:
    def one(name: str, value: Any) -> str:
        said = _assigned(name, value)
        return said + (f" ({percent(read.confidence[name])})" if name in read.confidence else "")

    listed = ", ".join(one(name, value) for name, value in read.values.items())
    return (listed or "familiar") if read.familiar else "unfamiliar"


def score_of(model: Trained, recording: Recording) -> Score:
    rate = recording.binding.motion.rate
    familiar = [
        one
        for one in recording.repetitions
        if not one.encoded.rejection_reason and not recording.rejection_reason
    ]
    # Strides that were read together share their reading.
    read = {one.encoded: [one] for one in familiar}
    summaries = {encoded: _summarise(model, own) for encoded, own in read.items()}
    readings = tuple(
        Reading(
            one.span[0] / rate,
            one.span[1] / rate,
            one.encoded in read,
            *summaries.get(one.encoded, ({}, {})),
        )
        for one in recording.repetitions
    )
    values, confidence = _summarise(model, familiar)
    doubts = doubts_about(model, values, [one.codes for one in read])
    gait, reason = gait_in(familiar or recording.repetitions), recording.rejection_reason
    if gait and familiar:
        values |= {name: round(units * gait.speed, 3) for name, units in model.speeds.items()}
    return Score(bool(familiar), reason, values, confidence, readings, doubts, gait)


def doubts_about(model: Trained, names: Iterable[str], codes: Sequence[Array]) -> tuple[str, ...]:
    """Sentences on those of the attributes `names` that the model cannot be relied on to read,
    as a whole or in a value that one of the `codes` (attributes,) has."""
    asked = set(map(name_key, names))
    concerned = {
        attribute.name: {attribute.label(own[at]) for own in codes if np.isfinite(own[at])}
        for at, attribute in enumerate(model.public_attributes)
        if name_key(attribute.name) in asked and attribute.name not in model.speeds
    }
    return model.validation.doubts(concerned) if model.validation else ()


def _summarise(model: Trained, repetitions: list[Segment]) -> tuple[Values, dict[str, float]]:
    values: Values = {}
    confidence = {}
    for at, attribute in enumerate(model.public_attributes if repetitions else ()):
        codes = np.array([one.encoded.codes[at] for one in repetitions])
        if attribute.kind == "categorical":
            sure = np.array([one.encoded.predictions[at].max() for one in repetitions])
            votes = np.bincount(codes.astype(int), sure)
            values[attribute.name] = attribute.label(int(votes.argmax()))
            # A vote for another value still leaves some belief in the winner.
            left = (1 - sure) / max(1, len(attribute.values) - 1)
            confidence[attribute.name] = round(
                float(np.where(codes == votes.argmax(), sure, left).mean()), 3
            )
        else:
            values[attribute.name] = attribute.label(codes.mean())
    return values, confidence

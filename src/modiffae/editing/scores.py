"""A recording's attributes, as users get them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from modiffae.data.attributes import name_key
from modiffae.differences.account import Difference, in_words
from modiffae.editing.encoding import Recording, Segment
from modiffae.editing.striding import gait_in
from modiffae.features.gait import Gait, mean_gait
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.shares import percent

Values = dict[str, str | float]
NOBODY = "no body is found"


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


@dataclass(frozen=True, eq=False)
class Tally:
    """All that a score is made from."""

    rate: float
    segments: Sequence[Segment]
    rejection_reason: str  # why the recording is unfamiliar as a whole
    gait: Gait | None = None

    @classmethod
    def of(cls, recording: Recording) -> "Tally":
        tally = cls(
            recording.binding.motion.rate, recording.repetitions, recording.rejection_reason
        )
        return replace(tally, gait=gait_in(tally.familiar or tally.segments))

    @classmethod
    def of_all(cls, parts: Sequence["Tally"]) -> "Tally":
        """From those of a recording's pieces."""
        segments = [one.rejected(part.rejection_reason) for part in parts for one in part.segments]
        reasons = [one.encoded.rejection_reason for one in segments] or [
            part.rejection_reason for part in parts if part.rejection_reason
        ]
        reason = Counter(reasons or [NOBODY]).most_common(1)[0][0] if all(reasons) else ""
        counts = [len(part.segments if reason else part.familiar) for part in parts]
        gaits = [(part.gait, n) for part, n in zip(parts, counts, strict=True) if part.gait and n]
        return cls(parts[0].rate, segments, reason, mean_gait(gaits) if gaits else None)

    @property
    def familiar(self) -> list[Segment]:
        segments = () if self.rejection_reason else self.segments
        return [one for one in segments if not one.encoded.rejection_reason]

    def moved(self, frames: int) -> "Tally":
        """So many `frames` later, and without the points of its clips."""
        bare = {
            read: replace(read, clip=replace(read.clip, points=np.empty((0, 0, 3))), shift=None)
            for read in {one.encoded for one in self.segments}
        }
        segments = [Segment(one.span, bare[one.encoded]).moved(frames) for one in self.segments]
        return replace(self, segments=segments)

    def score(self, model: Trained) -> Score:
        familiar, gait = self.familiar, self.gait
        # Strides that were read together share their reading.
        read = {one.encoded: [one] for one in familiar}
        summaries = {encoded: _summarise(model, own) for encoded, own in read.items()}
        readings = tuple(
            Reading(
                one.span[0] / self.rate,
                one.span[1] / self.rate,
                one.encoded in read,
                *summaries.get(one.encoded, ({}, {})),
            )
            for one in self.segments
        )
        values, confidence = _summarise(model, familiar)
        doubts = doubts_about(model, values, [one.codes for one in read])
        if gait and familiar:
            values |= {name: round(units * gait.speed, 3) for name, units in model.speeds.items()}
        reason = self.rejection_reason
        return Score(bool(familiar), reason, values, confidence, readings, doubts, gait)


def score_of(model: Trained, recording: Recording) -> Score:
    return Tally.of(recording).score(model)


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

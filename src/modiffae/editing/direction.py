"""Where an edit is to take each repetition."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.body import Body
from modiffae.data.attributes import find_attribute
from modiffae.editing.encoding import EncodedClip
from modiffae.errors import ModiffaeError
from modiffae.features.alignment import is_mirrored
from modiffae.features.clip import Clip
from modiffae.model.trained import Trained
from modiffae.motion import Array

Targets = Mapping[str, str | float]
_SCALE_TOLERANCE = 0.15  # of a scale: how near a request counts as reached


@dataclass(frozen=True, eq=False)
class Examples:
    """The mean repetition or stride at each end of a direction. Without `unlike`, it starts from
    the clip itself."""

    like: Clip
    unlike: Clip | None
    movement: tuple[float, ...] = ()  # the codes that name it, if the model knows it

    def on_side_of(self, body: Body, clips: Sequence[Clip]) -> "Examples":
        if not is_mirrored(body, [self.like], clips):
            return self
        return replace(
            self, like=self.like.mirrored(body), unlike=self.unlike and self.unlike.mirrored(body)
        )


@dataclass(frozen=True, eq=False)
class Direction:
    source: Array  # (clips, attributes): the codes that each clip reads as
    asked: Array  # (clips, attributes): those that it is to get; NaN where none is set
    changed: Array  # (clips, attributes)
    same_movement: Array  # (clips,): only how it is done changes
    inherited: float = 1.0  # how much of its old habits a new movement keeps, of the usual share
    examples: Examples | None = None  # in place of any codes that are asked for

    @classmethod
    def from_examples(cls, examples: Examples, clips: Sequence[EncodedClip]) -> "Direction":
        source = np.array([one.codes for one in clips])
        unchanged, same = np.zeros(source.shape, bool), np.ones(len(clips), bool)
        return cls(source, source * math.nan, unchanged, same, examples=examples)

    @classmethod
    def from_labels(
        cls, model: Trained, targets: Targets, clips: Sequence[EncodedClip]
    ) -> "Direction":
        source = np.array([one.codes for one in clips])
        asked = np.array([target_codes(model, targets, codes) for codes in source])
        changed = np.isfinite(asked) & (asked != source)
        return cls(source, asked, changed, ~(changed & model.names_movement).any(1))

    def __getitem__(self, clips: list[int]) -> "Direction":
        arrays = self.source, self.asked, self.changed, self.same_movement
        source, asked, changed, same = (each[clips] for each in arrays)
        return Direction(source, asked, changed, same, self.inherited, self.examples)

    def guessed(self, model: Trained) -> Array:
        """(clips,): whether it leads to a gait whose labels no training clip has together."""
        return np.asarray(
            model.walks & self.changed.any(1) & ~model.labels.members(self.target).any(1)
        )

    @property
    def target(self) -> Array:
        """(clips, attributes): all codes afterwards."""
        return np.where(np.isfinite(self.asked), self.asked, self.source)


def target_codes(model: Trained, targets: Targets, current: Array) -> Array:
    """(attributes,): the codes asked of a clip that reads as `current`; NaN where none is."""
    codes = np.full(len(model.attributes), math.nan)
    for name, value in targets.items():
        attribute = find_attribute(model.public_attributes, name)
        at = model.attributes.index(attribute)
        if not math.isnan(codes[at]):
            raise ModiffaeError(f"{attribute.name} is set twice")
        codes[at] = attribute.request(value, current[at])
    return codes


def misses(codes: Array, asked: Array) -> bool:
    """Whether a clip that reads as `codes` (attributes,) is off any of those `asked`."""
    return bool((np.abs(codes - asked) > _SCALE_TOLERANCE).any())

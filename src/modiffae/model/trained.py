"""Everything that training produces."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from modiffae.body.body import Body
from modiffae.data.attributes import Attribute
from modiffae.data.seen import Seen
from modiffae.features.clip import Clip
from modiffae.features.gait import speed_of
from modiffae.model.autoencoder import Autoencoder
from modiffae.model.novelty import NoveltyDetector
from modiffae.model.regression import LabelRegression
from modiffae.model.statistics import FeatureStatistics, LatentPrior, StrideLengths
from modiffae.model.stride_novelty import StrideNovelty
from modiffae.model.validation import Validation
from modiffae.motion import Array, Motion
from modiffae.segments.repetitions import Templates

HIDDEN_SIDE = " side"  # no label table can name it, as headers are stripped


@dataclass(frozen=True, eq=False)
class Trained:
    body: Body
    attributes: tuple[Attribute, ...]  # a hidden one comes last
    # (attributes,): whether each says which movement it is, and not only how it is done.
    names_movement: Array
    network: Autoencoder
    labels: LabelRegression
    prior: LatentPrior
    statistics: tuple[FeatureStatistics, ...]  # the most faithful sensor first; none without a DCT
    novelty: NoveltyDetector | StrideNovelty
    templates: Templates
    durations: Array  # (combinations,) in seconds
    mean_body: Motion  # one frame of it, for generated clips
    training: Mapping[str, Any]  # how it was trained
    seen: Seen
    validation: Validation | None = None  # a model of format 1 has none
    # For each attribute whose labels are the speed of the walk: its units in a metre a second.
    speeds: Mapping[str, float] = field(default_factory=dict)
    stride_lengths: StrideLengths | None = None

    @property
    def walks(self) -> bool:
        """Whether it knows strides, and not repetitions."""
        return isinstance(self.novelty, StrideNovelty)

    @property
    def is_speed(self) -> Array:
        """(attributes,)"""
        return np.array([one.name in self.speeds for one in self.attributes], bool)

    def with_speeds(self, codes: Array, clips: Iterable[Clip]) -> Array:
        """`codes` (clips, attributes), with each speed as it is measured in `clips`."""
        if not self.speeds:
            return codes
        codes, speeds = codes.copy(), [speed_of(clip) for clip in clips]
        for at in np.flatnonzero(self.is_speed):
            one = self.attributes[at]
            codes[:, at] = [one.code(self.speeds[one.name] * speed) for speed in speeds]
        return codes

    @property
    def public_attributes(self) -> tuple[Attribute, ...]:
        return tuple(one for one in self.attributes if one.name != HIDDEN_SIDE)

    def mean_z(self, codes: Array) -> Array:
        """(clips, latent) for `codes` (clips, attributes)."""
        return self.labels.design_matrix(codes) @ self.prior.effects

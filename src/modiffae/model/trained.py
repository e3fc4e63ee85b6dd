"""Everything that training produces."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from modiffae.body.body import Body
from modiffae.data.attributes import Attribute
from modiffae.data.seen import Seen
from modiffae.model.autoencoder import Autoencoder
from modiffae.model.novelty import NoveltyDetector
from modiffae.model.regression import LabelRegression
from modiffae.model.statistics import FeatureStatistics, LatentPrior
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
    novelty: NoveltyDetector
    templates: Templates
    durations: Array  # (combinations,) in seconds
    mean_body: Motion  # one frame of it, for generated clips
    training: Mapping[str, Any]  # how it was trained
    seen: Seen
    validation: Validation | None = None  # a model of format 1 has none

    @property
    def public_attributes(self) -> tuple[Attribute, ...]:
        return tuple(one for one in self.attributes if one.name != HIDDEN_SIDE)

    def mean_z(self, codes: Array) -> Array:
        """(clips, latent) for `codes` (clips, attributes)."""
        return self.labels.design_matrix(codes) @ self.prior.effects

"""Where each combination of labels lies, and how people and repetitions vary around it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.body import Body
from modiffae.features.clip import NOISY_SENSOR, Clip
from modiffae.features.dct import DctFeatures
from modiffae.motion import Array

_SAME_BUILD = 2.0  # standard deviations, in the root mean square over the links


@dataclass(frozen=True, eq=False)
class LatentPrior:
    """A Gaussian over z for any labels."""

    effects: Array  # (effects, latent): the mean, by `LabelRegression.design_matrix`
    scatter: Array  # (latent, latent): noise @ scatter varies as z does around its mean


@dataclass(frozen=True, eq=False)
class ResidualShrinkage:
    """How much of a clip's departure from the typical is the person's or the repetition's own, and
    so survives a change of category. The rest belongs to the old label, and goes with it.

    Weights run from 0 to 1. Their first axes are the attribute and the clip's combination.
    """

    links: Array  # (attributes, combinations, terms, points)
    duration: Array  # (attributes, combinations)
    # (attributes,): whether the first term's weights are for the resting posture, not the mean one.
    about_rest: Array
    # (combinations, points): the departure of a link at which it counts half in a change to that
    # movement, as people do not stray further from it.
    saturation: Array

    def weights(self, combinations: Array, changed: Array) -> tuple[Array, Array]:
        """For the links (clips, terms, points) and the duration (clips,) of clips that have those
        `combinations` (clips,), and whose `changed` (clips, attributes) are to change."""
        links = np.where(changed.T[..., None, None], self.links[:, combinations], 1).min(0)
        duration = np.where(changed.T, self.duration[:, combinations], 1).min(0)
        return links.astype(float), duration.astype(float)

    def shrink(
        self,
        dct: DctFeatures,
        residuals: Array,
        combinations: Array,
        changed: Array,
        targets: Array,
    ) -> Array:
        """What survives of `residuals` (clips, width) in the combinations `targets` (clips,)."""
        links, duration = self.weights(combinations, changed)
        sizes = np.sqrt((dct.links(residuals) ** 2).sum((1, 3)))
        ordinary = 1 / np.sqrt(1 + 3 * (sizes / self.saturation[targets]) ** 4)
        about_rest = np.asarray((changed <= self.about_rest).all(1))
        ordinary = np.where((about_rest | ~changed.any(1))[:, None], 1, ordinary)
        kept = dct.join(
            dct.links(residuals) * (links * ordinary[:, None])[..., None],
            dct.duration(residuals) * duration,
        )
        rest = links[:, 0, :, None] * dct.rest(residuals) - dct.rest(kept)
        dct.posture(kept)[about_rest] += rest[about_rest]
        return kept


@dataclass(frozen=True, eq=False)
class FeatureStatistics:
    """The labels' typical clips as one kind of sensor sees them."""

    sensor: str
    build: Array  # (2, points): the mean and standard deviation of the log link lengths
    typical: Array  # (effects, width): DCT features, by `LabelRegression.design_matrix`
    spread: Array  # (combinations,): the usual size of a residual
    shrinkage: ResidualShrinkage

    @property
    def noisy(self) -> bool:
        return self.sensor == NOISY_SENSOR


@dataclass(frozen=True, eq=False)
class StrideLengths:
    """They are learnt beside the features: the legs of a mean of many people's strides sweep less
    far than those people's do."""

    effects: Array  # (effects,): the logarithm of the metres, by `LabelRegression.design_matrix`
    own: float  # the share of a person's departure from that which they keep in another gait


def build_of(body: Body, clip: Clip) -> Array:
    """(points,): the log link lengths, which differ more between systems than between people."""
    return np.asarray(np.log(body.pose.split(clip.points[:: 1 + len(clip.points) // 8])[1]).mean(0))


def statistics_for(
    options: Sequence[FeatureStatistics], body: Body, clip: Clip
) -> FeatureStatistics:
    """Those of the system that recorded `clip`, if it is known; else the most faithful one's."""
    for each in options[1:]:
        if each.sensor == clip.sensor:
            apart = (build_of(body, clip) - each.build[0]) / each.build[1]
            if np.sqrt((apart[clip.seen] ** 2).mean()) < _SAME_BUILD:
                return each
    return options[0]

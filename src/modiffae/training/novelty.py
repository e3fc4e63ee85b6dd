"""Fitting the novelty detector, and the templates that repetitions are found by."""

from dataclasses import replace

import numpy as np

from modiffae.body.body import Body
from modiffae.features.descriptors import ARM_POINTS, LEGS, extent_of
from modiffae.model.novelty import NoveltyDetector, PartNovelty
from modiffae.motion import Array
from modiffae.segments.postures import movement_of
from modiffae.segments.repetitions import Templates, durations_like
from modiffae.training.examples import Examples

_DIMENSIONS = 64
_EXEMPLARS = 1600  # in all, shared out among the combinations
_POOLED = 0.05  # the share of each covariance that is taken from all movements together
_FLOOR = 0.025  # of a covariance's trace, added in every direction
# The limit is a multiple of the novelty that nine in ten clips of a new person stay under. A higher
# quantile would follow the few clips that were cut or labelled wrongly.
_QUANTILE, _MARGIN = 0.9, 1.62
_LIVELIER = 1.5  # than nearly all training clips, for a part that does not carry the movement


def fit_novelty(examples: Examples, sample: Array) -> NoveltyDetector:
    """From the examples at the indices `sample`."""
    members, carriers = examples.labels.members(examples.codes[sample]), examples.carriers
    parts = {}
    for name, descriptors in examples.descriptors.items():
        carries, extents = carriers[name], extent_of(examples.body, descriptors[sample])
        most = _LIVELIER * np.array([np.quantile(extents[own], 0.95) for own in members.T])
        # A squat is a squat whatever the arms do.
        free = carriers[LEGS] if name in ARM_POINTS else carries
        carrying = extents[members[:, carries].any(1)]
        parts[name] = _fit_part(
            descriptors[sample],
            members,
            examples.people[sample],
            carries,
            most_extent=np.where(free | carries, np.inf, most.clip(1e-6)),
            least_extent=float(np.quantile(carrying, 0.01)) / 2 if len(carrying) else 0.0,
        )
    # People's arms differ little, until one does an exercise in a way of their own.
    widest = max(part.limits[part.carries].max(initial=0) for part in parts.values())
    parts = {
        name: replace(part, limits=np.where(part.carries, widest, part.limits))
        for name, part in parts.items()
    }
    return NoveltyDetector(parts, examples.mirrors)


def _fit_part(
    descriptors: Array,
    members: Array,
    people: Array,
    carries: Array,
    most_extent: Array,
    least_extent: float,
) -> PartNovelty:
    axes = np.linalg.eigh(np.cov(descriptors.T))[1][:, -_DIMENSIONS:].astype(np.float32)
    whitening, exemplars = _exemplars(descriptors @ axes, members)
    part = PartNovelty(
        axes, whitening, exemplars, np.ones(len(carries)), carries, most_extent, least_extent
    )
    # How novel each person is to a detector of the others tells how novel a new one may be.
    alone = len(set(people)) == 1
    folds = np.arange(len(people)) % 5 if alone else people % 10
    carried, novelty = np.asarray(members[:, carries].any(1)), np.full(len(people), np.nan)
    for fold in set(folds):
        rest = folds != fold
        shown = members[rest].any(0)
        if (judged := ~rest & members[:, shown].any(1)).any():
            whitening, exemplars = _exemplars(descriptors[rest] @ axes, members[rest][:, shown])
            others = replace(
                part, whitening=whitening, exemplars=exemplars, limits=part.limits[shown]
            )
            alike = carried[judged, None] == carries[shown]
            novelty[judged] = np.where(alike, others.novelty(descriptors[judged]), np.inf).min(1)
    known = [novelty[np.isfinite(novelty) & (carried == role)] for role in (False, True)]
    limits = [np.quantile(own, _QUANTILE) if len(own) else _DIMENSIONS**0.5 for own in known]
    margin = _MARGIN * (3 if alone else 1)
    return replace(part, limits=margin * np.array(limits).clip(1e-3)[carries.astype(int)])


def _exemplars(descriptors: Array, members: Array) -> tuple[Array, Array]:
    """Each group's whitening, and some of its `descriptors` (clips, dimensions) so whitened."""
    groups, means = members.argmax(1), members.T @ descriptors / members.sum(0)[:, None]
    around = descriptors - means[groups]
    pooled = around.T @ around / len(around)
    count = min(members.sum(0).max(), max(20, _EXEMPLARS // len(means)))
    whitening, exemplars = [], []
    for mean, own in zip(means, members.T, strict=True):
        # A few people show too little of a movement's variation: the most similar one adds its.
        similar = around[np.isin(groups, np.argsort(((means - mean) ** 2).sum(1))[:2])]
        covariance = (1 - _POOLED) * similar.T @ similar / len(similar) + _POOLED * pooled
        covariance += (_FLOOR * np.trace(covariance) + 1e-6) * np.eye(len(covariance))
        whitening.append(np.linalg.cholesky(np.linalg.inv(covariance)))
        exemplars.append(_some(descriptors[own], count) @ whitening[-1])
    return np.array(whitening, np.float32), np.array(exemplars, np.float32)


def extend(
    base: NoveltyDetector, fresh: NoveltyDetector, examples: Examples, real: Array
) -> NoveltyDetector:
    """`base`, and the groups of `fresh` that the few `real`
    examples are in. Those may vary at least as much as the movements of `base` usually do."""
    members = examples.labels.members(examples.codes[real])
    new, parts = members.any(0), {}
    for name, old in base.parts.items():
        own, descriptors = fresh.parts[name], examples.descriptors[name][real]
        whitening, exemplars, limits = [*old.whitening], [*old.exemplars], [*old.limits]
        for group in np.flatnonzero(new):
            alike = old.carries == own.carries[group]
            alike |= not alike.any()
            usual = np.linalg.inv(old.whitening @ old.whitening.swapaxes(1, 2))[alike].mean(0)
            projected = descriptors[members[:, group]] @ old.axes
            whitening.append(
                np.linalg.cholesky(np.linalg.inv(usual + np.cov(projected.T, bias=True)))
            )
            exemplars.append(_some(projected, len(exemplars[0])) @ whitening[-1])
            limits.append(old.limits[alike].mean())
        least = [each.least_extent for each in (old, own) if each.carries.any()]
        parts[name] = PartNovelty(
            old.axes,
            np.array(whitening, np.float32),
            np.array(exemplars, np.float32),
            np.array(limits),
            np.append(old.carries, own.carries[new]),
            np.append(old.most_extent, own.most_extent[new]),
            min(least, default=0.0),
        )
    return NoveltyDetector(parts, np.append(base.mirrors, fresh.mirrors[new]))


def _some(rows: Array, count: int) -> Array:
    """Exactly `count` of `rows`, evenly spread, some twice if need be."""
    return np.asarray(rows[np.linspace(0, len(rows) - 1, count).round().astype(int)])


def fit_templates(examples: Examples, sample: Array) -> tuple[Templates, Array]:
    """Each combination's mean movement on either side, and its duration (combinations,)."""
    body, members = examples.body, examples.labels.members(examples.codes[sample])
    sides = 1 + body.symmetric
    movements = np.zeros((members.shape[1], sides, len(movement_of(body, body.reference[None]))))
    seconds = []
    for clip, group in zip(map(examples.clip, sample), members.argmax(1), strict=True):
        movements[group] += [
            movement_of(body, each.points) for each in (clip, clip.mirrored(body))[:sides]
        ]
        seconds.append(clip.seconds)
    templates = Templates(
        np.concatenate(movements / members.sum(0)[:, None, None]).astype(np.float32),
        np.repeat(_telling_points(body, examples.carriers), sides, 0),
        durations_like(seconds),
        examples.corpus.from_takes,
    )
    return templates, seconds @ members / members.sum(0)


def _telling_points(body: Body, carriers: dict[str, Array]) -> Array:
    """(combinations, points): all, but for the arms of a movement that the legs alone carry."""
    arms = [name for name in carriers if name in ARM_POINTS]
    points = np.ones((len(next(iter(carriers.values()))), body.size), bool)
    for name in arms:
        points[:, ARM_POINTS[name]] = np.any([carriers[arm] for arm in arms], 0)[:, None]
    return points

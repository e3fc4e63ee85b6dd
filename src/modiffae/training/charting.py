"""The atlas of a training set."""

from dataclasses import replace

import numpy as np

from modiffae.body.placement import mirror
from modiffae.data.repetitions import movement_of
from modiffae.model.atlas import Atlas, sketch
from modiffae.model.combinations import Combinations
from modiffae.motion import Array
from modiffae.training.examples import Examples

_DIMENSIONS = 64
_EXEMPLARS = 1600  # in all, shared out among the combinations
_POOLED = 0.05  # the share of each covariance that is taken from all movements together
_FLOOR = 0.025  # of a covariance's trace, added in every direction
_ACCEPTED = 0.99  # the share of new people's clips that should count as familiar
_MARGIN = 1.05


def chart(examples: Examples, combinations: Combinations, sample: Array) -> Atlas:
    """From the examples at the indices `sample`."""
    body, people = examples.body, examples.people[sample]
    members = combinations.members(examples.codes[sample])
    drawn, seconds = [], []
    movements = np.zeros(
        (members.shape[1], 1 + body.symmetric, len(movement_of(body, body.reference[None])))
    )
    for clip, group in zip(map(examples.clip, sample), members.argmax(1), strict=True):
        drawn.append(
            [sketch(body, body.mirror(clip) if examples.mirrors else clip), sketch(body, clip)]
        )
        both_sides = (clip.points, mirror(clip.points, body.pairs))[: 1 + body.symmetric]
        movements[group] += [movement_of(body, points) for points in both_sides]
        seconds.append(clip.seconds)
    images, sketches = np.array(drawn).swapaxes(0, 1)
    axes = np.linalg.eigh(np.cov(sketches.T))[1][:, -_DIMENSIONS:].astype(np.float32)
    atlas = Atlas(
        axes,
        *_exemplars(sketches @ axes, members),
        movements=np.concatenate(movements / members.sum(0)[:, None, None]).astype(np.float32),
        durations=seconds @ members / members.sum(0),
        seconds=(0.8 * float(np.quantile(seconds, 0.02)), 1.5 * float(np.quantile(seconds, 0.99))),
        least_extent=float(np.quantile(sketches[:, -1], 0.01)),
        limit=np.inf,
        mirrors=examples.mirrors,
    )
    # How strange each person is to an atlas of the others tells how strange a new one may be.
    alone = len(set(people)) == 1
    folds = np.arange(len(people)) % 5 if alone else people % 10
    strangeness = []
    for fold in set(folds):
        rest = folds != fold
        judged = ~rest & members[:, members[rest].any(0)].any(1)
        if judged.any():
            whitening, exemplars = _exemplars(sketches[rest] @ axes, members[rest])
            others = replace(atlas, whitening=whitening, exemplars=exemplars)
            strangeness.append(
                np.minimum(*(others.strangeness(each[judged]) for each in (sketches, images)))
            )
    usual = np.quantile(np.concatenate(strangeness), _ACCEPTED) if strangeness else _DIMENSIONS**0.5
    return replace(atlas, limit=float(usual * _MARGIN * (3 if alone else 1)))


def _exemplars(sketches: Array, members: Array) -> tuple[Array, Array]:
    """Each combination's whitening, and some of its `sketches` (clips, dimensions) so whitened."""
    members = members[:, members.any(0)]
    groups, means = members.argmax(1), members.T @ sketches / members.sum(0)[:, None]
    around = sketches - means[groups]
    pooled = around.T @ around / len(around)
    count = min(members.sum(0).max(), max(20, _EXEMPLARS // len(means)))
    whitening, exemplars = [], []
    for mean, own in zip(means, members.T, strict=True):
        # A few people show too little of a movement's variation: the most similar one adds its.
        similar = around[np.isin(groups, np.argsort(((means - mean) ** 2).sum(1))[:2])]
        covariance = (1 - _POOLED) * similar.T @ similar / len(similar) + _POOLED * pooled
        covariance += (_FLOOR * np.trace(covariance) + 1e-6) * np.eye(len(covariance))
        whitening.append(np.linalg.cholesky(np.linalg.inv(covariance)))
        exemplars.append(_some(sketches[own], count) @ whitening[-1])
    return np.array(whitening, np.float32), np.array(exemplars, np.float32)


def extend(base: Atlas, fresh: Atlas, sketches: Array, members: Array) -> Atlas:
    """`fresh`, but familiar with what `base` was and with the few clips of `sketches`, which are
    allowed to vary at least as much as the movements of `base` usually do."""
    usual = np.linalg.inv(base.whitening @ base.whitening.swapaxes(1, 2)).mean(0)
    whitening, exemplars = [*base.whitening], [*base.exemplars]
    for own in members.T[members.any(0)]:
        projected = sketches[own] @ base.axes
        covariance = usual + np.cov(projected.T, bias=True)
        whitening.append(np.linalg.cholesky(np.linalg.inv(covariance)))
        exemplars.append(_some(projected, len(exemplars[0])) @ whitening[-1])
    return replace(
        fresh,
        axes=base.axes,
        whitening=np.array(whitening, np.float32),
        exemplars=np.array(exemplars, np.float32),
        seconds=(min(base.seconds[0], fresh.seconds[0]), max(base.seconds[1], fresh.seconds[1])),
        least_extent=min(base.least_extent, float(sketches[:, -1].min())),
        limit=base.limit,
    )


def _some(rows: Array, count: int) -> Array:
    """Exactly `count` of `rows`, evenly spread, some twice if need be."""
    return np.asarray(rows[np.linspace(0, len(rows) - 1, count).round().astype(int)])

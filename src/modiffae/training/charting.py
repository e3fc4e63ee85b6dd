"""The atlas of a training set."""

from dataclasses import replace

import numpy as np

from modiffae.body.placement import mirror
from modiffae.data.repetitions import movement_of
from modiffae.model.atlas import Atlas, sketch
from modiffae.model.combinations import Combinations
from modiffae.motion import Array
from modiffae.training.examples import Examples

_POOLED = 0.5  # the share of each variance that is taken from all movements together
_MARGIN = 1.15


def chart(examples: Examples, combinations: Combinations, sample: Array) -> Atlas:
    """From the examples at the indices `sample`."""
    body, people = examples.body, examples.people[sample]
    sketches, movements, seconds = [], [], []
    for clip in map(examples.clip, sample):
        sketches.append(sketch(body, clip))
        both_sides = (clip.points, mirror(clip.points, body.pairs))[: 1 + body.symmetric]
        movements.append([movement_of(body, points) for points in both_sides])
        seconds.append(clip.seconds)
    drawn, members = np.array(sketches), combinations.members(examples.codes[sample])
    shares = members.T / members.sum(0).clip(1)[:, None]
    means, variances = _moments(drawn, members)
    mean_movements = np.tensordot(shares, movements, 1)
    atlas = Atlas(
        sketches=means,
        variances=variances,
        movements=np.concatenate(mean_movements).astype(np.float32),
        durations=shares @ seconds,
        seconds=(0.8 * float(np.quantile(seconds, 0.02)), 1.5 * float(np.quantile(seconds, 0.99))),
        least_movement=0.5 * float(np.quantile(np.sqrt((drawn[:, 1:] ** 2).sum((1, 2, 3))), 0.01)),
        limit=np.inf,
        mirrors=examples.mirrors,
    )
    # How strange each person is to an atlas of the others tells how strange a new one may be.
    folds = people % 10 if len(set(people)) > 1 else np.arange(len(people)) % 5
    strangeness = []
    for fold in set(folds):
        judged = (folds == fold) & members[:, members[folds != fold].any(0)].any(1)
        if judged.any():
            means, variances = _moments(drawn[folds != fold], members[folds != fold])
            others = replace(atlas, sketches=means, variances=variances)
            strangeness.append(others.strangeness(drawn[judged]))
    usual = np.concatenate(strangeness or [atlas.strangeness(drawn)])
    margin = _MARGIN if strangeness and len(set(people)) > 1 else 3 * _MARGIN
    return replace(atlas, limit=margin * float(np.quantile(usual, 0.99)))


def _moments(sketches: Array, members: Array) -> tuple[Array, Array]:
    members = members[:, members.any(0)]
    shares = members.T / members.sum(0)[:, None]
    means = np.tensordot(shares, sketches, 1)
    squares = (sketches - means[members.argmax(1)]) ** 2
    variances = (1 - _POOLED) * np.tensordot(shares, squares, 1) + _POOLED * squares.mean(0)
    return means.astype(np.float32), (variances + 1e-7).astype(np.float32)

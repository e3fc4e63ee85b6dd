"""What only a model of strides learns of its examples."""

import numpy as np

from modiffae.features.gait import speed_of
from modiffae.features.stance import SHORTEST_STRIDE, is_run
from modiffae.model.statistics import StrideLengths
from modiffae.model.stride_novelty import StrideNovelty
from modiffae.motion import Array
from modiffae.training.examples import Examples

_SPEED_UNITS = np.array([1, 3.6, 2.237, 100, 60])  # m/s, km/h, mph, cm/s and m/min
_FEWEST_PEOPLE, _LEAST_OWN = 3, 0.15
_SOME = 0.25  # of a gait's clips
_SAME_SPEED = 0.06  # by which a label and the measured speed may differ, as a rule


def fit_stride_novelty(examples: Examples, sample: Array) -> StrideNovelty:
    """From the examples at the indices `sample`."""
    body, members = examples.body, examples.labels.members(examples.codes[sample]).T
    means = members / members.sum(1)[:, None]
    clips = map(examples.clip, sample)
    running = means @ [is_run(body, one) for one in clips]
    limps = (means @ examples.asymmetries[sample])[examples.mirrors].astype(np.float32)
    return StrideNovelty(
        examples.mirrors, limps, bool(running.min() < 1 - _SOME), bool(running.max() > _SOME)
    )


def fit_stride_lengths(examples: Examples, sample: Array) -> StrideLengths | None:
    """Each person's gait counts once, or those who take many short strides would count most."""
    if not examples.corpus.strides:
        return None
    lengths = np.log([max(examples.clip(at).travel, SHORTEST_STRIDE) for at in sample])
    keys = np.column_stack([examples.people[sample], np.nan_to_num(examples.codes[sample], nan=-1)])
    _, firsts, sets = np.unique(keys, return_index=True, return_inverse=True, axis=0)
    means = np.bincount(sets.ravel(), lengths) / np.bincount(sets.ravel())
    codes, people, groups = (
        each[sample][firsts] for each in (examples.codes, examples.people, examples.groups)
    )
    effects = examples.labels.fit(codes, means)
    residuals = means - examples.labels.design_matrix(codes) @ effects
    # What people repeat of their stride's length in another gait.
    ours, theirs = np.nonzero((people[:, None] == people) & (groups[:, None] != groups))
    own = 0.0
    if len(set(people[ours])) >= _FEWEST_PEOPLE:
        own = residuals[ours] @ residuals[theirs] / (residuals[ours] @ residuals[ours] + 1e-9)
    return StrideLengths(effects, float(np.clip(own, _LEAST_OWN, 1)))


def find_speeds(examples: Examples) -> dict[str, float]:
    """The numeric attributes whose labels are the walks' speeds, and their units in 1 m/s."""
    corpus, found = examples.corpus, {}
    for one in examples.attributes if corpus.strides else ():
        if one.kind == "numeric":
            labels = np.array(
                [one.label(one.code(row.labels.get(one.name))) for row in corpus.rows]
            )
            known = np.flatnonzero(np.isfinite(labels))
            ratios = labels[known] / [speed_of(corpus.clip(at)) for at in known.tolist()]
            errors = np.abs(ratios / _SPEED_UNITS[:, None] - 1)
            if len(known) and (usual := np.median(errors, 1)).min() < _SAME_SPEED:
                found[one.name] = float(_SPEED_UNITS[usual.argmin()])
    return found

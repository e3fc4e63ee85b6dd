"""Cross-validation over people, with a kernel ridge regression in place of the networks.

Retraining those without each person would take as many times as long as there are people.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import inv, solve

from modiffae.body.body import Body
from modiffae.data.attributes import Attribute
from modiffae.extras import needing_extra
from modiffae.features.clip import Clip
from modiffae.features.dct import DctFeatures
from modiffae.motion import Array

with needing_extra("train", "training"):
    from sklearn.metrics.pairwise import euclidean_distances

_TERMS = 8
_LINK_NOISE = 0.02  # a change of direction that is mere noise
_RIDGE = 0.3


def describe_clips(body: Body, clips: Iterable[Clip]) -> Array:
    """(clips, width): what the default encoder sees, in two halves that weigh the same. They are
    the slow DCT terms, and the log of how much each link moves along each axis."""
    dct = DctFeatures(body.pose, _TERMS)
    vectors = np.array([replace(dct, cyclic=clip.cyclic).of(clip) for clip in clips])
    squares = (dct.movement(vectors) ** 2).sum(1) / body.pose.reach[:, None] ** 2
    activity = np.log(squares + _LINK_NOISE**2).reshape(len(vectors), -1)
    return np.hstack([each / (np.sqrt(each.var(0).sum()) or 1) for each in (vectors, activity)])


def read_across_people(
    described: Array, attributes: Sequence[Attribute], codes: Array, people: Array
) -> Array:
    """Codes (clips, attributes), each read by a regression on the other `people`'s `codes`. NaN
    where a clip's label is blank, or no other person has one.

    Like the heads, it does not make up for a value being rare.
    """
    said = np.full(codes.shape, np.nan)
    squares = euclidean_distances(described, squared=True)
    kernel = np.exp(-squares / (squares.mean() or 1)) + 1  # the constant is an intercept
    labelled = np.isfinite(codes).T
    for known in np.unique(labelled, axis=0):
        if len(np.unique(people[known])) < 2:
            continue
        inverse = inv(kernel[np.ix_(known, known)] + _RIDGE * np.eye(known.sum()))
        for at in np.flatnonzero((labelled == known).all(1)).tolist():
            column, values = codes[known, at, None], np.unique(codes[known, at])
            if attributes[at].kind == "categorical":
                votes = _leaving_out(inverse, 1.0 * (column == values), people[known])
                said[known, at] = values[votes.argmax(1)]
            else:
                said[known, at] = _leaving_out(inverse, column, people[known])[:, 0]
    return said


def _leaving_out(inverse: Array, wanted: Array, people: Array) -> Array:
    """What a refit without each person predicts for their rows of `wanted` (clips, outputs).

    It follows exactly from the `inverse` of the whole ridged kernel matrix.
    """
    weights, predicted = inverse @ wanted, wanted.copy()
    for person in np.unique(people):
        own = people == person
        predicted[own] -= solve(inverse[np.ix_(own, own)], weights[own])
    return predicted

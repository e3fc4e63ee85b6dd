"""Which clips to mirror, so that every one-sided movement is done on the right."""

import re
from collections.abc import Sequence

import numpy as np

from modiffae.body.body import Body
from modiffae.body.names import pairs_by_name
from modiffae.body.placement import mirror
from modiffae.data.labels import Row
from modiffae.motion import Array
from modiffae.preparation.measures import Measures
from modiffae.training.sides import find_sides

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# How much farther a working limb travels than any on the other side: usually, and at least.
_FAR_MORE, _CLEARLY_MORE = np.log(2), np.log(1.5)
_RESTING = 0.02  # metres that a point at rest travels
_NEARLY_ALL = 0.9
_LEAST_LEANING = 0.2  # of the class's usual; a clip nearer to symmetry shows no side


def side_label(row: Row) -> str | None:
    """The label, as NAME=VALUE, that mirroring would make false."""
    for name, label in row.labels.items():
        words = {word.lower() for word in _WORD.findall(f"{name} {label}")}
        if label is not None and (words & {"left", "right"} or str(label).upper() in ("L", "R")):
            return f"{name}={label}"
    return None


def names_tell_sides(body: Body) -> bool:
    return bool(pairs_by_name(body.layout.names))


def find_left_sided(
    body: Body, measures: Sequence[Measures], classes: Array, performers: Array, usual: Array
) -> Array | None:
    """(clips,): those to mirror, as learnt from the `usual` (clips,) ones alone.

    None where classes are each other's mirror images, so that the labels tell the side.
    """
    sketches = np.array([each.sketch for each in measures])
    known, groups = np.unique(classes[usual], return_inverse=True)
    people = np.unique(performers[usual], return_inverse=True)[1]
    sides = find_sides(body, sketches[usual], groups, people)
    if sides.labelled:
        return None
    signs = np.where(sides.other_side, -1, 1)
    travel = np.log(np.array([each.travel for each in measures]) + _RESTING)
    rightness = travel[:, 1] - travel[:, 0]
    if not names_tell_sides(body) and signs @ rightness[usual] < 0:
        rightness = -rightness
    one_sided = np.flatnonzero(sides.one_sided)
    votes = np.array(
        [np.median((signs * rightness[usual])[groups == group]) for group in one_sided]
    )
    left_sided = np.zeros(len(measures), bool)
    for group, vote in zip(one_sided, votes, strict=True):
        members = classes == known[group]
        lopsided = sketches[members] - mirror(sketches[members], body.pairs)
        lopsided = lopsided.reshape(len(lopsided), -1)
        way = (signs[groups == group, None] * lopsided[usual[members]]).mean(0)
        # Where no limb leads, as in a lunge on the spot, people's side in the others decides.
        if (vote if abs(vote) > _CLEARLY_MORE else votes.sum()) < 0:
            way = -way
        left_sided[members] = lopsided @ way < -_LEAST_LEANING * (way @ way)
    # A limb that clearly does the work says more than a posture, which people's builds blur.
    for group in known:
        members = classes == group
        if np.median(np.abs(rightness[members & usual])) > _FAR_MORE:
            clear = members & (np.abs(rightness) > _CLEARLY_MORE)
            left_sided[clear] = rightness[clear] < 0
    return left_sided


def defined_by_side(left_sided: Array, classes: Array, usual: Array) -> Array:
    """(clips,): those of a class that is always done on the left, while others are not.

    Its label may name the side in words that are not known here, as "links" or "jab" do.
    """
    known = np.unique(classes[usual])
    shares = np.array([left_sided[usual & (classes == group)].mean() for group in known])
    always_left = shares >= _NEARLY_ALL
    return np.isin(classes, known[always_left & ~always_left.all()])

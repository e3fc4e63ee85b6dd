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
_CLEARLY_MORE = np.log(1.5)  # how much farther the working limb travels than its partner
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
    travel = np.log(np.array([each.travel for each in measures])[usual] + 1e-3)
    rightness = signs * (travel[:, 1] - travel[:, 0]) * names_tell_sides(body)
    one_sided = np.flatnonzero(sides.one_sided)
    votes = np.array([np.median(rightness[groups == group]) for group in one_sided])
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
    return left_sided

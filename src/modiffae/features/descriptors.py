"""A clip in brief, part by part: enough to tell one movement from another.

A descriptor holds a part's resting posture, the shape of its movement and, last, the logarithm of
how much it moves.
"""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import blend, smoothstep
from modiffae.body.human.anatomy import INDEX, POINTS, places
from modiffae.body.placement import mirror, other_side
from modiffae.body.sites import SIDES
from modiffae.body.timing import dct
from modiffae.features.clip import Clip
from modiffae.motion import Array

WHOLE, LEGS, SUPPORT, STEPS = "body", "legs", "support", "steps"
_STEP = 0.4  # metres
_MOMENTS = 24
_POSTURE_WEIGHT = 0.5
_USUAL_EXTENT = 0.15  # metres


@dataclass(frozen=True)
class _Weights:
    # From the first cosine on. The second, going out and coming back, tells most.
    terms: tuple[float, ...]
    extent: float
    normalising: float  # the power of the extent that the shape is divided by
    stillness: float  # added to the extent, so that a resting part's noise has no shape


_OWN = _Weights((0.3, 1.0, 0.3, 0.4), 0.35, 0.7, 1e-4)
_HUMAN = _Weights((0.5, 1.0, 0.5, 0.6, 0.6, 0.6, 0.6), 0.05, 1.0, 0.1)


def _human_parts() -> dict[str, Array]:
    """Each part's tracks, as blends (tracks, points). Legs are described by where they take the
    body, which is alike in all styles of a squat, and by how the two differ."""
    at = dict(zip(POINTS, np.eye(len(POINTS)), strict=True))
    knees, ankles = ((at[f"left {name}"] + at[f"right {name}"]) / 2 for name in ("knee", "ankle"))
    apart = [
        1.5 * (at[f"left {name}"] - mean) for name, mean in (("knee", knees), ("ankle", ankles))
    ]
    legs = [
        at["pelvis"] - ankles,
        knees - ankles,
        0.7 * (at["neck"] - at["pelvis"]),
        ankles,
        *apart,
    ]
    return {LEGS: 0.5 * np.array(legs)} | {
        f"{side} arm": 0.3
        * np.array([at[f"{side} {name}"] - at[f"{side} shoulder"] for name in ("elbow", "wrist")])
        for side in SIDES
    }


_HUMAN_PARTS = _human_parts()
_HUMAN_BLENDS = np.vstack(list(_HUMAN_PARTS.values()))
_HUMAN_TRACKS = {name: len(own) for name, own in _HUMAN_PARTS.items()} | {SUPPORT: 1, STEPS: 1}
_ANKLES = list(places("? ankle"))
# The points that move with each part that a model may set aside, starting with its first joint.
ARM_POINTS = {
    f"{side} arm": [INDEX[f"{side} {name}"] for name in ("elbow", "wrist", "hand", "thumb")]
    for side in SIDES
}


def describe(body: Body, clip: Clip) -> dict[str, Array]:
    """Each part's descriptors (2, width): of `clip`, and of its mirror image."""
    moments = ((np.arange(_MOMENTS) + 0.5) * len(clip.points) / _MOMENTS).astype(int)
    points = clip.points[moments]
    directions = body.pose.split(np.stack([points, mirror(points, body.pairs)], 1))[0]
    if not body.is_human:
        reach = body.pose.reach[:, None]
        terms, emphasis = dct(directions, 6) * reach, np.sqrt(reach / reach.mean())
        return _summaries(terms, {WHOLE: body.size}, _OWN, emphasis)
    # On the usual proportions, with the feet where they were.
    usual, ankles = body.pose.join(directions, body.pose.usual_lengths), points[:, _ANKLES]
    feet = ankles.mean(1)[:, None] * [[1, 1, 1], [-1, 1, 1]]
    usual += (feet - usual[:, :, _ANKLES].mean(2))[:, :, None]
    # The foot that moves least. It stays put in an exercise, and does not in a walk or a hop.
    support = ankles[:, [ankles.var(0).sum(-1).argmin()] * 2, None]
    # The same foot, if the body gets somewhere: then it is stepping, and not merely badly seen.
    steps = support * smoothstep(np.array(clip.travel / _STEP))
    tracks = np.concatenate([blend(_HUMAN_BLENDS, usual), support, steps], 2)
    return _summaries(dct(tracks, _MOMENTS), _HUMAN_TRACKS, _HUMAN, 1.0)


def shown(body: Body, clip: Clip, part: str) -> Array:
    """(2,): whether `clip`, and its mirror image, have that part."""
    if part not in ARM_POINTS or clip.seen.all():
        return np.ones(2, bool)
    ends = np.array(ARM_POINTS[part][:2])
    return np.asarray(clip.seen[[ends, other_side(body.size, body.pairs)[ends]]].any(1))


def extent_of(body: Body, descriptors: Array) -> Array:
    """(...): how much each of `descriptors` (..., width) moves; about 1 for an exercise."""
    weights = _HUMAN if body.is_human else _OWN
    return np.asarray(np.exp(descriptors[..., -1] / weights.extent) - weights.stillness)


def _summaries(
    terms: Array, parts: dict[str, int], weights: _Weights, emphasis: Array | float
) -> dict[str, Array]:
    """(clips, width) each, from DCT `terms` (terms, clips, tracks, 3). The `parts` have so many of
    the tracks each, in turn."""
    counts = list(parts.values())
    borders, squares = [0, *accumulate(counts)], np.einsum("tcki,tcki->ck", terms[1:], terms[1:])
    extents = np.sqrt(np.add.reduceat(squares, borders[:-1], 1)) / _USUAL_EXTENT + weights.stillness
    rest = _POSTURE_WEIGHT * (terms[0] + 2**0.5 * (terms[2] + terms[4]))
    shape = np.array(weights.terms)[:, None, None, None] * terms[1 : 1 + len(weights.terms)]
    shape /= (extents**weights.normalising).repeat(counts, 1)[..., None]
    blocks = (np.concatenate([rest[None], shape]) * emphasis).swapaxes(0, 1)
    sizes = weights.extent * np.log(extents)
    return {
        name: np.concatenate([blocks[:, :, start:end].reshape(len(size), -1), size[:, None]], 1)
        for name, (start, end), size in zip(parts, pairwise(borders), sizes.T, strict=True)
    }

"""Restoring the distances that never change."""

from functools import lru_cache

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import TINY, length
from modiffae.body.human.anatomy import places
from modiffae.body.placement import other_side
from modiffae.motion import Array
from modiffae.segments.postures import postures

_RIGID_ROUNDS = (8, 240)  # the fewest, and the most
_LOOKS, _NEAR_REST = 200, 0.05  # frames, and metres
_LIMB = 0.24  # metres; a shorter distance lies within one segment
_RIGID_ENOUGH, _BIAS = 0.002, 0.0001  # metres


def rigid_distances(body: Body, source: Array, settled: Array) -> Array:
    """(distances, frames): those that never change, as they are in `source`. Where the movement
    has `settled` (frames,) into a new one, they lose the old one's wobble."""
    if not len(body.rigid):
        return np.zeros((0, len(source)))
    involved, measure, _ = _constraints(body)
    distances = np.sqrt(((measure @ source[:, involved].transpose(2, 1, 0).copy()) ** 2).sum(0))
    # Skin shortens a bent limb, so its own length is that near the resting pose.
    stride = 1 + len(source) // _LOOKS
    away = length(postures(body, source[::stride]) - postures(body, body.reference[None]))
    weights = np.exp((away.min() - away) / _NEAR_REST)
    usual, resting = distances.mean(1), distances[:, ::stride] @ weights / weights.sum()
    own = np.where(usual > _LIMB, resting, usual)
    return np.asarray(distances + settled * (own[:, None] - distances))


def restore_rigid(body: Body, points: Array, wanted: Array) -> Array:
    """`points` (frames, points, 3) with the `rigid_distances` that are `wanted`."""
    if not len(body.rigid):
        return points
    involved, measure, spread = _constraints(body)
    # Frames last, so that every step below is one product over contiguous rows.
    moving = points[:, involved].transpose(2, 1, 0).copy()
    for done in range(_RIGID_ROUNDS[1]):
        links = measure @ moving
        lengths = np.sqrt((links**2).sum(0)) + TINY
        if done >= _RIGID_ROUNDS[0] and done % 4 == 0 and _near_enough(lengths - wanted):
            break
        moving += spread @ (links * (wanted / lengths - 1))
    points = points.copy()
    points[:, involved] = moving.transpose(2, 1, 0)
    return points


def _near_enough(errors: Array) -> bool:
    """For `errors` (distances, frames). A bias would add up over a chain of edits."""
    return bool(np.abs(errors).max() < _RIGID_ENOUGH and np.abs(errors.mean(1)).max() < _BIAS)


@lru_cache(maxsize=8)
def _constraints(body: Body) -> tuple[Array, Array, Array]:
    """The points involved, their links (links, points), and each one's share of a link's error."""
    # Neighbours that proved rigid on one side are so on the other, and were only seen less well.
    # Further apart, it may be that one side stood still.
    neighbours = body.rigid[body.chain.hops[tuple(body.rigid.T)] <= 2]
    neighbours = neighbours[np.isin(neighbours, body.pairs).all(1)]
    both_sides = np.vstack([body.rigid, other_side(body.size, body.pairs)[neighbours]])
    rigid = np.unique(np.sort(both_sides, 1), axis=0)
    involved = np.unique(rigid)
    measure = (rigid[:, :1] == involved).astype(float) - (rigid[:, 1:] == involved)
    if body.is_human:
        # The pelvis lies in line with the hips, where distances alone would let it fold.
        middle = (involved == body.chain.root) - np.isin(involved, places("? hip")) / 2
        measure = np.vstack([measure, middle])
    give = np.where(np.isin(involved, body.feet), 0.05, 1.0)[:, None] * measure.T
    if body.is_human:
        give = _carrying_along(body, involved, measure, give)
    coupling = np.abs(measure @ give).sum(1)
    return involved, measure, 1.6 * give / np.maximum(coupling, 1.6 * (measure @ give).diagonal())


def _carrying_along(body: Body, involved: Array, measure: Array, give: Array) -> Array:
    """`give` (points, links) for a human, whose upper body keeps its directions: only the legs
    draw the pelvis, and above it a point takes along all that hangs on it."""
    root, hops = body.chain.root, body.chain.hops
    upper = ~np.isin(involved, (root, *places("? hip"), *body.parts["legs"]))
    depths = hops[root, involved]
    hangs_on = depths[:, None] == depths + hops[np.ix_(involved, involved)]
    give[upper] = give[involved == root]
    for link in np.flatnonzero(measure[:, upper].any(1)):
        outer = np.flatnonzero(measure[link] * upper)[-1]
        give[:, link] = measure[link, outer] * hangs_on[:, outer]
    return give

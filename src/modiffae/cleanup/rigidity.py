"""Restoring the distances that never change."""

from functools import lru_cache

import numpy as np

from modiffae.body.blocks import blocks_of, in_blocks
from modiffae.body.body import Body
from modiffae.body.geometry import TINY, blend, length, pick
from modiffae.body.human.anatomy import places
from modiffae.body.placement import other_side
from modiffae.motion import Array
from modiffae.segments.postures import postures

_RIGID_ROUNDS = (8, 240)  # the fewest, and the most
_AT_A_TIME = 4  # rounds between two looks at the errors
_LOOKS, _NEAR_REST = 200, 0.05  # frames, and metres
_LIMB = 0.24  # metres; a shorter distance lies within one segment
_RIGID_ENOUGH, _BIAS = 0.002, 0.0001  # metres


def rigid_distances(body: Body, source: Array, times: Array, settled: Array) -> Array:
    """(distances, frames): those that never change, as they are at the fractional frames `times` of
    `source`. Where the movement has `settled` (frames,) into a new one, they lose their wobble."""
    if not len(body.rigid):
        return np.zeros((0, len(times)))
    distances = in_blocks(lambda at: length(_links(body, source[at])), len(source)).T
    # Skin shortens a bent limb, so its own length is that near the resting pose.
    stride = 1 + len(source) // _LOOKS
    away = length(postures(body, source[::stride]) - _resting_posture(body))
    weights = np.exp((away.min() - away) / _NEAR_REST)
    usual, resting = distances.mean(1), distances[:, ::stride] @ weights / weights.sum()
    own = np.where(usual > _LIMB, resting, usual)
    before = np.minimum(times.astype(int), len(source) - 2)
    earlier, later = distances[:, before], distances[:, before + 1]
    distances = earlier + (times - before).clip(0, 1) * (later - earlier)
    return np.asarray(distances + settled * (own[:, None] - distances), np.float32, order="C")


@lru_cache(maxsize=8)
def _resting_posture(body: Body) -> Array:
    return postures(body, body.reference[None])


def restore_rigid(body: Body, points: Array, wanted: Array) -> Array:
    """`points` (frames, points, 3) with the `rigid_distances` that are `wanted`."""
    if not len(body.rigid):
        return points
    involved, measure, spread = _constraints(body)
    # Only links and their corrections are iterated on, so single precision holds a micrometre.
    response, wanted = (measure @ spread).astype(np.float32), np.ascontiguousarray(wanted)
    links = in_blocks(lambda at: _links(body, points[at]).astype(np.float32), len(points)).T
    corrections = np.zeros_like(links)

    def relax(block: slice) -> Array:
        """The errors (frames, distances) that are left."""
        own, total, goal = links[..., block], corrections[..., block], wanted[:, block]
        for _ in range(_AT_A_TIME):
            step = own * (goal / (length(own.T).T + TINY) - 1)
            total += step
            own += response @ step
        return np.asarray(length(own.T) - goal.T)

    for done in range(_AT_A_TIME, _RIGID_ROUNDS[1] + 1, _AT_A_TIME):
        if _near_enough(in_blocks(relax, len(points))) and done >= _RIGID_ROUNDS[0]:
            break
    points = np.copy(points)
    for block in blocks_of(len(points)):
        points[block, involved] += blend(spread, corrections[..., block].T)
    return points


def _links(body: Body, points: Array) -> Array:
    """(frames, distances, 3)"""
    involved, measure, _ = _constraints(body)
    return blend(measure, pick(points, involved))


def _near_enough(errors: Array) -> bool:
    """For `errors` (frames, distances). A bias would add up over a chain of edits."""
    return bool(np.abs(errors).max() < _RIGID_ENOUGH and np.abs(errors.mean(0)).max() < _BIAS)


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

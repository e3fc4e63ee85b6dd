"""Knees and elbows bend one way only."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from modiffae.body.angles import between
from modiffae.body.blocks import in_blocks
from modiffae.body.body import Body
from modiffae.body.geometry import TINY, blend, dot, frame_from, smoothstep, swing, transform, unit
from modiffae.body.human.completion import UP
from modiffae.body.sites import SIDES
from modiffae.motion import Array

_THROUGH_SKIN = 8.0  # degrees that a straight limb may seem bent back, between skin markers
_OUTWARDS = np.array([[1, 1, 1], [-1, 1, 1]])  # for the left and the right


class _Rule(NamedTuple):
    """Directions are outwards, up and forwards in the trunk's frame."""

    limb: tuple[str, str, str]
    upper: tuple[float, float, float]  # where the upper bone may point
    bend: tuple[float, float, float]  # the way that the lower one then bends, give or take 90°
    give: float = 0.0  # degrees that it may bend back between joint centres
    nearby_only: bool = False  # holds for a fairly straight limb near `upper`, not at any angle


_RULES = (
    _Rule(("hip", "knee", "ankle"), (0, -1, 1), (0, -1, -1), give=4),
    _Rule(("shoulder", "elbow", "wrist"), (1, 0, 1), (-1, 0.5, 1)),
    _Rule(("shoulder", "elbow", "wrist"), (0, -1, 0), (0, 0, 1), nearby_only=True),
)


def straighten(
    body: Body, points: Array, source: Array, joints: Collection[str] = ("knee", "elbow")
) -> Array:
    """Swing forward each shank or forearm of `points` (frames, points, 3) that is bent further
    back than a straight one, and than it ever is in `source`."""
    rules, bent = tuple(rule for rule in _rules_for(body) if rule.limb[1] in joints), None
    for at, rule in enumerate(rules):
        bent = _bent(body, rules, points) if bent is None else bent
        if (enforced := _enforce(body, rule, points, bent[:, at], source)) is not points:
            points, bent = enforced, None
    return points


def hinge_ranges(body: Body, points: Array) -> tuple[Array, Array]:
    """Degrees (frames,) each: the most that a knee or elbow of `points` (frames, points, 3) is bent
    backwards, and forwards."""
    if not (rules := _rules_for(body)):
        return np.zeros(len(points)), np.zeros(len(points))
    backwards = -np.arcsin(_bent(body, rules, points).min((1, 2)).clip(-1, 0))
    forwards = in_blocks(lambda at: between(*_bones(body, rules, points[at])[:2]), len(points))
    return np.degrees(backwards), forwards.max((1, 2))


@lru_cache(maxsize=16)
def _rules_for(body: Body) -> tuple[_Rule, ...]:
    return tuple(
        rule
        for rule in _RULES
        if all(f"{side} {part}" in body.landmarks for side in SIDES for part in ("hip", *rule.limb))
    )


def _enforce(body: Body, rule: _Rule, points: Array, bent: Array, source: Array) -> Array:
    """The same `points` if they keep to the `rule`, by how far they are `bent` (frames, sides)."""
    straight = -np.sin(np.radians(rule.give if body.is_human else _THROUGH_SKIN))
    if bent.min() >= straight:
        return points
    limits, enforced = np.minimum(straight, _bent(body, (rule,), source).min((0, 1))), points
    for at, side in enumerate(SIDES):
        joint, end = (body.landmarks[f"{side} {part}"] for part in rule.limb[1:])
        frames = np.flatnonzero(bent[:, at] < limits[at] - TINY)
        if len(frames) and (beyond := _beyond(body, joint, end)):
            measured = _measure(body, (rule,), points[frames])
            upper, lower, bend, slack = (each[:, :, at] for each in measured)
            forwards, limit = dot(lower, bend)[..., None], limits[at] - slack[..., None]
            # Drawn towards the upper bone's line, so that even a limb folded back has a way to go.
            level = unit(lower - forwards * bend + (limit - forwards) * upper)
            allowed = limit * bend + np.sqrt(1 - limit**2) * level
            pivot = points[frames[:, None], joint].mean(1, keepdims=True)
            swung = frames[:, None], beyond
            enforced = np.copy(points) if enforced is points else enforced
            enforced[swung] = pivot + swing(points[swung] - pivot, lower, allowed)
    return enforced


def _bent(body: Body, rules: tuple[_Rule, ...], points: Array) -> Array:
    """(frames, rules, sides): the sine of each bend, with its slack. Backwards is negative."""

    def of(block: slice) -> Array:
        _, lowers, bends, slack = _measure(body, rules, points[block])
        return np.asarray(dot(lowers, bends) + slack)

    return in_blocks(of, len(points))


def _measure(body: Body, rules: tuple[_Rule, ...], points: Array) -> tuple[Array, ...]:
    """Unit vectors (frames, rules, sides, 3) along the upper bone, the lower one and the way to
    bend. Last comes the slack (frames, rules, sides), which rises to 1 where a rule does not hold.
    """
    upper, lower, across, up = _bones(body, rules, points)
    ways, nearby_only = _ways(rules)
    ways = transform(ways, frame_from(across, up if up.any() else UP))
    neutral, bend = ways[:, :, :2], ways[:, :, 2:]
    upper, lower = unit(upper), unit(lower)
    slack = np.zeros(upper.shape[:-1], order="F")
    if nearby_only:
        nearness = np.minimum(dot(upper, neutral), dot(upper, lower))[:, nearby_only]
        slack[:, nearby_only] = 1 - smoothstep(2 * nearness)
    return upper, lower, swing(bend, neutral, upper), slack


@lru_cache(maxsize=16)
def _ways(rules: tuple[_Rule, ...]) -> tuple[Array, list[int]]:
    """Unit vectors (rules, 2 * sides, 3) in the trunk's frame, for the upper bones and then for
    the bends. Second come the rules that hold only nearby."""
    ways = unit(np.array([[*_OUTWARDS * rule.upper, *_OUTWARDS * rule.bend] for rule in rules]))
    return np.asfortranarray(ways), [at for at, rule in enumerate(rules) if rule.nearby_only]


def _bones(body: Body, rules: tuple[_Rule, ...], points: Array) -> tuple[Array, ...]:
    """The upper and the lower ones (frames, rules, sides, 3). Then come the vectors (frames, rules,
    3) across the trunk to the left, and up along it; those are 0 for a body without shoulders."""
    vectors = blend(_blends(body, rules), points)
    vectors = vectors.reshape(len(points), len(rules), -1, 3, order="F")
    return vectors[:, :, :2], vectors[:, :, 2:4], vectors[:, :, 4], vectors[:, :, 5]


@lru_cache(maxsize=64)
def _blends(body: Body, rules: tuple[_Rule, ...]) -> Array:
    """(6 * rules, points): the weights that give `_bones`."""
    at = {name: np.eye(body.size)[list(own)].mean(0) for name, own in body.landmarks.items()}
    up = np.zeros(body.size)
    if all(f"{side} shoulder" in at for side in SIDES):
        up += sum(at[f"{side} shoulder"] - at[f"{side} hip"] for side in SIDES)
    top, joint, end = (
        np.array([[at[f"{side} {rule.limb[part]}"] for rule in rules] for side in SIDES])
        for part in range(3)
    )
    return np.vstack([*(joint - top), *(end - joint), top[0] - top[1], *[up] * len(rules)])


def _beyond(body: Body, joint: tuple[int, ...], end: tuple[int, ...]) -> list[int]:
    """The points that swing with the lower bone; none if the chain does not follow the limb."""
    beyond = body.chain.below(joint) - set(joint)
    follows = beyond >= set(end) and len(set(body.part_of[list(beyond)])) == 1
    return sorted(beyond) if follows else []

"""Knees and elbows bend one way only."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from modiffae.body.angles import between
from modiffae.body.body import Body
from modiffae.body.geometry import TINY, dot, frame_from, smoothstep, swing, unit
from modiffae.body.landmarks import locate
from modiffae.body.sites import SIDES
from modiffae.motion import Array

_THROUGH_SKIN = 8.0  # degrees that a straight limb may seem bent back, between skin markers
_OUTWARDS = np.array([[1, 1, 1], [-1, 1, 1]])  # for the left and the right


@dataclass(frozen=True)
class _Rule:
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
    for rule in _rules_for(body):
        if rule.limb[1] in joints:
            points = _enforce(body, rule, points, source)
    return points


def hinge_ranges(body: Body, points: Array) -> tuple[Array, Array]:
    """Degrees (frames,) each: the most that a knee or elbow of `points` (frames, points, 3) is bent
    backwards, and forwards."""
    backwards, forwards = np.zeros((2, len(points)))
    for rule in _rules_for(body):
        uppers, lowers, bends, slack = _measure(body, rule, points)
        back = -np.arcsin((dot(lowers, bends) + slack).clip(-1, 1))
        backwards = np.maximum(backwards, np.degrees(back).max(1))
        forwards = np.maximum(forwards, between(uppers, lowers).max(1))
    return backwards, forwards


def _rules_for(body: Body) -> list[_Rule]:
    return [
        rule
        for rule in _RULES
        if all(f"{side} {part}" in body.landmarks for side in SIDES for part in ("hip", *rule.limb))
    ]


def _enforce(body: Body, rule: _Rule, points: Array, source: Array) -> Array:
    uppers, lowers, bends, slack = _measure(body, rule, points)
    straight = -np.sin(np.radians(rule.give if body.is_human else _THROUGH_SKIN))
    if (dot(lowers, bends) + slack).min() >= straight:
        return points
    _, recorded, recorded_bends, recorded_slack = _measure(body, rule, source)
    furthest = (dot(recorded, recorded_bends) + recorded_slack).min(0)
    limits = np.minimum(straight, furthest) - slack
    points = points.copy()
    for at, side in enumerate(SIDES):
        joint, end = (body.landmarks[f"{side} {part}"] for part in rule.limb[1:])
        frames = np.flatnonzero(dot(lowers[:, at], bends[:, at]) < limits[:, at] - TINY)
        if len(frames) and (beyond := _beyond(body, joint, end)):
            upper, lower, bend = (each[frames, at, None] for each in (uppers, lowers, bends))
            bent, limit = dot(lower, bend)[..., None], limits[frames, at, None, None]
            # Drawn towards the upper bone's line, so that even a limb folded back has a way to go.
            level = unit(lower - bent * bend + (limit - bent) * upper)
            allowed = limit * bend + np.sqrt(1 - limit**2) * level
            pivot = points[frames[:, None], joint].mean(1, keepdims=True)
            swung = frames[:, None], beyond
            points[swung] = pivot + swing(points[swung] - pivot, lower, allowed)
    return points


def _measure(body: Body, rule: _Rule, points: Array) -> tuple[Array, Array, Array, Array]:
    """Unit vectors (frames, sides, 3) along the upper bone, the lower one and the way to bend.

    Last comes the slack (frames, sides), which rises to 1 where the rule does not hold.
    """
    parts = {"hip", *rule.limb}
    parts |= {"shoulder"} if all(f"{side} shoulder" in body.landmarks for side in SIDES) else set()
    names = [f"{side} {part}" for side in SIDES for part in parts]
    found = locate(points, {name: body.landmarks[name] for name in names})
    at = {part: np.stack([found[f"{side} {part}"] for side in SIDES], 1) for part in parts}
    top, joint, end = (at[part] for part in rule.limb)
    up = (at["shoulder"] - at["hip"]).sum(1) if "shoulder" in at else np.array([0.0, 0.0, 1.0])
    trunk = frame_from(top[:, 0] - top[:, 1], up)
    neutral, bend = (unit(_OUTWARDS * way) @ trunk for way in (rule.upper, rule.bend))
    upper, lower = unit(joint - top), unit(end - joint)
    nearness = np.minimum(dot(upper, neutral), dot(upper, lower))
    slack = rule.nearby_only * (1 - smoothstep(2 * nearness))
    return upper, lower, swing(bend, neutral, upper), slack


def _beyond(body: Body, joint: tuple[int, ...], end: tuple[int, ...]) -> list[int]:
    """The points that swing with the lower bone; none if the chain does not follow the limb."""
    beyond = body.chain.below(joint) - set(joint)
    follows = beyond >= set(end) and len(set(body.part_of[list(beyond)])) == 1
    return sorted(beyond) if follows else []

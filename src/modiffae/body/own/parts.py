"""Dividing a body into legs, trunk, arms and head."""

import numpy as np

from modiffae.body.chain import Chain
from modiffae.body.landmarks import Landmarks
from modiffae.body.sites import SIDES
from modiffae.motion import Array

Groups = dict[str, tuple[int, ...]]


def find_parts(chain: Chain, standing: Array, marks: Landmarks, jointed: bool) -> Groups:
    """By landmarks where the names give them, else by the `standing` pose (points, 3).

    A skeleton (`jointed`) has its hips inside the legs; markers have them on the pelvis.
    """
    height = standing[:, 2] / standing[:, 2].max()
    outward = np.abs(standing[:, 0]) / standing[:, 2].max()

    def named(*parts: str) -> set[int]:
        if not all(part in marks for part in parts):
            return set()
        found = chain.below([at for part in parts for at in marks[part]])
        return found if chain.root not in found else set()

    def both(part: str) -> set[int]:
        return named(*(f"{side} {part}" for side in SIDES))

    def hanging_on(chosen: Array) -> set[int]:
        chosen[chain.root] = False
        return chain.below(np.flatnonzero(chosen).tolist())

    leads_to_foot = chain.paths[height < 0.1].any(0)
    legs = both("hip" if jointed else "knee") or hanging_on(leads_to_foot & (height < 0.48))
    head = (named("head") or hanging_on((height > 0.9) & (outward < 0.08))) - legs
    arms = (both("shoulder") or hanging_on(outward > np.where(height > 0.7, 0.085, 0.12))) - legs
    trunk = set(range(len(height))) - legs - head - arms
    parts = {"legs": legs, "trunk": trunk, "arms": arms - head, "head": head}
    return {name: tuple(sorted(points)) for name, points in parts.items() if points}


def find_girdles(parts: Groups, standing: Array, spread: Array) -> Groups:
    """The trunk's points that legs ("pelvis") and that arms and head ("chest") hang on.

    `spread` (points, points) is how much each distance varies.
    """
    trunk = np.array(parts["trunk"])
    height = standing[trunk, 2]
    girdles = {}
    for name, seed in (("pelvis", height.argmin()), ("chest", height.argmax())):
        cost = spread[trunk[seed], trunk] + 0.1 * np.abs(height - height[seed])
        girdles[name] = tuple(sorted(trunk[np.argsort(cost)[:4]].tolist()))
    return girdles

"""The human body's points on a rig: by its names, or else by its hierarchy."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from modiffae.body.geometry import TINY, dot, length, unit
from modiffae.body.human.anatomy import INDEX, SEGMENTS
from modiffae.body.human.completion import Joints, complete
from modiffae.body.human.from_points import spine_joints
from modiffae.body.human.plausibility import faces_backwards
from modiffae.body.sites import SIDES, Sites
from modiffae.body.timing import looks
from modiffae.motion import Array, Rig

Places = dict[str, int]  # the rig's joint at each of the human body's
_LEG, _ARM = ("hip", "knee", "ankle"), ("shoulder", "elbow", "wrist")
_BONES = {
    "hip": "thigh",
    "knee": "shank",
    "ankle": "foot",
    "shoulder": "upper arm",
    "elbow": "forearm",
    "wrist": "hand",
}


@dataclass(frozen=True, eq=False)
class Tree:
    """A rig's joints followed by its end sites, as points with parents."""

    parents: list[int]
    positions: Array  # (frames, points, 3)
    joints: int

    @classmethod
    def of(cls, rig: Rig, positions: Array, turns: Array) -> "Tree":
        ends = [at for at, joint in enumerate(rig.joints) if any(joint.end_site or ())]
        sites, offsets = positions[:, ends], rig.end_sites()
        for column, at in enumerate(ends):
            sites[:, column] += dot(turns[:, at], offsets[at][:, None])
        parents = [joint.parent for joint in rig.joints]
        return cls(parents + ends, np.concatenate([positions, sites], 1), len(parents))

    def ancestors(self, point: int) -> list[int]:
        """From `point` itself up to its root."""
        return [point, *self.ancestors(self.parents[point])] if point >= 0 else []

    def fork(self, first: int, second: int) -> int:
        """The lowest joint that both hang on, or -1."""
        others = self.ancestors(second)
        return next((at for at in self.ancestors(first) if at in others), -1)

    def children(self, point: int) -> list[int]:
        return [at for at, parent in enumerate(self.parents) if parent == point]

    def apart(self, first: int, second: int) -> float:
        return float(length(self.positions[0, first] - self.positions[0, second]))

    def longest(self, point: int) -> tuple[float, list[int]]:
        """The longest way down from `point`: its length, and its points."""
        ways = [(self.apart(point, at), *self.longest(at)) for at in self.children(point)]
        bone, rest, way = max(ways, key=lambda each: each[0] + each[1], default=(0.0, 0.0, []))
        return bone + rest, [point, *way]


def named_limbs(tree: Tree, sites: Sites) -> Places:
    """The limbs whose three joints are named, and hang on each other in that order."""
    found: Places = {}
    for limb in (_LEG, _ARM):
        for side in SIDES:
            names = [f"{side} {name}" for name in limb]
            if all(name in sites for name in names):
                top, middle, end = (sites[name][0] for name in names)
                if top in tree.ancestors(middle)[1:] and middle in tree.ancestors(end)[1:]:
                    found |= dict(zip(names, (top, middle, end), strict=True))
    return found


def limbs_by_shape(tree: Tree) -> Places:
    """Limbs are pairs of long branches of one length on one joint. Legs hang nearest the root."""
    longest_ways = (tree.longest(at) for at in range(tree.joints))
    ways = [(reach, [at for at in way if at < tree.joints]) for reach, way in longest_ways]
    pairs = []
    for fork in range(tree.joints):
        for pair in combinations([at for at in tree.children(fork) if at < tree.joints], 2):
            short, long = sorted(ways[at][0] for at in pair)
            if short > 0.9 * long > 0 and min(len(ways[at][1]) for at in pair) >= 3:
                pairs.append((short, fork, [ways[at][1] for at in pair], short / long))
    longest = max((pair[0] for pair in pairs), default=0)
    pairs = [pair for pair in pairs if pair[0] > 0.4 * longest]
    # A spine with an arm may be as long as a leg, but is never as alike as the other leg.
    best = {pair[1]: pair for pair in sorted(pairs, key=lambda pair: pair[3])}
    found: Places = {}
    for limb, (_, _, branches, _) in zip(
        (_LEG, _ARM), sorted(best.values(), key=lambda pair: pair[1]), strict=False
    ):
        for side, way in zip(SIDES, branches, strict=True):
            found |= zip((f"{side} {name}" for name in limb), _two_bones(tree, way), strict=True)
    return _with_sides(tree, found) if found else {}


def _two_bones(tree: Tree, way: list[int]) -> tuple[int, ...]:
    """The joints at the ends of the two longest bones in a row. Twist joints may halve them."""

    def shorter_bone(joints: tuple[int, ...]) -> float:
        halved = way.index(joints[1]) - way.index(joints[0]) > 1
        return min(tree.apart(*joints[:2]), tree.apart(*joints[1:])) * (0.6 if halved else 1)

    runs = (tuple(way[at::step][:3]) for step in (1, 2) for at in range(len(way) - 2 * step))
    return max(runs, key=shorter_bone)


def _with_sides(tree: Tree, found: Places) -> Places:
    """Left and right so that knees and toes point ahead, and each arm is over its leg."""

    def exchanged(limb: tuple[str, ...]) -> Places:
        return {
            f"{side} {name}": found[f"{other} {name}"]
            for side, other in (SIDES, SIDES[::-1])
            for name in limb
        }

    if faces_backwards(tracks_of(tree, found | tips(tree, found))):
        found |= exchanged(_LEG)
    if "left shoulder" in found:
        at = tracks_of(tree, found)
        across = (at[f"left {name}"] - at[f"right {name}"] for name in ("hip", "shoulder"))
        if dot(*across).mean() < 0:
            found |= exchanged(_ARM)
    return found


def tips(tree: Tree, limbs: Places) -> Places:
    """The toes and knuckles: the first points well beyond each ankle and wrist."""
    found: Places = {}
    for side in SIDES:
        for tip, (_, middle, end) in (("toe", _LEG), ("hand", _ARM)):
            if (joint := limbs.get(f"{side} {end}")) is not None:
                bone = tree.apart(limbs[f"{side} {middle}"], joint)
                beyond = (at for at in tree.longest(joint)[1] if tree.apart(joint, at) > 0.2 * bone)
                found |= {f"{side} {tip}": at for at in [next(beyond, None)] if at is not None}
    return found


def tracks_of(tree: Tree, places: Places) -> Joints:
    return {name: tree.positions[:, at] for name, at in places.items()}


def trunk(tree: Tree, limbs: Places, sites: Sites) -> Places:
    """The pelvis, and the chest, neck and head as far as the rig has them."""
    pelvis = tree.fork(limbs["left hip"], limbs["right hip"])
    shoulders = [limbs[name] for side in SIDES if (name := f"{side} shoulder") in limbs]
    on_limbs = {at for joint in limbs.values() for at in tree.ancestors(joint)}
    base = tree.fork(*shoulders) if len(shoulders) == 2 else pelvis
    ways = [tree.longest(at) for at in tree.children(base) if at not in on_limbs]
    way = [at for at in max(ways, default=(0, []))[1] if at < tree.joints]
    found = {"pelvis": pelvis}
    if "head" in sites:
        found["head"] = sites["head"][0]
    elif len(way) > 1 and base != pelvis:
        found["head"] = next((at for at in way[1:] if len(tree.children(at)) > 1), way[-1])
    top = tree.parents[found["head"]] if "head" in found else way[-1] if way else base
    if spine := [at for at in tree.ancestors(top) if at not in tree.ancestors(pelvis)]:
        chosen = spine_joints(tree.positions[:, spine], tracks_of(tree, limbs))
        found |= {name: spine[number] for name, number in chosen.items()}
        found["thorax"] = base if base != pelvis else tree.parents[top]
    return found


def rig_points(tree: Tree, turns: Array, places: Places, joints: Joints) -> tuple[Array, set[str]]:
    """The human body's points (frames, points, 3), and the names of those that the rig shows.

    Points that show a turn start from a neutral guess, and are then fixed in their joint's frame
    `turns` (frames, joints, 3, 3). So no rest pose and no local axis is assumed.
    """
    owners = {"pelvis front": ("pelvis", "pelvis"), "chest front": ("thorax", "chest")}
    owners |= {"head": ("head", ""), "face": ("head", "head")}
    for side in SIDES:
        for point, joint in (
            ("toe", "ankle"),
            ("heel", "ankle"),
            ("hand", "wrist"),
            ("thumb", "wrist"),
        ):
            owners[f"{side} {point}"] = (f"{side} {joint}",) * 2
    if "head" in joints:
        skull = joints["head"] - joints.get("neck", joints["left hip"])
        joints = joints | {"head": joints["head"] + 0.08 * unit(skull)}
    points, shown = complete(joints), set(joints)
    guesses = points.copy()
    for name, (owner, base) in owners.items():
        if owner in places and (owner in joints or owner not in INDEX or owner == "pelvis"):
            turn, pivot = turns[:, places[owner]], tree.positions[:, places[owner]]
            offsets = guesses[:, INDEX[name]] - (guesses[:, INDEX[base]] if base else pivot)
            local = np.einsum("fij,fi->fj", looks(turn), looks(offsets))
            usual = local.mean(0) * length(local).mean() / (length(local.mean(0)) + TINY)
            points[:, INDEX[name]] = (points[:, INDEX[base]] if base else pivot) + turn @ usual
            shown.add(name)
    return points, shown


def driven_joints(tree: Tree, places: Places) -> dict[int, int]:
    """The segment that turns each joint. All others keep their motion on their parents."""
    named = {places["pelvis"]: "pelvis"}
    if "thorax" in places:
        above = tree.ancestors(places["pelvis"])
        for at in tree.ancestors(places.get("head", places["thorax"])):
            if at in above:
                break
            named[at] = "chest"
            if "chest" in places and at in tree.ancestors(places["chest"])[1:]:
                named[at] = "abdomen"
            elif at not in tree.ancestors(places["thorax"]) and places.get(
                "neck"
            ) in tree.ancestors(at):
                named[at] = "neck"
    if "head" in places:
        named[places["head"]] = "head"
    for side in SIDES:
        for joint, bone in _BONES.items():
            if f"{side} {joint}" in places:
                at = places[f"{side} {joint}"]
                named[at] = f"{side} {bone}"
                if joint == "shoulder":
                    named.setdefault(tree.parents[at], f"{side} collar")
    return {at: SEGMENTS.names.index(name) for at, name in named.items() if at < tree.joints}

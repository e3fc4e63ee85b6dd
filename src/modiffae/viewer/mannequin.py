"""A figure given volume. Every solid is the hull of a few balls that ride on moving points."""

from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.figure import Points, Trunk
from modiffae.body.geometry import unit
from modiffae.body.names import Side
from modiffae.body.sites import SIDES
from modiffae.motion import Array
from modiffae.viewer.placement import Placement
from modiffae.viewer.tracks import mean_of_seen

Ball = tuple[Array, float]  # a track (frames, 3) and a radius, in metres
_HEAD_ABOVE = 0.21  # metres from between the shoulders to where head markers would be
BALLS = 5  # in each solid; one with fewer repeats its last
OTHER = "other"


@dataclass(frozen=True, eq=False)
class Mannequin:
    points: Array  # (frames, points, 3) metres, NaN where unseen
    balls: Array  # (solids, BALLS): indices of points
    radii: Array  # (solids, BALLS) metres
    sides: tuple[str, ...]  # of each solid; `OTHER` on someone else than the chosen subject
    tips: tuple[tuple[int, Side], ...]  # the points that leave trails
    joints: dict[str, int]  # the points at the subject's paired landmarks

    def without_others(self) -> "Mannequin":
        """With gaps for the points of anyone but the subject."""
        if OTHER not in self.sides:
            return self
        points = self.points.copy()
        points[:, self.balls[np.equal(self.sides, OTHER)]] = np.nan
        return replace(self, points=points)


def mannequin_of(
    placement: Placement, positions: Array, ends: dict[int, Array], jointed: bool
) -> Mannequin:
    """From `positions` (frames, points, 3) in metres. `jointed` says that they are a skeleton's
    joints, and `ends` has the tracks of the end sites that stand for its hands and feet."""
    figure, means = placement.figure, dict[Points, Array]()

    def track(points: Points) -> Array:
        if points not in means:
            means[points] = mean_of_seen(positions[:, list(points)])
        return means[points]

    solids: list[tuple[str, list[Ball]]] = []

    def add(side: Side, on: Points, *each: list[Ball]) -> None:
        solids.extend((OTHER if on[0] in placement.others else side, balls) for balls in each)

    for limb in figure.limbs:
        if limb.inner:
            continue
        end = (track(limb.end), limb.end_radius)
        add(limb.side, limb.end, [(track(limb.start), limb.radius), end])
        if limb.end[0] in ends:
            add(limb.side, limb.end, [end, (ends[limb.end[0]], min(limb.end_radius, 0.027))])
    necks = {}
    for trunk in figure.trunks:
        shoulders, hips = ([track(side) for side in pair] for pair in (trunk.shoulders, trunk.hips))
        add("centre", trunk.hips[0], *_trunk(trunk, shoulders, hips, positions))
        necks[trunk.head] = neck = (shoulders[0] + shoulders[1]) / 2
        if not (trunk.head or jointed):  # gait laboratories seldom mark it: it rides on the trunk
            head = neck + _HEAD_ABOVE * unit(neck - (hips[0] + hips[1]) / 2)
            add("centre", trunk.hips[0], *_head(head, neck, jointed=False))
    for head in figure.heads:
        add("centre", head, *_head(track(head), necks.get(head), jointed))
    # A skeleton that stops at the wrist or ankle does not say where the hand or foot points.
    for limb in figure.limbs:
        if limb.end in figure.stumps and limb.end[0] not in ends:
            add(limb.side, limb.end, [(track(limb.end), 0.045)])
    tips = [(track(at), side) for at, side in figure.tips if at[0] not in placement.others]
    joints = {name: track(at) for name, at in placement.landmarks.items() if name.startswith(SIDES)}
    return _indexed(solids, tips, joints)


def _trunk(
    trunk: Trunk, shoulders: list[Array], hips: list[Array], positions: Array
) -> list[list[Ball]]:
    """The pelvis and the chest."""
    top, bottom = (shoulders[0] + shoulders[1]) / 2, (hips[0] + hips[1]) / 2
    waist = positions[:, trunk.waist[0]] if trunk.waist else bottom + 0.33 * (top - bottom)
    flanks = [(waist + 0.045 * unit(hip - bottom), 0.082) for hip in hips]
    blades = [(at + 0.2 * (top - at) + 0.08 * (waist - top), 0.06) for at in shoulders]
    pelvis = [(at + 0.2 * (bottom - at), 0.085) for at in hips]
    return [[*pelvis, *flanks], [*flanks, *blades, (top + 0.36 * (waist - top), 0.105)]]


def _head(head: Array, neck: Array | None, jointed: bool) -> list[list[Ball]]:
    """Skull and neck. A head joint is at the skull's base; head markers are around its top."""
    if neck is None:
        return [[(head, 0.09)]]
    upward = np.nan_to_num(unit(head - neck))
    crown = head + (0.09 if jointed else -0.01) * upward
    skull = [(crown, 0.088), (crown - 0.06 * upward, 0.066)]
    return [skull, [(neck, 0.046), (crown - 0.11 * upward, 0.038)]]


def _indexed(
    solids: list[tuple[str, list[Ball]]], tips: list[tuple[Array, Side]], joints: dict[str, Array]
) -> Mannequin:
    """Store each track once, however many balls ride on it."""
    padded = [(balls + balls[-1:] * BALLS)[:BALLS] for _, balls in solids]
    used = [track for balls in padded for track, _ in balls] + [track for track, _ in tips]
    tracks = {id(track): track for track in [*used, *joints.values()]}
    index = {key: at for at, key in enumerate(tracks)}
    return Mannequin(
        points=np.stack(list(tracks.values()), axis=1),
        balls=np.array([[index[id(track)] for track, _ in balls] for balls in padded]),
        radii=np.array([[radius for _, radius in balls] for balls in padded]),
        sides=tuple(side for side, _ in solids),
        tips=tuple((index[id(track)], side) for track, side in tips),
        joints={name: index[id(track)] for name, track in joints.items()},
    )

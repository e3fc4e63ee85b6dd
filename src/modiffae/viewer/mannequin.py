"""A figure given volume. Every solid is the hull of a few balls that ride on moving points."""

from dataclasses import dataclass

import numpy as np

from modiffae.body.figure import Figure, Points, Trunk
from modiffae.body.geometry import unit
from modiffae.body.names import Side
from modiffae.motion import Array
from modiffae.viewer.tracks import mean_of_seen

Ball = tuple[Array, float]  # a track (frames, 3) and a radius, in metres
_HEAD_ABOVE = 0.21  # metres from between the shoulders to where head markers would be
BALLS = 5  # in each solid; one with fewer repeats its last


@dataclass(frozen=True, eq=False)
class Mannequin:
    points: Array  # (frames, points, 3) metres, NaN where unseen
    balls: Array  # (solids, BALLS): indices of points
    radii: Array  # (solids, BALLS) metres
    sides: tuple[Side, ...]  # of each solid
    tips: tuple[tuple[int, Side], ...]  # the points that leave trails


def mannequin_of(
    figure: Figure, positions: Array, ends: dict[int, Array], jointed: bool
) -> Mannequin:
    """From `positions` (frames, points, 3) in metres. `jointed` says that they are a skeleton's
    joints, and `ends` has the tracks of the end sites that stand for its hands and feet."""
    means: dict[Points, Array] = {}

    def track(points: Points) -> Array:
        if points not in means:
            means[points] = mean_of_seen(positions[:, list(points)])
        return means[points]

    solids: list[tuple[Side, list[Ball]]] = []
    for limb in figure.limbs:
        if limb.inner:
            continue
        end = (track(limb.end), limb.end_radius)
        solids.append((limb.side, [(track(limb.start), limb.radius), end]))
        if limb.end[0] in ends:
            solids.append((limb.side, [end, (ends[limb.end[0]], min(limb.end_radius, 0.027))]))
    necks = {}
    for trunk in figure.trunks:
        shoulders, hips = ([track(side) for side in pair] for pair in (trunk.shoulders, trunk.hips))
        solids += [("centre", balls) for balls in _trunk(trunk, shoulders, hips, positions)]
        necks[trunk.head] = neck = (shoulders[0] + shoulders[1]) / 2
        if not (trunk.head or jointed):  # gait laboratories seldom mark it: it rides on the trunk
            head = neck + _HEAD_ABOVE * unit(neck - (hips[0] + hips[1]) / 2)
            solids += [("centre", balls) for balls in _head(head, neck, jointed=False)]
    for head in figure.heads:
        solids += [("centre", balls) for balls in _head(track(head), necks.get(head), jointed)]
    # A skeleton that stops at the wrist or ankle does not say where the hand or foot points.
    stumps = [(limb.side, limb.end) for limb in figure.limbs if limb.end in figure.stumps]
    solids += [(side, [(track(at), 0.045)]) for side, at in stumps if at[0] not in ends]
    return _indexed(solids, [(track(points), side) for points, side in figure.tips])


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


def _indexed(solids: list[tuple[Side, list[Ball]]], tips: list[tuple[Array, Side]]) -> Mannequin:
    """Store each track once, however many balls ride on it."""
    padded = [(balls + balls[-1:] * BALLS)[:BALLS] for _, balls in solids]
    used = [track for balls in padded for track, _ in balls] + [track for track, _ in tips]
    tracks = {id(track): track for track in used}
    index = {key: at for at, key in enumerate(tracks)}
    return Mannequin(
        points=np.stack(list(tracks.values()), axis=1),
        balls=np.array([[index[id(track)] for track, _ in balls] for balls in padded]),
        radii=np.array([[radius for _, radius in balls] for balls in padded]),
        sides=tuple(side for side, _ in solids),
        tips=tuple((index[id(track)], side) for track, side in tips),
    )

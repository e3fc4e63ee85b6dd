"""Where a recording stands in a picture: in metres, Z up, on the floor, and facing along X.

A body that travels starts at the origin, and X is the main direction of its route.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from modiffae.body.axes import guess_scale, guess_up, to_z_up
from modiffae.body.figure import Figure, figure_of
from modiffae.body.floor import floor_height
from modiffae.body.geometry import unit
from modiffae.body.landmarks import Landmarks
from modiffae.body.names import Side
from modiffae.body.sites import SIDES
from modiffae.errors import ModiffaeError
from modiffae.motion import Array, Motion, about_axis
from modiffae.viewer.people import people_of
from modiffae.viewer.route import route_of
from modiffae.viewer.tracks import mean_of_seen

_SAME_START = 0.25  # metres between first poses, within which two motions share one placement
_SAME_WAY = 0.9  # cosine between main directions, above which two journeys share one
_BELIEVABLE_SIZES = (0.05, 40.0)  # metres; outside them, the file's stated unit is wrong
_SOLE = 0.035  # metres from the lowest point down to the floor
_OPPOSITE: dict[str, Side] = {"left": "right", "right": "left", "centre": "centre"}


@dataclass(frozen=True, eq=False)
class Placement:
    figure: Figure
    landmarks: Landmarks  # of the subject whose joint angles are shown
    matrix: Array  # (3, 3): turns and scales the file's axes
    origin: Array  # (3,) metres
    travels: bool
    others: frozenset[int] = frozenset()  # the points on anyone but a subject that was chosen
    in_company: bool = False
    sites: Mapping[int, str] = field(default_factory=dict)  # of the subject's named points

    def apply(self, positions: Array) -> Array:
        """Metres (..., 3) in the picture, from the file's `positions` (..., 3)."""
        flat = positions.reshape(-1, 3) @ self.matrix.T
        return np.asarray(flat.reshape(positions.shape) - self.origin)

    def mirrored(self) -> "Placement":
        """One that shows the same movement done on the other side."""
        figure, flip = self.figure, np.array([1, -1, 1])
        limbs = tuple(replace(limb, side=_OPPOSITE[limb.side]) for limb in figure.limbs)
        tips = tuple((points, _OPPOSITE[side]) for points, side in figure.tips)
        return replace(
            self,
            figure=replace(figure, limbs=limbs, tips=tips),
            landmarks={_opposite(name): points for name, points in self.landmarks.items()},
            matrix=flip[:, None] * self.matrix,
            origin=flip * self.origin,
            sites={at: _opposite(name) for at, name in self.sites.items()},
        )


def _opposite(name: str) -> str:
    return re.sub("^(left|right)", lambda side: _OPPOSITE[side[0]], name)


def place(
    motion: Motion, subject: str | None = None, mapping: Mapping[str, str] | None = None
) -> Placement:
    people = people_of(motion, subject, mapping)
    motion, figure = people.motion, figure_of(people.motion)
    landmarks = people.landmarks
    drawn = drawn_points(figure, people.others)
    sample = motion.positions[:: max(1, motion.frames // 200)]
    sample = sample[np.isfinite(sample[:, drawn]).all(-1).any(-1)]
    if not len(sample):
        raise ModiffaeError(f"{motion.source}: too few points are seen together to draw a body")
    upright = to_z_up(guess_up(motion)) * _scale(motion, sample[:, drawn])
    step = max(1, int(motion.rate / 10), motion.frames // 10_000)
    route = route_of(motion.positions[::step] @ upright.T, drawn, landmarks, motion.rate / step)
    x, y = route.main_direction() if route.travels else _facing(sample @ upright.T, landmarks)
    turn = about_axis(2, -np.arctan2(y, x))
    body = sample[:, drawn] @ (turn @ upright).T
    floor = float(floor_height(body[..., 2])) - _SOLE
    start = turn[:2, :2] @ route.points[0]
    centre = start if route.travels else np.median(mean_of_seen(body), axis=0)[:2]
    return Placement(
        figure,
        landmarks,
        turn @ upright,
        np.append(centre, floor),
        route.travels,
        people.others,
        people.in_company,
        people.sites,
    )


def drawn_points(figure: Figure, others: frozenset[int]) -> list[int]:
    """Those of the subject, whom a picture is centred on."""
    return sorted({at for limb in figure.limbs for at in limb.start + limb.end} - others)


def place_beside(motion: Motion, own: Placement, first: Motion, placement: Placement) -> Placement:
    """The `placement` of `first` if `motion` looks like a version of it, and else its `own`."""
    if own.others != placement.others or not _starts_alike(first, motion, placement):
        return own
    same_way = unit(own.matrix[0]) @ unit(placement.matrix[0]) > _SAME_WAY
    shares = own.travels == placement.travels and (same_way or not own.travels)
    return placement if shares else own


def _starts_alike(first: Motion, second: Motion, placement: Placement) -> bool:
    if first.names != second.names or bool(first.rig) != bool(second.rig):
        return False
    apart = (first.positions[0] - second.positions[0]) @ placement.matrix.T
    distances = np.linalg.norm(apart[np.isfinite(apart).all(1)], axis=1)
    return bool(len(distances) and np.median(distances) < _SAME_START)


def _scale(motion: Motion, body: Array) -> float:
    size = np.median((np.nanmax(body, axis=1) - np.nanmin(body, axis=1)).max(1))
    scale = guess_scale(motion)
    if _BELIEVABLE_SIZES[0] < size * scale < _BELIEVABLE_SIZES[1]:
        return scale
    return guess_scale(replace(motion, units=None))


def _facing(points: Array, landmarks: Landmarks) -> Array:
    """A vector (2,) the way that the body mostly faces, in `points` (frames, points, 3), Z up."""
    leftward = np.zeros(3)
    for part in ("hip", "shoulder", "knee"):
        left, right = (list(landmarks.get(f"{side} {part}", ())) for side in SIDES)
        if left and right:
            leftward += np.nansum(mean_of_seen(points[:, left]) - mean_of_seen(points[:, right]), 0)
    return np.array([leftward[1], -leftward[0]])

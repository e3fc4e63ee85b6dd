"""A motion made ready to be drawn, and stripped of every name that its file held."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.angles import joint_angles
from modiffae.motion import Array, Motion
from modiffae.viewer.mannequin import Mannequin, mannequin_of
from modiffae.viewer.placement import Placement, place, starts_alike
from modiffae.viewer.tracks import bridge, footing, smooth

_HIGHEST_RATE = 120  # frames a second: enough for slow motion
_MOST_POSITIONS = 400_000  # frames times limbs; longer recordings are thinned to bound a page
_LONGEST_BRIDGE = 0.3  # seconds; in a longer gap, a limb is left out rather than invented
_ROOM = 0.9  # metres that a body may travel before the camera follows it


@dataclass(frozen=True, eq=False)
class Actor:
    title: str
    synthetic: bool
    rate: float  # frames a second
    body: Mannequin
    focus: Array  # (frames, 3) metres: the spot on the floor that the camera stays over
    angles: dict[str, Array]  # degrees (frames,)
    placement: Placement

    @property
    def frames(self) -> int:
        return len(self.focus)

    @property
    def seconds(self) -> float:
        """The time of the last frame."""
        return (self.frames - 1) / self.rate

    def frame_at(self, seconds: float) -> int:
        return min(round(seconds * self.rate), self.frames - 1)

    def around_focus(self, frames: Array) -> Array:
        """The body's points (frames, points, 3), in metres from the focus."""
        return np.asarray(self.body.points[frames] - self.focus[frames, None])


def cast(motions: Sequence[Motion], titles: Sequence[str] | None = None) -> list[Actor]:
    """Versions of the first motion stand where it does, so that only real differences show."""
    first = place(motions[0])
    actors = []
    for at, motion in enumerate(motions):
        # File names often hold a person's name, so they are never the default.
        default = "Motion" if len(motions) == 1 else f"Motion {at + 1}"
        shares = at == 0 or starts_alike(motions[0], motion, first)
        title = default if titles is None else titles[at]
        actors.append(actor_of(motion, title, first if shares else place(motion)))
    return actors


def ghost_for(actor: Actor, actors: Sequence[Actor]) -> Actor | None:
    """The first motion, if `actor` is a version of it: an edit, or the same frames altered."""
    first = actors[0]
    comparable = actor.placement is first.placement and (
        actor.synthetic or actor.frames == first.frames
    )
    return first if comparable and actor is not first else None


def actor_of(motion: Motion, title: str, placement: Placement) -> Actor:
    size = motion.frames * len(placement.figure.limbs)
    step = min(math.ceil(max(motion.rate / _HIGHEST_RATE, size / _MOST_POSITIONS)), motion.frames)
    rate = motion.rate / step
    positions = bridge(placement.apply(motion.positions[::step]), _LONGEST_BRIDGE * rate)
    ends = _end_sites(motion, step, placement)
    body = mannequin_of(placement.figure, positions, ends, jointed=bool(motion.rig))
    angles = joint_angles(positions, placement.landmarks, np.array([0.0, 0.0, 1.0]))
    focus = _focus(body.points, rate)
    title = "".join(letter if letter.isprintable() else " " for letter in title)
    return Actor(title, bool(motion.provenance), rate, body, focus, angles, placement)


def _end_sites(motion: Motion, step: int, placement: Placement) -> dict[int, Array]:
    """Tracks (frames, 3) of the ends of hands and feet that have no joints of their own."""
    if not motion.rig:
        return {}
    joints = motion.rig.joints
    wanted = [at for (at, *_), _ in placement.figure.tips if joints[at].end_site]
    if not wanted:
        return {}
    rig = replace(motion.rig, values=motion.rig.values[::step])
    (positions, turns), ends = rig.world_pose(), rig.end_sites()
    return {
        at: placement.apply(positions[:, at] + (turns[:, at] @ ends[at][..., None])[..., 0])
        for at in wanted
    }


def _focus(points: Array, rate: float) -> Array:
    centre = footing(points)
    if np.ptp(centre, axis=0).max() < _ROOM:
        return np.zeros_like(centre)
    return smooth(centre, min(round(0.6 * rate), len(centre) - 1))

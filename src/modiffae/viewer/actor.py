"""A motion made ready to be drawn, and stripped of every name that its file held."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.angles import joint_angles
from modiffae.body.timing import sample_at
from modiffae.motion import Array, Motion
from modiffae.viewer import following
from modiffae.viewer.footfalls import Footfall, footfalls_of
from modiffae.viewer.mannequin import Mannequin, mannequin_of
from modiffae.viewer.marks import Marks, marks_of
from modiffae.viewer.placement import Placement, drawn_points, place, place_beside
from modiffae.viewer.route import Route, route_of
from modiffae.viewer.tracks import bridge, mean_of_seen

_HIGHEST_RATE = 120  # frames a second: enough for slow motion
_MOST_POSITIONS = 400_000  # frames times limbs; longer recordings are thinned to bound a page
LONGEST_BRIDGE = 0.3  # seconds; in a longer gap, a limb is left out rather than invented


@dataclass(frozen=True, eq=False)
class Actor:
    title: str
    synthetic: bool
    rate: float  # frames a second
    body: Mannequin
    focus: Array  # (frames, 3) metres: the spot on the floor that the camera stays over
    angles: dict[str, Array]  # degrees (frames,)
    placement: Placement
    route: Route
    marks: Marks | None  # None on the spot
    ground: Array | None = None  # (2, 2) metres: the floor's corners, in a picture of journeys

    @property
    def travels(self) -> bool:
        return self.placement.travels

    @property
    def is_followed(self) -> bool:
        """Whether its route is too long for a camera that stands still."""
        return self.travels and bool(np.ptp(self.focus, axis=0).max() > 1)

    @property
    def frames(self) -> int:
        return len(self.focus)

    @property
    def seconds(self) -> float:
        """The time of the last frame."""
        return (self.frames - 1) / self.rate

    def frame_at(self, seconds: float) -> int:
        return min(round(seconds * self.rate), self.frames - 1)

    def frames_at(self, seconds: Array) -> Array:
        return np.asarray(np.minimum(np.round(seconds * self.rate).astype(int), self.frames - 1))

    def around_focus(self, frames: Array) -> Array:
        """The body's points (frames, points, 3), in metres from the focus."""
        return np.asarray(self.body.points[frames] - self.focus[frames, None])

    def floor_at(self, frame: int) -> Array:
        """The corners (2, 2) of the ground that is in sight, in metres from the focus."""
        assert self.ground is not None
        sight = following.FLOOR_IN_SIGHT
        return np.asarray((self.ground - self.focus[frame, :2]).clip(-sight, sight))


def cast(
    motions: Sequence[Motion],
    titles: Sequence[str] | None = None,
    subject: str | None = None,
    mapping: Mapping[str, str] | None = None,
) -> list[Actor]:
    """Versions of the first motion stand where it does, so that only real differences show."""
    placements = [place(motion, subject, mapping) for motion in motions]
    actors = []
    for at, (motion, own) in enumerate(zip(motions, placements, strict=True)):
        # File names often hold a person's name, so they are never the default.
        default = "Motion" if len(motions) == 1 else f"Motion {at + 1}"
        title = default if titles is None else titles[at]
        actors.append(actor_of(motion, title, place_beside(motion, own, motions[0], placements[0])))
    return on_one_ground(actors)


def on_one_ground(actors: list[Actor]) -> list[Actor]:
    """If any travels, all get the same floor, and one view of it wherever it fits in frame."""
    if not any(actor.travels for actor in actors):
        return actors
    ground = following.ground_under(np.concatenate([actor.route.points for actor in actors]))
    return [
        replace(
            actor,
            ground=ground,
            focus=following.focus_on_route(actor.route.points, ground, actor.rate),
        )
        for actor in actors
    ]


def sides_in(actors: Sequence[Actor]) -> set[str]:
    return {side for actor in actors for side in actor.body.sides}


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
    positions = bridge(placement.apply(motion.positions[::step]), LONGEST_BRIDGE * rate)
    ends = _end_sites(motion, step, placement)
    body = mannequin_of(placement, positions, ends, jointed=bool(motion.rig))
    angles = joint_angles(positions, placement.landmarks, np.array([0.0, 0.0, 1.0]))
    focus = following.focus_on_the_spot(body.without_others().points, rate)
    route = route_of(
        positions, drawn_points(placement.figure, placement.others), placement.landmarks, rate
    )
    marks = (
        marks_of(route, footfalls(motion, placement, route, rate), rate)
        if placement.travels
        else None
    )
    actor = Actor(
        printable(title),
        bool(motion.provenance),
        rate,
        body,
        focus,
        angles,
        placement,
        route,
        marks,
    )
    return on_one_ground([actor])[0]


def printable(words: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in words)


def footfalls(motion: Motion, placement: Placement, route: Route, rate: float) -> list[Footfall]:
    """From every frame of the feet, as a `route` thinned to `rate` may skip a whole stance."""
    if motion.frames < 2:
        return []

    def track(points: tuple[int, ...]) -> Array:
        seen = bridge(
            placement.apply(motion.positions[:, list(points)]), LONGEST_BRIDGE * motion.rate
        )
        return mean_of_seen(seen)

    body = sample_at(route.points, np.arange(motion.frames) * rate / motion.rate)
    return footfalls_of(track, placement.landmarks, body, motion.rate)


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

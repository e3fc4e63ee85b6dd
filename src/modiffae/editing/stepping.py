"""From one stride that a model made to a whole walk: a new straight one, or a recorded one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.body.binding import Binding, Posed
from modiffae.body.body import Body
from modiffae.body.floor import floor_height
from modiffae.body.geometry import frame_from
from modiffae.body.human.anatomy import INDEX
from modiffae.body.sites import SIDES
from modiffae.body.timing import sample_at
from modiffae.cleanup.keeping import STEPS
from modiffae.editing.walking import new_steps
from modiffae.features.clip import Clip
from modiffae.features.route import facing, on_floor
from modiffae.features.stance import feet_of, length_of
from modiffae.motion import Array, Motion, about_axis
from modiffae.segments.bouts import Bout
from modiffae.segments.pacing import Restriding
from modiffae.segments.splicing import events_after, splice
from modiffae.segments.strides import Walk, placement

_STRIDES = 4  # of a new walk


def with_travel(body: Body, stride: Clip) -> Clip:
    """A made `stride` with the length that its legs give it."""
    return replace(stride, travel=length_of(body.showing(stride.seen), stride.points))


def on_own_feet(body: Body, person: Binding, stride: Clip) -> Clip:
    """A made `stride` with the feet of `person`, flat where those of the training clips are.

    Systems put the ankle at different heights, so the same slope to the toe is a flat foot in one
    and a tiptoe in another.
    """
    points, lows = stride.points.copy(), dict(zip(body.feet, body.foot_heights, strict=True))
    for side in SIDES:
        ankle, heel, toe = foot = [INDEX[f"{side} {part}"] for part in ("ankle", "heel", "toe")]
        recorded = person.points[slice(*person.in_view), foot]
        flat = recorded[recorded[..., 2].sum(1).argmin()]
        flat = (flat - flat[0]) @ about_axis(2, np.angle(on_floor(flat[2] - flat[0])))
        slope = np.arcsin(np.clip((lows[ankle] - lows[toe]) / body.pose.usual_lengths[toe], -1, 1))
        tilted = frame_from(np.array([np.cos(slope), 0, -np.sin(slope)]), np.eye(3)[2])
        turns = frame_from(points[:, toe] - points[:, ankle], points[:, ankle] - points[:, heel])
        points[:, foot] = points[:, ankle, None] + flat @ tilted.T @ turns
    return with_travel(body, replace(stride, points=points))


def walk_straight(body: Body, person: Binding, stride: Clip, speed: float) -> Motion:
    """`stride` over and over, from where the `person` first stands and the way they face there.
    `speed` is in real metres a second, or NaN for the stride's own."""
    # Also a person whose file holds them in place is to get somewhere.
    person, first = replace(person, grounding=None), person.in_view[0]
    pose = person.points[first : first + 1]
    frames = round(_STRIDES * stride.seconds * person.motion.rate) + 1
    phase, ahead = np.linspace(0, _STRIDES, frames), facing(pose)
    route = on_floor(pose[:, 0]) + ahead * stride.travel * phase
    points = placement(route, np.angle(ahead), 0 * phase).undo(_repeated(stride, phase))

    def performed(points: Array) -> Motion:
        return person.apply(Posed.throughout(points, np.full(len(points), float(first)), 1))

    # The real size of a skeleton is judged by its poses, so by these and not by the person's own.
    laid = replace(person, motion=performed(points), points=points, in_view=(0, frames))
    walk = Walk.along(body, laid, Bout((0, frames), phase, (True, True), False))
    [own], feet = walk.clips([0, walk.count]), feet_of(body)
    # Each foot is planted as low as it comes here, and both are to stand on one floor.
    lowest = own.points[:, feet, 2].min((0, 2))
    own.points[:, feet, 2] -= (lowest - lowest.mean())[:, None]
    points = new_steps(_throughout(walk, own, own, speed / laid.metres), frozenset({STEPS})).points
    return performed(points - [0, 0, floor_height(points[:, list(body.feet), 2])])


def walk_again(walks: Sequence[Walk], before: Clip, after: Clip) -> Motion:
    """The recording of the `walks`, whose mean stride is `before`, with `after` in its place."""
    binding = walks[0].binding
    stretches = [new_steps(_throughout(walk, before, after)) for walk in walks]
    spliced = splice(binding, stretches)
    motion = binding.apply(spliced.posed)
    return replace(motion, events=events_after(binding, motion.events, stretches, spliced.spans))


def _throughout(walk: Walk, before: Clip, after: Clip, speed: float = np.nan) -> Restriding:
    return Restriding(walk, np.array([0, walk.count]), [before], [after], np.array([speed]), 1, 1)


def _repeated(stride: Clip, phase: Array) -> Array:
    """(frames, points, 3) at each `phase` (frames,), which may run over many strides."""
    return sample_at(np.tile(stride.points, (3, 1, 1)), (1 + phase % 1) * len(stride.points) - 0.5)

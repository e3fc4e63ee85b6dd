"""From a file's points to an upright body of the reference size, with no gaps."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from modiffae.body.axes import SIGNED_AXES, guess_up, to_z_up
from modiffae.body.body import Body
from modiffae.body.geometry import best_rotation, length
from modiffae.body.layout import Found
from modiffae.body.placement import Clip, Room
from modiffae.body.timing import bridge_gaps
from modiffae.errors import ModiffaeError
from modiffae.motion import Array, Motion

FEWEST_FRAMES = 10
_RATES = (5, 5000)  # frames a second
_WIDEST = 5.0  # metres from the root, at the reference size
_MOST_UNSEEN = 0.35  # of all samples of the model's points


@dataclass(frozen=True, eq=False)
class Person:
    """Someone in a recording, as a model sees them."""

    motion: Motion
    found: Found
    room: Room
    points: Array  # (frames, points, 3), in the room's reference metres
    mapping: Mapping[str, str]


def recognise(
    body: Body, motion: Motion, subject: str | None, mapping: Mapping[str, str] | None
) -> Person:
    if not _RATES[0] <= motion.rate <= _RATES[1]:
        raise ModiffaeError(
            f"{motion.source}: a person's movement needs {_RATES[0]} to {_RATES[1]} frames a "
            f"second, not {motion.rate:g}; give the true number with --rate"
        )
    found = body.layout.find(motion, subject, mapping)
    up = None if body.upright else guess_up(motion)
    room, points = stand_up(body, found.points, up, motion.source)
    apart = np.abs(points - points[:, body.chain.root, None])
    if not apart.max() < _WIDEST:
        frame = apart.max((1, 2)).argmax()
        raise ModiffaeError(
            f"{motion.source}: its points do not form a body at {frame / motion.rate:.2f} s, "
            "where some lie metres away; delete those samples"
        )
    return Person(motion, found, room, points, mapping or {})


def clip_of(body: Body, motion: Motion) -> Clip:
    """The one person in `motion`, placed as one repetition."""
    return body.place(recognise(body, motion, None, None).points, motion.rate)[0]


def check_frames(frames: int, source: str) -> None:
    if frames < FEWEST_FRAMES:
        raise ModiffaeError(f"{source}: has only {frames} of the {FEWEST_FRAMES} frames needed")


def stand_up(body: Body, points: Array, up: Array | None, source: str) -> tuple[Room, Array]:
    """The room of a file's `points` (frames, points, 3), and those points in it, gaps filled."""
    check_frames(len(points), source)
    missing = np.isnan(points[..., 0])
    if missing.mean() > _MOST_UNSEEN:
        raise ModiffaeError(f"{source}: {missing.mean():.0%} of the body's samples are gaps")
    seen = missing.mean(0) < 1
    sample = bridge_gaps(points)[np.linspace(0, len(points) - 1, 24).astype(int)]
    axes = to_z_up(up_by_pose(sample[::3, seen], body.reference[seen]) if up is None else up)
    parents = np.array(body.chain.parents)
    links = seen & seen[parents] & (parents >= 0)
    own_size = length(sample[:, links] - sample[:, parents[links]]).mean(0).sum()
    if not 0 < own_size < np.inf:
        raise ModiffaeError(f"{source}: its points do not form a body")
    scale = float(body.pose.usual_lengths[links].sum() / own_size)
    room = Room(axes, scale, floor_of(sample @ axes[2], body, scale))
    return room, body.prior.fill(room.enter(points), body.steadiness)


def up_by_pose(poses: Array, reference: Array) -> Array:
    """The signed axis (3,) that stands `poses` (poses, points, 3) most like `reference`."""
    rising = best_rotation(poses, reference)[..., 2].sum(0)
    return np.asarray(SIGNED_AXES[np.argmax(SIGNED_AXES @ rising)])


def floor_of(heights: Array, body: Body, scale: float) -> float:
    """The floor under `heights` (poses, points), in their unit."""
    if not body.feet:
        # With no floor to stand on, a root held in place is the one fixed height.
        return float(
            np.nanmedian(heights[:, body.chain.root]) - body.reference[body.chain.root, 2] / scale
        )
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        lowest = np.fmin.reduce(heights[:, body.feet] - body.foot_heights / scale, axis=1)
    lowest = np.fmin.reduce(heights, axis=1) if np.isnan(lowest).any() else lowest
    return float(np.sort(lowest)[len(lowest) // 3])

"""Laying new strides along a walk's route.

Each new frame takes the walk's own pose at the same phase, from the two strides nearest on the
route, as pitch-synchronous overlap-add does for speech. The edit's change is added to that.
"""

from dataclasses import dataclass

import numpy as np

from modiffae.body.binding import Overlap
from modiffae.body.blocks import in_blocks
from modiffae.body.geometry import smoothstep
from modiffae.body.timing import gaussian_smooth, resample, sample_at, smooth_trend
from modiffae.features.clip import Clip
from modiffae.features.route import on_floor
from modiffae.features.stance import feet_of, planted_in
from modiffae.motion import Array
from modiffae.segments.pacing import Pacing, Restriding
from modiffae.segments.strides import PHASES, Walk

_MARGIN = 0.6  # strides
_ORDINARY = 0.04  # metres by which a stride departs from the mean one
_SMOOTH, _JITTER = 0.2, 0.05  # seconds


@dataclass(frozen=True, eq=False)
class Laid:
    """New strides before their feet are planted. Arrays begin with their frames."""

    pose: Array  # (frames, points, 3), seen from the route
    source: Array  # the same of the walk's own steps, at the new phases
    contacts: Array  # (frames, 2, points of a foot)
    amount: Array  # how far the edit has set in
    overlap: Overlap
    route: Array  # as in a `Walk`
    heading: Array
    floor: Array
    belt: Array


def lay(edit: Restriding, pacing: Pacing) -> Laid:
    walk, body = edit.walk, edit.walk.body
    near = walk.phases_at(pacing.frames)
    amount, groups = edit.amount(near), edit.group_at(near)
    overlap = _overlap(walk, pacing.phase, near)
    links = _overlapped(body.pose.links(walk.pose), overlap)
    source = body.pose.linked(links)

    before, after = ([_sampled(one) for one in clips] for clips in (edit.before, edit.after))
    after = [_on_the_same_floor(walk, new, old) for new, old in zip(after, before, strict=True)]
    usual, wanted = (body.pose.links(np.array(each)) for each in (before, after))
    change = _variation(edit, links - _look_up(usual, groups, pacing.phase))
    change += _look_up(wanted, groups, pacing.phase) - links
    links += amount[:, None, None] * change
    contacts = [planted_in(body, each) for each in after]

    route, belt = sample_at(np.column_stack([walk.route, walk.belt]), pacing.frames).T
    heading, floor = sample_at(np.column_stack([walk.heading, walk.floor]), pacing.frames).T
    pose = body.pose.linked(links)
    if not (walk.in_place or edit.loops):
        route = route + _to_the_same_places(edit, pacing, pose, heading)
    return Laid(
        pose,
        source,
        _look_up(np.array(contacts), groups, pacing.phase).clip(0, 1),
        amount,
        overlap._replace(frames=walk.bout.span[0] + overlap.frames),
        route + pacing.further,
        heading,
        floor,
        belt - walk.in_place * pacing.further,
    )


def _variation(edit: Restriding, departures: Array) -> Array:
    """What stays of the links' `departures` (frames, points, 4) from their mean stride. In another
    gait, a stumble or a camera's error would be out of place."""
    if edit.variation == 1:
        return departures
    walk = edit.walk
    sizes = (departures[..., :3] ** 2).sum(-1) @ walk.body.pose.reach**2
    sizes = np.sqrt(gaussian_smooth(sizes, _SMOOTH * walk.rate))
    ordinary = (edit.variation / np.sqrt(1 + (sizes / _ORDINARY) ** 2 * (1 - edit.variation)))[
        :, None, None
    ]
    jitter = departures - smooth_trend(departures, _JITTER * walk.rate)
    return np.asarray(ordinary * (departures - min(edit.strength, 1) * jitter))


def _sampled(stride: Clip) -> Array:
    return resample(stride.points, PHASES)


def _overlapped(tracks: Array, overlap: Overlap) -> Array:
    return in_blocks(lambda at: overlap.sample(tracks, at), len(overlap.share))


def _overlap(walk: Walk, phase: Array, near: Array) -> Overlap:
    """The walk's two frames that have each `phase`, to either side of its phase `near`."""
    # Out of step with the walk, its ends have no stride beyond them to be blended with.
    out_of_step = np.abs((phase - near + 0.5) % 1 - 0.5)[[0, -1]] > 1e-3
    near = np.clip(near, *walk.borders[[0, -1]] + out_of_step * [_MARGIN, -_MARGIN])
    earlier = near - (near - phase) % 1
    share = smoothstep(near - earlier)
    weights = (np.array([1 - share, share]) + 1e-9) * walk.trust(np.array([earlier, earlier + 1]))
    return Overlap(walk.frames_at(np.array([earlier, earlier + 1])), weights[1] / weights.sum(0))


def _look_up(strides: Array, groups: Array, phase: Array) -> Array:
    """(frames, ...) from each group's values `strides` (groups, PHASES, ...)."""
    closed = np.concatenate([strides[:, -2:], strides, strides[:, :2]], 1)
    rows, first = closed.reshape(-1, *strides.shape[2:]), groups.astype(int)
    places = first * closed.shape[1] + phase % 1 * PHASES + 1.5
    values, between = sample_at(rows, places), groups > first
    if between.any():
        following = sample_at(rows, places[between] + closed.shape[1])
        shares = (groups - first)[between].reshape(-1, *[1] * (values.ndim - 1))
        values[between] += shares * (following - values[between])
    return values


def _on_the_same_floor(walk: Walk, stride: Array, like: Array) -> Array:
    """`stride` (phases, points, 3) raised until its feet come down as far as those of `like`."""
    ours, theirs = (each[:, feet_of(walk.body), 2].min(0).mean() for each in (stride, like))
    return np.asarray(stride + [0, 0, theirs - ours])


def _to_the_same_places(edit: Restriding, pacing: Pacing, pose: Array, heading: Array) -> Array:
    """(frames,): complex shifts that begin and end the pelvis where it was, whatever its sway."""
    shifts = np.zeros(len(pose), complex)
    for end, is_open in zip((0, -1), edit.open_ends, strict=True):
        apart = on_floor(edit.walk.pose[edit.frames[end], 0] - pose[end, 0])
        away = np.abs(pacing.phase - pacing.phase[end]) / min(1, np.ptp(pacing.phase))
        shifts += is_open * apart * 1j * np.exp(1j * heading[end]) * (1 - smoothstep(away))
    return shifts

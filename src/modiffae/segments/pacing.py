"""How new strides take the place of a walk's own: their number, their time and their route.

A stride's length times the number of strides is the route's length, and its time times that number
is the duration. Of the number, the route and the duration, an edit can keep one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from modiffae.body.geometry import smoothstep
from modiffae.features.clip import NOISY_SENSOR, Clip
from modiffae.features.stance import length_of
from modiffae.motion import Array
from modiffae.segments.strides import Walk

_FADE = 0.8  # strides over which an edit sets in beside anything but the recording's ends
# By how much a stride's length may differ from its legs' sweep before the feet skate: as markers
# and rigs show it, and as a camera does.
_MEASURED = (0.015, 0.06)
_UNNOTICED = 0.005  # by which strides are fitted anyway, so that a faint edit ends in step
_MOST_SQUEEZED = 0.1  # by which a loop's strides are fitted to its route


@dataclass(frozen=True, eq=False)
class Restriding:
    """Consecutive strides of a walk, in groups, and the stride that each group is to have."""

    walk: Walk
    cuts: Array  # (groups + 1,): numbers of strides
    before: Sequence[Clip]  # each group's mean
    after: Sequence[Clip]
    speeds: Array  # (groups,): metres a second at the reference size; NaN where none is asked for
    variation: float  # the share that stays of each stride's departure from its group's mean
    strength: float
    lengths: Array | None = None  # (groups,): metres; by default, as far as the new legs sweep

    @property
    def frames(self) -> Array:
        """Those of the walk that are replaced."""
        first, last = self.walk.frames_at(self.walk.borders[self.cuts[[0, -1]]]).round()
        return np.arange(int(first), int(last) + (self.cuts[-1] == self.walk.count))

    @property
    def open_ends(self) -> tuple[bool, bool]:
        """Whether each end is one of the recording, so that the steps need not meet anything."""
        begun, going = self.walk.bout.under_way
        return bool(begun and self.cuts[0] == 0), bool(going and self.cuts[-1] == self.walk.count)

    @property
    def loops(self) -> bool:
        return bool(self.walk.bout.loop) and all(self.open_ends)

    def amount(self, phases: Array) -> Array:
        """How far the edit has set in at the source's `phases`, from 0 to 1."""
        first, last = self.walk.bout.phase[self.frames[[0, -1]]]
        longer = 1 if self.lengths is None else max(self.lengths[0] / self.before[0].travel, 1)
        fade, amount = min(_FADE * longer, (last - first) / 2), np.ones_like(phases)
        for is_open, inside in zip(self.open_ends, (phases - first, last - phases), strict=True):
            amount = amount if is_open else amount * smoothstep(inside / fade)
        return amount

    def group_at(self, phases: Array) -> Array:
        """Fractional numbers of groups: one fades into the next over a stride."""
        borders = self.walk.borders[self.cuts[1:-1]]
        if not len(borders):
            return np.zeros_like(phases)
        nearest = np.searchsorted((borders[1:] + borders[:-1]) / 2, phases)
        return np.asarray(nearest + smoothstep(phases - borders[nearest] + 0.5))


@dataclass(frozen=True, eq=False)
class Pacing:
    """All arrays are (frames,), for the frames of the result."""

    frames: Array  # the walk's fractional frame at the same place on the route
    phase: Array  # of the new strides
    further: Array  # complex metres by which the route has moved from the walk's own
    reach: Array  # the factor on the legs' sweep that gives the new stride its length
    gives_route: bool


def pace(
    edit: Restriding, keep_steps: bool, keep_timing: bool, seams: Sequence[int] = ()
) -> Pacing:
    """Without either, the route is kept. In place there is none, and the duration is kept.

    At the recording's frames `seams` the new strides are in step with the old, and so with those
    of another piece."""
    walk, frames = edit.walk, edit.frames
    phase = walk.bout.phase[frames]
    amount, groups = edit.amount(phase), edit.group_at(phase)

    def along(values: Array) -> Array:
        return np.asarray(np.interp(groups, np.arange(len(values)), values))

    longer, slower, reach = (along(each) for each in _changes(edit))
    strides = np.gradient(phase)
    lengths, seconds = np.gradient(walk.distance[frames]) / strides, 1 / strides / walk.rate
    # Factors on each stride, which also comes nearer to its group's mean.
    longer, slower = (
        np.exp(
            amount
            * (change + (edit.variation - 1) * np.log(own.clip(1e-3) / along(np.array(means))))
        )
        for change, own, means in (
            (longer, lengths, [one.travel for one in edit.before]),
            (slower, seconds, [one.seconds for one in edit.before]),
        )
    )
    reach = np.exp(amount * reach)
    if walk.in_place and not (keep_steps or keep_timing):
        keep_steps, keep_timing = edit.loops, not edit.loops
    if keep_steps and keep_timing:
        faster = slower ** -np.isfinite(edit.speeds).all().astype(float)
        longer, reach, slower = longer * faster, reach * faster, np.ones_like(slower)
    # The factor on the number of strides.
    more = np.ones_like(phase) if keep_steps else 1 / (slower if keep_timing else longer)
    places = np.subtract(seams, walk.bout.span[0] + frames[0])
    pins = places[(places > 0) & (places < len(frames) - 1)].tolist()
    squeeze = _to_whole_strides(more, amount, phase)
    if pins:
        begun, going = edit.open_ends
        squeeze = np.ones_like(phase)
        for first, last in pairwise([*[0] * (not begun), *pins, *[len(phase) - 1] * (not going)]):
            own = slice(first, last + 1)
            squeeze[own] = _to_whole_strides(more[own], amount[own], phase[own])
    if pins or edit.loops or not any(edit.open_ends) or np.abs(squeeze - 1).max() < _UNNOTICED:
        if edit.loops and not keep_timing and np.abs(squeeze - 1).max() > _MOST_SQUEEZED:
            return pace(edit, True, False)
        more, longer, slower, reach = (
            more * squeeze,
            longer / squeeze,
            slower / squeeze,
            reach / squeeze,
        )
    if np.isfinite(edit.speeds).all() and not keep_timing:
        steady = (amount > 0.99 * amount.max()) * strides * more
        speed = (steady @ (lengths * longer)) / (steady @ (seconds * slower))
        wanted = (steady @ (along(edit.speeds) * seconds * slower)) / (steady @ (seconds * slower))
        slower *= (speed / wanted) ** amount
    gained, elapsed = _integral(more - 1, phase), _integral(more * slower, frames)
    if pins and edit.open_ends[0]:
        gained -= gained[pins[0]]
    elif edit.open_ends == (True, False):
        gained -= gained[-1]
    count = len(frames) if keep_timing else max(2, round(elapsed[-1]) + 1)
    places = np.interp(np.linspace(0, elapsed[-1], count), elapsed, np.arange(len(frames)))
    further = _integral(more * longer - 1, walk.route[frames])
    frames, phase, further, reach = (
        np.interp(places, np.arange(len(frames)), each)
        for each in (frames, phase + gained, further, reach)
    )
    return Pacing(frames, phase, further, reach, (keep_steps or keep_timing) and not walk.in_place)


def _changes(edit: Restriding) -> tuple[Array, Array, Array]:
    """(groups,) each, as logarithms: the factors on a stride's length and on its time, and that by
    which the edited legs must sweep further to make that length."""
    body = edit.walk.body
    old, new = (
        np.log([length_of(body, one.points) for one in clips])
        for clips in (edit.before, edit.after)
    )
    lengths, seconds = np.log([(one.travel, one.seconds) for one in edit.before]).T
    # A source whose feet skate gives that up.
    allowed = _MEASURED[edit.before[0].sensor == NOISY_SENSOR]
    skating = lengths - old - np.clip(lengths - old, -allowed, allowed)
    swept = new - old - min(edit.strength, 1) * skating
    longer = swept if edit.lengths is None else np.log(edit.lengths) - lengths
    slower = np.log([one.seconds for one in edit.after]) - seconds
    # Length and time share what they leave to the speed that is asked for.
    short = np.nan_to_num(np.log(edit.speeds) - (lengths + longer - seconds - slower))
    return longer + short / 2, slower - short / 2, longer - swept + short / 2


def _to_whole_strides(more: Array, amount: Array, phase: Array) -> Array:
    """(frames,): the factor on `more` with which a whole number of strides is gained or lost."""
    gained, room = (_integral(each, phase)[-1] for each in (more - 1, more * amount))
    whole = max(round(gained), -int(0.6 * _integral(amount, phase)[-1]))
    return np.asarray(1 + amount * (whole - gained) / room)


def _integral(values: Array, over: Array) -> Array:
    """(frames,): by the trapezium rule, from 0."""
    return np.append(0, np.cumsum((values[1:] + values[:-1]) / 2 * np.diff(over)))

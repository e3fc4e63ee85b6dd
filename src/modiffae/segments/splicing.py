"""Putting new strides into their recording, between whatever stays as it was."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from modiffae.body.binding import Binding, Overlap, Posed, Span
from modiffae.features.gait import footfalls
from modiffae.features.route import in_space
from modiffae.motion import Array, Event
from modiffae.segments.bouts import Bout
from modiffae.segments.gait_events import kind_of, repeated
from modiffae.segments.laying import Laid
from modiffae.segments.pacing import Pacing, Restriding

_UNMOVED = np.zeros(3)


@dataclass(frozen=True, eq=False)
class Steps:
    """One stretch of new strides."""

    edit: Restriding
    pacing: Pacing
    laid: Laid
    points: Array  # (frames, points, 3), in the room
    settled: float  # as in `Posed`, where the edit has fully set in

    @property
    def span(self) -> Span:
        """The source's frames that it replaces."""
        first, (start, end) = self.edit.frames[[0, -1]].tolist(), self.edit.walk.bout.span
        return start + first[0], min(start + first[1] + 1, end)


@dataclass(frozen=True, eq=False)
class Spliced:
    posed: Posed
    gained: Array  # (frames,): strides, by which the phase is ahead of the source's there
    spans: list[Span]  # where each stretch of new strides lies

    def moved(self, span: Span) -> Span:
        """Where a `span` of the source now lies."""
        start, end = np.searchsorted(self.posed.times, np.subtract(span, 1e-6)).tolist()
        return start, end

    def bout_after(self, bout: Bout) -> Bout:
        span = self.moved(bout.span)
        times = self.posed.times[slice(*span)] - bout.span[0]
        phase = np.interp(times, np.arange(len(bout.phase)), bout.phase) + self.gained[slice(*span)]
        return replace(bout, span=span, phase=phase, loop=0)


class Handover(NamedTuple):
    """How a piece of a long recording meets the others."""

    seams: Span
    shift: Array  # (3,): metres by which the route has given, at the first of those


def shift_at(stretches: Sequence[Steps], frame: int) -> Array:
    """(3,): metres by which their routes have given, at the source's `frame`."""
    further = sum(
        np.interp(frame - one.edit.walk.bout.span[0], one.pacing.frames, one.pacing.further)
        for one in stretches
        if one.pacing.gives_route
    )
    return in_space(np.asarray(further, complex))


def splice(binding: Binding, stretches: Sequence[Steps], shift: Array = _UNMOVED) -> Spliced:
    """Where the route gives, all that follows is moved along with its end. Everything is moved by
    the `shift` (3,)."""
    pieces, spans, done, gained = [], [], 0, 0.0
    for one in stretches:
        pieces.append(_as_recorded(binding, (done, one.span[0]), shift, gained))
        first = sum(len(piece.times) for piece in pieces)
        spans.append((first, first + len(one.points)))
        # Only a first stretch begins out of step, and then nothing of its walk lies before it.
        pieces.append(_anew(one, shift, gained))
        done, gained = one.span[1], pieces[-1].gained[-1]
        shift = shift + one.pacing.gives_route * in_space(one.pacing.further[-1])
    pieces.append(_as_recorded(binding, (done, len(binding.points)), shift, gained))
    whole = _Piece(*map(np.concatenate, zip(*pieces, strict=True)))
    overlap = Overlap(whole.in_step.T, whole.share)
    loop = sum(len(one.laid.amount) - 1 for one in stretches if one.edit.loops)
    posed = Posed(whole.points, whole.times, whole.settled, whole.touched, (), overlap, loop)
    return Spliced(posed, whole.gained, spans)


class _Piece(NamedTuple):
    """Arrays begin with its frames, and are as in `Posed`, `Overlap` and `Spliced`."""

    points: Array
    times: Array
    settled: Array
    touched: Array
    in_step: Array  # (frames, 2)
    share: Array
    gained: Array


def _as_recorded(binding: Binding, span: Span, shift: Array, gained: float) -> _Piece:
    times = np.arange(*span, dtype=float)
    points, touched = binding.points[slice(*span)] + shift, np.full(len(times), shift.any())
    in_step, none = np.column_stack([times, times]), 0 * times
    return _Piece(points, times, none, touched, in_step, none, none + gained)


def _anew(steps: Steps, shift: Array, gained: float) -> _Piece:
    walk, pacing, laid = steps.edit.walk, steps.pacing, steps.laid
    whole = _Piece(
        steps.points + shift,
        walk.bout.span[0] + pacing.frames,
        steps.settled * laid.amount,
        np.ones(len(laid.amount), bool),
        laid.overlap.frames.T,
        laid.overlap.share,
        gained + pacing.phase - walk.phases_at(pacing.frames),
    )
    return _Piece(*(each[: len(steps.points)] for each in whole))


def events_after(
    binding: Binding, retimed: Sequence[Event], stretches: Sequence[Steps], spans: Sequence[Span]
) -> tuple[Event, ...]:
    """The source's events, `retimed`, with those of its gait made anew for the new steps."""
    rate, recorded = binding.motion.rate, binding.motion.events
    own = [
        at
        for at, one in enumerate(recorded)
        if kind_of(one) and one.subject in ("", binding.subject)
    ]
    own.sort(key=lambda at: recorded[at].time)
    frames = np.array([recorded[at].time * rate for at in own])
    replaced, made = set(), []
    for one, (first, _) in zip(stretches, spans, strict=True):
        inside = own[slice(*np.searchsorted(frames, np.subtract(one.span, [1, 0])))]
        replaced |= set(inside)
        if inside:
            made += _gait_events(one, [recorded[at] for at in inside], first)
    return (*(one for at, one in enumerate(retimed) if at not in replaced), *made)


def _gait_events(steps: Steps, recorded: Sequence[Event], first: int) -> list[Event]:
    """Each kind keeps its phase, moved by as much as the edit moved that footfall. They cover the
    part of the route that the `recorded` ones do. `first` is the frame at which the steps begin."""
    edit, pacing, walk = steps.edit, steps.pacing, steps.edit.walk
    frames = np.array([one.time for one in recorded]) * walk.rate - walk.bout.span[0]
    phases = walk.phases_at(frames)
    old, new = (
        np.array([footfalls(walk.body, one) for one in each]) for each in (edit.before, edit.after)
    )
    later = (new - old + 0.5) % 1 - 0.5
    begin, end = np.interp(frames[[0, -1]], pacing.frames, pacing.phase) + [-0.3, 0.3]
    made = []
    for kind in dict.fromkeys(filter(None, map(kind_of, recorded))):
        alike = [at for at, one in enumerate(recorded) if kind_of(one) == kind]
        usual = np.angle(np.exp(2j * np.pi * phases[alike]).sum()) / (2 * np.pi)
        wanted = np.arange(np.floor(begin) - 1, end + 1) + usual
        near = walk.phases_at(np.interp(wanted, pacing.phase, pacing.frames))
        wanted += edit.amount(near) * later[edit.group_at(near).round().astype(int), *kind]
        wanted = wanted[
            (wanted > max(begin, pacing.phase[0])) & (wanted < min(end, pacing.phase[-1]))
        ]
        times = (first + np.interp(wanted, pacing.phase, np.arange(len(pacing.phase)))) / walk.rate
        made += repeated([recorded[at] for at in alike], times.tolist())
    return sorted(made, key=lambda one: one.time)

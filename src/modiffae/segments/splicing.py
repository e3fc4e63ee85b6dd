"""Putting new strides into their recording, between whatever stays as it was."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.binding import Binding, Overlap, Posed, Span
from modiffae.features.gait import footfalls
from modiffae.motion import Array, Event
from modiffae.segments.bouts import Bout
from modiffae.segments.gait_events import kind_of, repeated
from modiffae.segments.laying import Laid
from modiffae.segments.pacing import Pacing, Restriding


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
    belt: Array  # (frames,): complex metres that the floor has moved under the new strides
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


def splice(binding: Binding, stretches: Sequence[Steps]) -> Spliced:
    """Where the route gives, all that follows is moved along with its end."""
    columns: list[tuple[Array, ...]] = []
    done, shift, gained, spans = 0, np.zeros(3), 0.0, []

    def keep(end: int, gained: float) -> None:
        times = np.arange(done, max(done, end), dtype=float)
        none, touched = 0 * times, np.full(len(times), shift.any())
        points = binding.points[done:end] + shift
        columns.append((points, times, none, touched, times, times, none, none + gained, none + 0j))

    for one in stretches:
        walk, pacing, laid, count = one.edit.walk, one.pacing, one.laid, len(one.points)
        own = pacing.phase - walk.phases_at(pacing.frames)
        keep(one.span[0], gained)
        first = sum(len(each[0]) for each in columns)
        spans.append((first, first + count))
        # Only a first stretch begins out of step, and then nothing of its walk lies before it.
        arrays = (
            *(one.points + shift, walk.bout.span[0] + pacing.frames, one.settled * laid.amount),
            *(np.ones(count, bool), *laid.overlap.frames, laid.overlap.share),
            *(own + gained, laid.belt),
        )
        columns.append(tuple(each[:count] for each in arrays))
        done, gained = one.span[1], gained + own[-1]
        shift = shift + pacing.gives_route * np.array(
            [pacing.further[-1].real, pacing.further[-1].imag, 0]
        )
    keep(len(binding.points), gained)
    points, times, settled, touched, earlier, later, share, ahead, belt = map(
        np.concatenate, zip(*columns, strict=True)
    )
    overlap = Overlap(np.array([earlier, later]), share)
    return Spliced(Posed(points, times, settled, touched, overlap=overlap), ahead, belt, spans)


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

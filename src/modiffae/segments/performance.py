"""A recording's repetitions or strides, where no model knows the movement."""

from dataclasses import dataclass

import numpy as np

from modiffae.body.binding import Binding, Span
from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.features.clip import Clip
from modiffae.features.route import split_route
from modiffae.motion import Array
from modiffae.segments.events import marks_of, overlapping
from modiffae.segments.holds import Clock
from modiffae.segments.postures import movement_of
from modiffae.segments.repetitions import Templates, find_repetitions
from modiffae.segments.strides import Walk, locomotion_in
from modiffae.segments.takes import Take

_REPETITION_SECONDS = (0.8, 8.0)
_PACE = (0.5, 2.5)  # times the duration of the recording's usual repetition
_LOOKS, _ROAMING = 5, 0.15  # a second, and metres a second: more than a camera's noise
_ALIKE = 0.6  # the share of most repetitions that their median must explain


@dataclass(frozen=True, eq=False)
class Performance:
    binding: Binding
    spans: list[Span]
    clips: list[Clip]  # one for each span
    walks: list[Walk]  # none if the clips are repetitions


def find_performance(body: Body, binding: Binding, window: Span) -> Performance:
    """In the `window` of frames."""
    if walks := [Walk.along(body, binding, bout) for bout in locomotion_in(body, binding, window)]:
        strides = [clip for walk in walks for clip in walk.clips(np.arange(walk.count + 1))]
        return Performance(binding, [span for walk in walks for span in walk.spans], strides, walks)
    spans, rate = repetition_spans(body, binding, window), binding.motion.rate
    clips = [split_route(body, binding.points[slice(*span)], rate, binding)[0] for span in spans]
    return Performance(binding, spans, clips, [])


def repetition_spans(body: Body, binding: Binding, window: Span) -> list[Span]:
    """The `window` itself if it holds no going and coming back, or is one with a wobble in it."""
    points, motion = binding.points[slice(*window)], binding.motion
    marked = marks_of(binding, window)
    roams = not marked and on_the_move(body, binding, window)
    found = Take(body, points, motion.rate).cut_alone() if roams else []
    found = found or repetitions_in(body, points, motion.rate, marked)
    if len(found) == 2 and not marked and len(points) < _REPETITION_SECONDS[1] * motion.rate:
        first, second = (movement_of(body, points[slice(*span)]) for span in found)
        alike = 2 * first @ second / (first @ first + second @ second)
        found = found if alike > _ALIKE else []
    return [(window[0] + start, window[0] + end) for start, end in found] or [window]


def on_the_move(body: Body, binding: Binding, window: Span) -> bool:
    """Whether no foot keeps its place, so that no rest tells where repetitions end."""
    if binding.grounding is not None:  # the root is held, so the feet move though they stand
        return False
    points, rate = binding.points[slice(*window)], binding.motion.rate
    stride = max(1, round(rate / _LOOKS))
    steps = length(np.diff(points[::stride, list(body.feet), :2], axis=0))
    return bool(steps.size and steps.mean(0).min() * rate / stride > _ROAMING)


def repetitions_in(body: Body, points: Array, rate: float, marked: list[Span]) -> list[Span]:
    """From upright `points` (frames, points, 3), and the repetitions that events have `marked`.

    A first search finds any going and coming back. If the marked ones are alike, or else the found
    ones, a second search looks for their median. It passes over a shuffle of the feet and stray
    events, and finds what the events left out.
    """
    found = find_repetitions(body, points, rate, _REPETITION_SECONDS)
    for spans in (marked, found):
        if usual := _usual_repetition(body, [points[slice(*span)] for span in spans], rate):
            return find_repetitions(body, points, rate, usual.seconds, usual, marked) or spans
    # With no set of like movements to go by, nothing speaks against the events.
    unmarked = [span for span in found if not overlapping(marked, span)]
    return sorted(marked + unmarked * (len(found) > 1))


def _usual_repetition(body: Body, repetitions: list[Array], rate: float) -> Templates | None:
    if len(repetitions) < 3:
        return None
    hurried = [Clock.of(body, points, rate).hurry(points) for points in repetitions]
    movements = np.array([movement_of(body, points) for points in hurried])
    seconds = float(np.median([len(points) for points in hurried])) / rate
    pace = (_PACE[0] * seconds, _PACE[1] * seconds)
    usual = Templates(np.median(movements, 0, keepdims=True), np.ones((1, body.size), bool), pace)
    return usual if np.quantile(usual.likeness(movements)[0], 0.4) >= _ALIKE else None

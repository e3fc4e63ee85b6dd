"""The repetitions that a file's events suggest. Only the motion can confirm them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from modiffae.body.binding import FEWEST_FRAMES, Binding, Span
from modiffae.motion import Event

_BORDER = re.compile(r"(event|rep(etition)?s?|trial|cycle)[\W_\d]*|\d+", re.IGNORECASE)
_START, _END = (
    re.compile(rf"(rep(etition)?)?[\W_\d]*({words})[\W_\d]*(rep(etition)?)?[\W_\d]*", re.IGNORECASE)
    for words in ("start|begin", "end|stop|finish")
)
_AS_GOOD = 0.85  # of the likeness of what the motion alone suggests


def marked_repetitions(events: Sequence[Event], rate: float, window: Span) -> list[Span]:
    """Between borders, or starts and ends, in frames of the `window`. Gait events mark none."""
    first, frames = window[0], window[1] - window[0]

    def frames_of(pattern: re.Pattern[str]) -> list[int]:
        times = (event.time for event in events if pattern.fullmatch(event.label.strip()))
        return sorted({min(max(round(time * rate) - first, 0), frames) for time in times})

    starts, ends = frames_of(_START), frames_of(_END)
    if not starts or not ends:
        starts = ends = starts or frames_of(_BORDER)
    spans = []
    for start, following in zip(starts, [*starts[1:], frames], strict=False):
        spans += [(start, end) for end in ends if start < end <= following][:1]
    return [(start, end) for start, end in spans if end - start >= FEWEST_FRAMES]


def marks_of(binding: Binding, window: Span) -> list[Span]:
    """The repetitions that events suggest, in frames from the start of `window`."""
    motion = binding.motion
    events = [event for event in motion.events if event.subject in ("", binding.subject)]
    return marked_repetitions(events, motion.rate, window)


def overlapping(spans: Sequence[Span], other: Span) -> list[Span]:
    """Those of `spans`, which follow each other, that share more than a rest with the `other`."""
    return [
        (start, end)
        for start, end in touching(spans, other)
        if 4 * (min(end, other[1]) - max(start, other[0])) > min(end - start, other[1] - other[0])
    ]


def touching(spans: Sequence[Span], other: Span) -> Sequence[Span]:
    first = bisect_right(spans, other[0], key=lambda span: span[1])
    return spans[first : bisect_left(spans, other[1], key=lambda span: span[0])]


def reconcile(
    found: list[Span], marked: Sequence[Span], likeness: Callable[[Span], float]
) -> list[Span]:
    """The spans `found` in the motion, of which those give way that a `marked` one explains about
    as well. A `likeness` below 0 is that of a span that can be no repetition."""
    confirmed = [
        span
        for span in marked
        if likeness(span) >= _AS_GOOD * max(map(likeness, overlapping(found, span)), default=0)
    ]
    others = []
    for span in found:
        if not overlapping(confirmed, span):
            start, end = span
            for first, last in touching(confirmed, span):
                start, end = (last, end) if first <= span[0] else (start, min(end, first))
            others.append((start, end))
    return sorted(confirmed + others)

"""Which stretches of a recording become clips."""

import numpy as np

from modiffae.body.binding import Binding, Span
from modiffae.body.body import Body
from modiffae.motion import Array
from modiffae.preparation.settings import Settings
from modiffae.preparation.t_pose import without_t_poses
from modiffae.segments.repetitions import (
    Templates,
    find_repetitions,
    marked_repetitions,
    movement_of,
)

_REPETITION_SECONDS = (0.8, 8.0)
_PACE = (0.5, 2.5)  # times the duration of the recording's usual repetition
_ALIKE = 0.6  # the share of most repetitions that their median must explain


def stretches(body: Body, person: Binding, settings: Settings) -> list[tuple[Span, list[str]]]:
    """Each clip's frames, and the reasons why they are not the whole recording."""
    motion = person.motion

    def trimmed(start: int, end: int) -> tuple[Span, list[str]]:
        first, stop = without_t_poses(body, person.points[start:end], motion.rate)
        lost = {"start": first, "end": end - start - stop}
        reasons = [f"T-pose: {n / motion.rate:.1f} s off the {at}" for at, n in lost.items() if n]
        return (start + first, start + stop), reasons

    def numbered(spans: list[Span], by: str) -> list[tuple[Span, list[str]]]:
        return [
            (span, [*reasons, f"cut: repetition {number} of {len(spans)}, by {by}"])
            for number, (span, reasons) in enumerate((trimmed(*each) for each in spans), 1)
        ]

    if settings.cut and (marked := marked_repetitions(motion.events, motion.rate, motion.frames)):
        return numbered(marked, "the events")
    (first, stop), reasons = trimmed(0, motion.frames)
    if settings.cut and stop - first > settings.cut_over * motion.rate:
        found = repetitions_in(body, person.points[first:stop], motion.rate)
        if len(found) > 1:
            clips = numbered([(first + start, first + end) for start, end in found], "the motion")
            for reason in reasons:
                clips[0 if reason.endswith("start") else -1][1].insert(0, reason)
            return clips
    return [((first, stop), reasons)]


def repetitions_in(body: Body, points: Array, rate: float) -> list[Span]:
    """From upright `points` (frames, points, 3) alone.

    A first search finds any going and coming back. If those are alike, a second one looks for
    their median, and so passes over a shuffle of the feet or half a repetition.
    """
    found = find_repetitions(body, points, rate, _REPETITION_SECONDS)
    if len(found) < 3:
        return found
    movements = np.array([movement_of(body, points[first:stop]) for first, stop in found])
    seconds = float(np.median([stop - first for first, stop in found])) / rate
    pace = (_PACE[0] * seconds, _PACE[1] * seconds)
    usual = Templates(np.median(movements, 0, keepdims=True), np.ones((1, body.size), bool), pace)
    if np.quantile(usual.likeness(movements)[0], 0.4) < _ALIKE:
        return found
    return find_repetitions(body, points, rate, pace, usual)

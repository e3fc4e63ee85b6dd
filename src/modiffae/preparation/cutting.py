"""Which stretches of a recording become clips."""

import numpy as np

from modiffae.body.binding import Binding, Span
from modiffae.body.body import Body
from modiffae.motion import Array
from modiffae.preparation.settings import Settings
from modiffae.preparation.t_pose import without_t_poses
from modiffae.segments.events import marked_repetitions, overlapping
from modiffae.segments.holds import Clock
from modiffae.segments.postures import movement_of
from modiffae.segments.repetitions import Templates, find_repetitions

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

    (first, stop), reasons = trimmed(0, motion.frames)
    marked = marked_repetitions(motion.events, motion.rate, (first, stop))
    if settings.cut and (marked or stop - first > settings.cut_over * motion.rate):
        found = repetitions_in(body, person.points[first:stop], motion.rate, marked)
        if len(found) > 1 or marked:
            clips = [trimmed(first + start, first + end) for start, end in found]
            for number, (span, (_, why)) in enumerate(zip(found, clips, strict=True), 1):
                by = "events" if span in marked else "motion"
                why.append(f"cut: repetition {number} of {len(found)}, by the {by}")
            for reason in reasons:
                clips[0 if reason.endswith("start") else -1][1].insert(0, reason)
            return clips
    return [((first, stop), reasons)]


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

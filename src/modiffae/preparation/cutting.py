"""Which stretches of a recording become clips."""

from modiffae.body.body import Body
from modiffae.body.recognition import Person
from modiffae.data.repetitions import Span, find_repetitions, marked_repetitions
from modiffae.preparation.settings import Settings
from modiffae.preparation.t_pose import without_t_poses

_REPETITION_SECONDS = (0.8, 8.0)


def stretches(body: Body, person: Person, settings: Settings) -> list[tuple[Span, list[str]]]:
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
        found = find_repetitions(body, person.points[first:stop], motion.rate, _REPETITION_SECONDS)
        if len(found) > 1:
            clips = numbered([(first + start, first + end) for start, end in found], "the motion")
            clips[0][1].extend(reasons)
            return clips
    return [((first, stop), reasons)]

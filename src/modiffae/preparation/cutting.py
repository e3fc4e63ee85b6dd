"""Which stretches of a recording become clips."""

from modiffae.body.binding import Binding, Span
from modiffae.body.body import Body
from modiffae.preparation.settings import Settings
from modiffae.preparation.t_pose import without_t_poses
from modiffae.segments.events import marked_repetitions
from modiffae.segments.performance import repetitions_in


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

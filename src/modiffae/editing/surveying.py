"""Finding the person and the repetitions in recordings."""

from collections.abc import Sequence

import numpy as np

from modiffae.body.recognition import FEWEST_FRAMES, Person, recognise
from modiffae.data.repetitions import (
    Span,
    close_pauses,
    find_repetitions,
    likeness,
    marked_repetitions,
    movement_of,
)
from modiffae.editing.reading import Recording, read_recordings
from modiffae.editing.request import Selection
from modiffae.errors import ModiffaeError
from modiffae.model.trained import Trained
from modiffae.motion import Motion

_PLAINLY_ONE = 0.55  # a short clip this like a known movement is not searched for more


def survey(
    model: Trained, motions: Sequence[Motion], selection: Selection
) -> list[Recording | ModiffaeError]:
    """Find the person and the repetitions in each of `motions`, and read them in one batch."""
    outcomes: dict[int, Recording | ModiffaeError] = {}
    people, windows = {}, []
    for at, motion in enumerate(motions):
        try:
            person = recognise(model.body, motion, selection.subject, selection.mapping)
            windows.append(window_of(person, selection.start, selection.end))
            people[at] = person
        except ModiffaeError as error:
            outcomes[at] = error
    spans = [split(model, *each) for each in zip(people.values(), windows, strict=True)]
    outcomes |= zip(people, read_recordings(model, [*people.values()], spans, windows), strict=True)
    return [outcomes[at] for at in range(len(motions))]


def window_of(person: Person, start: float | None, end: float | None) -> Span:
    """The frames from `start` to `end` seconds."""
    motion = person.motion
    first = 0 if start is None else round(np.clip(start, 0, motion.seconds) * motion.rate)
    last = motion.frames if end is None else round(np.clip(end, 0, motion.seconds) * motion.rate)
    if last - first < FEWEST_FRAMES:
        raise ModiffaeError(
            f"{motion.source}: --from and --to leave too little of its {motion.seconds:.1f} s"
        )
    return first, last


def split(model: Trained, person: Person, window: Span) -> list[Span]:
    """The repetitions within `window`; the window itself if it holds just one, or none."""
    motion, atlas, (first, last) = person.motion, model.atlas, window
    events = [event for event in motion.events if event.subject in ("", person.found.subject)]
    marked = marked_repetitions(events, motion.rate, motion.frames)
    shortest, longest = (seconds * motion.rate for seconds in atlas.seconds)
    marked = [(max(start, first), min(end, last)) for start, end in marked]
    marked = [span for span in marked if span[1] - span[0] >= max(FEWEST_FRAMES, shortest / 2)]
    if marked and all(end - start <= longest for start, end in marked):
        return close_pauses(marked, motion.frames, 3)
    points = person.points[first:last]
    whole = likeness(movement_of(model.body, points)[None], atlas.movements)[0]
    short = len(points) <= longest / 1.5
    if short and whole > _PLAINLY_ONE:
        return [window]
    found = find_repetitions(model.body, points, motion.rate, atlas.seconds, atlas.movements)
    moved = np.array([movement_of(model.body, points[start:end]) for start, end in found])
    # A wobble in one poor repetition is not a second one: the parts must fit far better.
    if short and found and likeness(moved, atlas.movements).min() < whole + 0.2:
        return [window]
    return [(first + start, first + end) for start, end in found] or [window]

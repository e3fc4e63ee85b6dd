"""From edited repetitions to a whole recording."""

from collections.abc import Sequence
from dataclasses import dataclass

from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.body.placement import Clip
from modiffae.body.recognition import Person
from modiffae.body.timing import sample_at
from modiffae.data.repetitions import Span
from modiffae.editing.cleanup import amount_of_change, clean_up
from modiffae.editing.feet import stand_in_place
from modiffae.editing.joining import join
from modiffae.editing.keeping import TIMING, keep_parts
from modiffae.editing.reading import Repetition
from modiffae.editing.rebuilding import rebuild
from modiffae.motion import Array, Motion

# Clean-up grows with the edit, so that a faint edit leaves the recording nearly as it was.
_FULL_CLEANUP = 0.01  # metres
_NEW_MOVEMENT = 0.1


@dataclass(frozen=True, eq=False)
class Finished:
    motion: Motion
    points: Array  # (frames, points, 3), in the person's room
    spans: list[Span]  # where the edited repetitions now lie
    times: Array  # (frames,): the source's frame for each


def finish(
    body: Body,
    person: Person,
    edits: Sequence[tuple[Repetition, Clip]],
    kept: frozenset[str] = frozenset(),
    window: Span | None = None,
) -> Finished:
    """The `kept` parts stay as they were, and so does everything outside the `window`."""
    rate = person.motion.rate
    in_room = []
    for one, clip in edits:
        placed = one.placement.undo((body.mirror(clip) if one.read.mirrored else clip).points)
        in_room.append((one.span, stand_in_place(body, placed, person.points[slice(*one.span)])))
    window = window or (0, person.motion.frames)
    points, times, spans = join(body, person.points, rate, in_room, window, TIMING in kept)
    del in_room  # each array here is as large as the recording
    source = sample_at(person.points, times)
    moved = length(points - source).mean(1)
    amount, settled = (
        amount_of_change(moved, metres, rate) for metres in (_FULL_CLEANUP, _NEW_MOVEMENT)
    )
    points = clean_up(body, points, source, amount, rate)
    if kept - {TIMING}:
        points = keep_parts(body, points, source, kept)
    del source
    return Finished(
        rebuild(body, person, points, times, moved > 1e-7, settled, kept), points, spans, times
    )

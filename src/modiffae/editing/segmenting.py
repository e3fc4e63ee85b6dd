"""Where the repetitions lie in a recording."""

import numpy as np

from modiffae.body.binding import Binding, Span
from modiffae.features.seated import from_seat_to_seat, rests_low, stays_seated
from modiffae.model.trained import Trained
from modiffae.segments.events import marks_of
from modiffae.segments.postures import movement_of
from modiffae.segments.repetitions import close_pauses, find_repetitions

_PLAINLY_ONE = 0.55  # a short clip this like a known movement is not searched for more


def segmentations(model: Trained, binding: Binding, window: Span) -> list[list[Span]]:
    """The ways to cut `window` into repetitions, the likeliest first. One that begins and ends low
    may go from seat to seat, or be cut off in the middle of a movement."""
    body, points = model.body, binding.points[slice(*window)]
    if not rests_low(body, points):
        return [_segment(model, binding, window, False)]
    sits = stays_seated(body, points, binding.motion.rate)
    first, second = (_segment(model, binding, window, seated) for seated in (sits, not sits))
    return [first, second][: 1 + (first != second)]


def _segment(model: Trained, binding: Binding, window: Span, seated: bool) -> list[Span]:
    """The window itself if it holds just one repetition, or none."""
    rate, body, (first, last) = binding.motion.rate, model.body, window
    points, templates = binding.points[first:last], model.templates.showing(binding.seen)
    templates = templates.from_below(body) if seated else templates
    whole = templates.likeness(movement_of(body, points)[None])[0][0]
    marked = marks_of(binding, window)
    short = len(points) <= templates.longest_usual * rate and not marked
    if short and whole > _PLAINLY_ONE:
        return [window]
    cut_off = first == binding.in_view[0], last == binding.in_view[1]
    found = find_repetitions(body, points, rate, templates.seconds, templates, marked, cut_off)
    found = from_seat_to_seat(body, points, found) if seated and found else found
    found = close_pauses(found, len(points), templates.shortest_pause(rate))
    moved = np.array([movement_of(body, points[start:end]) for start, end in found])
    # A wobble in one poor repetition is not a second one: the parts must fit far better.
    if short and found and templates.likeness(moved)[0].min() < whole + 0.2:
        return [window]
    return [(first + start, first + end) for start, end in found] or [window]

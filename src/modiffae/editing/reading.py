"""From a recording to its encoded repetitions or strides."""

from modiffae.body.bind import bind
from modiffae.body.binding import Binding, Span
from modiffae.editing.encoding import Recording, encode
from modiffae.editing.segmenting import segmentations
from modiffae.editing.striding import read_strides
from modiffae.model.trained import Trained
from modiffae.motion import Motion
from modiffae.segments.selection import Selection, window_of
from modiffae.segments.strides import find_walks

WELL = 0.8  # the share of a recording, in familiar repetitions, at which no other cut is tried


def read(model: Trained, motion: Motion, selection: Selection) -> Recording:
    """Find the body in `motion`, cut it into repetitions or strides, and encode those."""
    binding = bind(model.body, motion, selection.subject, selection.mapping)
    return read_bound(model, binding, window_of(binding, selection.start, selection.end))


def read_bound(model: Trained, binding: Binding, window: Span) -> Recording:
    if model.walks:
        return read_strides(model, binding, find_walks(model.body, binding, window), window)
    ways = (
        encode(model, binding, spans, window) for spans in segmentations(model, binding, window)
    )
    first = next(ways)
    return max([first, *ways], key=lambda way: way.explained) if first.explained < WELL else first

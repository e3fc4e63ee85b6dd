"""From a recording to its encoded repetitions or strides."""

from functools import partial

from modiffae.body.bind import bind
from modiffae.body.binding import Binding, Span
from modiffae.editing.edges import Reader, read_whole_repetitions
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
    return read_window(model, partial(read_known, model), binding, window)


def read_window(model: Trained, read: Reader, binding: Binding, window: Span) -> Recording:
    """As a user chose it. New strides fade in anywhere, and a repetition only from its rest."""
    if model.walks:
        return read(binding, window)
    return read_whole_repetitions(model.body, read, binding, window)


def read_known(model: Trained, binding: Binding, window: Span) -> Recording:
    """The movements that the model knows, by the frames of the `window` alone."""
    if model.walks:
        return read_strides(model, binding, find_walks(model.body, binding, window), window)
    ways = (
        encode(model, binding, spans, window) for spans in segmentations(model, binding, window)
    )
    first = next(ways)
    return max([first, *ways], key=lambda way: way.explained) if first.explained < WELL else first

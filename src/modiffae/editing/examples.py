"""The recordings that an edit is to be like, or unlike."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from modiffae.body.bind import bind
from modiffae.body.binding import Binding, Span
from modiffae.body.body import Body
from modiffae.body.timing import thinned
from modiffae.editing.direction import Examples
from modiffae.editing.encoding import EncodedClip, Recording, Segment, encode, encode_clips
from modiffae.editing.reading import WELL, read_known, read_window
from modiffae.errors import DifferentMovements, ModiffaeError, SubjectNeeded
from modiffae.features.alignment import difference_in_kind, is_mirrored, mean_performance
from modiffae.features.clip import Clip
from modiffae.model.trained import Trained
from modiffae.motion import Motion
from modiffae.segments.bouts import Bout
from modiffae.segments.performance import repetition_spans
from modiffae.segments.selection import Selection, window_of
from modiffae.segments.strides import Walk, is_locomotion, locomotion_in, mean_stride

_MOST_REPETITIONS = 20  # of each example, which are averaged
_STILL = 0.05  # metres


class Example(NamedTuple):
    binding: Binding
    bouts: list[Bout]  # none, unless it is a walk or run


def bind_example(body: Body, example: Motion, whom: Selection) -> Example:
    """`whom` is the edited clip's. Its subject counts only where an example holds several."""
    try:
        binding = bind(body, example, None, whom.mapping)
    except SubjectNeeded:
        binding = bind(body, example, whom.subject, whom.mapping)
    return Example(binding, locomotion_in(body, binding, binding.in_view))


def read_examples(
    model: Trained,
    like: Sequence[Motion],
    unlike: Sequence[Motion],
    whom: Selection,
    force: bool,
    first: Example | None = None,
) -> Examples:
    """Each example counts alike, however many repetitions it holds. The `first` may be bound
    already."""
    body, motions = model.body, [*like, *unlike]
    means = [_mean_of(model, first or bind_example(body, like[0], whom), like[0])]
    means += [_mean_of(model, bind_example(body, each, whom), like[0]) for each in motions[1:]]
    for motion, mean in zip(motions[1:], means[1:], strict=True):
        if not force and (reason := difference_in_kind(body, means[:1], [mean])):
            raise _another_movement(motion, like[0], reason)
    wanted = mean_performance(body, means[: len(like)])
    usual = mean_performance(body, means[len(like) :]) if unlike else None
    if usual and is_mirrored(body, [usual], [wanted]):
        usual = usual.mirrored(body)
    return Examples(wanted, usual, _movement(model, *encode_clips(model, [wanted])))


def _movement(model: Trained, read: EncodedClip) -> tuple[float, ...]:
    return () if read.rejection_reason else tuple(read.codes[model.names_movement].tolist())


def read_for_examples(
    model: Trained, motion: Motion, selection: Selection, examples: Examples
) -> tuple[Recording, dict[Segment, str]]:
    """The recording, whether the model knows its movement or not, and why each of its segments is
    no movement like the examples', if it is not."""
    binding = bind(model.body, motion, selection.subject, selection.mapping)
    window = window_of(binding, selection.start, selection.end)
    if not model.walks and is_locomotion(model.body, binding, window):
        raise DifferentMovements(f"{motion.source}: is a walk or run, and the example is not")
    recording = read_window(model, partial(_any_movement, model), binding, window)
    return recording, unlike_examples(model, recording, examples)


def read_like_examples(model: Trained, binding: Binding, window: Span) -> Recording:
    """For a piece of a long recording, where a walk among repetitions is only left alone."""
    if not model.walks and is_locomotion(model.body, binding, window):
        return Recording(binding, [], "it shows no repetitions", window)
    return _any_movement(model, binding, window)


def unlike_examples(model: Trained, recording: Recording, examples: Examples) -> dict[Segment, str]:
    if not recording.repetitions:
        source = recording.binding.motion.source
        raise DifferentMovements(f"{source}: {recording.rejection_reason}, as the example does")
    return {
        one: ""
        if examples.movement and examples.movement == _movement(model, one.encoded)
        else difference_in_kind(model.body, [one.encoded.clip], [examples.like])
        for one in recording.repetitions
    }


def _any_movement(model: Trained, binding: Binding, window: Span) -> Recording:
    """A model finds what it knows best, with cut-off ends and seated starts."""
    known = read_known(model, binding, window)
    if model.walks or (not known.rejection_reason and known.explained >= WELL):
        return known
    spans = repetition_spans(model.body, binding, window)
    if spans == [one.span for one in known.repetitions]:
        return known
    found = encode(model, binding, spans, window)
    return found if known.rejection_reason or len(spans) > len(known.repetitions) else known


def _mean_of(model: Trained, shown: Example, first: Motion) -> Clip:
    body, binding, example = model.body, shown.binding, shown.binding.motion
    if bool(shown.bouts) != model.walks:
        raise _another_movement(example, first, "one is a walk or run, and the other is not")
    if model.walks:
        return mean_stride([Walk.along(body, binding, bout) for bout in shown.bouts])
    found = _any_movement(model, binding, binding.in_view).repetitions
    found = [one for one in found if not one.partial] or found
    clips = [one.encoded.clip for one in thinned(found, _MOST_REPETITIONS)]
    if np.ptp(clips[0].points, axis=0).max() < _STILL:
        raise ModiffaeError(f"{example.source}: is no example, as the body hardly moves in it")
    # A bend to pick something up is no part of a set.
    usual = sorted(clips, key=lambda one: one.seconds)[len(clips) // 2]
    return mean_performance(
        body, [one for one in clips if one is usual or not difference_in_kind(body, [one], [usual])]
    )


def _another_movement(example: Motion, first: Motion, reason: str) -> DifferentMovements:
    return DifferentMovements(
        f"{example.source}: shows another movement than the example {first.source}: {reason}"
    )

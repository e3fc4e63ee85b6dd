"""What a model makes of a recording: its repetitions, and the attributes of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from modiffae.body.geometry import length
from modiffae.body.placement import Clip, Placement
from modiffae.body.recognition import FEWEST_FRAMES, Person
from modiffae.data.repetitions import (
    Span,
    close_pauses,
    find_repetitions,
    likeness,
    marked_repetitions,
    movement_of,
)
from modiffae.errors import ModiffaeError
from modiffae.model.trained import Trained
from modiffae.motion import Array

_PLAINLY_ONE = 0.55  # a short clip this like a known movement is not searched for more
_LEAST_EXPLAINED = 0.5  # of all that moves in a recording, the share in familiar repetitions
_STILL = 0.08  # metres a second, below which a body only sways


@dataclass(frozen=True, eq=False)
class Read:
    """One clip as the model reads it."""

    clip: Clip  # on the usual side
    mirrored: bool
    doubt: str  # why it is unfamiliar; empty if it is not
    z: Array  # (latent,)
    codes: Array  # (attributes,)
    confidences: Array  # (attributes,)


@dataclass(frozen=True, eq=False)
class Repetition:
    span: Span
    placement: Placement
    read: Read


@dataclass(frozen=True, eq=False)
class Recording:
    person: Person
    repetitions: list[Repetition]
    doubt: str  # why it is unfamiliar as a whole


@torch.inference_mode()
def read_clips(model: Trained, clips: Sequence[Clip]) -> list[Read]:
    if not clips:
        return []
    verdicts = [model.atlas.judge(model.body, clip) for clip in clips]
    turned = [
        model.body.mirror(clip) if mirrored else clip
        for clip, (mirrored, _) in zip(clips, verdicts, strict=True)
    ]
    z = model.network.encode(model.network.features(turned))
    codes, confidences = (each.double().cpu().numpy() for each in model.network.heads.read(z))
    return [
        Read(turned[at], *verdicts[at], z[at].cpu().numpy(), codes[at], confidences[at])
        for at in range(len(clips))
    ]


def read_recordings(
    model: Trained, people: Sequence[Person], spans: Sequence[list[Span]], windows: Sequence[Span]
) -> list[Recording]:
    """Read each person's `spans`, all in one batch, and judge each within its window."""
    placed = [
        [model.body.place(person.points[start:end], person.motion.rate) for start, end in own]
        for person, own in zip(people, spans, strict=True)
    ]
    reads = iter(read_clips(model, [clip for own in placed for clip, _ in own]))
    recordings = []
    for person, own, places, window in zip(people, spans, placed, windows, strict=True):
        repetitions = [
            Repetition(span, placement, next(reads))
            for span, (_, placement) in zip(own, places, strict=True)
        ]
        recordings.append(Recording(person, repetitions, _doubt(person, repetitions, window)))
    return recordings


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


def _doubt(person: Person, repetitions: list[Repetition], window: Span) -> str:
    familiar = [one.span for one in repetitions if not one.read.doubt]
    if not familiar:
        return repetitions[0].read.doubt
    if familiar == [window] or marked_repetitions(person.motion.events, 1e3, 10**9):
        return ""
    stride = max(1, round(person.motion.rate / 10))
    frames = np.arange(window[0], window[1], stride)
    speed = length(np.diff(person.points[frames], axis=0)).mean(1) * person.motion.rate / stride
    moving = np.maximum(speed - _STILL, 0)
    explained = sum(
        moving[(frames[1:] >= start) & (frames[1:] < end)].sum() for start, end in familiar
    )
    if explained < _LEAST_EXPLAINED * moving.sum():
        return "most of its movement is unlike any that the model was trained on"
    return ""

"""What a model makes of a recording: its repetitions, and the attributes of each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from modiffae.body.geometry import length
from modiffae.body.placement import Clip, Placement
from modiffae.body.recognition import Person
from modiffae.data.repetitions import (
    Span,
    marked_repetitions,
)
from modiffae.model.trained import Trained
from modiffae.motion import Array

_SURE = 0.85
_RESEMBLES = 0.6
_CONTRADICTS = 0.25  # of the best resemblance, below which that to the heads' reading is too slight
_LEAST_EXPLAINED = 0.5  # of all that moves in a recording, the share in familiar repetitions
_MOSTLY_UNLIKE = "most of its movement is unlike any that the model was trained on"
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
    window: Span  # the frames that were looked at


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
    reads = [
        Read(turned[at], *verdicts[at], z[at].cpu().numpy(), codes[at], confidences[at])
        for at in range(len(clips))
    ]
    return [_second_opinion(model, read) for read in reads]


def _second_opinion(model: Trained, read: Read) -> Read:
    """Heads guess wildly at a posture that they never saw, where the movement alone still tells.

    It is asked about the attribute with the most values, which names the movement.
    """
    combinations = model.guide.combinations
    if not any(combinations.counts):
        return read
    at = int(np.argmax(combinations.counts))
    if not read.doubt and read.confidences[at] > _SURE:
        return read
    shares = model.atlas.resemblance(model.body, read.clip)
    values = combinations.usual[:, at]
    contradicts = shares[values == read.codes[at]].max(initial=0) < _CONTRADICTS * shares.max()
    codes = read.codes.copy()
    codes[at] = values[shares.argmax()]
    if shares.max() < _RESEMBLES or np.isnan(codes[at]) or not (read.doubt or contradicts):
        return read
    if not read.doubt and model.atlas.clearly_familiar(model.body, read.clip):
        confidences = np.where(codes == read.codes, read.confidences, shares.max())
        return replace(read, codes=codes, confidences=confidences)
    like = f"{model.attributes[at].name}={model.attributes[at].label(codes[at])}"
    doubt = f"it resembles {like}, but in a posture or range that the model was not trained on"
    return replace(read, doubt=doubt, codes=codes)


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
        doubt = _doubt(person, repetitions, window)
        recordings.append(Recording(person, repetitions, doubt, window))
    return recordings


def _doubt(person: Person, repetitions: list[Repetition], window: Span) -> str:
    familiar = [one.span for one in repetitions if not one.read.doubt]
    if not familiar:
        return Counter(one.read.doubt for one in repetitions).most_common(1)[0][0]
    if 2 * len(familiar) < len(repetitions):
        return _MOSTLY_UNLIKE
    if familiar == [window] or marked_repetitions(
        person.motion.events, person.motion.rate, person.motion.frames
    ):
        return ""
    stride = max(1, round(person.motion.rate / 10))
    frames = np.arange(window[0], window[1], stride)
    speed = length(np.diff(person.points[frames], axis=0)).mean(1) * person.motion.rate / stride
    moving = np.maximum(speed - _STILL, 0)
    explained = sum(
        moving[(frames[1:] >= start) & (frames[1:] < end)].sum() for start, end in familiar
    )
    if explained < _LEAST_EXPLAINED * moving.sum():
        return _MOSTLY_UNLIKE
    return ""

"""What a model makes of a recording's repetitions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import torch

from modiffae.body.binding import Binding, Span
from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.cleanup.feet import stand_in_place
from modiffae.features.clip import Clip
from modiffae.features.descriptors import ARM_POINTS
from modiffae.features.route import Route, split_route
from modiffae.features.seated import Shift, from_standing, rests_low
from modiffae.model.novelty import CLEARLY, Verdict
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.segments.repetitions import marked_repetitions

_LEAST_EXPLAINED = 0.5  # of all that moves in a recording, the share in familiar repetitions
_MOSTLY_UNLIKE = "most of its movement is unlike any that the model was trained on"
_SWAYING = 0.08  # metres a second


@dataclass(frozen=True, eq=False)
class EncodedClip:
    clip: Clip  # on the usual side, and begun standing
    mirrored: bool
    shift: Shift | None  # if it was recorded from its low point
    novelty: float  # familiar up to 1
    rejection_reason: str  # why it is unfamiliar; empty if it is not
    unknown_parts: tuple[str, ...]  # those of `clip` that the model cannot speak for
    z: Array  # (latent,)
    # For each attribute, the chances (values,) of its categories, or its place (1,) on a scale.
    predictions: tuple[Array, ...]
    codes: Array  # (attributes,)

    @property
    def unknown_points(self) -> Array:
        return _points_of(self.clip, self.unknown_parts)


@dataclass(frozen=True, eq=False)
class Repetition:
    span: Span
    route: Route
    encoded: EncodedClip

    def put_back(self, body: Body, clip: Clip, source: Array, same_movement: bool = True) -> Array:
        """The points of an edited `clip` on this repetition's side, route and spot in `source`."""
        points = (clip.mirrored(body) if self.encoded.mirrored else clip).points
        if self.encoded.shift and same_movement:
            points = self.encoded.shift.undo(body, points)
        return stand_in_place(
            body.showing(clip.seen), self.route.apply(points), source[slice(*self.span)]
        )


@dataclass(frozen=True, eq=False)
class Recording:
    binding: Binding
    repetitions: list[Repetition]
    rejection_reason: str  # why it is unfamiliar as a whole
    window: Span  # the frames that were looked at


def encode(model: Trained, binding: Binding, spans: Sequence[Span], window: Span) -> Recording:
    """Read the repetitions at `spans` in one batch, and judge them within their `window`."""
    split = [
        split_route(model.body, binding.points[slice(*span)], binding.motion.rate, binding)
        for span in spans
    ]
    encoded = encode_clips(model, [clip for clip, _ in split])
    repetitions = [
        Repetition(span, route, one)
        for span, (_, route), one in zip(spans, split, encoded, strict=True)
    ]
    return Recording(
        binding, repetitions, _rejection_reason(model, binding, repetitions, window), window
    )


@torch.inference_mode()
def encode_clips(model: Trained, clips: Sequence[Clip]) -> list[EncodedClip]:
    if not clips:
        return []
    judged = [_judge(model, clip) for clip in clips]
    trusted = [
        replace(clip, absent=~clip.seen | _points_of(clip, verdict.unknown_parts))
        for clip, verdict, _ in judged
    ]
    z = model.network.encode(model.network.features(trusted))
    outputs = [each.double().cpu().numpy() for each in model.network.heads.predictions(z)]
    likeliest = zip(outputs, model.labels.categorical, strict=True)
    codes = np.array([each.argmax(1) if named else each[:, 0] for each, named in likeliest], float)
    codes = codes.reshape(len(outputs), len(clips)).T
    return [
        EncodedClip(
            clip,
            verdict.mirrored,
            shift,
            verdict.novelty,
            verdict.rejection_reason,
            verdict.unknown_parts,
            z[at].cpu().numpy(),
            tuple(each[at] for each in outputs),
            codes[at],
        )
        for at, (clip, verdict, shift) in enumerate(judged)
    ]


def _judge(model: Trained, clip: Clip) -> tuple[Clip, Verdict, Shift | None]:
    """`clip` in the form that is most like the training clips."""
    body = model.body
    options: list[tuple[Clip, Shift | None]] = [(clip, None)]
    if rests_low(body, clip.points):
        options.append(from_standing(body, clip))
    judged = ((own, model.novelty.judge(body, own), shift) for own, shift in options)
    clip, verdict, shift = min(judged, key=lambda each: each[1].novelty)
    return clip.mirrored(body) if verdict.mirrored else clip, verdict, shift


def _points_of(clip: Clip, parts: Sequence[str]) -> Array:
    points = np.zeros(clip.points.shape[1], bool)
    points[[at for name in parts for at in ARM_POINTS[name]]] = True
    return points


def _rejection_reason(
    model: Trained, binding: Binding, repetitions: list[Repetition], window: Span
) -> str:
    motion = binding.motion
    familiar = [one for one in repetitions if not one.encoded.rejection_reason]
    if not familiar:
        return Counter(one.encoded.rejection_reason for one in repetitions).most_common(1)[0][0]
    if [one.span for one in familiar] == [window] or _holds_a_set(model, familiar):
        return ""
    if 2 * len(familiar) < len(repetitions):
        return _MOSTLY_UNLIKE
    if marked_repetitions(motion.events, motion.rate, motion.frames):
        return ""
    stride = max(1, round(motion.rate / 10))
    frames = np.arange(window[0], window[1], stride)
    steps = length(np.diff(binding.points[frames][:, binding.seen], axis=0)).mean(1)
    moving = np.maximum(steps * motion.rate / stride - _SWAYING, 0)
    explained = sum(
        moving[(frames[1:] >= start) & (frames[1:] < end)].sum()
        for start, end in (one.span for one in familiar)
    )
    return _MOSTLY_UNLIKE if explained < _LEAST_EXPLAINED * moving.sum() else ""


def _holds_a_set(model: Trained, familiar: list[Repetition]) -> bool:
    """Whether a clearly familiar movement is repeated at once, which seldom happens by chance."""
    return any(
        first.span[1] == second.span[0]
        and max(first.encoded.novelty, second.encoded.novelty) < CLEARLY
        and first.encoded.mirrored == second.encoded.mirrored
        and (first.encoded.codes == second.encoded.codes)[model.names_movement].all()
        for first, second in pairwise(familiar)
    )

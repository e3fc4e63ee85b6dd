"""What a model makes of a recording's repetitions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from modiffae.body.binding import Binding, Span
from modiffae.body.body import Body
from modiffae.cleanup.feet import stand_in_place
from modiffae.editing.rejecting import out_of_sight, rejection_reason, without_gestures
from modiffae.features.clip import Clip
from modiffae.features.descriptors import ARM_POINTS
from modiffae.features.route import Route, split_route
from modiffae.features.seated import Shift, from_standing, rests_low
from modiffae.features.sides import keyframes, working_side
from modiffae.model.novelty import CLEARLY, Verdict
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.segments.joining import Edited
from modiffae.segments.partial import NEIGHBOURS
from modiffae.segments.timeline import Timeline

_FEW = 0.35  # of a set; a side that more are done on is believed


@dataclass(frozen=True, eq=False)
class EncodedClip:
    clip: Clip  # on the usual side, and begun standing
    verdict: Verdict
    shift: Shift | None  # if it was recorded from its low point
    z: Array  # (latent,)
    # For each attribute, the chances (values,) of its categories, or its place (1,) on a scale.
    predictions: tuple[Array, ...]
    codes: Array  # (attributes,)

    @property
    def rejection_reason(self) -> str:
        """Why it is unfamiliar; empty if it is not."""
        return self.verdict.rejection_reason

    @property
    def unknown_points(self) -> Array:
        return _points_of(self.clip, self.verdict.unknown_parts)


@dataclass(frozen=True, eq=False)
class Segment:
    """A repetition or a stride."""

    span: Span
    encoded: EncodedClip

    @property
    def partial(self) -> bool:
        """Whether it shows too little of its movement to be judged."""
        return False

    def moved(self, frames: int) -> Self:
        return replace(self, span=(self.span[0] + frames, self.span[1] + frames))

    def rejected(self, reason: str) -> Self:
        """Unfamiliar for that `reason`, if there is one and it has none of its own."""
        if not reason or self.encoded.rejection_reason:
            return self
        verdict = replace(self.encoded.verdict, rejection_reason=reason)
        return replace(self, encoded=replace(self.encoded, verdict=verdict))

    def lies_in(self, frames: Span) -> bool:
        """By its middle."""
        return 2 * frames[0] <= sum(self.span) < 2 * frames[1]


@dataclass(frozen=True, eq=False)
class Repetition(Segment):
    timeline: Timeline
    route: Route

    @property
    def partial(self) -> bool:
        return self.timeline.partial

    def put_back(self, body: Body, clip: Clip, mirrored: bool, same_movement: bool) -> Edited:
        """An edited `clip` on this repetition's route and spot, with its holds."""
        points = (clip.mirrored(body) if mirrored else clip).points
        if self.encoded.shift and same_movement:
            points = self.encoded.shift.undo(body, points)
        points = stand_in_place(
            body.showing(clip.seen), self.route.apply(points), self.timeline.points
        )
        points, times = self.timeline.restore(body, points)
        return Edited(self.span, points, self.span[0] + times)


@dataclass(frozen=True, eq=False)
class Recording:
    binding: Binding
    repetitions: Sequence[Segment]  # or strides
    rejection_reason: str  # why it is unfamiliar as a whole
    window: Span  # the frames that were looked at

    @property
    def explained(self) -> float:
        """The share of the window that lies in familiar repetitions."""
        spans = [one.span for one in self.repetitions if not one.encoded.rejection_reason]
        return float(np.diff(spans).sum() / np.diff(self.window)[0])

    def within(self, frames: Span) -> "Recording":
        return replace(self, repetitions=[one for one in self.repetitions if one.lies_in(frames)])


def encode(model: Trained, binding: Binding, spans: Sequence[Span], window: Span) -> Recording:
    """Read the repetitions at `spans` in one batch, and judge them within their `window`."""
    body, rate = model.body, binding.motion.rate
    recorded = [binding.points[slice(*span)] for span in spans]
    options = [
        (at, timeline, *split_route(body, timeline.points, rate, binding))
        for at, (start, end) in enumerate(spans)
        for timeline in Timeline.options(
            body,
            recorded[at],
            rate,
            earlier=recorded[-NEIGHBOURS - 1 : -1] if end == binding.in_view[1] else (),
            later=recorded[1 : NEIGHBOURS + 1] if start == binding.in_view[0] else (),
        )
    ]
    chosen: dict[int, tuple[Repetition, Clip]] = {}
    encoded = encode_clips(model, [clip for _, _, clip, _ in options])
    for (at, timeline, clip, route), one in zip(options, encoded, strict=True):
        # A hold stays in the clip only for a model that knows the movement with it.
        if (
            at not in chosen
            or one.verdict.novelty < CLEARLY * chosen[at][0].encoded.verdict.novelty
        ):
            chosen[at] = Repetition(spans[at], one, timeline, route), clip
    repetitions, read = [], []
    agreed = _agreeing_on_sides(model, [(one.encoded, clip) for one, clip in chosen.values()])
    verdicts = without_gestures([one.verdict for one in agreed])
    for (repetition, _), one, verdict in zip(chosen.values(), agreed, verdicts, strict=True):
        verdict = out_of_sight(body, binding, repetition.span, verdict)
        repetitions.append(replace(repetition, encoded=replace(one, verdict=verdict)))
        read.append((repetition.span, verdict, one.codes))
    return Recording(binding, repetitions, rejection_reason(model, binding, read, window), window)


def _agreeing_on_sides(model: Trained, read: list[tuple[EncodedClip, Clip]]) -> list[EncodedClip]:
    """The few repetitions of a movement that seem to be on the other side are read again on the
    set's, unless a limb plainly says otherwise. A poor one may look like anything."""
    agreed = [one for one, _ in read]
    movements = np.array([one.codes[model.names_movement] for one in agreed])
    mirrored = np.array([one.verdict.mirrored for one in agreed])
    if mirrored.all() or not mirrored.any():
        return agreed
    limbs = working_side(model.body, np.array([keyframes(clip.points) for _, clip in read]))
    for at, (one, clip) in enumerate(read):
        peers = (movements == movements[at]).all(1)
        if (mirrored[peers] == mirrored[at]).mean() < _FEW and limbs[at] * limbs[peers].sum() >= 0:
            [again] = encode_clips(model, [clip], not one.verdict.mirrored)
            agreed[at] = one if again.rejection_reason else again
    return agreed


def encode_clips(
    model: Trained, clips: Sequence[Clip], mirrored: bool | None = None
) -> list[EncodedClip]:
    """`mirrored` says which side they are done on, if that is known."""
    if not clips:
        return []
    judged = [_judge(model, clip, mirrored) for clip in clips]
    trusted = [
        replace(clip, absent=~clip.seen | _points_of(clip, verdict.unknown_parts))
        for clip, verdict, _ in judged
    ]
    z, outputs = model.network.read(trusted)
    likeliest = zip(outputs, model.labels.categorical, strict=True)
    codes = np.array([each.argmax(1) if named else each[:, 0] for each, named in likeliest], float)
    codes = model.with_speeds(codes.reshape(len(outputs), len(clips)).T, clips)
    return [
        EncodedClip(clip, verdict, shift, z[at], tuple(each[at] for each in outputs), codes[at])
        for at, (clip, verdict, shift) in enumerate(judged)
    ]


def _judge(model: Trained, clip: Clip, mirrored: bool | None) -> tuple[Clip, Verdict, Shift | None]:
    """`clip` in the form that is most like the training clips."""
    body = model.body
    options: list[tuple[Clip, Shift | None]] = [(clip, None)]
    if not clip.cyclic and rests_low(body, clip.points):
        options.append(from_standing(body, clip))
    judged = ((own, model.novelty.judge(body, own, mirrored), shift) for own, shift in options)
    clip, verdict, shift = min(judged, key=lambda each: each[1].novelty)
    return clip.mirrored(body) if verdict.mirrored else clip, verdict, shift


def _points_of(clip: Clip, parts: Sequence[str]) -> Array:
    points = np.zeros(clip.points.shape[1], bool)
    points[[at for name in parts for at in ARM_POINTS[name]]] = True
    return points

"""Why a repetition, or a whole recording, is not one that the model can speak for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from modiffae.body.binding import Binding, Span
from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.body.human.anatomy import INDEX, LEG_JOINTS
from modiffae.features.descriptors import ARM_POINTS, LEGS, WHOLE
from modiffae.model.novelty import CLEARLY, Verdict
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.segments.events import marks_of, overlapping
from modiffae.segments.repetitions import JOINED_SECONDS

Read = tuple[Span, Verdict, Array]  # a repetition, with its codes (attributes,)
_LEAST_EXPLAINED = 0.5  # of all that moves in a recording, the share in familiar repetitions
_MOSTLY_UNLIKE = "most of its movement is unlike any that the model was trained on"
_SWAYING = 0.08  # metres a second
_SET = 4  # repetitions
_MOST_GUESSED = 1 / 3  # of a repetition
_SHOWN_BY = {LEGS: [INDEX[name] for name in LEG_JOINTS]} | {
    name: points[:2] for name, points in ARM_POINTS.items()
}


def out_of_sight(body: Body, binding: Binding, span: Span, verdict: Verdict) -> Verdict:
    """The `verdict` on `span`, overruled if gaps hide what carries the movement."""
    if binding.guessed is None:
        return verdict
    shares = binding.guessed[slice(*span)].mean(0)
    if WHOLE not in verdict.carriers:
        # A limb that seems idle may only be unseen, so any counts if the rest explains nothing.
        parts = _SHOWN_BY if verdict.rejection_reason else verdict.carriers
        telling = np.isin(
            range(body.size), [at for name in parts for at in _SHOWN_BY.get(name, ())]
        )
        if verdict.mirrored:
            telling[np.array(body.pairs)] = telling[np.array(body.pairs)[:, ::-1]]
        shares = shares * telling
    if shares.max() <= _MOST_GUESSED:
        return verdict
    return replace(
        verdict,
        rejection_reason=f"the {body.names[shares.argmax()]} is hidden for {shares.max():.0%} of "
        "the movement, and what is left cannot show it",
    )


def without_gestures(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """One movement of other limbs in the middle of a set is a wipe of the brow, whichever exercise
    it may resemble."""
    judged = list(verdicts)
    for at, own in enumerate(verdicts[1:-1] if len(verdicts) >= _SET else (), 1):
        others = [*verdicts[:at][-_SET:], *verdicts[at + 1 : at + 1 + _SET]]
        if not own.rejection_reason and not any(
            set(own.carriers) & set(one.carriers) for one in others
        ):
            judged[at] = replace(own, rejection_reason="it is no part of the set around it")
    return judged


def rejection_reason(model: Trained, binding: Binding, read: Sequence[Read], window: Span) -> str:
    """For the recording as a whole; empty if it is familiar."""
    familiar = [one for one in read if not one[1].rejection_reason]
    spans = [span for span, _, _ in familiar]
    if not familiar:
        return Counter(verdict.rejection_reason for _, verdict, _ in read).most_common(1)[0][0]
    if spans == [window] or _holds_a_set(model, familiar, binding.motion.rate):
        return ""
    if 2 * len(familiar) < len(read):
        return _MOSTLY_UNLIKE
    marked = [(window[0] + start, window[0] + end) for start, end in marks_of(binding, window)]
    if marked and all(overlapping(spans, each) for each in marked):
        return ""
    rate = binding.motion.rate
    stride = max(1, round(rate / 10))
    frames = np.arange(window[0], window[1], stride)
    steps = length(np.diff(binding.points[frames][:, binding.seen], axis=0)).mean(1)
    moving = np.maximum(steps * rate / stride - _SWAYING, 0)
    explained = sum(
        moving[(frames[1:] >= start) & (frames[1:] < end)].sum() for start, end in spans
    )
    return _MOSTLY_UNLIKE if explained < _LEAST_EXPLAINED * moving.sum() else ""


def _holds_a_set(model: Trained, familiar: Sequence[Read], rate: float) -> bool:
    """Whether a clearly familiar movement is repeated at once, which seldom happens by chance."""
    return any(
        next_span[0] - span[1] < round(JOINED_SECONDS * rate)
        and max(verdict.novelty, next_verdict.novelty) < CLEARLY
        and verdict.mirrored == next_verdict.mirrored
        and (codes == next_codes)[model.names_movement].all()
        for (span, verdict, codes), (next_span, next_verdict, next_codes) in pairwise(familiar)
    )

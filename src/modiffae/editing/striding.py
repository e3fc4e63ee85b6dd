"""What a model makes of a recording's strides."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from modiffae.body.binding import Binding, Span
from modiffae.editing.encoding import EncodedClip, Recording, Segment, encode_clips
from modiffae.editing.rejecting import out_of_sight
from modiffae.features.gait import Gait, gait_of
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.segments.strides import NO_STRIDES, Walk, even_cuts

_AVERAGED = 8  # strides that are read and edited together, at most
_SIDED = 6  # the same, to tell a limp's side
_SWITCHING = 6.0  # the logarithm of the odds that strides must give for a change of gait


@dataclass(frozen=True, eq=False)
class Stride(Segment):
    """It is `encoded` together with its neighbours of the same gait, as their mean."""

    walk: Walk
    number: int  # in that walk

    @property
    def partial(self) -> bool:
        """The first after standing, or the last before it."""
        return self.number not in range(*self.walk.steady(0, self.walk.count))

    def follows(self, other: "Stride") -> bool:
        return self.walk is other.walk and self.number == other.number + 1


def read_strides(
    model: Trained, binding: Binding, walks: Sequence[Walk], window: Span
) -> Recording:
    if not walks:
        return Recording(binding, [], NO_STRIDES, window)
    side = _lame_side(model, walks)
    strides = []
    for walk in walks:
        cuts = _cuts(model, walk, side < 0)
        clips = [walk.clips(walk.steady(*pair))[0] for pair in pairwise(cuts)]
        read = encode_clips(model, clips, side < 0)
        for one, (first, last) in zip(read, pairwise(cuts), strict=True):
            span = walk.spans[first][0], walk.spans[last - 1][1]
            verdict = out_of_sight(model.body, binding, span, one.verdict)
            one = replace(one, verdict=replace(verdict, one_sided=bool(side)))
            strides += [Stride(walk.spans[at], one, walk, at) for at in range(first, last)]
    reasons = [one.encoded.rejection_reason for one in strides]
    return Recording(binding, strides, reasons[0] if all(reasons) else "", window)


def _lame_side(model: Trained, walks: Sequence[Walk]) -> int:
    """1 for the model's usual side, -1 for the other, and 0 if nothing reads as a limp. One leg
    ails throughout, though it may not always show."""
    if not model.novelty.mirrors.any():
        return 0
    clips = [clip for walk in walks for clip in walk.clips(even_cuts(0, walk.count, _SIDED))]
    read = encode_clips(model, clips)
    limps = model.novelty.mirrors[model.labels.nearest(np.array([one.codes for one in read]))]
    votes = [one.verdict.one_sided * (-1 if one.verdict.mirrored else 1) for one in read]
    return int(np.sign(limps @ np.array(votes)))


def _cuts(model: Trained, walk: Walk, mirrored: bool) -> Array:
    """Between groups of strides that read alike. A first or last stride beside standing is like no
    gait, so it has no say."""
    if walk.count <= 2 or walk.bout.loop:
        return even_cuts(0, walk.count, max(_AVERAGED, bool(walk.bout.loop) * walk.count))
    read = encode_clips(model, walk.clips(np.arange(walk.count + 1)), mirrored)
    refused = np.array([bool(one.rejection_reason) for one in read], int)
    chances = [np.where(np.eye(2)[refused], 0.98, 0.02)] + [
        np.array([one.predictions[at] for one in read])
        for at in np.flatnonzero(model.labels.categorical)
    ]
    for own in chances:
        own[[0, -1]] **= np.array(walk.bout.under_way)[:, None]
    states = np.column_stack([viterbi(np.log(own + 1e-9)) for own in chances])
    changes = [0, *(1 + np.flatnonzero(np.diff(states, axis=0).any(1))), walk.count]
    return np.unique(np.concatenate([even_cuts(*pair, _AVERAGED) for pair in pairwise(changes)]))


def viterbi(gains: Array) -> Array:
    """(strides,): the states with most `gains` (strides, states), less a price on changes."""
    totals = gains.copy()
    for before, own in pairwise(totals):
        own += np.maximum(before, before.max() - _SWITCHING)
    states = [int(totals[-1].argmax())]
    for own in totals[-2::-1]:
        stays = own[states[-1]] >= own.max() - _SWITCHING
        states.append(states[-1] if stays else int(own.argmax()))
    return np.array(states[::-1])


def groups_of(strides: Sequence[Stride]) -> list[tuple[EncodedClip, list[Stride]]]:
    return [(read, list(own)) for read, own in groupby(strides, lambda one: one.encoded)]


def gait_in(segments: Sequence[Segment]) -> Gait | None:
    """Of the steady strides among `segments`, if there are any."""
    strides = [one for one in segments if isinstance(one, Stride)]
    clips, counts = [], []
    for _, own in groups_of([one for one in strides if not one.partial] or strides):
        walk, cuts = own[0].walk, [own[0].number, own[-1].number + 1]
        clips += walk.clips(cuts)
        counts.append(np.ptp(walk.borders[cuts]))
    return gait_of(strides[0].walk.body, clips, np.array(counts)) if strides else None

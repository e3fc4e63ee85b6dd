"""The new stride for each group of a walk's own: its pose, its length and its speed."""

from collections.abc import Iterator, Sequence

import numpy as np

from modiffae.editing.direction import Direction
from modiffae.editing.editors import choose_editor
from modiffae.editing.plan import Plan
from modiffae.editing.request import Request
from modiffae.editing.striding import Stride, groups_of
from modiffae.features.clip import Clip
from modiffae.features.gait import speed_of
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.segments.pacing import Restriding

VARIATION = 0.65  # of a stride's departure from its neighbours' mean, which stays in another gait
_SLOWEST = 0.25  # of the source's speed, however strong the edit


def edited_strides(
    model: Trained, plan: Plan, request: Request, strength: float
) -> Iterator[Restriding]:
    """For each stretch of consecutive strides in the `plan`."""
    groups = [
        own for _, own in groups_of([one for one in plan.repetitions if isinstance(one, Stride)])
    ]
    firsts = np.cumsum([0, *map(len, groups[:-1])]).tolist()
    read, direction, body = [plan.clips[at] for at in firsts], plan.direction[firsts], model.body
    editor = choose_editor(model, request.editor, direction)
    edited = editor.edit(model, read, direction, strength, False)
    before = [one.clip.mirrored(body) if one.verdict.mirrored else one.clip for one in read]
    after = [
        clip.mirrored(body) if plan.mirrored[at] else clip
        for clip, at in zip(edited, firsts, strict=True)
    ]
    speeds = _speeds_asked(model, before, direction.asked, strength)
    if direction.examples:
        lengths, another = np.array([one.travel for one in after]), not direction.examples.unlike
    else:
        lengths, another = (
            _lengths(model, before, direction, strength),
            not direction.same_movement.all(),
        )
    variation = 1 - (1 - direction.inherited * (VARIATION if another else 1)) * min(strength, 1)
    if "legs" in plan.kept:
        speeds, lengths, variation = speeds * np.nan, np.array([one.travel for one in before]), 1
    apart = [at for at in range(1, len(groups)) if not groups[at][0].follows(groups[at - 1][-1])]
    for own in map(slice, [0, *apart], [*apart, len(groups)]):
        cuts = np.array(
            [*(group[0].number for group in groups[own]), groups[own][-1][-1].number + 1]
        )
        walk = groups[own][0][0].walk
        yield Restriding(
            walk, cuts, before[own], after[own], speeds[own], variation, strength, lengths[own]
        )


def _lengths(
    model: Trained, before: Sequence[Clip], direction: Direction, strength: float
) -> Array:
    """(clips,): metres, of the new strides."""
    assert model.stride_lengths
    own = np.log([one.travel for one in before])
    usual, wanted = (
        model.labels.design_matrix(codes) @ model.stride_lengths.effects
        for codes in (direction.source, direction.target)
    )
    wanted += np.where(direction.same_movement, 1, model.stride_lengths.own) * (own - usual)
    return np.asarray(np.exp(own + strength * (wanted - own)))


def _speeds_asked(model: Trained, before: Sequence[Clip], asked: Array, strength: float) -> Array:
    """(clips,): reference metres a second, from the codes `asked` (clips, attributes)."""
    for at in np.flatnonzero(model.is_speed & np.isfinite(asked).all(0)):
        one, own = model.attributes[at], np.array([speed_of(clip) for clip in before])
        wanted = np.array([one.label(code) for code in asked[:, at]]) / model.speeds[one.name]
        return np.asarray(
            np.maximum(own + strength * (wanted - own), _SLOWEST * own) / before[0].metres
        )
    return np.full(len(before), np.nan)

"""An edit of a walk or run, from its strides to the motion that is written."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from modiffae.body.binding import Binding
from modiffae.body.body import Body
from modiffae.body.timing import sample_at
from modiffae.cleanup.checks import Intent, Walking, checked
from modiffae.cleanup.jerks import peaks
from modiffae.cleanup.keeping import STEPS, TIMING
from modiffae.cleanup.repair import clean_up_walk
from modiffae.editing.direction import Direction
from modiffae.editing.editors import choose_editor
from modiffae.editing.encoding import Recording, Segment, encode_clips
from modiffae.editing.outcome import Attempt
from modiffae.editing.plan import Plan
from modiffae.editing.request import Request
from modiffae.editing.striding import Stride, groups_of, read_strides
from modiffae.features.clip import Clip
from modiffae.features.gait import speed_of
from modiffae.features.route import in_space
from modiffae.features.stance import sweep_of
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.segments.laying import lay
from modiffae.segments.pacing import Restriding, pace
from modiffae.segments.splicing import Spliced, Steps, events_after, splice
from modiffae.segments.strides import Walk

VARIATION = 0.65  # of a stride's departure from its neighbours' mean, which stays in another gait
_SLOWEST = 0.25  # of the source's speed, however strong the edit


def attempt_walk(
    model: Trained, before: Recording, plan: Plan, request: Request, strength: float
) -> Attempt:
    binding = before.binding
    stretches = [
        new_steps(edit, plan.kept) for edit in _edited_strides(model, plan, request, strength)
    ]
    spliced = splice(binding, stretches)
    walking = _what_to_check(binding, stretches, spliced)
    intent = Intent((), strength, mapping=request.selection.mapping, walking=walking)
    motion, checks = checked(model.body, binding, spliced.posed, intent)
    motion = replace(motion, events=events_after(binding, motion.events, stretches, spliced.spans))
    after = _read_again(model, before, stretches, spliced)
    # Steps are added or dropped, so each stride is judged by the one now in its place.
    middles = [sum(spliced.moved(one.span)) // 2 for one in plan.repetitions]
    places = np.searchsorted([one.span[0] for one in after.repetitions], middles, "right") - 1
    notes = [*_what_gave(stretches, plan), *_beyond_training(model, plan)]
    return Attempt(motion, after, checks, strength, [after.repetitions[at] for at in places], notes)


def new_steps(edit: Restriding, kept: frozenset[str] = frozenset()) -> Steps:
    pacing = pace(edit, STEPS in kept, TIMING in kept)
    laid = lay(edit, pacing)
    points = clean_up_walk(edit, laid, pacing.reach, kept)
    # A loop that came without its first frame again goes back without it.
    spare = edit.loops and edit.walk.bout.loop == edit.walk.bout.span[1]
    settled = (1 - edit.variation) / (1 - VARIATION) * (not kept - {TIMING, STEPS})
    return Steps(edit, pacing, laid, points[: len(points) - spare], settled)


def _edited_strides(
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
    variation = 1 - (1 - VARIATION) * min(strength, 1) * another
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


def _what_to_check(binding: Binding, stretches: Sequence[Steps], spliced: Spliced) -> Walking:
    floors = np.zeros((len(binding.points), 3)), np.zeros((len(spliced.gained), 3))
    for one, (start, end) in zip(stretches, spliced.spans, strict=True):
        walk, frames = one.edit.walk, one.edit.frames[: np.ptp(one.span)]
        floors[0][slice(*one.span)] = in_space(walk.belt[frames], walk.floor[frames])
        floors[1][start:end] = in_space(one.laid.belt, one.laid.floor)[: end - start]
    old, new = (
        np.max([_briskness(stretches[0].edit.walk.body, clip) for clip in clips], 0)
        for clips in (
            [clip for one in stretches for clip in one.edit.before],
            [clip for one in stretches for clip in one.edit.after],
        )
    )
    spans = [one.span for one in stretches], spliced.spans
    begun, going = stretches[0].edit.open_ends[0], stretches[-1].edit.open_ends[1]
    before, after = (slice(own[0][0] * begun, own[-1][1] if going else None) for own in spans)
    return Walking(
        spans,
        (before, after),
        floors,
        float(max(*new / old, 1)),
        not any(
            one.pacing.gives_route or one.edit.walk.in_place or one.edit.loops for one in stretches
        ),
    )


def _briskness(body: Body, stride: Clip) -> list[float]:
    """Its peaks of acceleration, and its speed, which a corner turns into another."""
    return [*peaks(stride.points, stride.rate), sweep_of(body, stride.points)[1] / stride.seconds]


def _read_again(
    model: Trained, before: Recording, stretches: Sequence[Steps], spliced: Spliced
) -> Recording:
    """The result, cut by the phase that its steps were laid with."""
    binding, window = before.binding, spliced.moved(before.window)
    in_view = spliced.moved(binding.in_view)
    edited = replace(binding, points=spliced.posed.points, in_view=in_view, guessed=None)
    if binding.grounding is not None:
        edited = replace(edited, grounding=sample_at(binding.grounding, spliced.posed.times))
    walks = dict.fromkeys(one.walk for one in before.repetitions if isinstance(one, Stride))
    bouts = [spliced.bout_after(walk.bout) for walk in walks]
    if whole := [bout for bout in bouts if np.ptp(bout.phase) > 0.9]:
        return read_strides(
            model, edited, [Walk.along(model.body, edited, one) for one in whole], window
        )
    # Too little of the route is left for one of the new strides, so that is read as it was made.
    [made] = encode_clips(model, [stretches[0].edit.after[0]])
    return Recording(edited, [Segment(window, made)], made.rejection_reason, window)


def _what_gave(stretches: Sequence[Steps], plan: Plan) -> Iterator[str]:
    walk = stretches[0].edit.walk
    if giving := [one for one in stretches if one.pacing.gives_route and "legs" not in plan.kept]:
        old = sum(np.ptp(one.edit.walk.distance[one.edit.frames]) for one in giving)
        new = sum(np.abs(np.diff(one.laid.route)).sum() for one in giving)
        kept = " and the ".join(sorted(plan.kept & {STEPS, TIMING})) or "loop"
        yield (
            f"to keep the {kept}, the route is {new * walk.metres:.1f} m long, not "
            f"{old * walk.metres:.1f} m, and ends elsewhere"
        )
    if moving := [one for one in stretches if one.edit.walk.in_place]:
        speed = np.abs(np.diff(moving[0].laid.route)).mean() * walk.rate * walk.metres
        yield f"it stays in place, on a floor that moves at {speed:.2f} m/s"


def _beyond_training(model: Trained, plan: Plan) -> Iterator[str]:
    unseen = ~model.labels.members(plan.direction.target).any(1) & plan.direction.changed.any(1)
    for codes in plan.direction.target[unseen][:1]:
        named = [
            f"{one.name}={one.label(code)}"
            for one, code in zip(model.public_attributes, codes, strict=False)
            if one.kind == "categorical"
        ]
        yield f"no training clip has {' with '.join(named)}, so the gait is a guess from others"
    for at in np.flatnonzero(model.is_speed):
        one, asked = model.attributes[at], plan.direction.asked[:, at]
        if (outside := asked[(asked < 0) | (asked > 1)]).size:
            yield (
                f"{one.name}={one.label(outside[0]):.3g} is beyond the {one.low:g} to {one.high:g} "
                "seen in training, so the gait is extrapolated"
            )

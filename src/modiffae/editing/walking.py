"""An edit of a walk or run, from its strides to the motion that is written."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.body.binding import Binding
from modiffae.body.body import Body
from modiffae.body.timing import sample_at
from modiffae.cleanup.checks import Intent, Walking, checked
from modiffae.cleanup.jerks import peaks
from modiffae.cleanup.keeping import STEPS, TIMING
from modiffae.cleanup.repair import clean_up_walk
from modiffae.editing.encoding import Recording, Segment, encode_clips
from modiffae.editing.outcome import Attempt
from modiffae.editing.plan import Plan
from modiffae.editing.request import Request
from modiffae.editing.stride_edits import VARIATION, edited_strides
from modiffae.editing.striding import Stride, read_strides
from modiffae.editing.walk_notes import Routes, beyond_training
from modiffae.features.clip import Clip
from modiffae.features.route import in_space
from modiffae.features.stance import sweep_of
from modiffae.model.trained import Trained
from modiffae.segments.laying import lay
from modiffae.segments.pacing import Restriding, pace
from modiffae.segments.splicing import Handover, Spliced, Steps, events_after, shift_at, splice
from modiffae.segments.strides import Walk

_LEAD_IN = 0.05  # seconds


def attempt_walk(
    model: Trained,
    before: Recording,
    plan: Plan,
    request: Request,
    strength: float,
    handover: Handover,
) -> Attempt:
    binding, seams = before.binding, handover.seams
    edits = edited_strides(model, plan, request, strength)
    stretches = [new_steps(edit, plan.kept, seams) for edit in edits]
    shift = handover.shift - shift_at(stretches, seams[0])
    spliced = splice(binding, stretches, shift)
    walking = _what_to_check(binding, stretches, spliced)
    walking = replace(walking, keeps_route=walking.keeps_route and not shift.any())
    intent = Intent((), strength, mapping=request.selection.mapping, walking=walking)
    motion, checks = checked(model.body, binding, spliced.posed, intent)
    motion = replace(motion, events=events_after(binding, motion.events, stretches, spliced.spans))
    after = _read_again(model, before, stretches, spliced)
    # Steps are added or dropped, so each stride is judged by the one now in its place.
    middles = [sum(spliced.moved(one.span)) // 2 for one in plan.repetitions]
    places = np.searchsorted([one.span[0] for one in after.repetitions], middles, "right") - 1
    return Attempt(
        motion,
        after,
        checks,
        strength,
        [after.repetitions[at] for at in places],
        spliced.posed.times,
        shift + shift_at(stretches, seams[1]),
        list(beyond_training(model, plan)),
        Routes.of(stretches, seams),
    )


def new_steps(
    edit: Restriding, kept: frozenset[str] = frozenset(), seams: Sequence[int] = ()
) -> Steps:
    pacing = pace(edit, STEPS in kept, TIMING in kept, seams)
    laid = lay(edit, pacing)
    points = clean_up_walk(edit, laid, pacing.reach, kept)
    # A loop that came without its first frame again goes back without it.
    spare = edit.loops and edit.walk.bout.loop == edit.walk.bout.span[1]
    settled = min((1 - edit.variation) / (1 - VARIATION), 1) * (not kept - {TIMING, STEPS})
    return Steps(edit, pacing, laid, points[: len(points) - spare], settled)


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
    # A rig's joints take some frames to come out of a jump.
    first, last = round(_LEAD_IN * binding.motion.rate) * (
        np.array(spans[0])[[0, -1], [0, 1]] != binding.in_view
    )
    before, after = (
        slice((own[0][0] + first) * begun, own[-1][1] - last if going else None) for own in spans
    )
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

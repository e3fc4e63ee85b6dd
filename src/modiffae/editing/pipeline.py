"""An edit, from Motion to Motion."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from modiffae.cleanup.checks import Intent, Replacement, checked
from modiffae.cleanup.jerks import within_limits
from modiffae.cleanup.keeping import TIMING
from modiffae.cleanup.repair import clean_up
from modiffae.editing.direction import Examples
from modiffae.editing.editors import choose_editor
from modiffae.editing.encoding import Recording, Repetition, Segment, encode
from modiffae.editing.examples import read_for_examples
from modiffae.editing.outcome import Attempt, Edit, conclude, mostly_missed, summarise
from modiffae.editing.plan import Plan, plan_by_example, plan_edit
from modiffae.editing.reading import read
from modiffae.editing.request import Request
from modiffae.editing.siding import Votes
from modiffae.editing.walking import attempt_walk
from modiffae.model.trained import Trained
from modiffae.motion import Motion
from modiffae.segments.joining import join
from modiffae.segments.performance import on_the_move
from modiffae.segments.selection import Selection
from modiffae.segments.splicing import Handover

_WEAKER, _LESS, _SMALLER = 0.8, (0.6, 0.2), (0.7, 0.5)


@dataclass(frozen=True, eq=False)
class Source:
    """A motion as it was read, which serves for any number of edits."""

    motion: Motion
    recording: Recording
    unlike: Mapping[Segment, str]  # why each is another movement than the examples', if it is


def read_source(
    model: Trained, motion: Motion, selection: Selection, examples: Examples | None
) -> Source:
    if examples:
        return Source(motion, *read_for_examples(model, motion, selection, examples))
    return Source(motion, read(model, motion, selection), {})


def edit(model: Trained, source: Source, request: Request) -> Edit:
    before, plan, made = source.recording, planned(model, source, request), None
    if request.strength and plan.repetitions:
        alone = Handover((0, source.motion.frames), np.zeros(3))
        made = best_attempt(model, before, plan, request, alone)
    summary = summarise(model, before, plan, made)
    return conclude(model, source.motion, made.motion if made else None, summary, request)


def planned(model: Trained, source: Source, request: Request, votes: Votes | None = None) -> Plan:
    if request.examples:
        return plan_by_example(model, source.recording, request, source.unlike)
    return plan_edit(model, source.recording, request, votes)


def best_attempt(
    model: Trained, before: Recording, plan: Plan, request: Request, handover: Handover
) -> Attempt:
    """The first that succeeds, or else the first that is possible, or else the first."""
    best, make = None, attempt_walk if model.walks else attempt
    for each, strength in _tries(plan, request, model.walks):
        made = make(model, before, each, request, strength, handover)
        if not made.faults and not mostly_missed(model, plan, made, request):
            return made
        best = made if not best or (best.faults and not made.faults) else best
    assert best
    return best


def _tries(plan: Plan, request: Request, walks: bool) -> Iterator[tuple[Plan, float]]:
    """Plans and strengths, until one succeeds. They are ever less exaggerated. Then a new movement
    keeps less of the old one's habits, a walk less of its unevenness, and a change of form gets
    smaller."""
    strength = request.strength
    yield plan, strength
    while strength > 1 and not request.force:
        strength = max(1.0, round(_WEAKER * strength, 2))
        yield plan, strength
    if walks or not plan.direction.same_movement.all():
        for share in _LESS:
            yield replace(plan, direction=replace(plan.direction, inherited=share)), strength
    elif not request.force:
        yield from ((plan, round(share * strength, 2)) for share in _SMALLER)


def attempt(
    model: Trained,
    before: Recording,
    plan: Plan,
    request: Request,
    strength: float,
    handover: Handover,
) -> Attempt:
    body, binding, keep_timing = model.body, before.binding, TIMING in plan.kept
    editor = choose_editor(model, request.editor, plan.direction)
    clips = editor.edit(model, plan.clips, plan.direction, strength, keep_timing)
    clips, limits = within_limits(
        binding, clips, strength, all(plan.same_movement), not keep_timing
    )
    repetitions = [one for one in plan.repetitions if isinstance(one, Repetition)]
    pieces = [
        one.put_back(body, clip, mirrored, same)
        for one, clip, mirrored, same in zip(
            repetitions, clips, plan.mirrored, plan.direction.same_movement, strict=True
        )
    ]
    joined = join(body, binding.points, binding.motion.rate, pieces, before.window, keep_timing)
    del clips, pieces  # each as large as the recording
    footwork = model.templates.from_takes
    footwork |= bool(request.examples) and on_the_move(body, binding, before.window)
    posed = clean_up(body, binding, joined, plan.kept, plan.unknown_arms, limits, footwork)
    joined = replace(joined, points=posed.points)
    replaced = [
        Replacement(one.span, joined.moved(one.span), same, not one.partial)
        for one, same in zip(plan.repetitions, plan.same_movement, strict=True)
    ]
    intent = Intent(replaced, strength, plan.side, request.selection.mapping)
    motion, checks = checked(body, binding, posed, intent)
    spans = [joined.moved(one.span) for one in before.repetitions]
    edited = replace(
        binding, points=posed.points, in_view=joined.moved(binding.in_view), guessed=None
    )
    after = encode(model, edited, spans, (spans[0][0], spans[-1][1]))
    results = dict(zip(before.repetitions, after.repetitions, strict=True))
    new = [results[one] for one in plan.repetitions]
    return Attempt(motion, after, checks, strength, new, posed.times, handover.shift)

"""An edit, from Motion to Motion."""

from dataclasses import replace

from modiffae.body.bind import bind
from modiffae.cleanup.keeping import TIMING
from modiffae.cleanup.repair import clean_up
from modiffae.editing.editors import choose_editor
from modiffae.editing.encoding import Recording, encode
from modiffae.editing.outcome import Edit, check, report, unchanged
from modiffae.editing.plan import plan_edit
from modiffae.editing.request import Request, Selection
from modiffae.editing.segmenting import segment, window_of
from modiffae.model.trained import Trained
from modiffae.motion import Motion
from modiffae.segments.joining import join


def read(model: Trained, motion: Motion, selection: Selection) -> Recording:
    """Find the body in `motion`, cut it into repetitions, and encode those."""
    binding = bind(model.body, motion, selection.subject, selection.mapping)
    window = window_of(binding, selection.start, selection.end)
    return encode(model, binding, segment(model, binding, window), window)


def edit(model: Trained, motion: Motion, request: Request) -> Edit:
    before = read(model, motion, request.selection)
    plan = plan_edit(model, before, request)
    if request.strength == 0:
        return unchanged(model, before, plan)
    body, binding, keep_timing = model.body, before.binding, TIMING in plan.kept

    encoded = [one.encoded for one in plan.repetitions]
    editor = choose_editor(model, request.editor)
    clips = editor.edit(model, encoded, plan.direction, request.strength, keep_timing)
    pieces = [
        (one.span, one.put_back(body, clip, binding.points, same))
        for one, clip, same in zip(
            plan.repetitions, clips, plan.direction.same_movement, strict=True
        )
    ]
    joined = join(body, binding.points, motion.rate, pieces, before.window, keep_timing)
    posed = clean_up(body, binding, joined, plan.kept, plan.left_alone)

    spans = [joined.moved(one.span) for one in before.repetitions]
    after = encode(model, replace(binding, points=posed.points), spans, (spans[0][0], spans[-1][1]))
    missed = check(model, plan, before, after, request)
    return report(model, plan, before, after, binding.apply(posed), missed, request)

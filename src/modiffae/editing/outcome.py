"""Whether an edit succeeded, and what its user should know about it."""

from dataclasses import dataclass, replace
from functools import cached_property

from modiffae.body.axes import guess_scale
from modiffae.cleanup.keeping import TIMING
from modiffae.editing.changes import Change, compare, measure
from modiffae.editing.direction import misses
from modiffae.editing.encoding import Recording
from modiffae.editing.plan import Plan
from modiffae.editing.request import Request
from modiffae.editing.scores import Score, score_of
from modiffae.errors import EditFailed
from modiffae.model.trained import Trained
from modiffae.motion import Motion

_MOST_MISSED = 0.2  # of a recording's repetitions


@dataclass(frozen=True, eq=False)
class Edit:
    """An edited recording, with what a user should know about it."""

    motion: Motion
    before: Score
    after: Score
    reached: bool  # every edited repetition now reads as asked
    notes: tuple[str, ...]
    _model: Trained
    _plan: Plan
    _recordings: tuple[Recording, Recording]  # before and after

    @property
    def source(self) -> Motion:
        return self._recordings[0].binding.motion

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """Means over the edited repetitions, largest change first."""
        binding, edited = self._recordings[0].binding, _numbers(self._plan, self._recordings[0])
        body = self._model.body.showing(binding.seen)
        scale = (self.source.rate, guess_scale(self.source) / binding.world.scale)
        before, after = (
            measure(body, each.binding.points, [each.repetitions[at].span for at in edited], *scale)
            for each in self._recordings
        )
        return compare(before, after)


def _numbers(plan: Plan, before: Recording) -> list[int]:
    return [at for at, one in enumerate(before.repetitions) if one in plan.repetitions]


def _missed(plan: Plan, before: Recording, after: Recording) -> list[int]:
    numbered = zip(_numbers(plan, before), plan.direction.asked, strict=True)
    return [at + 1 for at, asked in numbered if misses(after.repetitions[at].encoded.codes, asked)]


def unchanged(model: Trained, before: Recording, plan: Plan) -> Edit:
    score, reached = score_of(model, before), not _missed(plan, before, before)
    return Edit(before.binding.motion, score, score, reached, (), model, plan, (before, before))


def check(
    model: Trained, plan: Plan, before: Recording, after: Recording, request: Request
) -> list[int]:
    """The repetitions, from 1, that do not read as asked. Raises if they are too many."""
    missed = _missed(plan, before, after)
    # A weak edit, or one of a part, does not promise to go all the way.
    promised = request.strength >= 1 and not plan.kept - {TIMING} and not request.force
    if promised and len(missed) > _MOST_MISSED * len(plan.repetitions):
        raise EditFailed(
            f"{before.binding.motion.source}: the edit failed: the result reads as "
            f"{score_of(model, after)}; try a higher --strength, or keep it anyway with --force"
        )
    return missed


def report(
    model: Trained,
    plan: Plan,
    before: Recording,
    after: Recording,
    edited: Motion,
    missed: list[int],
    request: Request,
) -> Edit:
    source, score = before.binding.motion, score_of(model, after)
    dropped = {
        "analog channels (force plates and the like)": len(source.analog),
        "model outputs (angles, moments and the like)": len(source.outputs),
    }
    notes = [
        f"dropped {count} {what}, which would be false after the edit"
        for what, count in dropped.items()
        if count
    ]
    if missed:
        which = f" in repetition {', '.join(map(str, missed))}" * (len(score.repetitions) > 1)
        notes.append(f"the target was not reached{which}")
    if not score.familiar:
        notes.append("the result is unlike the model's training clips: look at it before use")
    if skipped := len(before.repetitions) - len(plan.repetitions):
        notes.append(f"left {skipped} unfamiliar repetitions as they were; --force edits them too")
    if plan.left_alone:
        arms = "the arms" if len(plan.left_alone) > 1 else f"the {plan.left_alone[0]}"
        notes.append(f"left {arms} as recorded: the model has not seen this movement done that way")
    made = "; then ".join(filter(None, [source.provenance, request.provenance(model, plan.kept)]))
    return Edit(
        replace(edited, provenance=made),
        score_of(model, before),
        score,
        not missed,
        (*notes, *before.binding.notes),
        model,
        plan,
        (before, after),
    )

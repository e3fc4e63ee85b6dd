"""Whether an edit succeeded, and what its user should know about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from modiffae.cleanup.checks import Check
from modiffae.cleanup.keeping import STEPS, TIMING
from modiffae.data import licences
from modiffae.differences.comparison import chosen_among_several
from modiffae.differences.rhythm import Rhythm
from modiffae.editing.changes import Change, changes_between, overall_profile, rhythm_in
from modiffae.editing.direction import misses
from modiffae.editing.encoding import Recording, Segment
from modiffae.editing.left_alone import Stretch, in_words, stretches_left_alone
from modiffae.editing.plan import Plan
from modiffae.editing.request import Request
from modiffae.editing.scores import Score, doubts_about, score_of
from modiffae.errors import EditFailed
from modiffae.model.trained import Trained
from modiffae.motion import Motion

_MOST_MISSED = 0.2  # of a recording's repetitions


@dataclass(frozen=True, eq=False)
class Attempt:
    motion: Motion
    after: Recording  # as the model reads it
    checks: tuple[Check, ...]
    strength: float
    results: Sequence[Segment]  # what has taken the place of each that was to be edited
    notes: Sequence[str] = ()

    @property
    def faults(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]


@dataclass(frozen=True, eq=False)
class Edit:
    """An edited recording, with what a user should know about it."""

    source: Motion
    motion: Motion
    before: Score
    after: Score
    reached: bool  # every edited repetition now reads as asked
    checks: tuple[Check, ...]  # of the result's physics; none if nothing was changed
    left_alone: tuple[Stretch, ...]
    notes: tuple[str, ...]
    request: Request
    _model: Trained
    _plan: Plan
    _recordings: tuple[Recording, Recording]  # before and after
    _results: Sequence[Segment]
    doubts: tuple[str, ...] = ()  # those of the notes that say why `reached` proves nothing

    @property
    def possible(self) -> bool:
        """Whether the result passed every physical check. Only a forced edit may not have."""
        return all(check.passed for check in self.checks)

    @property
    def subject(self) -> str | None:
        """Who was edited, if the source holds several people."""
        return chosen_among_several(self._recordings[0].binding)

    @property
    def distrusted_points(self) -> bool:
        """Whether some of the source's markers or joints were put back, ignored or set aside."""
        binding = self._recordings[0].binding
        return bool(binding.faults or binding.notes)

    @cached_property
    def rhythms(self) -> tuple[Rhythm, ...]:
        """Of the source and of the result, to play them in step."""
        return tuple(rhythm_in(self._model.body, each) for each in self._recordings)

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """Means over the edited repetitions, largest change first."""
        if not self._plan.repetitions:
            return ()
        edited = zip(self._recordings, (self._plan.repetitions, self._results), strict=True)
        return changes_between(
            *(overall_profile(self._model.body, each.binding, own) for each, own in edited)
        )


def _missed(plan: Plan, before: Recording, results: Sequence[Segment]) -> list[int]:
    """The repetitions, from 1, that do not read as asked. A partial one shows too little."""
    numbers = {one: number for number, one in enumerate(before.repetitions, 1)}
    return [
        numbers[one]
        for one, result, asked in zip(plan.repetitions, results, plan.direction.asked, strict=True)
        if misses(result.encoded.codes, asked) and not one.partial
    ]


def mostly_missed(
    model: Trained, plan: Plan, before: Recording, made: Attempt, request: Request
) -> bool:
    """A weak edit, or one of a part, does not promise to go all the way. Nor can the model judge
    a gait that it never saw."""
    if plan.direction.guessed(model).any():
        return False
    promised, asked = (
        request.strength >= 1 and not plan.kept - {TIMING, STEPS},
        plan.repetitions + plan.already,
    )
    return promised and len(_missed(plan, before, made.results)) > _MOST_MISSED * len(asked)


def _doubts(model: Trained, plan: Plan, request: Request) -> tuple[str, ...]:
    """On the attributes that are set, from and to the values concerned."""
    read = [one.encoded.codes for one in plan.repetitions + plan.already]
    return doubts_about(model, request.targets, [*read, *plan.direction.asked])


def unchanged(
    model: Trained, source: Motion, before: Recording, plan: Plan, request: Request
) -> Edit:
    score, reached = score_of(model, before), not _missed(plan, before, plan.repetitions)
    note = "it already reads as asked, so nothing was changed; --force edits it anyway"
    left = stretches_left_alone(model.body, before, plan)
    doubts, both = _doubts(model, plan, request), (before, before)
    notes = doubts if plan.repetitions else (*doubts, note)
    notes += licences.notes(model.training)
    return Edit(
        source,
        source,
        score,
        score,
        reached,
        (),
        left,
        notes,
        request,
        model,
        plan,
        both,
        plan.repetitions,
        doubts,
    )


def conclude(
    model: Trained, source: Motion, before: Recording, plan: Plan, made: Attempt, request: Request
) -> Edit:
    """Raises for an impossible result, and for one that mostly missed its target."""
    missed, score = _missed(plan, before, made.results), score_of(model, made.after)
    faults = "; ".join(map(str, made.faults))
    figures = {"checks": [check.to_json() for check in made.checks]}
    if faults and not request.force:
        raise EditFailed(
            f"{source.source}: the edit failed the physical check ({faults}); "
            "try a lower --strength, or keep it anyway with --force",
            figures,
        )
    if mostly_missed(model, plan, before, made, request) and not request.force:
        raise EditFailed(
            f"{source.source}: the edit failed: the result reads as {score}; "
            "try another --strength, or keep it anyway with --force",
            figures,
        )
    left = stretches_left_alone(model.body, before, plan)
    notes = [
        *made.notes,
        *_dropped(source),
        *in_words(left),
        *before.binding.faults,
        *before.binding.notes,
    ]
    notes += (doubts := _doubts(model, plan, request))
    if faults:
        notes.append(f"the result fails the physical check ({faults})")
    if made.strength != request.strength:
        notes.append(f"lowered the strength to {made.strength:g}, as more made the edit fail")
    if missed:
        which = f" in repetition {', '.join(map(str, missed))}"
        which = f" in {len(missed)} of {len(plan.repetitions)} strides" if model.walks else which
        notes.append("the target was not reached" + which * (len(score.repetitions) > 1))
    if not score.familiar and not request.examples:
        notes.append("the result is unlike the model's training clips: look at it before use")
    if plan.unknown_arms:
        arms = "the arms" if len(plan.unknown_arms) > 1 else f"the {plan.unknown_arms[0]}"
        notes.append(f"left {arms} as recorded: the model has not seen this movement done that way")
    how = replace(request, strength=made.strength).provenance(model, plan.kept)
    how += licences.mark(model.training)
    notes += licences.notes(model.training)
    return Edit(
        source,
        replace(made.motion, provenance="; then ".join(filter(None, [source.provenance, how]))),
        score_of(model, before),
        score,
        not missed,
        made.checks,
        left,
        tuple(notes),
        request,
        model,
        plan,
        (before, made.after),
        made.results,
        doubts,
    )


def _dropped(source: Motion) -> list[str]:
    dropped = {
        "analog channels (force plates and the like)": len(source.analog),
        "model outputs (angles, moments and the like)": len(source.outputs),
    }
    return [
        f"dropped {count} {what}, which would be false after the edit"
        for what, count in dropped.items()
        if count
    ]

"""Whether an edit succeeded, and what its user should know about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.body import Body
from modiffae.cleanup.checks import Check
from modiffae.cleanup.keeping import STEPS, TIMING
from modiffae.data import licences
from modiffae.differences.comparison import chosen_among_several
from modiffae.differences.moments import PASSAGES
from modiffae.differences.profile import Profile
from modiffae.differences.rhythm import Rhythm
from modiffae.editing.changes import Change, changes_between, overall_profile, rhythm_in
from modiffae.editing.direction import misses
from modiffae.editing.encoding import Recording, Segment
from modiffae.editing.left_alone import Stretch, in_words, stretches_left_alone, without_seams
from modiffae.editing.plan import Plan
from modiffae.editing.request import Request
from modiffae.editing.scores import NOBODY, Score, Tally, doubts_about
from modiffae.editing.summary import Summary
from modiffae.editing.walk_notes import Routes, what_gave
from modiffae.errors import EditFailed
from modiffae.model.trained import Trained
from modiffae.motion import Array, Motion

_MOST_MISSED = 0.2  # of a recording's repetitions


@dataclass(frozen=True, eq=False)
class Attempt:
    motion: Motion
    after: Recording  # as the model reads it
    checks: tuple[Check, ...]
    strength: float
    results: Sequence[Segment]  # what has taken the place of each that was to be edited
    times: Array  # (frames,): the source's fractional frame for each
    shift: Array  # (3,): as in the `Handover` to the next piece
    notes: Sequence[str] = ()
    routes: Routes = Routes()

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
    _summary: Summary
    doubts: tuple[str, ...] = ()  # those of the notes that say why `reached` proves nothing

    @property
    def possible(self) -> bool:
        """Whether the result passed every physical check. Only a forced edit may not have."""
        return all(check.passed for check in self.checks)

    @property
    def subject(self) -> str | None:
        """Who was edited, if the source holds several people."""
        return self._summary.subject

    @property
    def distrusted_points(self) -> bool:
        """Whether some of the source's markers or joints were put back, ignored or set aside."""
        return bool(self._summary.mended or self._summary.set_aside)

    @cached_property
    def rhythms(self) -> tuple[Rhythm, ...]:
        """Of the source and of the result, to play them in step."""
        return self._summary.rhythms()

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """Means over the edited repetitions, largest change first."""
        profiles = self._summary.profiles()
        return changes_between(*profiles) if profiles else ()


def _missed(plan: Plan, results: Sequence[Segment]) -> list[Segment]:
    """Those that do not read as asked afterwards. A partial one shows too little."""
    return [
        one
        for one, result, asked in zip(plan.repetitions, results, plan.direction.asked, strict=True)
        if misses(result.encoded.codes, asked) and not one.partial
    ]


def mostly_missed(model: Trained, plan: Plan, made: Attempt, request: Request) -> bool:
    missed, asked = len(_missed(plan, made.results)), len(plan.repetitions + plan.already)
    guessed = plan.direction.guessed(model).any()
    return not guessed and _breaks_promise(request, plan.kept, missed / asked)


def _breaks_promise(request: Request, kept: frozenset[str], missed: float) -> bool:
    """By that share. A weak edit, or one of a part, does not promise to go all the way."""
    return request.strength >= 1 and not kept - {TIMING, STEPS} and missed > _MOST_MISSED


def summarise(
    model: Trained,
    before: Recording,
    plan: Plan | None,
    made: Attempt | None,
    frames: tuple[Span, Span] | None = None,
) -> Summary:
    """Of those `frames` before and after, or of all. Nothing is `made` if nothing is to change."""
    binding, after = before.binding, made.after if made else before
    own = frames[0] if frames else (0, binding.motion.frames)
    if frames:
        before, after = before.within(own), after.within(frames[1])
    tally = Tally.of(before)
    summary = Summary(
        (tally, Tally.of(after) if made else tally),
        stretches_left_alone(model, before, plan, own),
        partial(_rhythms, model.body, before, after),
        mended=binding.mended,
        set_aside=binding.notes,
        subject=chosen_among_several(binding),
    )
    if not plan:
        return summary
    numbers = {one: number for number, one in enumerate(before.repetitions, 1)}
    results = made.results if made else plan.repetitions
    edited = {
        one: new for one, new in zip(plan.repetitions, results, strict=True) if one in numbers
    }
    already = [one for one in plan.already if one in numbers]
    summary = replace(
        summary,
        profiles=partial(_profiles, model.body, before, after, edited),
        edited=len(edited),
        already=len(already),
        missed=tuple(numbers[one] for one in _missed(plan, results) if one in numbers),
        guessed=bool(plan.repetitions and plan.direction.guessed(model).any()),
        codes=[*(one.encoded.codes for one in (*edited, *already)), *plan.direction.asked],
        kept=plan.kept,
        unknown_arms=plan.unknown_arms,
    )
    if not made:
        return summary
    where = Stretch(own[0] / tally.rate, own[1] / tally.rate, "")
    return replace(
        summary,
        checks=made.checks,
        strengths=((where, made.strength),),
        routes=made.routes,
        notes=made.notes,
    )


def summarise_unseen(rate: float, frames: Span, window: Span) -> Summary:
    """Of those `frames`, in which no body is found."""
    start, end = (np.clip(window, *frames) / rate).tolist()
    tally, still = Tally(rate, [], ""), Rhythm(np.empty((0, PASSAGES)))
    left = (Stretch(start, end, NOBODY),) * (start < end)
    return Summary((tally, tally), left, partial(tuple, [still, still]))


def _rhythms(body: Body, *recordings: Recording) -> tuple[Rhythm, ...]:
    return tuple(rhythm_in(body, each) for each in recordings)


def _profiles(
    body: Body, before: Recording, after: Recording, edited: dict[Segment, Segment]
) -> tuple[Profile, ...]:
    both = (before, list(edited)), (after, list(edited.values()))
    return tuple(overall_profile(body, each.binding, own) for each, own in both if own)


def conclude(
    model: Trained, source: Motion, made: Motion | None, summary: Summary, request: Request
) -> Edit:
    """Raises for an impossible result, and for one that mostly missed its target. Nothing is
    `made` if nothing was to change."""
    before = summary.tallies[0].score(model)
    after = summary.tallies[1].score(model) if made else before
    doubts = doubts_about(model, request.targets, summary.codes)
    if made:
        _refuse_failure(source, after, summary, request)
        notes = _notes(model, source, after, summary, request, doubts)
        strength = max(each for _, each in summary.strengths)
        how = replace(request, strength=strength).provenance(model, summary.kept)
        how += licences.mark(model.training)
        made = replace(made, provenance="; then ".join(filter(None, [source.provenance, how])))
    else:
        note = "it already reads as asked, so nothing was changed; --force edits it anyway"
        notes = [*doubts, *[note] * (not summary.edited)]
    return Edit(
        source,
        made or source,
        before,
        after,
        not summary.missed,
        summary.checks,
        summary.left_alone,
        (*notes, *licences.notes(model.training)),
        request,
        summary,
        doubts,
    )


def _faults(summary: Summary) -> str:
    return "; ".join(str(check) for check in summary.checks if not check.passed)


def _refuse_failure(source: Motion, after: Score, summary: Summary, request: Request) -> None:
    if request.force:
        return
    figures = {"checks": [check.to_json() for check in summary.checks]}
    if faults := _faults(summary):
        raise EditFailed(
            f"{source.source}: the edit failed the physical check ({faults}); "
            "try a lower --strength, or keep it anyway with --force",
            figures,
        )
    missed = len(summary.missed) / (summary.edited + summary.already)
    # The model cannot judge a gait that it never saw.
    if not summary.guessed and _breaks_promise(request, summary.kept, missed):
        raise EditFailed(
            f"{source.source}: the edit failed: the result reads as {after}; "
            "try another --strength, or keep it anyway with --force",
            figures,
        )


def _notes(
    model: Trained,
    source: Motion,
    after: Score,
    summary: Summary,
    request: Request,
    doubts: Sequence[str],
) -> list[str]:
    notes = [
        *what_gave(summary.routes, summary.kept),
        *summary.notes,
        *_dropped(source),
        *in_words(summary.left_alone),
        *map(str, summary.mended),
        *summary.set_aside,
        *doubts,
    ]
    if faults := _faults(summary):
        notes.append(f"the result fails the physical check ({faults})")
    strengths = dict.fromkeys(each for _, each in summary.strengths)
    for lower in (each for each in strengths if each != request.strength):
        own = without_seams([where for where, each in summary.strengths if each == lower])
        when = " from " + ", ".join(f"{one.start:.1f} to {one.end:.1f} s" for one in own)
        when *= len(strengths) > 1
        notes.append(f"lowered the strength to {lower:g}{when}, as more made the edit fail")
    if missed := summary.missed:
        which = f" in repetition {', '.join(map(str, missed))}"
        which = f" in {len(missed)} of {summary.edited} strides" if model.walks else which
        notes.append("the target was not reached" + which * (len(after.repetitions) > 1))
    if not after.familiar and not request.examples:
        notes.append("the result is unlike the model's training clips: look at it before use")
    if unknown := summary.unknown_arms:
        arms = "the arms" if len(unknown) > 1 else f"the {unknown[0]}"
        notes.append(f"left {arms} as recorded: the model has not seen this movement done that way")
    return notes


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

"""Editing recordings, many at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module

import numpy as np

from modiffae.body.axes import guess_scale
from modiffae.body.placement import Clip
from modiffae.body.recognition import recognise
from modiffae.editing.changes import Change, compare, measure
from modiffae.editing.difference import edit_by_difference
from modiffae.editing.finishing import Finished, finish
from modiffae.editing.keeping import TIMING
from modiffae.editing.reading import Recording, Repetition, read_recordings, split, window_of
from modiffae.editing.rebuilding import dropped
from modiffae.editing.request import Request, Selection, target_codes
from modiffae.editing.scores import Score, score_of
from modiffae.errors import EditFailed, ModiffaeError, UnfamiliarMotion
from modiffae.model.trained import Trained
from modiffae.motion import Array, Motion

_SCALE_TOLERANCE = 0.15  # of a scale: how near a request counts as reached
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
    _source: Recording
    _edited: list[Repetition]
    _result: Finished

    @property
    def source(self) -> Motion:
        return self._source.person.motion

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """Means over the edited repetitions, largest change first."""
        person, body = self._source.person, self._model.body
        scale = (person.motion.rate, guess_scale(person.motion) / person.room.scale)
        return compare(
            measure(body, person.points, [one.span for one in self._edited], *scale),
            measure(body, self._result.points, self._result.spans, *scale),
        )


def survey(
    model: Trained, motions: Sequence[Motion], selection: Selection
) -> list[Recording | ModiffaeError]:
    """Find the person and the repetitions in each of `motions`, and read them in one batch."""
    outcomes: dict[int, Recording | ModiffaeError] = {}
    people, windows = {}, []
    for at, motion in enumerate(motions):
        try:
            person = recognise(model.body, motion, selection.subject, selection.mapping)
            windows.append(window_of(person, selection.start, selection.end))
            people[at] = person
        except ModiffaeError as error:
            outcomes[at] = error
    spans = [split(model, *each) for each in zip(people.values(), windows, strict=True)]
    outcomes |= zip(people, read_recordings(model, [*people.values()], spans, windows), strict=True)
    return [outcomes[at] for at in range(len(motions))]


@dataclass(frozen=True, eq=False)
class _Job:
    recording: Recording
    repetitions: list[Repetition]
    targets: Array  # (repetitions, attributes)
    kept: frozenset[str]


def edit_all(
    model: Trained, motions: Sequence[Motion], request: Request
) -> list[Edit | ModiffaeError]:
    """Each motion's edit, or the reason why it has none."""
    kept = request.check(model)
    outcomes: dict[int, Edit | ModiffaeError] = {}
    jobs: dict[int, _Job] = {}
    for at, recording in enumerate(survey(model, motions, request.selection)):
        try:
            if isinstance(recording, ModiffaeError):
                raise recording
            jobs[at] = _plan(model, recording, request, kept)
        except ModiffaeError as error:
            outcomes[at] = error
    results = _carry_out(model, list(jobs.values()), request.strength)
    people = [
        replace(job.recording.person, motion=result.motion, points=result.points)
        for job, result in zip(jobs.values(), results, strict=True)
    ]
    spans = [_all_spans(*each) for each in zip(jobs.values(), results, strict=True)]
    afterwards = read_recordings(model, people, spans, [(own[0][0], own[-1][1]) for own in spans])
    for (at, job), result, after in zip(jobs.items(), results, afterwards, strict=True):
        outcomes[at] = _conclude(model, job, result, after, request)
    return [outcomes[at] for at in range(len(motions))]


def _plan(model: Trained, recording: Recording, request: Request, kept: frozenset[str]) -> _Job:
    source = recording.person.motion.source
    if recording.doubt and not request.force:
        raise UnfamiliarMotion(
            f"{source}: unfamiliar: {recording.doubt}. Train a model on such motion, choose a "
            "stretch with --from and --to, or edit it anyway with --force"
        )
    chosen = [one for one in recording.repetitions if request.force or not one.read.doubt]
    try:
        targets = np.array([target_codes(model, request.targets, one.read.codes) for one in chosen])
    except ModiffaeError as error:
        raise ModiffaeError(f"{source}: {error}") from error
    # Someone else in the file can only stay untouched if time does.
    return _Job(
        recording, chosen, targets, kept | {TIMING} if recording.person.found.in_company else kept
    )


def _carry_out(model: Trained, jobs: list[_Job], strength: float) -> list[Finished]:
    if strength == 0:
        return [
            Finished(person.motion, person.points, spans, np.arange(person.motion.frames))
            for person, spans in (
                (job.recording.person, [one.span for one in job.repetitions]) for job in jobs
            )
        ]
    method = edit_by_difference
    if model.network.recipe == "paper":
        method = import_module("modiffae.editing.guided").edit_by_guidance
    clips: dict[Repetition, Clip] = {}
    for keep_timing in {TIMING in job.kept for job in jobs}:
        alike = [job for job in jobs if (TIMING in job.kept) == keep_timing]
        repetitions = [one for job in alike for one in job.repetitions]
        targets = np.concatenate([job.targets for job in alike])
        edited = method(model, [one.read for one in repetitions], targets, strength, keep_timing)
        clips |= zip(repetitions, edited, strict=True)
    return [
        finish(
            model.body,
            job.recording.person,
            [(one, clips[one]) for one in job.repetitions],
            job.kept,
        )
        for job in jobs
    ]


def _all_spans(job: _Job, result: Finished) -> list[tuple[int, int]]:
    """Where every repetition lies afterwards, edited or not."""
    left = [one.span for one in job.recording.repetitions if one not in job.repetitions]
    moved = np.searchsorted(result.times, left).reshape(-1, 2).tolist()
    return sorted([*result.spans, *((start, end) for start, end in moved)])


def _conclude(
    model: Trained, job: _Job, result: Finished, after: Recording, request: Request
) -> Edit | ModiffaeError:
    source, before = job.recording.person.motion, score_of(model, job.recording)
    edited = [one for one in after.repetitions if one.span in result.spans]
    apart = np.abs(np.array([one.read.codes for one in edited]) - job.targets)
    missed = (apart > _SCALE_TOLERANCE).any(1)
    score = score_of(model, after)
    whole = request.strength >= 1 and not job.kept - {TIMING}
    if missed.mean() > _MOST_MISSED and whole and not request.force:
        return EditFailed(
            f"{source.source}: the edit failed: the result reads as {score}; "
            "try a higher --strength, or keep it anyway with --force"
        )
    if request.strength == 0:
        return Edit(
            source,
            before,
            before,
            not missed.any(),
            (),
            model,
            job.recording,
            job.repetitions,
            result,
        )
    notes = dropped(source)
    if missed.any():
        which = ", ".join(
            str(after.repetitions.index(edited[at]) + 1) for at in np.flatnonzero(missed)
        )
        notes.append(
            "the target was not reached" + (f" in repetition {which}" if len(edited) > 1 else "")
        )
    if skipped := len(job.recording.repetitions) - len(job.repetitions):
        notes.append(f"left {skipped} unfamiliar repetitions as they were; --force edits them too")
    if absent := model.body.layout.absent(job.recording.person.found):
        notes.append(
            f"inferred the absent markers {' '.join(absent)} for the model; they stay absent"
        )
    made = "; then ".join(filter(None, [source.provenance, request.provenance(model, job.kept)]))
    motion = replace(result.motion, provenance=made)
    return Edit(
        motion,
        before,
        score,
        not missed.any(),
        tuple(notes),
        model,
        job.recording,
        job.repetitions,
        result,
    )

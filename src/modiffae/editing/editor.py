"""Editing recordings, many at a time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.body.placement import Clip
from modiffae.editing.difference import edit_by_difference
from modiffae.editing.finishing import Finished, finish
from modiffae.editing.guided import edit_by_guidance
from modiffae.editing.keeping import TIMING
from modiffae.editing.outcome import Edit, Job, conclude, fell_short
from modiffae.editing.reading import Recording, Repetition, read_recordings
from modiffae.editing.request import Request, target_codes
from modiffae.editing.surveying import survey
from modiffae.errors import ModiffaeError, UnfamiliarMotion
from modiffae.model.trained import Trained
from modiffae.motion import Motion


def edit_all(
    model: Trained, motions: Sequence[Motion], request: Request
) -> list[Edit | ModiffaeError]:
    """Each motion's edit, or the reason why it has none."""
    kept = request.check(model)
    outcomes: dict[int, Edit | ModiffaeError] = {}
    jobs: dict[int, Job] = {}
    for at, recording in enumerate(survey(model, motions, request.selection)):
        try:
            if isinstance(recording, ModiffaeError):
                raise recording
            jobs[at] = _plan(model, recording, request, kept)
        except ModiffaeError as error:
            outcomes[at] = error
    tries = _try(model, jobs, request.strength)
    # Joining and clean-up can undo a near thing, so the finished result has the last word.
    short = {at: fell_short(job, *tries[at]) for at, job in jobs.items()}
    again = {
        at: replace(job, firmly=short[at])
        for at, job in jobs.items()
        if short[at].any() and job.promises_to_reach(request.strength)
    }
    if model.network.recipe == "default":
        for at in again:
            del tries[at]  # as large as the recording
        tries |= _try(model, again, request.strength)
    for at, job in jobs.items():
        outcomes[at] = conclude(model, job, *tries[at], request)
    return [outcomes[at] for at in range(len(motions))]


def _try(
    model: Trained, jobs: dict[int, Job], strength: float
) -> dict[int, tuple[Finished, Recording]]:
    """Each job's result, and how the model reads it."""
    results = _carry_out(model, list(jobs.values()), strength)
    people = [
        replace(job.recording.person, motion=result.motion, points=result.points)
        for job, result in zip(jobs.values(), results, strict=True)
    ]
    spans = [_all_spans(*each) for each in zip(jobs.values(), results, strict=True)]
    afterwards = read_recordings(model, people, spans, [(own[0][0], own[-1][1]) for own in spans])
    return dict(zip(jobs, zip(results, afterwards, strict=True), strict=True))


def _plan(model: Trained, recording: Recording, request: Request, kept: frozenset[str]) -> Job:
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
    kept = kept | {TIMING} if recording.person.found.in_company else kept
    return Job(recording, chosen, targets, kept, np.zeros(len(chosen), bool))


def _carry_out(model: Trained, jobs: list[Job], strength: float) -> list[Finished]:
    if strength == 0:
        return [
            Finished(person.motion, person.points, spans, np.arange(person.motion.frames))
            for person, spans in (
                (job.recording.person, [one.span for one in job.repetitions]) for job in jobs
            )
        ]
    clips: dict[Repetition, Clip] = {}
    for keep_timing in {TIMING in job.kept for job in jobs}:
        alike = [job for job in jobs if (TIMING in job.kept) == keep_timing]
        repetitions = [one for job in alike for one in job.repetitions]
        targets = np.concatenate([job.targets for job in alike])
        task = (model, [one.read for one in repetitions], targets, strength, keep_timing)
        if model.network.recipe == "paper":
            edited = edit_by_guidance(*task)
        else:
            edited = edit_by_difference(*task, np.concatenate([job.firmly for job in alike]))
        clips |= zip(repetitions, edited, strict=True)
    return [
        finish(
            model.body,
            job.recording.person,
            [(one, clips[one]) for one in job.repetitions],
            job.kept,
            job.recording.window,
        )
        for job in jobs
    ]


def _all_spans(job: Job, result: Finished) -> list[tuple[int, int]]:
    """Where every repetition lies afterwards, edited or not."""
    left = [one.span for one in job.recording.repetitions if one not in job.repetitions]
    moved = np.searchsorted(result.times, left).reshape(-1, 2).tolist()
    return sorted([*result.spans, *((start, end) for start, end in moved)])

"""Editing recordings, many at a time."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module

import numpy as np

from modiffae.body.placement import Clip
from modiffae.editing.difference import edit_by_difference
from modiffae.editing.finishing import Finished, finish
from modiffae.editing.keeping import TIMING
from modiffae.editing.outcome import Edit, Job, conclude
from modiffae.editing.reading import Recording, Repetition, read_recordings
from modiffae.editing.request import Request, target_codes
from modiffae.editing.surveying import survey
from modiffae.errors import ModiffaeError, UnfamiliarMotion
from modiffae.model.trained import Trained
from modiffae.motion import Motion

__all__ = ["Edit", "edit_all", "survey"]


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
    results = _carry_out(model, list(jobs.values()), request.strength)
    people = [
        replace(job.recording.person, motion=result.motion, points=result.points)
        for job, result in zip(jobs.values(), results, strict=True)
    ]
    spans = [_all_spans(*each) for each in zip(jobs.values(), results, strict=True)]
    afterwards = read_recordings(model, people, spans, [(own[0][0], own[-1][1]) for own in spans])
    for (at, job), result, after in zip(jobs.items(), results, afterwards, strict=True):
        outcomes[at] = conclude(model, job, result, after, request)
    return [outcomes[at] for at in range(len(motions))]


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
    return Job(
        recording, chosen, targets, kept | {TIMING} if recording.person.found.in_company else kept
    )


def _carry_out(model: Trained, jobs: list[Job], strength: float) -> list[Finished]:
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
            job.recording.window,
        )
        for job in jobs
    ]


def _all_spans(job: Job, result: Finished) -> list[tuple[int, int]]:
    """Where every repetition lies afterwards, edited or not."""
    left = [one.span for one in job.recording.repetitions if one not in job.repetitions]
    moved = np.searchsorted(result.times, left).reshape(-1, 2).tolist()
    return sorted([*result.spans, *((start, end) for start, end in moved)])

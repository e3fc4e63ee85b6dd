"""Whether an edit succeeded, and what its user should know about it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from modiffae.body.axes import guess_scale
from modiffae.editing.changes import Change, compare, measure
from modiffae.editing.finishing import Finished
from modiffae.editing.keeping import TIMING
from modiffae.editing.reading import Recording, Repetition
from modiffae.editing.rebuilding import dropped
from modiffae.editing.request import Request, misses
from modiffae.editing.scores import Score, score_of
from modiffae.errors import EditFailed
from modiffae.model.trained import Trained
from modiffae.motion import Array, Motion

_MOST_MISSED = 0.2  # of a recording's repetitions


@dataclass(frozen=True, eq=False)
class Job:
    """What is to be done to one recording."""

    recording: Recording
    repetitions: list[Repetition]  # those to edit
    targets: Array  # (repetitions, attributes)
    kept: frozenset[str]
    firmly: Array  # (repetitions,): those that fell short at the first try

    def promises_to_reach(self, strength: float) -> bool:
        """A weak edit, or one of a part, does not promise to go all the way."""
        return strength >= 1 and not self.kept - {TIMING}


@dataclass(frozen=True, eq=False)
class Edit:
    """An edited recording, with what a user should know about it."""

    motion: Motion
    before: Score
    after: Score
    reached: bool  # every edited repetition now reads as asked
    notes: tuple[str, ...]
    _model: Trained
    _job: Job
    _result: Finished

    @property
    def source(self) -> Motion:
        return self._job.recording.person.motion

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """Means over the edited repetitions, largest change first."""
        person, body = self._job.recording.person, self._model.body
        scale = (person.motion.rate, guess_scale(person.motion) / person.room.scale)
        return compare(
            measure(body, person.points, [one.span for one in self._job.repetitions], *scale),
            measure(body, self._result.points, self._result.spans, *scale),
        )


def fell_short(job: Job, result: Finished, after: Recording) -> Array:
    """(repetitions,): which of the job's do not read as asked `after` the edit."""
    edited = (one.read.codes for one in after.repetitions if one.span in result.spans)
    return np.array([misses(*each) for each in zip(edited, job.targets, strict=True)])


def conclude(
    model: Trained, job: Job, result: Finished, after: Recording, request: Request
) -> Edit | EditFailed:
    """Judge the `result` by how it reads `after` the edit."""
    source, before = job.recording.person.motion, score_of(model, job.recording)
    numbers = [at for at, one in enumerate(after.repetitions, 1) if one.span in result.spans]
    missed = np.array(numbers)[fell_short(job, result, after)].tolist()
    if request.strength == 0:
        return Edit(source, before, before, not missed, (), model, job, result)
    score = score_of(model, after)
    promised = job.promises_to_reach(request.strength)
    if len(missed) > _MOST_MISSED * len(numbers) and promised and not request.force:
        return EditFailed(
            f"{source.source}: the edit failed: the result reads as {score}; "
            "try a higher --strength, or keep it anyway with --force"
        )
    made = "; then ".join(filter(None, [source.provenance, request.provenance(model, job.kept)]))
    motion, notes = replace(result.motion, provenance=made), _notes(model, job, score, missed)
    return Edit(motion, before, score, not missed, notes, model, job, result)


def _notes(model: Trained, job: Job, score: Score, missed: list[int]) -> tuple[str, ...]:
    person = job.recording.person
    notes = dropped(person.motion)
    if missed:
        which = f" in repetition {', '.join(map(str, missed))}" * (len(score.repetitions) > 1)
        notes.append(f"the target was not reached{which}")
    if not score.familiar:
        notes.append("the result is unlike the model's training clips: look at it before use")
    if skipped := len(job.recording.repetitions) - len(job.repetitions):
        notes.append(f"left {skipped} unfamiliar repetitions as they were; --force edits them too")
    if absent := " ".join(model.body.layout.absent(person.found)):
        notes.append(f"inferred the absent markers {absent} for the model; they stay absent")
    return tuple(notes)

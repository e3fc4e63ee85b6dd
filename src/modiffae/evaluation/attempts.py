"""The model's edits, made as a user would make them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from modiffae.editing.direction import Targets
from modiffae.editing.outcome import Edit
from modiffae.errors import ModiffaeError
from modiffae.evaluation.classes import class_codes
from modiffae.evaluation.journeys import skating_in, straying
from modiffae.evaluation.plan import Trial
from modiffae.evaluation.sample import read_all
from modiffae.evaluation.sketches import Sketches
from modiffae.evaluation.study import Study
from modiffae.features.clip import Clip
from modiffae.formats import from_bytes, to_bytes
from modiffae.motion import Array, Motion

_NOTHING = "refused, even with force"  # not the error's own words, which name the file


@dataclass(frozen=True, eq=False)
class Attempts:
    """For each trial. Where even force gave nothing to read, the result is the source."""

    results: Sketches
    z: Array  # (trials, latent)
    made: Array  # (trials,): force gave a result that can be read
    missed: Array  # (trials,): the model itself does not read the target in it
    skating: Array  # (trials,): mm a second, in a walk
    astray: Array  # (trials,): mm off the source's route, for a walk that was made
    # All by trial: why the model would not edit the clip, the physical checks that the result
    # fails, and a walk's mean stride.
    refusals: dict[int, str] = field(default_factory=dict)
    faults: dict[int, list[str]] = field(default_factory=dict)
    strides: dict[int, Clip] = field(default_factory=dict)
    shown: dict[int, Motion] = field(default_factory=dict)

    @property
    def refused(self) -> Array:
        return np.isin(range(len(self.made)), list(self.refusals))

    @property
    def failed(self) -> Array:
        """(trials,): edited, but not written without force."""
        impossible = np.isin(range(len(self.made)), list(self.faults))
        return np.asarray((self.missed | impossible) & ~self.refused)

    @property
    def delivered(self) -> Array:
        return np.asarray(self.made & ~self.refused & ~self.failed)


def attempt(
    study: Study,
    at: int,
    trials: Sequence[Trial],
    shown: Collection[int],
    tick: Callable[[], None],
    editor: str | None = None,
) -> Attempts:
    """Edit attribute `at`. Of the motions, only those of the trials numbered in `shown` stay."""
    attribute, unseen = study.attributes[at], study.unseen
    sources = np.array([trial.source for trial in trials])
    made, missed = np.zeros((2, len(trials)), bool)
    journeys = study.skating[sources], np.full(len(trials), np.nan)
    done = Attempts(unseen.sketches[sources], unseen.read.z[sources], made, missed, *journeys)
    for target in sorted({trial.target for trial in trials}):
        numbers = [number for number, trial in enumerate(trials) if trial.target == target]
        motions = (study.recording(unseen, sources[number]) for number in numbers)
        request = {attribute.name: attribute.label(class_codes(attribute)[target])}
        edits = study.model.edit_many(motions, request, force=True, editor=editor)
        for number, edit in zip(numbers, edits, strict=True):
            tick()
            if isinstance(edit, ModiffaeError):
                done.refusals[number] = _NOTHING
                continue
            try:
                _measure(study, edit, done, number)
            except ModiffaeError:
                # A walk without a whole stride is written all the same, and fails with the judge.
                if not study.walks:
                    done.refusals[number] = _NOTHING
                    continue
            missed[number] = not edit.reached
            if refusal := _refusal(study, edit, request):
                done.refusals[number] = refusal
            if not edit.possible:
                done.faults[number] = [check.name for check in edit.checks if not check.passed]
            if number in shown:
                done.shown[number] = edit.motion
    return done


def _measure(study: Study, edit: Edit, done: Attempts, number: int) -> None:
    """Enter `edit` as the trial `number`, or raise if nothing can be read in it."""
    body, motion, name = study.corpus.body, edit.motion, edit.source.source
    if study.walks:
        motion = from_bytes(to_bytes(motion, Path(name).suffix), name, rate=study.rate)
    clip = study.clip_in(motion)
    done.results[[number]] = Sketches.of([clip])
    done.z[number] = read_all(study.model.trained, [clip]).z[0]
    done.made[number] = True
    if study.walks:
        done.strides[number] = clip
        [done.skating[number]] = skating_in(body, [motion])
        done.astray[number] = straying(body, edit.source, motion)


def _refusal(study: Study, forced: Edit, request: Targets) -> str:
    """Why the source would not have been edited without force; empty if it would."""
    if not forced.before.familiar:
        return "refused as unfamiliar"
    if any(forced.before[name] != value for name, value in request.items()):
        return ""
    [unforced] = study.model.edit_many([forced.source], request)
    untouched = isinstance(unforced, Edit) and unforced.motion is unforced.source
    return "left unchanged, as the model misread it as the target" * untouched

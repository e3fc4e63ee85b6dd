"""The model's edits, made as a user would make them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.bind import bind
from modiffae.editing.direction import Targets
from modiffae.editing.outcome import Edit
from modiffae.errors import ModiffaeError
from modiffae.evaluation.classes import class_codes
from modiffae.evaluation.plan import Trial
from modiffae.evaluation.sample import read_all
from modiffae.evaluation.sketches import Sketches
from modiffae.evaluation.study import Study
from modiffae.features.route import clip_of
from modiffae.motion import Array, Motion


@dataclass(frozen=True, eq=False)
class Attempts:
    """For each trial. Where even force gave nothing, the result is the source."""

    results: Sketches
    z: Array  # (trials, latent)
    made: Array  # (trials,): force gave a result
    missed: Array  # (trials,): the model itself does not read the target in it
    refusals: dict[int, str]  # by trial: why the model would not edit the clip
    faults: dict[int, list[str]]  # by trial: the physical checks that the result fails
    shown: dict[int, Motion]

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
        return np.asarray(~self.refused & ~self.failed)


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
    done = Attempts(unseen.sketches[sources], unseen.read.z[sources], made, missed, {}, {}, {})
    for target in sorted({trial.target for trial in trials}):
        numbers = [number for number, trial in enumerate(trials) if trial.target == target]
        motions = (study.recording(unseen, sources[number]) for number in numbers)
        request = {attribute.name: attribute.label(class_codes(attribute)[target])}
        edits = study.model.edit_many(motions, request, force=True, editor=editor)
        for number, edit in zip(numbers, edits, strict=True):
            tick()
            try:
                if isinstance(edit, ModiffaeError):
                    raise edit
                clip = clip_of(study.corpus.body, bind(study.corpus.body, edit.motion))
            except ModiffaeError:
                # Not the error's own words, which name the file.
                done.refusals[number] = "refused, even with force"
                continue
            sketch = Sketches.of([clip])
            done.results.points[number] = sketch.points[0]
            done.results.seconds[number] = clip.seconds
            done.z[number] = read_all(study.model.trained, [clip]).z[0]
            made[number], missed[number] = True, not edit.reached
            if refusal := _refusal(study, edit, request):
                done.refusals[number] = refusal
            if not edit.possible:
                done.faults[number] = [check.name for check in edit.checks if not check.passed]
            if number in shown:
                done.shown[number] = edit.motion
    return done


def _refusal(study: Study, forced: Edit, request: Targets) -> str:
    """Why the source would not have been edited without force; empty if it would."""
    if not forced.before.familiar:
        return "refused as unfamiliar"
    if any(forced.before[name] != value for name, value in request.items()):
        return ""
    [unforced] = study.model.edit_many([forced.source], request)
    untouched = isinstance(unforced, Edit) and unforced.motion is unforced.source
    return "left unchanged, as the model misread it as the target" * untouched

"""The model's edits, made as a user would make them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.bind import bind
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
    refused: Array  # (trials,): the model would not edit the clip
    failed: Array  # (trials,): it did, and found that it had missed the target
    shown: dict[int, Motion]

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
    made, refused, failed = np.zeros((3, len(trials)), bool)
    done = Attempts(unseen.sketches[sources], unseen.read.z[sources], made, refused, failed, {})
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
                refused[number] = True
                continue
            sketch = Sketches.of([clip])
            done.results.points[number] = sketch.points[0]
            done.results.seconds[number] = clip.seconds
            done.z[number] = read_all(study.model.trained, [clip]).z[0]
            made[number], refused[number] = True, not edit.before.familiar
            failed[number] = edit.before.familiar and not edit.reached
            if number in shown:
                done.shown[number] = edit.motion
    return done

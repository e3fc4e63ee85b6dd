"""The figures of one attribute's edits, for the model and for what it is compared with."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from modiffae.evaluation.attempts import Attempts
from modiffae.evaluation.baselines import template_and_mean_shift
from modiffae.evaluation.classes import agree, class_codes
from modiffae.evaluation.distances import KernelDistance
from modiffae.evaluation.failures import list_failures
from modiffae.evaluation.gait_errors import gait_errors
from modiffae.evaluation.intervals import Estimate, estimate, mean_of, share_of
from modiffae.evaluation.plan import Plan
from modiffae.evaluation.results import Results
from modiffae.evaluation.sketches import Sketches, foot_slide
from modiffae.evaluation.study import Study
from modiffae.motion import Array
from modiffae.training.corpus import evenly

_KERNEL_CLIPS = 200  # training clips that stand for one target
# Of the median distance between training clips. A wide kernel alone compares only the means, and
# would find a template perfect.
_KERNEL_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2)


class EditFigures:
    def __init__(self, study: Study, plan: Plan) -> None:
        self._study, self._plan = study, plan
        self._sources = np.array([trial.source for trial in plan.trials])
        self._targets = np.array([trial.target for trial in plan.trials])
        self._people = study.unseen.people[self._sources]
        self._unedited = study.unseen.sketches[self._sources]

    @cached_property
    def real_targets(self) -> list[Array]:
        """For each trial, the unseen clips in which the source's peers really do its target."""
        study, unseen = self._study, self._study.unseen
        return [
            np.flatnonzero(
                unseen.matching(study.like(trial.source, self._plan.at, trial.target))
                & (study.peers == study.peers[trial.source])
            )
            for trial in self._plan.trials
        ]

    def measure(
        self, attempts: Attempts, others: Mapping[str, Attempts], random: np.random.Generator
    ) -> dict[str, Any]:
        """`others` are the same trials by the model's other editors, forced."""
        sources, delivered = self._sources, attempts.delivered
        template, shifted = template_and_mean_shift(self._study, self._plan.at, self._plan.trials)
        skating = self._study.skating[sources]
        forced = {
            name: Results(each.results, sources, each.made, each.skating, each.astray)
            for name, each in {"forced": attempts, **others}.items()
        }
        methods = {
            "model": Results(
                attempts.results.where(delivered, self._unedited),
                sources,
                delivered,
                np.where(delivered, attempts.skating, skating),
                np.where(delivered, attempts.astray, np.nan),
            ),
            **forced,
            "no_edit": Results(self._unedited, sources, skating=skating),
            "template": Results(template, sources),
            "mean_shift": Results(shifted, sources),
            "real": self._real(random),
        }
        verdicts = {name: self._verdicts(results) for name, results in methods.items()}
        size = len(class_codes(self._study.attributes[self._plan.at]))
        tried, reached = np.zeros((2, size, size), int)
        cells = self._study.unseen.classes[sources, self._plan.at], self._targets
        np.add.at(tried, cells, 1)
        np.add.at(reached, cells, verdicts["model"][0].astype(int))
        return {
            "edits": len(sources),
            "possible": self._plan.possible,
            "refused": int(attempts.refused.sum()),
            "failed": int(attempts.failed.sum()),
            "failures": list_failures(self._study, self._plan, attempts, verdicts["model"][0] == 1),
            "methods": {name: self._figures(methods[name], *verdicts[name]) for name in methods},
            "tried": tried.tolist(),
            "reached": reached.tolist(),
        }

    def _real(self, random: np.random.Generator) -> Results:
        """A perfect editor: it answers with a recording, and with another for the next trial."""
        start = random.integers(len(self._study.unseen))
        origins = np.array(
            [
                real[(start + number) % len(real)] if len(real) else -1
                for number, real in enumerate(self.real_targets)
            ]
        )
        sketches, skating = self._study.unseen.sketches[origins], self._study.skating[origins]
        return Results(sketches, origins, skating=skating)

    def _verdicts(self, results: Results) -> tuple[Array, Array]:
        """(trials,) each: whether the judge reads the target, and the other labels as before."""
        study, at = self._study, self._plan.at
        said, wanted = study.judge.read(results.sketches), study.unseen.codes[self._sources]
        wanted[:, at] = class_codes(study.attributes[at])[self._targets]
        right = np.array(
            [agree(*each) for each in zip(study.attributes, said.T, wanted.T, strict=True)]
        )
        kept = np.fmin.reduce(np.delete(right, at, 0), initial=np.nan)
        return right[at] * results.delivered, kept

    def _figures(self, results: Results, reached: Array, kept: Array) -> dict[str, Any]:
        answered, whose = results.answered, (self._people, results.origins)
        slide = foot_slide(self._study.corpus.body, results.sketches)
        return {
            "reached": share_of(reached * answered, *whose),
            "kept": share_of(kept * answered, *whose),
            "distance_mm": mean_of(self._to_real_target(results), *whose),
            "variety": self._variety(results),
            "slide_mm": mean_of(slide * answered, *whose),
            "kernel_distance": self._kernel_distance(results),
        } | {key: mean_of(each, *whose) for key, each in self._gait_errors(results).items()}

    def _gait_errors(self, results: Results) -> dict[str, Array]:
        study, attribute = self._study, self._study.attributes[self._plan.at]
        if not study.walks:
            return {}
        # A real walk was never asked for the middle of its band, so it is held to its own label.
        labels = study.unseen.codes[results.origins, self._plan.at]
        edited = results.origins == self._sources
        codes = np.where(edited, class_codes(attribute)[self._targets], labels)
        units = study.model.trained.speeds.get(attribute.name)
        asked = np.array([attribute.label(code) for code in codes]) / units if units else np.nan
        return gait_errors(results, study.unseen.sketches, self.real_targets, asked)

    def _to_real_target(self, results: Results) -> Array:
        """(trials,) in mm, to the nearest one that is not the result itself."""
        distances = np.full(len(results.origins), np.nan)
        for number, real in enumerate(self.real_targets):
            if len(others := results.others_among(real, number)):
                recorded = self._study.unseen.sketches[others]
                apart = self._study.ruler.between(results.sketches[[number]], recorded)
                distances[number] = apart.min()
        return distances

    def _variety(self, results: Results) -> Estimate | None:
        """How far apart two repetitions are after the same edit, over how far they were."""
        trials, origins = self._plan.trials, results.origins
        firsts = [
            number
            for number, (one, other) in enumerate(zip(trials, trials[1:], strict=False))
            if (one.partner, one.target) == (other.source, other.target)
            and origins[number] != origins[number + 1]
        ]
        before, after = (
            np.array([self._study.ruler.between(each[[n]], each[[n + 1]])[0, 0] for n in firsts])
            for each in (self._unedited, results.sketches)
        )

        def ratio(kept: Array) -> float:
            return float(after[kept].sum() / before[kept].sum()) if before[kept].any() else math.nan

        couples = np.minimum(origins[:-1], origins[1:])[firsts]
        return estimate(ratio, self._people[firsts], couples, lowest=0.0)

    def _kernel_distance(self, results: Results) -> Estimate | None:
        """To the training people's clips of each target, as a mean over the targets."""
        answered, ruler, parts = results.origins >= 0, self._study.ruler, []
        for target, (anchor, rows) in self._references.items():
            numbers = np.flatnonzero(answered & (self._targets == target))
            # A recording that answers two trials is one sample, not two that happen to agree.
            numbers = numbers[np.unique(results.origins[numbers], return_index=True)[1]]
            turned = ruler.rows(ruler.turned_to(results.sketches[numbers], anchor))
            places = (np.cumsum(answered) - 1)[numbers]
            parts.append((places, KernelDistance(turned, rows, self._kernel_widths)))

        def mean(kept: Array) -> float:
            each = np.array([distance.of(kept[places]) for places, distance in parts])
            return float(np.nanmean(each)) if np.isfinite(each).any() else math.nan

        return estimate(mean, self._people[answered], results.origins[answered])

    @cached_property
    def _references(self) -> dict[int, tuple[Sketches, Array]]:
        """By target: the mean of its training clips, and their rows, all on one side."""
        study, at, references = self._study, self._plan.at, {}
        for target in np.unique(self._targets).tolist():
            clips = study.reference({at: target}, at)
            sketches = study.training.sketches[clips[evenly(len(clips), _KERNEL_CLIPS)]]
            anchor = study.ruler.average(sketches)
            references[target] = anchor, study.ruler.rows(study.ruler.turned_to(sketches, anchor))
        return references

    @cached_property
    def _kernel_widths(self) -> list[float]:
        """In mm."""
        training = self._study.training
        some = training.sketches[evenly(len(training), _KERNEL_CLIPS)]
        usual = max(1.0, float(np.median(self._study.ruler.between(some, some))))
        return [share * usual for share in _KERNEL_SHARES]

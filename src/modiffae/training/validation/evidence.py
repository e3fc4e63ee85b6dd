"""What one reader's answers show about one attribute."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from modiffae.data.attributes import Attribute
from modiffae.model.validation import Measure
from modiffae.motion import Array
from modiffae.shares import fraction, percent

_LEAST_RECALL = 0.5
_LEAST_LEAD = 0.3  # of a value's recall, over the share of other clips that are taken for it
_ABOVE_CHANCE = 0.15  # of the way from chance to perfect, for an attribute as a whole
_MOST_ERROR = 0.8  # of that of always guessing the mean
_LUCK = 0.05  # a one-sided significance level
_FEWEST = 5  # clips that can show a reader to be bad


@dataclass(frozen=True)
class Evidence:
    measure: Measure
    fault: str = ""  # in words; empty for a good result
    certain: bool = False  # the fault is too large to be bad luck
    too_few: str = ""  # "clips" or "people", if a good result could be mere luck


@dataclass(frozen=True, eq=False)
class Answers:
    """On clips with a label that the reader has been taught."""

    attribute: Attribute
    said: Array  # (clips,) codes
    truth: Array  # (clips,)
    people: Array  # (clips,)
    real: Array  # (clips,): the others were generated, and only show what is taken for a value
    taught: Array  # the codes of the labelled training clips

    def evidence(self) -> dict[str | None, Evidence]:
        """By value, and under None for the whole attribute. What they cannot show is left out."""
        if self.attribute.kind != "categorical":
            return {None: self._of_scale()} if len(np.unique(self.truth[self.real])) > 1 else {}
        if len(np.unique(self.truth)) < 2 or not self.real.any():
            return {}
        values = {
            str(self.attribute.label(code)): self._of_value(code)
            for code in np.unique(self.truth[self.real])
        }
        return {None: self._of_all(values)} | values

    def _measure(self, figure: float, chance: float, counted: Array) -> Measure:
        people = len(np.unique(self.people[counted]))
        return Measure(float(figure), float(chance), int(counted.sum()), people)

    def _of_value(self, code: float) -> Evidence:
        own, others, taken = self.real & (self.truth == code), self.truth != code, self.said == code
        recall, mistaken = taken[own].mean(), taken[others].mean()
        measure = self._measure(recall, 1 / len(np.unique(self.taught)), own)
        if recall < _LEAST_RECALL:
            fault = f"it is {_found(recall)}"
            return Evidence(measure, fault, _surely_negative(taken[own] - _LEAST_RECALL))
        if recall - mistaken < _LEAST_LEAD:
            fault = f"{percent(mistaken)} of the clips with another value are taken for it"
            return Evidence(measure, fault, _surely_negative(recall - _LEAST_LEAD - taken[others]))
        # Where a value belongs to a person, all their clips are right or wrong together.
        personal = np.isin(self.people[own], self.people[others]).mean() < 0.5
        units = [self._by_unit(taken, each, personal) > 0.5 for each in (own, others)]
        table = [[each.sum(), (~each).sum()] for each in units]
        return _unless_lucky(measure, stats.fisher_exact(table, "greater").pvalue, personal)

    def _of_all(self, values: dict[str, Evidence]) -> Evidence:
        hardest, worst = min(values.items(), key=lambda each: each[1].measure.figure)
        recall = float(np.mean([one.measure.figure for one in values.values()]))
        chance = worst.measure.chance
        measure = self._measure(recall, chance, self.real)
        if all(one.fault for one in values.values()):
            noise = 2 * np.sqrt(chance * (1 - chance) / measure.clips)
            at_chance = recall - chance < max(_ABOVE_CHANCE * (1 - chance), noise)
            how = "no better than chance" if at_chance else "poorly"
            fault = f"it is read {how} (recall {fraction(recall)}, chance {fraction(chance)})"
            if worst.measure.figure < chance / 2:
                fault += f", and {hardest} is {_found(worst.measure.figure)}"
            return Evidence(measure, fault, all(one.certain for one in values.values()))
        too_few = [one.too_few for one in values.values() if not one.fault]
        return Evidence(measure, too_few=too_few[0] if all(too_few) else "")

    def _of_scale(self) -> Evidence:
        real = self.real
        errors, guessed = np.abs(self.said - self.truth), np.abs(self.taught.mean() - self.truth)
        measure = self._measure(errors[real].mean(), guessed[real].mean(), real)
        if measure.figure > _MOST_ERROR * measure.chance:
            fault = (
                f"its error is {fraction(measure.figure)} of the scale, and that of always "
                f"guessing the mean is {fraction(measure.chance)}"
            )
            return Evidence(
                measure, fault, _surely_negative((_MOST_ERROR * guessed - errors)[real])
            )
        labels = np.unique(np.column_stack([self.people, self.truth])[real], axis=0)
        personal = len(labels) < 1.5 * measure.people
        luck = _luck(self._by_unit(guessed - errors, real, personal))
        return _unless_lucky(measure, luck, personal)

    def _by_unit(self, values: Array, counted: Array, personal: bool) -> Array:
        """The `counted` ones of `values` (clips,), or if `personal`, each person's mean of them."""
        if not personal:
            return np.asarray(values[counted])
        people = np.unique(self.people[counted], return_inverse=True)[1]
        return np.asarray(np.bincount(people, values[counted]) / np.bincount(people))


def _found(recall: float) -> str:
    return f"found in only {percent(recall)} of its clips" if recall else "never found"


def _unless_lucky(measure: Measure, luck: float, personal: bool) -> Evidence:
    # Three people of three against none of three is exactly at the level.
    if round(luck, 6) <= _LUCK:
        return Evidence(measure)
    return Evidence(measure, too_few="people" if personal else "clips")


def _luck(gains: Array) -> float:
    """The p-value of Student's test that the mean of `gains` is above 0."""
    if len(gains) < 2:
        return 1.0
    error = gains.std(ddof=1) / np.sqrt(len(gains))
    return float(stats.t.sf(gains.mean() / max(error, 1e-12), len(gains) - 1))


def _surely_negative(values: Array) -> bool:
    return len(values) >= _FEWEST and _luck(-values) <= _LUCK

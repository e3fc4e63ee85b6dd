"""95% intervals for figures whose clips come from a few people."""

import math
from collections.abc import Callable
from typing import Literal, TypedDict

import numpy as np
from scipy import stats

from modiffae.motion import Array

Statistic = Callable[[Array], float]  # of a mask (items,) that says which items count
_UPPER_TAIL = 0.975
_MOST_GROUPS = 40  # more people or clips than this are left out several at a time


class Estimate(TypedDict):
    value: float
    low: float | None  # None where there is too little to tell
    high: float | None
    over: Literal["people", "clips"]  # "clips" says nothing about another person
    count: int


def estimate(
    statistic: Statistic, people: Array, clips: Array, lowest: float = -math.inf
) -> Estimate | None:
    """A jackknife over people, but never narrower than one over clips: a few people may agree by
    chance. `people` and `clips` (items,) say whose each item is, and which clip it came from."""
    value = statistic(np.ones(len(people), bool)) if len(people) else math.nan
    if not math.isfinite(value):
        return None
    between, within = _half_width(statistic, people), _half_width(statistic, clips)
    half = float(np.fmax(between, within))
    return Estimate(
        value=value,
        low=None if math.isnan(half) else max(value - half, lowest),
        high=None if math.isnan(half) else value + half,
        over="clips" if math.isnan(between) else "people",
        count=len(people),
    )


def mean_of(
    values: Array, people: Array, clips: Array, classes: Array | None = None
) -> Estimate | None:
    """Of `values` (items,) that are 0 or more, or NaN where unknown. With `classes` (items,),
    each class counts the same however many items it has."""
    known = np.isfinite(values)
    weighed = np.zeros(known.sum(), int) if classes is None else classes[known]
    values = values[known].astype(float)
    return estimate(
        lambda kept: unweighted_mean(values[kept], weighed[kept]), people[known], clips[known], 0.0
    )


def share_of(
    hits: Array, people: Array, clips: Array, classes: Array | None = None
) -> Estimate | None:
    """As `mean_of`, for ones and zeros. No misses in a few clips is no proof that there are none,
    so the interval also covers Wilson's."""
    share = mean_of(hits, people, clips, classes)
    if share is None:
        return None
    low, high = wilson(share["value"], len(np.unique(clips[np.isfinite(hits)])))
    share["low"] = low if share["low"] is None else min(low, share["low"])
    share["high"] = min(1.0, max(high, share["high"] or 0.0))
    return share


def unweighted_mean(values: Array, classes: Array) -> float:
    """The mean of the classes' means; `classes` are whole numbers from 0."""
    counts, sums = np.bincount(classes), np.bincount(classes, values)
    return float(np.mean(sums[counts > 0] / counts[counts > 0])) if len(values) else math.nan


def wilson(share: float, count: int) -> tuple[float, float]:
    pull = float(stats.norm.ppf(_UPPER_TAIL)) ** 2 / count
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + sign * half) / (1 + pull) for sign in (-1, 1))
    return max(0.0, min(low, share)), min(1.0, max(high, share))


def _half_width(statistic: Statistic, owners: Array) -> float:
    """From the statistic without each owner in turn, by Student's t. NaN with only one."""
    groups = np.unique(owners, return_inverse=True)[1] % _MOST_GROUPS
    without = np.array([statistic(groups != group) for group in np.unique(groups)])
    without = without[np.isfinite(without)]
    if len(without) < 2:
        return math.nan
    freedom = len(without) - 1
    return float(stats.t.ppf(_UPPER_TAIL, freedom) * math.sqrt(freedom * without.var()))

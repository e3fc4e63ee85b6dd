"""One clock on which several motions pass the same moments of their movement together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.differences import moments
from modiffae.differences.rhythm import Rhythm
from modiffae.motion import Array

_KNOTS = 8  # in a stride
_TURN = moments.PASSAGE_OF["turn"]


@dataclass(frozen=True, eq=False)
class InStep:
    """Between two knots, every motion plays at an even pace. Two at one time are a jump."""

    clock: Array  # (knots,) seconds
    times: Array  # (knots, motions): each one's own seconds
    stages: Array  # (knots,): the passage of a repetition or the phase of a stride; else NaN
    cyclic: bool = False

    def knots_at(self, moment: str, side: str) -> Array:
        """Those at a difference's `moment`. Any other than a named one may be anywhere."""
        if self.cyclic and moment in moments.OF_STRIDES:
            phase = moments.stride_phases(side)[moments.OF_STRIDES.index(moment)]
            return np.flatnonzero(self.stages == phase)
        if self.cyclic:
            return np.flatnonzero(np.isfinite(self.stages))
        return np.flatnonzero(self.stages == moments.PASSAGE_OF.get(moment, _TURN))


def in_step(rhythms: Sequence[Rhythm], seconds: Sequence[float]) -> InStep:
    """For motions that last those `seconds`. Unless all have repetitions, or all have strides,
    each is stretched as a whole to last as long as the first."""
    ends = np.array(seconds)
    if rhythms and all(len(each.repetitions) for each in rhythms):
        steps, times, stages = _by_repetition(rhythms)
    elif rhythms and all(each.bouts for each in rhythms):
        steps, times, stages = _by_stride(rhythms)
    else:
        return InStep(np.array([0, ends[0]]), np.stack([0 * ends, ends]), np.full(2, np.nan))
    # What the leader does before and after, the others do at their own speed.
    times, at = np.minimum(times, ends), leader(rhythms)
    before, after = times[0, at], ends[at] - times[-1, at]
    return InStep(
        np.cumsum([0, before, *steps, after]),
        np.vstack([times[0] - before, times, times[-1] + after]).clip(0, ends),
        np.pad(stages, 1, constant_values=np.nan),
        bool(rhythms[0].bouts),
    )


def leader(rhythms: Sequence[Rhythm]) -> int:
    """The one that keeps its own time: the first of those with most repetitions."""
    return int(np.argmax([len(each.repetitions) for each in rhythms]))


def _by_repetition(rhythms: Sequence[Rhythm]) -> tuple[Array, Array, Array]:
    """The clock's steps (knots - 1,), with `times` and `stages`. Who has fewer begins again."""
    at, rows, stages = leader(rhythms), list[Array](), list[float]()
    for number in range(len(rhythms[at].repetitions)):
        own = np.stack([each.repetitions[number % len(each.repetitions)] for each in rhythms], 1)
        if rows and (own[0] < rows[-1]).any():
            rows.append(np.maximum(rows[-1], own[0]))
            stages.append(np.nan)
        rows += list(own)
        stages += range(len(own))
    times = np.array(rows)
    return np.diff(times[:, at]).clip(0), times, np.array(stages, float)


def _by_stride(rhythms: Sequence[Rhythm]) -> tuple[Array, Array, Array]:
    """As `_by_repetition`, bout by bout. Who has fewer steps waits for the others."""
    rows, stages = [], []
    for number in range(max(len(each.bouts) for each in rhythms)):
        bouts = [each.bouts[min(number, len(each.bouts) - 1)] for each in rhythms]
        # Whole strides are taken off, so that all start within a step of the first.
        phases = [bout[:, 1] - np.round(bout[0, 1] - bouts[0][0, 1]) for bout in bouts]
        firsts, lasts = np.array([own[[0, -1]] for own in phases]).T
        even = np.arange(np.ceil(firsts.min() * _KNOTS), lasts.max() * _KNOTS) / _KNOTS
        knots = np.unique([*firsts, *even, *lasts])
        over = [number >= len(each.bouts) for each in rhythms]
        own = [
            np.interp(knots, phase, bout[:, 0]) for phase, bout in zip(phases, bouts, strict=True)
        ]
        rows.append(np.where(over, [bout[-1, 0] for bout in bouts], np.transpose(own)))
        together = (firsts.max() <= knots) & (knots <= lasts.min()) & (not any(over))
        stages.append(np.where(together, knots % 1, np.nan))
    times = np.concatenate(rows)
    steps = np.diff(times, axis=0)
    return np.where(steps[:, 0] > 0, steps[:, 0], steps.max(1)), times, np.concatenate(stages)

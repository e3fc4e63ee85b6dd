"""What needs no model: the training people's mean of the target, and a shift by such means."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from modiffae.evaluation.plan import Trial
from modiffae.evaluation.sketches import Sketches
from modiffae.evaluation.study import Study
from modiffae.motion import Array


def template_and_mean_shift(
    study: Study, at: int, trials: Sequence[Trial]
) -> tuple[Sketches, Sketches]:
    """Each trial's result by either baseline, on the side of the training people."""

    @cache
    def mean(wanted: tuple[tuple[int, int], ...]) -> Sketches:
        clips = study.reference(dict(wanted), at)
        # Nobody in training may share the source's class; then the shift is from everyone's mean.
        return study.ruler.average(study.training.sketches[clips if len(clips) else slice(None)])

    templates, shifted = [], []
    for trial in trials:
        start, end = (
            mean(tuple(study.like(trial.source, at, index).items()))
            for index in (int(study.unseen.classes[trial.source, at]), trial.target)
        )
        source = study.ruler.turned_to(study.unseen.sketches[[trial.source]], start)
        points = source.points + study.ruler.turned_to(end, start).points - start.points
        moved = Sketches(points, source.seconds * end.seconds / start.seconds)
        if source.cyclic:
            end = _walked_by(source, end, end.lengths)
            moved = _walked_by(source, moved, source.lengths * end.lengths / start.lengths)
        templates.append(end)
        shifted.append(moved)
    return Sketches.join(templates), Sketches.join(shifted)


def _walked_by(source: Sketches, stride: Sketches, lengths: Array) -> Sketches:
    """The one `stride`, of `lengths` (1,), at the real size of the person in `source`."""
    assert source.strides is not None
    return replace(stride, strides=np.column_stack([lengths, source.strides[:, 1]]))

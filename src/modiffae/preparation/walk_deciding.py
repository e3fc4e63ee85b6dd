"""The automatic decisions about walks and runs."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from modiffae.body.binding import Binding
from modiffae.body.body import Body
from modiffae.data.labels import LabelTable, Row
from modiffae.features.clip import Clip
from modiffae.features.gait import speed_of
from modiffae.features.sides import outline
from modiffae.motion import Array
from modiffae.preparation.deciding import Judge
from modiffae.preparation.decisions import Decision
from modiffae.preparation.outliers import WALK_RULES, Finding, find_outliers
from modiffae.preparation.settings import Settings
from modiffae.preparation.walk_cutting import walk_stretches
from modiffae.segments.strides import NO_STRIDES, find_walks

_ALIKE = 0.02  # metres between strides that count as the same; one person's differ by less


@dataclass(frozen=True)
class _Measures:
    speed: float  # real metres a second
    oddness: float  # about metres between its mean stride and the usual one of its class


class WalkJudge(Judge):
    """Judges by the `human` body's mean strides, whichever way they go and however many."""

    def __init__(
        self, body: Body, human: Body, table: LabelTable, usual: Iterable[Row], settings: Settings
    ):
        super().__init__(body, table, usual, settings)
        self._looked_for = human
        self._speeds: list[float] = []
        self._shapes: list[Array] = []
        self.notes.append("These are walks or runs, so they were judged by their strides.")

    def _cut(self, row: Row, person: Binding) -> list[Decision]:
        human, clips = self._looked_for, []
        if not (walks := find_walks(human, person, person.in_view)):
            self._unusable.append(Decision(row).because(f"no stride: {NO_STRIDES}", drop=True))
            return []
        for span, reasons, stride in walk_stretches(walks, self._settings):
            clips.append(Decision(row, *span, reasons=tuple(reasons)))
            self._shapes.append(_shape(human, stride))
            self._speeds.append(speed_of(stride))
        return clips

    def _outliers(self, classes: Array, usual: Array) -> list[Finding]:
        shapes, oddness = np.ma.masked_invalid(self._shapes), np.zeros(len(classes))
        for group in np.unique(classes[usual]):
            own = classes == group
            apart = shapes[own] - np.ma.median(shapes[own & usual], 0)
            oddness[own] = np.linalg.norm(apart.filled(0), axis=1).clip(_ALIKE)
        measures = [_Measures(*each) for each in zip(self._speeds, oddness.tolist(), strict=True)]
        return find_outliers(measures, classes, usual, WALK_RULES)

    def _to_mirror(self, classes: Array, usual: Array) -> Array:
        """None, as training finds the side of a limp itself."""
        return np.zeros(0, int)


def _shape(human: Body, stride: Clip) -> Array:
    """(width,): the same for a limp on either side, and NaN for points that are made up."""
    own, image = (
        np.where(each.seen[:, None], outline(human, each), np.nan)
        for each in (stride, stride.mirrored(human))
    )
    return np.append(own + image, np.abs(own - image)).astype(np.float32) / 2

"""The automatic decisions, and a user's in their place."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from modiffae.body.binding import Binding
from modiffae.body.body import Body
from modiffae.data.labels import LabelTable, Row
from modiffae.data.sheet import Problems
from modiffae.errors import ModiffaeError
from modiffae.features.sides import find_sides
from modiffae.motion import Array
from modiffae.preparation.cutting import stretches
from modiffae.preparation.decisions import Decision
from modiffae.preparation.measures import Measures, measure
from modiffae.preparation.outliers import FEWEST_TO_COMPARE, Finding, find_outliers
from modiffae.preparation.recordings import cause, performer_in
from modiffae.preparation.settings import Settings
from modiffae.preparation.siding import defined_by_side, side_label


class Judge:
    """Looks at one recording at a time, and then judges their clips against each other."""

    def __init__(self, body: Body, table: LabelTable, usual: Iterable[Row], settings: Settings):
        self._body, self._table, self._settings = body, table, settings
        self._looked_for = body  # in each recording; clips are written on `body`
        self._usual_files = {row.file for row in usual}
        self._clips: list[Decision] = []
        self._measures: list[Measures] = []
        self._unusable: list[Decision] = []
        self._frames: dict[str, int] = {}
        self.notes: list[str] = []

    def look_at(self, row: Row) -> None:
        try:
            person = performer_in(self._looked_for, row, self._settings.rate)
        except ModiffaeError as error:
            self._unusable.append(
                Decision(row).because(f"unusable: {cause(error, row)}", drop=True)
            )
            return
        self._frames[row.file] = person.motion.frames
        faults = [f"markers: {fault}" for fault in person.faults]
        for clip in self._cut(row, person):
            self._clips.append(replace(clip, reasons=(*clip.reasons, *faults)))

    def decide(self) -> dict[str, list[Decision]]:
        """By the recording's file, in the order of the label table."""
        clips, classes = list(self._clips), self._classes()
        usual = np.array([clip.row.file in self._usual_files for clip in clips], bool)
        findings = self._outliers(classes, usual)
        sound = usual.copy()
        sound[[finding.clip for finding in findings if finding.drops]] = False
        for at in self._to_mirror(classes, sound):
            clips[at] = clips[at].because("side: done on the other side", mirror=True)
        for finding in sorted(findings, key=lambda finding: finding.drops):
            clips[finding.clip] = clips[finding.clip].because(finding.reason, drop=finding.drops)
        peers = np.bincount(classes[usual], minlength=len(clips))[classes]
        if unjudged := int((peers < FEWEST_TO_COMPARE).sum()):
            self.notes.append(
                f"{unjudged} clips were not checked for outliers: their classes have fewer than "
                f"{FEWEST_TO_COMPARE} training clips."
            )
        decisions: dict[str, list[Decision]] = {row.file: [] for row in self._table.rows}
        for decision in (*clips, *self._unusable):
            decisions[decision.row.file].append(decision)
        return decisions

    def check(self, path: Path, replayed: Mapping[str, Sequence[Decision]]) -> None:
        """Raise if the user's table at `path` asks for what these recordings do not allow."""
        problems = Problems(str(path))
        for file, frames in self._frames.items():
            for each in replayed.get(file, ()):
                if each.keep and max(each.first + 1, each.stop or 0) > frames:
                    problems.add(each.line, f"{file} has only {frames} frames")
                if each.keep and each.mirror and not self._body.symmetric:
                    problems.add(each.line, "these clips have no left and right to exchange")
        problems.raise_if_any()

    def _cut(self, row: Row, person: Binding) -> list[Decision]:
        """The recording's clips, whose measures are noted."""
        clips = []
        for (first, stop), reasons in stretches(self._body, person, self._settings):
            clips.append(Decision(row, first, stop, reasons=tuple(reasons)))
            self._measures.append(
                measure(self._body, person.points[first:stop], person.motion.rate)
            )
        return clips

    def _outliers(self, classes: Array, usual: Array) -> list[Finding]:
        return find_outliers(self._measures, classes, usual)

    def _classes(self) -> Array:
        """(clips,): a number for each combination of categories. Scales are left out, as each of
        their values may belong to one person."""
        names = [each.name for each in self._table.attributes if each.kind == "categorical"]
        numbers: dict[tuple[object, ...], int] = {}
        keys = (tuple(clip.row.labels[name] for name in names) for clip in self._clips)
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)

    def _to_mirror(self, classes: Array, usual: Array) -> Array:
        nobody = np.zeros(0, int)
        if not (self._settings.mirror and self._body.symmetric):
            return nobody
        labels = [side_label(clip.row) for clip in self._clips]
        free = np.array([label is None for label in labels], bool)
        if named := next(filter(None, labels), None):
            self.notes.append(
                f"{(~free).sum()} clips were not mirrored: a label such as {named} names the side."
            )
        if not (usual & free).any():
            return nobody
        performers = np.unique([clip.row.performer for clip in self._clips], return_inverse=True)[1]
        clips = np.array([each.keyframes for each in self._measures])
        sides = find_sides(self._body, clips, classes, performers, usual & free)
        left = sides.left
        if sides.labelled:
            self.notes.append("Nothing was mirrored: some classes are each other's mirror images.")
            return nobody
        spared = left & free & defined_by_side(left, classes, usual & free)
        if spared.any():
            self.notes.append(
                f"{spared.sum()} clips were not mirrored: their classes are always done on the "
                "left, which may be what their labels mean."
            )
        return np.flatnonzero(left & free & ~spared)

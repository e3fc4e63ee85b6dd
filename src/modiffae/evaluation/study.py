"""What every part of an evaluation works from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from modiffae.api import Model
from modiffae.data.attributes import Attribute
from modiffae.data.labels import LabelTable
from modiffae.errors import ModiffaeError
from modiffae.evaluation.cohorts import Cohorts
from modiffae.evaluation.judge import Judge
from modiffae.evaluation.sample import Sample, label_codes, take_sample
from modiffae.evaluation.sketches import Ruler
from modiffae.formats import read
from modiffae.motion import Array, Motion
from modiffae.training.corpus import Corpus, load_corpus


@dataclass(frozen=True, eq=False)
class Study:
    model: Model
    corpus: Corpus
    places: Mapping[str, Array]  # in the corpus, of all of each cohort's usable clips
    training: Sample
    unseen: Sample
    seen: Sample | None
    judge: Judge
    ruler: Ruler
    rate: float | None

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return self.model.attributes

    def recording(self, sample: Sample, index: int) -> Motion:
        return read(sample.rows[index].path, rate=self.rate)

    def like(self, source: int, at: int, target: int) -> dict[int, int]:
        """The classes of the unseen clip `source`, with attribute `at` changed to `target`. Other
        scales are left open, as few clips share a place on one."""
        named = [other for other, one in enumerate(self.attributes) if one.kind == "categorical"]
        return {other: int(self.unseen.classes[source, other]) for other in named} | {at: target}

    def reference(self, wanted: Mapping[int, int], at: int, fewest: int = 1) -> Array:
        """The training clips in the `wanted` classes; if too few, all in that of attribute `at`."""
        exact = np.flatnonzero(self.training.matching(wanted))
        if len(exact) >= fewest:
            return exact
        return np.flatnonzero(self.training.matching({at: wanted[at]}))


def open_study(model: Model, table: LabelTable, cohorts: Cohorts, rate: float | None) -> Study:
    body, attributes = model.trained.body, model.attributes
    if attributes and np.isnan(label_codes(cohorts.unseen, attributes)).all():
        raise ModiffaeError(
            f"{table.path}: the unseen performers' rows have no labels that the model knows; "
            f"its attributes are {', '.join(one.name for one in attributes)}"
        )
    rows = {"training": cohorts.training, "unseen": cohorts.unseen, "seen": cohorts.seen}
    corpus = load_corpus([row for own in rows.values() for row in own], body, rate)
    usable = {row.file: at for at, row in enumerate(corpus.rows)}
    places = {
        name: np.array([usable[row.file] for row in own if row.file in usable], int)
        for name, own in rows.items()
    }
    for name in ("unseen", "training"):
        if not len(places[name]):
            reason = corpus.skipped[0]
            raise ModiffaeError(f"{table.path}: none of its {name} clips can be used: {reason}")
    training, unseen = (
        take_sample(model.trained, corpus, places[n]) for n in ("training", "unseen")
    )
    seen = take_sample(model.trained, corpus, places["seen"]) if len(places["seen"]) else None
    judge = Judge(body, attributes, training.sketches, training.codes)
    ruler = Ruler(body, judge.either_side)
    return Study(model, corpus, places, training, unseen, seen, judge, ruler, rate)

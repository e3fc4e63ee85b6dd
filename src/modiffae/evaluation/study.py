"""What every part of an evaluation works from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modiffae.api import Model
from modiffae.body.bind import bind
from modiffae.data.attributes import Attribute
from modiffae.data.labels import LabelTable
from modiffae.errors import ModiffaeError
from modiffae.evaluation.cohorts import Cohorts
from modiffae.evaluation.journeys import skating_in
from modiffae.evaluation.judge import Judge
from modiffae.evaluation.sample import Sample, label_codes, take_sample
from modiffae.evaluation.sketches import Ruler
from modiffae.features.clip import Clip
from modiffae.features.route import clip_of
from modiffae.formats import read
from modiffae.motion import Array, Motion
from modiffae.preparation.recordings import excerpt
from modiffae.training.corpus import Corpus, load_corpus, strides_in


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

    @property
    def walks(self) -> bool:
        """Whether each clip is a recording's mean stride."""
        return self.corpus.strides

    @cached_property
    def peers(self) -> Array:
        """(unseen clips,): a number that those to be compared share. It is the person's, but all
        walks by unknown people have one."""
        unknown = [self.walks and not row.names_performer for row in self.unseen.rows]
        return np.where(unknown, -1, self.unseen.people)

    @cached_property
    def skating(self) -> Array:
        """(unseen clips,) in mm a second; NaN for repetitions."""
        return self.skating_of(self.unseen, np.arange(len(self.unseen)))

    def skating_of(self, sample: Sample, indices: Array) -> Array:
        if not self.walks:
            return np.full(len(indices), np.nan)
        return skating_in(self.corpus.body, (self.recording(sample, at) for at in indices))

    def clip_in(self, motion: Motion) -> Clip:
        """Of a motion that the model made, as the corpus would hold it."""
        body = self.corpus.body
        if self.walks:
            return strides_in(body, motion, whole=True)[0]
        return clip_of(body, bind(body, motion))

    def recording(self, sample: Sample, index: int) -> Motion:
        """Of a take, only that clip's frames."""
        motion = read(sample.rows[index].path, rate=self.rate)
        span = self.corpus.spans[sample.places[index]]
        return excerpt(motion, np.arange(*span), motion.rate) if span else motion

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
    every = [row for own in rows.values() for row in own]
    walks, known = model.trained.walks, model.trained.templates
    corpus = load_corpus(every, body, rate, walks, whole=True, known=known)
    files = [row.file for row in corpus.rows]
    places = {
        name: np.flatnonzero(np.isin(files, [row.file for row in own]))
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
    ruler = Ruler(body, judge.either_side, _shown(corpus, training) if corpus.strides else None)
    return Study(model, corpus, places, training, unseen, seen, judge, ruler, rate)


def _shown(corpus: Corpus, sample: Sample) -> Array:
    """(points,): those that most clips show. Gait laboratories often mark no head or arms, and
    what stands in for these says nothing of a walk."""
    return np.asarray(np.mean([corpus.clip(at).seen for at in sample.places], 0) > 0.5)

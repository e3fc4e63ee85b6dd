"""A bounded sample of a cohort's clips, with their labels and what the model reads in them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from modiffae.data.attributes import Attribute, name_key
from modiffae.data.labels import Row
from modiffae.editing.encoding import encode_clips
from modiffae.errors import ModiffaeError
from modiffae.evaluation.classes import BLANK, classes_of
from modiffae.evaluation.sketches import Sketches
from modiffae.features.clip import Clip
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.training.corpus import Corpus, evenly

MOST_CLIPS = 3000  # of one cohort
_BATCH = 32


@dataclass(frozen=True, eq=False)
class Readings:
    z: Array  # (clips, latent)
    codes: Array  # (clips, attributes)
    unfamiliar: Array  # (clips,)


@dataclass(frozen=True, eq=False)
class Sample:
    rows: list[Row]
    places: Array  # (clips,): in the corpus
    people: Array  # (clips,): a number for each performer
    codes: Array  # (clips, attributes), NaN where blank
    classes: Array  # (clips, attributes)
    sketches: Sketches
    read: Readings

    def __len__(self) -> int:
        return len(self.rows)

    def matching(self, wanted: Mapping[int, int]) -> Array:
        """(clips,): True for those in the `wanted` class of each attribute; BLANK allows any."""
        stated = {at: index for at, index in wanted.items() if index != BLANK}
        return np.asarray((self.classes[:, list(stated)] == list(stated.values())).all(1))


def take_sample(model: Trained, corpus: Corpus, places: Array) -> Sample:
    places = places[evenly(len(places), MOST_CLIPS)]
    rows, attributes = [corpus.rows[at] for at in places], model.public_attributes
    codes = label_codes(rows, attributes)
    classes = np.array([classes_of(one, codes[:, at]) for at, one in enumerate(attributes)], int)
    return Sample(
        rows,
        places,
        np.unique([row.performer for row in rows], return_inverse=True)[1],
        codes,
        classes.reshape(len(attributes), len(rows)).T,
        Sketches.of(map(corpus.clip, places)),
        read_all(model, map(corpus.clip, places)),
    )


def read_all(model: Trained, clips: Iterable[Clip]) -> Readings:
    read = [
        (one.z, one.codes[: len(model.public_attributes)], bool(one.rejection_reason))
        for batch in in_batches(clips, _BATCH)
        for one in encode_clips(model, batch)
    ]
    return Readings(*map(np.array, zip(*read, strict=True)))


def in_batches(clips: Iterable[Clip], size: int) -> Iterator[list[Clip]]:
    remaining = iter(clips)
    while batch := list(islice(remaining, size)):
        yield batch


def label_codes(rows: Sequence[Row], attributes: Sequence[Attribute]) -> Array:
    """(rows, attributes). The table may be another than the model's: what it lacks is NaN, and
    so is a value that the model does not know."""
    codes = np.full((len(rows), len(attributes)), math.nan)
    columns = {name_key(one.name): at for at, one in enumerate(attributes)}
    for number, row in enumerate(rows):
        for name, label in row.labels.items():
            if (at := columns.get(name_key(name))) is not None:
                with suppress(ModiffaeError):
                    codes[number, at] = attributes[at].code(label)
    return codes

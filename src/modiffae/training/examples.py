"""The training set: clips with their codes, all turned to one side where the body allows it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from modiffae.body.body import Body
from modiffae.body.placement import Clip
from modiffae.body.timing import resample
from modiffae.data.attributes import Attribute
from modiffae.data.labels import Row
from modiffae.model.combinations import Combinations
from modiffae.model.trained import HIDDEN_SIDE
from modiffae.motion import Array
from modiffae.training.cache import digest
from modiffae.training.corpus import Corpus
from modiffae.training.sides import find_sides

_SKETCH_MOMENTS = 8


@dataclass(frozen=True, eq=False)
class Examples:
    corpus: Corpus
    attributes: tuple[Attribute, ...]
    clips: Array  # (examples,): into the corpus, and past its end into `rehearsed`
    mirrored: Array  # (examples,)
    codes: Array  # (examples, attributes)
    performers: Array  # (examples,): a mirror image added as an extra counts as another person
    people: Array  # (examples,): the real person
    mirrors: bool  # new clips are to be mirrored to the usual side
    rehearsed: Sequence[Clip] = field(default=())  # made by the model that is being fine-tuned

    def __len__(self) -> int:
        return len(self.clips)

    @property
    def body(self) -> Body:
        return self.corpus.body

    def clip(self, index: int) -> Clip:
        at, stored = self.clips[index], len(self.corpus.rows)
        clip = self.corpus.clip(at) if at < stored else self.rehearsed[at - stored]
        return self.body.mirror(clip) if self.mirrored[index] else clip

    def cached(self, name: str, shape: tuple[int, ...], convert: Callable[[Clip], Array]) -> Array:
        """(examples, *shape), mapped from disk. `name` tells conversions apart."""

        def convert_all() -> Iterator[Array]:
            return (convert(self.clip(index)) for index in range(len(self)))

        extra = [clip.points for clip in self.rehearsed]
        key = digest(shape, self.clips, self.mirrored, extra)
        return self.corpus.cache.rows(f"{name}-{key}", shape, convert_all)


def codes_of(rows: Sequence[Row], attributes: Sequence[Attribute]) -> Array:
    """(rows, attributes), NaN where blank."""
    codes = [[one.code(row.labels.get(one.name)) for one in attributes] for row in rows]
    return np.array(codes, float).reshape(len(rows), len(attributes))


def as_recorded(corpus: Corpus, attributes: Sequence[Attribute]) -> Examples:
    count = len(corpus.rows)
    people = np.unique([row.performer for row in corpus.rows], return_inverse=True)[1]
    codes, plain = codes_of(corpus.rows, attributes), np.zeros(count, bool)
    return Examples(
        corpus, tuple(attributes), np.arange(count), plain, codes, people, people, False
    )


def turned_to_one_side(recorded: Examples) -> Examples:
    """Left-sided clips are mirrored. A body that cannot be gets a hidden attribute for the side."""
    body, codes = recorded.body, recorded.codes
    combinations = Combinations.of(recorded.attributes, codes)
    groups = combinations.members(codes).argmax(1)
    sketches = recorded.cached(
        "sketches",
        (_SKETCH_MOMENTS, body.size, 3),
        lambda clip: resample(clip.points, _SKETCH_MOMENTS),
    )
    sides = find_sides(body, sketches, groups, recorded.people)
    one_sided = sides.one_sided[groups]
    if not body.symmetric:
        other = sides.other_side & one_sided
        if sides.labelled or other.mean() < 0.02:
            return recorded
        hidden = Attribute(HIDDEN_SIDE, "categorical", ("usual", "other"))
        attributes = (*recorded.attributes, hidden)
        return replace(recorded, attributes=attributes, codes=np.column_stack([codes, other]))

    if sides.labelled:
        mirrored, doubled = np.zeros(len(groups), bool), np.flatnonzero(sides.twins[groups] >= 0)
        copies = codes[doubled]
        named = combinations.categorical
        copies[:, named] = combinations.usual[sides.twins[groups[doubled]]][:, named]
    else:
        mirrored, doubled = sides.other_side, np.flatnonzero(~one_sided)
        copies = codes[doubled]
    people = recorded.people
    return replace(
        recorded,
        clips=np.append(recorded.clips, recorded.clips[doubled]),
        mirrored=np.append(mirrored, ~mirrored[doubled]),
        codes=np.vstack([codes, copies]),
        performers=np.append(people, people[doubled] + people.max() + 1),
        people=np.append(people, people[doubled]),
        mirrors=not sides.labelled,
    )

"""The training set: clips with their codes, all turned to one side where the body allows it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from modiffae.body.body import Body
from modiffae.data.attributes import Attribute
from modiffae.data.labels import Row
from modiffae.features.clip import Clip
from modiffae.features.dct import DctFeatures
from modiffae.features.descriptors import describe, extent_of
from modiffae.features.sides import KEYFRAMES, asymmetry, find_limps, find_sides, keyframes
from modiffae.model.regression import LabelRegression
from modiffae.model.trained import HIDDEN_SIDE
from modiffae.motion import Array
from modiffae.training.cache import digest
from modiffae.training.corpus import Corpus

_CARRYING = 0.5  # of the liveliest part's movement, from which another part carries it too


@dataclass(frozen=True, eq=False)
class Examples:
    corpus: Corpus
    attributes: tuple[Attribute, ...]
    clips: Array  # (examples,): into the corpus, and past its end into `rehearsed`
    mirrored: Array  # (examples,)
    codes: Array  # (examples, attributes)
    performers: Array  # (examples,): a mirror image added as an extra counts as another person
    people: Array  # (examples,): the real person
    one_sided: Array  # (examples,): new clips like it are to be mirrored to the usual side
    rehearsed: Sequence[Clip] = field(default=())  # made by the model that is being fine-tuned

    def __len__(self) -> int:
        return len(self.clips)

    @property
    def body(self) -> Body:
        return self.corpus.body

    @cached_property
    def labels(self) -> LabelRegression:
        return LabelRegression.of(self.attributes, self.codes)

    @cached_property
    def groups(self) -> Array:
        """(examples,): each one's combination of categories."""
        return np.asarray(self.labels.members(self.codes).argmax(1))

    @property
    def mirrors(self) -> Array:
        """(combinations,)"""
        return np.bincount(self.groups, self.one_sided) > 0

    @property
    def sensors(self) -> Array:
        """(examples,)"""
        stored = (each["sensor"] for each in self.corpus.details)
        return np.array([*stored, *(clip.sensor for clip in self.rehearsed)])[self.clips]

    def clip(self, index: int) -> Clip:
        at, stored = self.clips[index], len(self.corpus.rows)
        clip = self.corpus.clip(at) if at < stored else self.rehearsed[at - stored]
        return clip.mirrored(self.body) if self.mirrored[index] else clip

    def cached(self, name: str, shape: tuple[int, ...], convert: Callable[[Clip], Array]) -> Array:
        """(examples, *shape), mapped from disk. `name` tells conversions apart."""

        def convert_all() -> Iterator[Array]:
            return (convert(self.clip(index)) for index in range(len(self)))

        extra = [clip.points for clip in self.rehearsed]
        key = digest(shape, self.clips, self.mirrored, extra)
        return self.corpus.cache.rows(f"{name}-{key}", shape, convert_all)

    def vectors(self, dct: DctFeatures) -> Array:
        """(examples, width)"""
        return self.cached("dct", (dct.width,), dct.of)

    @property
    def keyframes(self) -> Array:
        """(examples, KEYFRAMES, points, 3)"""
        shape = (KEYFRAMES, self.body.size, 3)
        return self.cached("keyframes", shape, lambda clip: keyframes(clip.points))

    @property
    def asymmetries(self) -> Array:
        """(examples, width), of strides."""
        shape = asymmetry(self.body, self.clip(0)).shape
        return self.cached("asymmetry", shape, lambda clip: asymmetry(self.body, clip))

    @cached_property
    def descriptors(self) -> dict[str, Array]:
        """Each part's (examples, width)."""
        widths = {name: own.shape[1] for name, own in describe(self.body, self.clip(0)).items()}
        borders = np.cumsum(list(widths.values()))

        def joined(clip: Clip) -> Array:
            return np.concatenate([own[0] for own in describe(self.body, clip).values()])

        rows = self.cached("descriptors", (borders[-1],), joined)
        return dict(zip(widths, np.split(rows, borders[:-1], 1), strict=True))

    @cached_property
    def carriers(self) -> dict[str, Array]:
        """For each part, whether it carries the movement of each combination (combinations,)."""
        extents = np.array([extent_of(self.body, own) for own in self.descriptors.values()])
        usual = np.array(
            [np.median(extents[:, own], 1) for own in self.labels.members(self.codes).T]
        )
        return dict(zip(self.descriptors, _CARRYING * usual.max(1) <= usual.T, strict=True))


def codes_of(rows: Sequence[Row], attributes: Sequence[Attribute]) -> Array:
    """(rows, attributes), NaN where blank."""
    codes = [[one.code(row.labels.get(one.name)) for one in attributes] for row in rows]
    return np.array(codes, float).reshape(len(rows), len(attributes))


def as_recorded(corpus: Corpus, attributes: Sequence[Attribute]) -> Examples:
    count = len(corpus.rows)
    people = np.unique([row.performer for row in corpus.rows], return_inverse=True)[1]
    codes, plain = codes_of(corpus.rows, attributes), np.zeros(count, bool)
    return Examples(
        corpus, tuple(attributes), np.arange(count), plain, codes, people, people, plain
    )


def turned_to_one_side(recorded: Examples) -> Examples:
    """Clips on the rarer side are mirrored, and symmetric movements are shown both ways. A body
    that cannot be mirrored gets a hidden attribute for the side."""
    body, codes, groups, people = recorded.body, recorded.codes, recorded.groups, recorded.people
    if recorded.corpus.strides:
        return _limping_on_one_side(recorded)
    sides = find_sides(body, recorded.keyframes, groups, people)
    one_sided = sides.one_sided[groups]
    other = one_sided & (sides.left != (2 * sides.left.sum() > one_sided.sum()))
    if not body.symmetric:
        if sides.labelled or other.mean() < 0.02:
            return recorded
        hidden = Attribute(HIDDEN_SIDE, "categorical", ("usual", "other"))
        attributes = (*recorded.attributes, hidden)
        return replace(recorded, attributes=attributes, codes=np.column_stack([codes, other]))

    if sides.labelled:
        mirrored, doubled = np.zeros(len(groups), bool), np.flatnonzero(sides.twins[groups] >= 0)
        copies, labels = codes[doubled], recorded.labels
        named = labels.categorical
        copies[:, named] = labels.usual[sides.twins[groups[doubled]]][:, named]
    else:
        # A person's symmetric movements go with their one-sided ones, so that habits line up.
        mostly_other = 2 * np.bincount(people, other) > np.bincount(people, one_sided)
        mirrored, doubled = (
            np.where(one_sided, other, mostly_other[people]),
            np.flatnonzero(~one_sided),
        )
        copies = codes[doubled]
    return _with_images(recorded, mirrored, doubled, copies, one_sided & (not sides.labelled))


def _limping_on_one_side(recorded: Examples) -> Examples:
    groups = recorded.groups
    other, limping, even = find_limps(recorded.asymmetries, groups, recorded.people)
    doubled = np.flatnonzero(even[groups])
    return _with_images(recorded, other, doubled, recorded.codes[doubled], limping[groups])


def _with_images(
    recorded: Examples, mirrored: Array, doubled: Array, copies: Array, one_sided: Array
) -> Examples:
    """Those that are `mirrored` (examples,) turned round, and the images of the indices `doubled`
    added, with the codes `copies`."""
    codes, people = recorded.codes, recorded.people
    return replace(
        recorded,
        clips=np.append(recorded.clips, recorded.clips[doubled]),
        mirrored=np.append(mirrored, ~mirrored[doubled]),
        codes=np.vstack([codes, copies]),
        performers=np.append(people, people[doubled] + people.max() + 1),
        people=np.append(people, people[doubled]),
        one_sided=np.append(one_sided, one_sided[doubled]),
    )

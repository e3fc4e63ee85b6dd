"""The Python interface to a trained model. The command and the studio go through it too."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from modiffae.body.bind import bind
from modiffae.body.binding import Binding, Span
from modiffae.cleanup.keeping import keepable
from modiffae.data import licences
from modiffae.data.attributes import Attribute
from modiffae.editing import embedding, generating, piecewise, pipeline, reading
from modiffae.editing.direction import Examples, Targets
from modiffae.editing.embedding import Embedding
from modiffae.editing.examples import bind_example, read_examples
from modiffae.editing.outcome import Edit
from modiffae.editing.pieces import in_company, is_long, walks_mostly
from modiffae.editing.plan import kept_parts
from modiffae.editing.reasons import explained_score
from modiffae.editing.request import Request
from modiffae.editing.scores import Score
from modiffae.editing.siding import side_attribute
from modiffae.errors import ModiffaeError
from modiffae.model.description import PACKAGED, model_folder, packaged_folder
from modiffae.model.store import load_model
from modiffae.model.trained import Trained
from modiffae.motion import Motion
from modiffae.segments.selection import Selection, window_of
from modiffae.segments.strides import is_locomotion

T = TypeVar("T")
_Source = pipeline.Source | piecewise.LongSource
_EXAMPLE_CHOICES = 8
_BATCH_CLIPS = 32


def load(folder: str | Path | None = None) -> "Model":
    """The model in `folder`, or a packaged one: "exercises", which is the default, or "walking"."""
    return Model(load_model(model_folder(folder)))


def score_by_movement(motion: Motion, *, measures: bool = False, **selection: Any) -> Score:
    """As `Model.score`, by the packaged model that knows its kind of movement."""
    if is_long(motion):
        return packaged_for(motion, **selection).score(motion, measures=measures, **selection)
    model, binding, window = _by_movement(motion, Selection(**selection))
    recording = reading.read_bound(model.trained, binding, window)
    return explained_score(model.trained, recording, measures)


@cache
def packaged(name: str) -> "Model":
    return Model(load_model(packaged_folder(name)))


def packaged_for(motion: Motion, **selection: Any) -> "Model":
    """The packaged model that knows this kind of movement."""
    whom = Selection(**selection)
    if is_long(motion):
        return packaged(PACKAGED[walks_mostly(packaged(PACKAGED[0]).trained.body, motion, whom)])
    return _by_movement(motion, whom)[0]


def _by_movement(motion: Motion, whom: Selection) -> tuple["Model", Binding, Span]:
    body = packaged(PACKAGED[0]).trained.body
    binding = bind(body, motion, whom.subject, whom.mapping)
    window = window_of(binding, whom.start, whom.end)
    return packaged(PACKAGED[is_locomotion(body, binding, window)]), binding, window


class Model:
    """Methods that take a recording also take `subject`, `mapping`, `start` and `end` (seconds)."""

    def __init__(self, trained: Trained) -> None:
        self.trained = trained

    def __repr__(self) -> str:
        return f"Model({', '.join(one.name for one in self.attributes)})"

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return self.trained.public_attributes

    @cached_property
    def settable(self) -> dict[str, Attribute]:
        """The attributes by name, and the side if an edit can choose it."""
        return {one.name: one for one in (*self.attributes, *side_attribute(self.trained))}

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(self.trained.body.parts)

    @property
    def training(self) -> Mapping[str, Any]:
        """How it was trained."""
        return self.trained.training

    def score(self, motion: Motion, *, measures: bool = False, **selection: Any) -> Score:
        """The attributes of `motion`, and of each repetition in it, with `measures` if asked."""
        source = _source(self.trained, motion, Selection(**selection), None)
        return _score_source(self.trained, source, measures)

    def score_many(
        self, motions: Iterable[Motion], *, measures: bool = False, **selection: Any
    ) -> Iterator[Score | ModiffaeError]:
        """Each motion's score or error, in order. `motions` is read as the results are."""
        Selection(**selection)  # a fault here is not any one motion's
        return _each(motions, lambda motion: self.score(motion, measures=measures, **selection))

    def edit(
        self, motion: Motion, targets: Targets | None = None, strength: float = 1.0, **options: Any
    ) -> Motion:
        """`motion` with the attributes in `targets` changed. For `options`, see `editing`."""
        return self.edit_and_report(motion, targets, strength, **options).motion

    def edit_and_report(
        self, motion: Motion, targets: Targets | None = None, strength: float = 1.0, **options: Any
    ) -> Edit:
        """The same, with the scores before and after and what changed."""
        return self.editing(targets, strength, **options)(motion)

    def edit_many(
        self,
        motions: Iterable[Motion],
        targets: Targets | None = None,
        strength: float = 1.0,
        **options: Any,
    ) -> Iterator[Edit | ModiffaeError]:
        """Each motion's edit or error, in order. `motions` is read as the results are."""
        return _each(motions, self.editing(targets, strength, **options))

    def editing(
        self,
        targets: Targets | None = None,
        strength: float = 1.0,
        *,
        like: Motion | Sequence[Motion] = (),
        unlike: Motion | Sequence[Motion] = (),
        only: Sequence[str] = (),
        keep: Sequence[str] = (),
        force: bool = False,
        editor: str | None = None,
        **selection: Any,
    ) -> Callable[[Motion], Edit]:
        """A function that makes this edit of any motion, and can be sent to other processes.

        `targets` may hold a "side". `only` and `keep` name `parts`, and `keep` also "timing", or a
        walk's "steps".
        `force` edits motion that is unfamiliar or already as asked, and accepts a result that
        failed. `editor="linear"` edits without the decoder.

        In place of `targets`, the result may be `like` examples of any movement, or get the change
        from those that it is to be `unlike` to those.
        """
        whom = Selection(**selection)
        model, examples = _with_examples(self.trained, like, unlike, whom, force)
        request = Request(targets or {}, strength, only, keep, force, whom, editor, examples)
        request.check(model)
        return partial(_edit, model, request)

    def open(
        self,
        motion: Motion,
        *,
        like: Motion | Sequence[Motion] = (),
        unlike: Motion | Sequence[Motion] = (),
        force: bool = False,
        **selection: Any,
    ) -> "OpenRecording":
        """Read `motion` and any examples once, to try many edits of it."""
        whom = Selection(**selection)
        model, examples = _with_examples(self.trained, like, unlike, whom, force)
        source = _source(model, motion, whom, examples)
        return OpenRecording(model, source, Request({}, selection=whom, examples=examples))

    def generate(
        self,
        targets: Targets | None = None,
        count: int = 1,
        *,
        body: Motion | None = None,
        seed: int | np.random.Generator | None = None,
        **selection: Any,
    ) -> list[Motion]:
        """New clips with these attributes, on the person in `body` or on an average one.

        If too few read as asked, the error's `motions` are those that did.
        """
        motions = list(self.generate_many(targets, count, body=body, seed=seed, **selection))
        if len(motions) < count:
            raise generating.TooFewSamples(motions, count)
        return motions

    def generate_many(
        self,
        targets: Targets | None,
        count: int,
        *,
        body: Motion | None = None,
        seed: int | np.random.Generator | None = None,
        **selection: Any,
    ) -> Iterator[Motion]:
        """The same, made as they are read, and ending early if too few read as asked."""
        random, whom = np.random.default_rng(seed), Selection(**selection)
        for done in range(0, count, _BATCH_CLIPS):
            wanted = min(_BATCH_CLIPS, count - done)
            motions = generating.generate(self.trained, targets or {}, wanted, body, whom, random)
            yield from map(self._marked, motions)
            if len(motions) < wanted:
                return

    def example(self) -> Motion:
        """One generated clip, always the same: the first attribute's first value, others' last."""
        named = [one for one in self.attributes if one.kind == "categorical"]
        targets = {one.name: one.values[-1 if at else 0] for at, one in enumerate(named)}
        # Of a few, the one that shows those values most plainly.
        clips = self.generate(targets, _EXAMPLE_CHOICES, seed=0)
        return max(clips, key=lambda clip: min(self.score(clip).confidence.values(), default=0))

    def encode(self, motion: Motion, steps: int | None = None, **selection: Any) -> Embedding:
        """The semantic and stochastic embeddings of one repetition."""
        return embedding.encode(self.trained, motion, Selection(**selection), steps)

    def decode(self, embedded: Embedding) -> Motion:
        return self._marked(embedding.decode(self.trained, embedded))

    def interpolate(
        self,
        first: Motion,
        second: Motion,
        share: float,
        steps: int | None = None,
        **selection: Any,
    ) -> Motion:
        """The clip `share` of the way from `first` to `second`, on the body of `first`."""
        whom = Selection(**selection)
        return self._marked(embedding.interpolate(self.trained, first, second, share, whom, steps))

    def _marked(self, made: Motion) -> Motion:
        return replace(made, provenance=made.provenance + licences.mark(self.training))


class OpenRecording:
    """What `Model.open` gives. Its methods take the options of the model's."""

    def __init__(self, trained: Trained, source: _Source, request: Request) -> None:
        self._trained, self._source, self._request = trained, source, request

    @property
    def keepable(self) -> tuple[str, ...]:
        return keepable(self._trained.body, self._trained.walks)

    def kept(self, keep: Iterable[str]) -> frozenset[str]:
        """What an edit keeps if it is asked to `keep` these."""
        return kept_parts(self._trained, self._in_company, replace(self._request, keep=[*keep]))

    @cached_property
    def _in_company(self) -> bool:
        if isinstance(source := self._source, piecewise.LongSource):
            return in_company(self._trained, source.motion, source.selection)
        return source.recording.binding.in_company

    def score(self, *, measures: bool = False) -> Score:
        return _score_source(self._trained, self._source, measures)

    def edit_and_report(
        self, targets: Targets | None = None, strength: float = 1.0, **options: Any
    ) -> Edit:
        request = replace(self._request, targets=targets or {}, strength=strength, **options)
        request.check(self._trained)
        return _edit_source(self._trained, self._source, request)


def _edit(model: Trained, request: Request, motion: Motion) -> Edit:
    return _edit_source(model, _source(model, motion, request.selection, request.examples), request)


def _source(model: Trained, motion: Motion, whom: Selection, examples: Examples | None) -> _Source:
    if is_long(motion):
        return piecewise.LongSource(motion, whom, examples)
    return pipeline.read_source(model, motion, whom, examples)


def _score_source(model: Trained, source: _Source, measures: bool) -> Score:
    if isinstance(source, piecewise.LongSource):
        return piecewise.score(model, source, measures)
    return explained_score(model, source.recording, measures)


def _edit_source(model: Trained, source: _Source, request: Request) -> Edit:
    if isinstance(source, piecewise.LongSource):
        return piecewise.edit(model, source, request)
    return pipeline.edit(model, source, request)


def _with_examples(
    model: Trained,
    like: Motion | Sequence[Motion],
    unlike: Motion | Sequence[Motion],
    whom: Selection,
    force: bool,
) -> tuple[Trained, Examples | None]:
    """The examples, with `model`, or with the packaged one of the other kind if they are of it."""
    like, unlike = ([each] if isinstance(each, Motion) else each for each in (like, unlike))
    if not like:
        if unlike:
            raise ModiffaeError("--unlike is one end of a change; give the other with --like")
        return model, None
    first = bind_example(model.body, like[0], whom)
    walks = bool(first.bouts)
    fitting = model if walks == model.walks else packaged(PACKAGED[walks]).trained
    # Two models bind a human alike, unless only one takes it to be upright.
    bound = first if fitting.body.upright == model.body.upright else None
    return fitting, read_examples(fitting, like, unlike, whom, force, bound)


def _each(motions: Iterable[Motion], work: Callable[[Motion], T]) -> Iterator[T | ModiffaeError]:
    for motion in motions:
        try:
            yield work(motion)
        except ModiffaeError as error:
            yield error

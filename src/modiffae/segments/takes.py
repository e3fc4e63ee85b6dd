"""The repetitions in whole takes, where only the takes themselves show what one is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modiffae.body.binding import FEWEST_FRAMES, Binding, Span
from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.body.placement import mirror
from modiffae.body.timing import thinned
from modiffae.motion import Array
from modiffae.segments.events import marks_of
from modiffae.segments.holds import Clock
from modiffae.segments.postures import MOMENTS, about_mean, departures, movement_of
from modiffae.segments.repetitions import Templates, durations_like, find_repetitions

FEWEST = 3  # like repetitions that make a set; one poor repetition may look like two
_SECONDS = (0.6, 12.0)
_PACE = (0.5, 2.5)  # times the duration of a take's usual repetition
_ALIKE = 0.5  # the share of a repetition that the take's usual one must explain
_ROUNDS = 3
_NEARBY, _FAR_OUT = 0.5, 1.5  # of a repetition: how far beyond it its borders are looked for
_LOOKS = 40  # a repetition
_PLAINLY = 0.25  # of a border's distance from rest
_RESTED = 0.05  # of the way from rest to the furthest pose


@dataclass(frozen=True, eq=False)
class Take:
    body: Body
    points: Array  # (frames, points, 3), upright
    rate: float
    marked: Sequence[Span] = ()  # the repetitions that events suggest

    @classmethod
    def of(cls, body: Body, binding: Binding) -> "Take":
        """All that is in view."""
        window = binding.in_view
        return cls(
            body, binding.points[slice(*window)], binding.motion.rate, marks_of(binding, window)
        )

    @cached_property
    def away(self) -> Array:
        """(frames,): metres from the first pose."""
        return length(departures(self.body, self.points))

    def repetition(self, span: Span) -> Array:
        """Its points (frames, points, 3), without its holds."""
        points = self.points[slice(*span)]
        return Clock.of(self.body, points, self.rate).hurry(points)

    def measure(self, spans: Sequence[Span]) -> tuple[Array, Array]:
        """The movements (spans, width) at `spans`, and their seconds (spans,)."""
        repetitions = [self.repetition(span) for span in spans]
        movements = np.array([movement_of(self.body, each) for each in repetitions])
        return about_mean(movements), np.array([len(each) for each in repetitions]) / self.rate

    def own_set(self) -> list[Span]:
        """The repetitions of whatever it repeats most; none unless there are several."""
        if len(self.points) < FEWEST * _SECONDS[0] * self.rate:
            return []
        spans = find_repetitions(self.body, self.points, self.rate, _SECONDS, None, self.marked)
        if len(spans) < FEWEST:
            return []
        spans = self._more_like(spans)
        if len(spans) < FEWEST:
            return []
        # What was found may be half of a movement that rests plainly, further out.
        [(_, wholes)] = _from_rest_to_rest([(self, spans)], reach=_FAR_OUT)
        if self._unrest(wholes) < _PLAINLY * self._unrest(spans):
            spans = self._more_like(wholes)
        return spans if len(spans) >= FEWEST else []

    def _more_like(self, spans: list[Span]) -> list[Span]:
        movements, seconds = self.measure(spans)
        usual, alike = _usual(self.body, movements)
        low, high = np.median(seconds[alike]) * np.array(_PACE)
        return self.cut(_templates(self.body, [usual], (low, high)))

    def _unrest(self, spans: list[Span]) -> float:
        """Metres from the first pose at the start of `spans` or their end, whichever is more."""
        return float(self.away[np.subtract(spans, [0, 1])].mean(0).max())

    def cut_alone(self) -> list[Span]:
        """Its own set, from rest to rest."""
        spans = self.own_set()
        return spans and self.cut(learn_templates(self.body, [[(self, spans)]]))

    def cut(self, known: Templates) -> list[Span]:
        """The repetitions of a `known` movement, but for those that are unlike the others: the
        label of a take says nothing of a ball that is picked up in it."""
        spans = find_repetitions(
            self.body, self.points, self.rate, known.seconds, known, self.marked
        )
        if len(spans) < FEWEST:
            return spans
        alike = _usual(self.body, self.measure(spans)[0])[1]
        return [span for span, kept in zip(spans, alike, strict=True) if kept]


Sets = Sequence[tuple[Take, list[Span]]]


def learn_templates(body: Body, groups: Sequence[Sets]) -> Templates:
    """From the takes of each combination of labels, with their own sets.

    Each take's own set begins at a phase of its own. Their mean is looked for in all, which brings
    them into step. It is then taken again, from rest to rest.
    """
    known = _means(body, groups)
    for _ in range(_ROUNDS - 1):
        groups = [[(take, take.cut(known) or spans) for take, spans in own] for own in groups]
        known = _means(body, [_from_rest_to_rest(own) for own in groups])
    return known


def _from_rest_to_rest(sets: Sets, reach: float = _NEARBY) -> Sets:
    """With all borders moved alike, to where people on average come nearest to the pose that they
    began their takes in. A single repetition may never come near it."""
    phases = np.linspace(-reach, 1 + reach, round(_LOOKS * (1 + 2 * reach)))
    profiles = [
        np.interp(start + phases * (end - start), np.arange(len(take.points)), take.away)
        for take, spans in sets
        for start, end in spans
    ]
    away, borders = np.mean(profiles, 0), []
    for outwards in (np.flatnonzero(phases < 0.5)[::-1], np.flatnonzero(phases > 0.5)):
        rested = away[outwards] <= away[outwards].min() + _RESTED * np.ptp(away)
        borders.append(phases[outwards[rested.argmax()]])

    def moved(take: Take, start: int, end: int) -> Span:
        first, last = (round(start + each * (end - start)) for each in borders)
        first, last = max(first, 0), min(last, len(take.points))
        return (first, last) if last - first >= FEWEST_FRAMES else (start, end)

    return [(take, [moved(take, *span) for span in spans]) for take, spans in sets]


def _means(body: Body, groups: Sequence[Sets]) -> Templates:
    measured = [[take.measure(spans) for take, spans in own] for own in groups]
    means = [_usual(body, np.vstack([each for each, _ in own]), 0)[0] for own in measured]
    seconds = np.concatenate([each for own in measured for _, each in own])
    return _templates(body, means, durations_like(seconds))


def _templates(body: Body, movements: Sequence[Array], seconds: tuple[float, float]) -> Templates:
    both = np.concatenate(_on_either_side(body, np.array(movements, np.float32)))
    everywhere = np.ones((len(both), body.size), bool)
    return Templates(both, everywhere, seconds, from_takes=True)


def _usual(body: Body, movements: Array, least: float = _ALIKE) -> tuple[Array, Array]:
    """The mean (width,) of those `movements` (n, width) of which it explains a share of `least`,
    turned to one side, and which (n,) those are. It starts from the one that explains most."""
    sides = _on_either_side(body, movements)
    sizes = np.linalg.norm(movements, axis=1) + 1e-9
    starts = thinned(movements / sizes[:, None], 100)
    cosines = (sides @ starts.T).max(0).clip(0) / sizes[:, None]
    usual = starts[(sizes @ cosines**4).argmax()]
    for _ in range(_ROUNDS):
        along = sides @ usual / (np.linalg.norm(usual) + 1e-9)
        shares = (along.max(0).clip(0) / sizes) ** 2
        alike = shares >= min(least, shares.max())
        usual = sides[along.argmax(0), np.arange(len(sizes))][alike].mean(0)
    return usual, alike


def _on_either_side(body: Body, movements: Array) -> Array:
    """(sides, n, width) of `movements` (n, width): one side, if the body has no mirror image."""
    if not body.symmetric:
        return movements[None]
    images = mirror(movements.reshape(len(movements), MOMENTS, -1, 3), body.pairs)
    return np.stack([movements, images.reshape(movements.shape)]).astype(movements.dtype)

"""Finding the repetitions in a recording."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.features.seated import RISE
from modiffae.motion import Array
from modiffae.segments.events import overlapping, reconcile
from modiffae.segments.holds import Clock, without_rests
from modiffae.segments.partial import with_partial_ends
from modiffae.segments.postures import MOMENTS, about_mean, movement, postures

_GRID = 12.5  # candidate borders a second
# The share of a movement that a known one must explain: judged from its ends, and about its mean.
_LEAST_LIKENESS = (0.3, 0.4)
_LEAST_MOVEMENT = 0.015  # metres
_QUICKEST, _SLOWEST = 0.6, 1.5  # times the durations of the known repetitions
_AT_ONCE = 256  # stretches, whose movements stay in a processor's cache
JOINED_SECONDS = 1.0  # a shorter pause belongs to the repetitions around it


@dataclass(frozen=True, eq=False)
class Templates:
    """Known movements, to look for in a recording."""

    movements: Array  # (templates, width)
    points: Array  # (templates, points): those that each is recognised by
    seconds: tuple[float, float]  # the shortest and longest that a repetition is looked for at
    # Learnt from whole takes, where people need not come to rest between repetitions. Each is then
    # known by its whole course and not from its ends, and takes in nothing of the pauses beside it.
    from_takes: bool = False

    def likeness(self, movements: Array) -> tuple[Array, Array]:
        """(n,) each: the share of `movements` (n, width) that the best template explains, and
        their energy on its points."""
        movements = about_mean(movements) if self.from_takes else movements
        tracks = movements.reshape(len(movements), MOMENTS, -1)
        energy = np.einsum("nmi,nmi->ni", tracks, tracks) @ self._coordinates
        shares = (movements @ self._directions.T).clip(0) ** 2 / (energy + 1e-12)
        # Of two that fit, the one that leaves less of the body out explains more.
        best = np.arange(len(movements)), (shares**2 * np.sqrt(energy)).argmax(1)
        return shares[best], energy[best]

    @property
    def longest_usual(self) -> float:
        """Seconds that hardly any known repetition outlasts."""
        return self.seconds[1] / _SLOWEST

    def shortest_pause(self, rate: float) -> int:
        """In frames. A shorter one belongs to the repetitions around it."""
        return 1 if self.from_takes else round(JOINED_SECONDS * rate)

    def showing(self, seen: Array) -> "Templates":
        """For a recording that has only the points `seen` (points,)."""
        return self if seen.all() else replace(self, points=self.points & seen)

    def from_below(self, body: Body) -> "Templates":
        """With those in which the body goes down begun at their low point."""
        tracks = self.movements.reshape(len(self.movements), MOMENTS, -1, 3)
        down = tracks[:, :, body.chain.root, 2].min(1) * np.sqrt(MOMENTS * body.size) < -RISE
        rolled = np.roll(tracks[down], MOMENTS // 2, 1).reshape(-1, MOMENTS, body.size * 3)
        movements = self.movements.copy()
        movements[down] = movement(rolled) * np.sqrt(MOMENTS)
        return replace(self, movements=movements)

    @cached_property
    def _coordinates(self) -> Array:
        """(points * 3, templates): 1 for those of each one's `points`."""
        return self.points.T.repeat(3, 0).astype(np.float32)

    @cached_property
    def _directions(self) -> Array:
        movements = about_mean(self.movements) if self.from_takes else self.movements
        tracks = movements.reshape(len(movements), MOMENTS, -1, 3)
        own = (tracks * self.points[:, None, :, None]).reshape(len(tracks), -1)
        return np.asarray(own / (np.linalg.norm(own, axis=1, keepdims=True) + 1e-9))


def durations_like(seconds: Sequence[float] | Array) -> tuple[float, float]:
    """The shortest and longest that repetitions like those of these `seconds` are looked for at."""
    low, high = np.quantile(seconds, [0.02, 0.99]).tolist()
    return _QUICKEST * low, _SLOWEST * high


def find_repetitions(
    body: Body,
    points: Array,
    rate: float,
    seconds: tuple[float, float],
    known: Templates | None = None,
    marked: Sequence[Span] = (),
    cut_off: tuple[bool, bool] = (False, False),
) -> list[Span]:
    """The stretches of `points` (frames, points, 3) that together explain most of its movement.

    Each lasts within `seconds`, its holds aside, and is like one of the `known` movements. Without
    those, it is a going and coming back that starts and ends in about the recording's first or last
    pose. `marked` ones are hints. `cut_off` says whether one may be under way at either end.
    """
    clock, joined = Clock.of(body, points, rate), round(JOINED_SECONDS * rate)
    hurried = clock.hurry(points)
    rests = postures(body, hurried[[0, -1]])

    @cache
    def likeness(span: Span) -> float:
        start, end = clock.to_phases(span)
        sampled = postures(body, hurried[np.linspace(start, end - 1, MOMENTS).round().astype(int)])
        (share,), (energy,) = _explained(sampled[None], known, rests)
        if energy < _LEAST_MOVEMENT**2 or not seconds[0] / 2 <= (end - start) / rate <= seconds[1]:
            return -1
        # An event in the middle of a movement leaves a span that ends in another pose.
        away = length(sampled - sampled[0])
        return float(share * (1 - away[-1] / away.max() / 2))

    spans = [clock.to_frames(span) for span in _search(body, hurried, rate, seconds, known, rests)]
    # Where events mark only starts, the last repetition has no end.
    last = [(end, len(points)) for _, end in marked[-1:] if end < len(points)]
    last = [span for span in last if overlapping(spans, span)]
    spans = reconcile(spans, [*marked, *last], likeness)
    if not (known and known.from_takes):  # a part of one is known only by its way from rest
        spans = with_partial_ends(body, points, spans, cut_off)
    spans = [without_rests(body, points, span, clock.holds, joined) for span in spans]
    shortest = known.shortest_pause(rate) if known else joined
    return close_pauses(spans, len(points), shortest, {at for span in marked for at in span})


def _search(
    body: Body,
    points: Array,
    rate: float,
    seconds: tuple[float, float],
    known: Templates | None,
    rests: Array,
) -> list[Span]:
    # Where no rest says where a repetition ends, only the grid does.
    tight = bool(known and known.from_takes)
    grid = _GRID * (1 + tight)
    stride = max(1, round(rate / max(grid, 8 / seconds[0])))
    poses = postures(body, points[::stride]).astype(np.float32)
    counts = np.unique(np.geomspace(*seconds, 28) * rate // stride).astype(int)
    counts = counts[(counts >= 4) & (counts < len(poses))]
    gains = np.zeros((len(poses), len(counts)))  # by the pose that a stretch ends at
    for column, count in enumerate(counts):
        offsets = np.linspace(0, count, MOMENTS).round().astype(int)
        for first in range(0, len(poses) - count, _AT_ONCE):
            starts = np.arange(first, min(first + _AT_ONCE, len(poses) - count))
            share, energy = _explained(poses[starts[:, None] + offsets], known, rests)
            good = (share > _LEAST_LIKENESS[tight]) & (energy > _LEAST_MOVEMENT**2)
            gains[starts + count, column] = good * count * np.sqrt(energy) * share**2
    return [(start * stride, end * stride + 1) for start, end in _best_tiling(gains, counts)]


def _explained(sampled: Array, known: Templates | None, rests: Array) -> tuple[Array, Array]:
    """(n,) each: the share of the movements `sampled` (n, moments, width), and their energy."""
    moved = movement(sampled).astype(np.float32, copy=False)
    if known:
        return known.likeness(moved)
    energy = np.einsum("ij,ij->i", moved, moved)
    return _there_and_back(sampled, moved, energy, rests.astype(np.float32)), energy


def _there_and_back(sampled: Array, moved: Array, energy: Array, rests: Array) -> Array:
    bump = np.sin(np.linspace(0, np.pi, MOMENTS)) ** 2
    along = (bump / np.linalg.norm(bump)) @ moved.reshape(sampled.shape)
    unrest = ((sampled[:, [0, -1], None] - rests) ** 2).sum(-1).min(-1).mean(-1)
    return np.asarray((along**2).sum(-1) / (energy + unrest + 1e-12))


def _best_tiling(gains: Array, lengths: Array) -> list[Span]:
    """The stretches, none overlapping, whose `gains` (ends, lengths) add up to the most."""
    total, choice = np.zeros(len(gains)), np.zeros(len(gains), int)
    for end in range(1, len(gains) if len(lengths) else 0):
        options = total[np.maximum(end - lengths, 0)] + gains[end]
        best = int(options.argmax())
        total[end] = max(total[end - 1], options[best])
        choice[end] = lengths[best] * (options[best] > total[end - 1])
    spans, end = [], len(gains) - 1
    while end > 0:
        if choice[end]:
            spans.append((end - int(choice[end]), end))
        end -= max(1, int(choice[end]))
    return spans[::-1]


def close_pauses(
    spans: list[Span], frames: int, shortest: int, marks: Collection[int] = ()
) -> list[Span]:
    """Give each pause of fewer than `shortest` frames to the repetitions beside it. A border at
    one of the `marks` stays where it is."""
    borders = [0, *(frame for span in spans for frame in span), frames]
    for at in range(0, len(borders) if spans else 0, 2):
        pause = borders[at : at + 2]
        fixed = {frame for frame in pause if frame in marks or frame in (0, frames)}
        if pause[1] - pause[0] < shortest and len(fixed) < 2:
            borders[at] = borders[at + 1] = min(fixed, default=sum(pause) // 2)
    return list(zip(borders[1:-1:2], borders[2:-1:2], strict=True))

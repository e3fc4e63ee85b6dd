"""Finding the repetitions in a recording."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.body import Body
from modiffae.body.placement import Placement
from modiffae.features.seated import RISE
from modiffae.motion import Array, Event

MOMENTS = 12  # at which a movement is compared
_GRID = 12.5  # candidate borders a second
_LEAST_LIKENESS = 0.3  # the share of a movement that a known one must explain
_LEAST_MOVEMENT = 0.015  # metres
JOINED_SECONDS = 1.0  # a shorter pause belongs to the repetitions around it
_BORDER = re.compile(r"(event|rep(etition)?s?|trial|cycle)[\W_\d]*|\d+", re.IGNORECASE)
_START, _END = (
    re.compile(rf"(rep(etition)?)?[\W_\d]*({words})[\W_\d]*(rep(etition)?)?[\W_\d]*", re.IGNORECASE)
    for words in ("start|begin", "end|stop|finish")
)


def marked_repetitions(events: Sequence[Event], rate: float, frames: int) -> list[Span]:
    """Those that events mark, as borders or as starts and ends. Gait events mark none."""

    def frames_of(pattern: re.Pattern[str]) -> list[int]:
        times = (event.time for event in events if pattern.fullmatch(event.label.strip()))
        return sorted({min(max(round(time * rate), 0), frames) for time in times})

    starts, ends = frames_of(_START), frames_of(_END)
    if not starts or not ends:
        starts = ends = starts or frames_of(_BORDER)
    spans = []
    for start, following in zip(starts, [*starts[1:], frames], strict=False):
        spans += [(start, end) for end in ends if start < end <= following][:1]
    return spans


def postures(body: Body, points: Array) -> Array:
    """(frames, points * 3): each pose wherever it stands and faces; distances are metres."""
    placed = Placement.onto(points, body.reference, body.steadiness).apply(points)
    return placed.reshape(len(points), -1) / np.sqrt(body.size)


def movement(sampled: Array) -> Array:
    """(..., moments * width): postures `sampled` (..., moments, width) less their ends' mean."""
    moved = sampled - (sampled[..., :1, :] + sampled[..., -1:, :]) / 2
    return np.asarray(
        moved.reshape(*moved.shape[:-2], MOMENTS * moved.shape[-1]) / np.sqrt(MOMENTS)
    )


def movement_of(body: Body, points: Array) -> Array:
    moments = np.linspace(0, len(points) - 1, MOMENTS).round().astype(int)
    return movement(postures(body, points[moments]))


@dataclass(frozen=True, eq=False)
class Templates:
    """Known movements, to look for in a recording."""

    movements: Array  # (templates, width)
    points: Array  # (templates, points): those that each is recognised by
    seconds: tuple[float, float]  # the shortest and longest that a repetition is looked for at

    def likeness(self, movements: Array) -> tuple[Array, Array]:
        """(n,) each: the share of `movements` (n, width) that the best template explains, and
        their energy on its points."""
        squares = (movements**2).reshape(len(movements), MOMENTS, -1, 3).sum(1).sum(-1)
        energy = squares @ self.points.T.astype(squares.dtype)
        shares = (movements @ self._directions.T).clip(0) ** 2 / (energy + 1e-12)
        # Of two that fit, the one that leaves less of the body out explains more.
        best = np.arange(len(movements)), (shares**2 * np.sqrt(energy)).argmax(1)
        return shares[best], energy[best]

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
    def _directions(self) -> Array:
        tracks = self.movements.reshape(len(self.movements), MOMENTS, -1, 3)
        own = (tracks * self.points[:, None, :, None]).reshape(len(tracks), -1)
        return np.asarray(own / (np.linalg.norm(own, axis=1, keepdims=True) + 1e-9))


def find_repetitions(
    body: Body,
    points: Array,
    rate: float,
    seconds: tuple[float, float],
    known: Templates | None = None,
) -> list[Span]:
    """The stretches of `points` (frames, points, 3) that together explain most of its movement.

    Each lasts within `seconds` and is like one of the `known` movements. Without those, it is a
    going and coming back that starts and ends in about the recording's first or last pose.
    """
    stride = max(1, round(rate / max(_GRID, 8 / seconds[0])))
    poses = postures(body, points[::stride]).astype(np.float32)
    lengths = np.unique(np.geomspace(*seconds, 28) * rate // stride).astype(int)
    lengths = lengths[(lengths >= 4) & (lengths < len(poses))]
    gains = np.zeros((len(poses), len(lengths)))  # by the pose that a stretch ends at
    for column, length in enumerate(lengths):
        offsets = np.linspace(0, length, MOMENTS).round().astype(int)
        for first in range(0, len(poses) - length, 2000):
            starts = np.arange(first, min(first + 2000, len(poses) - length))
            sampled = poses[starts[:, None] + offsets]
            moved = movement(sampled).astype(np.float32)
            if known is None:
                energy = np.einsum("ij,ij->i", moved, moved)
                share = _there_and_back(sampled, moved, energy, poses[[0, -1]])
            else:
                share, energy = known.likeness(moved)
            good = (share > _LEAST_LIKENESS) & (energy > _LEAST_MOVEMENT**2)
            gains[starts + length, column] = good * length * np.sqrt(energy) * share**2
    spans = [(start * stride, end * stride + 1) for start, end in _best_tiling(gains, lengths)]
    return close_pauses(spans, len(points), round(JOINED_SECONDS * rate))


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


def close_pauses(spans: list[Span], frames: int, shortest: int) -> list[Span]:
    """Give each pause of fewer than `shortest` frames to the repetitions beside it."""
    borders = [0, *(frame for span in spans for frame in span), frames]
    for at in range(0, len(borders) if spans else 0, 2):
        if borders[at + 1] - borders[at] < shortest:
            middle = (borders[at] + borders[at + 1]) // 2
            shared = 0 if at == 0 else frames if at == len(borders) - 2 else middle
            borders[at] = borders[at + 1] = shared
    return list(zip(borders[1:-1:2], borders[2:-1:2], strict=True))

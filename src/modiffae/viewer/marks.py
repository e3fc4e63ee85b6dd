"""What a journey leaves on the floor, as shapes that every kind of picture draws alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.motion import Array
from modiffae.viewer import style
from modiffae.viewer.footfalls import Footfall
from modiffae.viewer.route import Route

DISCS = 4  # in each mark
SKATING = 0.05  # metres of slide that turn a print into a smear; sound feet give less
_LASTING = 8.0  # metres of route for which a mark stays, so that laps do not bury each other
_LINE = 0.011  # metres: half the width of the route, and of the streaks in a smear
# Discs as (metres ahead of the heel, radius).
_HEEL = np.array([[0.025, 0.036], [0.05, 0.036]])
_BALL = np.array([[0.16, 0.052], [0.225, 0.04]])
_MOST_PIECES = 12  # of a smear, which grows piece by piece

Mark = tuple[Array, str, float]  # discs (DISCS, 3), the name of an ink, and when it is made


@dataclass(frozen=True, eq=False)
class Marks:
    """Each is the hull of a few discs. Later marks cover earlier ones."""

    discs: Array  # (marks, DISCS, 3): X, Y and radius in metres
    inks: Array  # (marks,): indices into `style.INKS`
    made: Array  # (marks,) seconds at which the body is there
    shown: Array  # (marks, 2) seconds from and until which an animation shows it

    def shown_at(self, seconds: float) -> Array:
        return np.asarray((self.shown[:, 0] <= seconds) & (seconds <= self.shown[:, 1]))

    def made_in(self, start: float, end: float) -> Array:
        return np.asarray((start <= self.made) & (self.made <= end))


def marks_of(route: Route, footfalls: Sequence[Footfall], rate: float) -> Marks:
    """`rate` is the route's, in frames a second."""
    stations = route.stations(0.12, 5000)
    line = np.pad(route.at(stations), ((0, 0), (0, 1)), constant_values=_LINE)
    times = route.frames_at((stations[1:] + stations[:-1]) / 2) / rate
    marks = [(line[[at, at, at + 1, at + 1]], "route", time) for at, time in enumerate(times)]
    for footfall in footfalls:
        marks += _smear(footfall) if footfall.slide > SKATING else _print(footfall)
    names = list(style.INKS)
    marks.sort(key=lambda mark: names.index(mark[1]))
    inks = np.array([names.index(ink) for _, ink, _ in marks])
    made = np.array([time for *_, time in marks])
    covered = np.interp(made * rate, np.arange(len(route.covered)), route.covered)
    behind, ahead = (route.frames_at(covered + way * _LASTING) / rate for way in (-1, 1))
    until = np.where(covered + _LASTING < route.metres, ahead, np.inf)
    shown = np.stack([np.where(inks == names.index("route"), behind, made), until], axis=1)
    return Marks(np.stack([discs for discs, *_ in marks]), inks, made, shown)


def _print(footfall: Footfall) -> Iterator[Mark]:
    middle = [len(footfall.times) // 2] * 2
    for part in (_HEEL, _BALL):
        yield _swept(footfall, part, middle), f"{footfall.side} print", footfall.times[0]


def _smear(footfall: Footfall) -> Iterator[Mark]:
    pieces = int(np.clip(footfall.slide / 0.08, 1, _MOST_PIECES))
    moments = np.linspace(0, len(footfall.times) - 1, pieces + 1).round().astype(int).tolist()
    sole = np.stack([_HEEL[0], _BALL[1]])
    sole[:, 1] = _BALL[0, 1]
    streak = np.array([[sole[:, 0].mean(), _LINE]] * 2)
    for pair in zip(moments, moments[1:], strict=False):
        time = footfall.times[pair[0]]
        yield _swept(footfall, sole, pair), f"{footfall.side} smear", time
        yield _swept(footfall, streak, pair), f"{footfall.side} print", time


def _swept(footfall: Footfall, part: Array, moments: Sequence[int]) -> Array:
    """The discs (DISCS, 3) of a `part` (2, 2) of the sole at two `moments`."""
    centres = footfall.heel[list(moments), None] + part[:, :1] * footfall.forward
    return np.column_stack([centres.reshape(-1, 2), np.tile(part[:, 1], 2)])

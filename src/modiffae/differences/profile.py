"""Every measure of every repetition or stride."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from modiffae.body.binding import Binding, Span
from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.body.human.anatomy import both_sides
from modiffae.body.timing import looks
from modiffae.differences import moments
from modiffae.differences.curves import curves_of, for_each_side, limb_lengths
from modiffae.differences.measures import THROUGHOUT, Column, measures
from modiffae.features.clip import Clip
from modiffae.features.gait import Gait, gait_of
from modiffae.motion import Array

_LOOKS = 25.0  # a second; at more, marker noise would pass for speed
_SEEN = 0.5  # of a moment; with less outside gaps, it is not measured
_RANGES = for_each_side(
    {
        "trunk range": "trunk lean",
        "? hip range": "? hip flexion",
        "? knee range": "? knee flexion",
        "? shoulder range": "? arm elevation",
        "? elbow range": "? elbow flexion",
    }
)
_STRIDE_RANGES = for_each_side({"trunk sway": "trunk side lean", "? arm swing": "? arm forwards"})
_OF_A_LEG = ("hip flexion", "hip abduction", "knee flexion", "foot height")
_NEED_A_ROUTE = both_sides(
    "speed, stride length, ? stance share, step length asymmetry, step time asymmetry"
)
Row = dict[Column, float]


@dataclass(frozen=True, eq=False)
class Profile:
    """At the person's real size. What the file does not show has no column, or is NaN in a gap."""

    columns: dict[Column, Array]  # (repetitions,)
    limbs: dict[str, float]  # metres
    cyclic: bool
    sensor: str

    def mean(self, column: Column) -> float:
        """NaN if it was never measured."""
        return self._means.get(column, np.nan)

    @cached_property
    def _means(self) -> dict[Column, float]:
        table = np.array(list(self.columns.values()), ndmin=2)
        known = np.isfinite(table)
        with np.errstate(invalid="ignore"):
            means = table.sum(1, where=known) / known.sum(1)
        return dict(zip(self.columns, means.tolist(), strict=False))

    def measured(self, column: Column) -> Array:
        values = self.columns.get(column, np.empty(0))
        return np.asarray(values[np.isfinite(values)])

    def rows(self) -> list[dict[str, float]]:
        """For each repetition, what was measured, by a heading with the moment and the unit."""
        headed = {
            f"{', '.join(filter(None, column))} ({_heading_unit(column)})": values.round(3).tolist()
            for column, values in self.columns.items()
            if column.moment not in moments.HALFWAY
        }
        return [
            {name: value for name, value in zip(headed, row, strict=True) if np.isfinite(value)}
            for row in zip(*headed.values(), strict=True)
        ]

    def without_gait(self) -> "Profile":
        """For strides that were given a new pose, but no route to go with it."""
        kept = {key: own for key, own in self.columns.items() if key.measure not in _NEED_A_ROUTE}
        return replace(self, columns=kept)

    def at_the_size_of(self, other: "Profile") -> "Profile":
        """As if the same movements were made with the limbs of `other`."""
        ratios = {limb: other.limbs.get(limb, own) / own for limb, own in self.limbs.items()}
        columns = {}
        for column, values in self.columns.items():
            measure = measures()[column.measure]
            columns[column] = values * ratios.get(measure.size, 1.0) ** measure.power
        return replace(self, columns=columns, limbs=self.limbs | other.limbs)


def _heading_unit(column: Column) -> str:
    """In ASCII, which every spreadsheet reads alike."""
    return measures()[column.measure].unit.replace("°", "deg")


def recorded_clips(binding: Binding, spans: Sequence[Span]) -> list[Clip]:
    """The repetitions at `spans`, where they are in the room."""
    rate, absent = binding.motion.rate, ~binding.seen
    return [Clip(binding.points[slice(*span)], rate, absent, binding.sensor) for span in spans]


def gaps_in(binding: Binding, spans: Sequence[Span]) -> list[Array]:
    """(frames, points) for each of the `spans`; none if the file has no gaps."""
    return [] if binding.guessed is None else [binding.guessed[slice(*span)] for span in spans]


def profile_of(
    body: Body,
    clips: Sequence[Clip],
    metres: float,
    *,
    gaps: Sequence[Array] = (),
    gait: Gait | None = None,
    waiting: bool = True,
) -> Profile:
    """`metres` are real ones per reference metre. A repetition's `gaps` (frames, points) are not
    measured. A `gait` stands for that of each stride. Without `waiting`, a long rest at either end
    is no part of a repetition's duration."""
    cyclic, marks = clips[0].cyclic, body.showing(clips[0].seen).landmarks
    steps = [1 if cyclic else max(1, round(clip.rate / _LOOKS)) for clip in clips]
    thinned = [clip.points[::step] for clip, step in zip(clips, steps, strict=True)]
    borders = np.cumsum([0, *map(len, thinned)])
    points = np.multiply(metres, np.concatenate(thinned), order="F")
    limbs = limb_lengths(looks(points), marks)
    if gaps and not cyclic:
        points[np.concatenate([own[::step] for own, step in zip(gaps, steps, strict=True)])] = (
            np.nan
        )
    curves = curves_of(points, marks, borders[:-1], cyclic)
    real = sorted({at for own in marks.values() for at in own}) or list(range(body.size))
    rows = []
    for at, clip in enumerate(clips):
        own = {name: curve[borders[at] : borders[at + 1]] for name, curve in curves.items()}
        if cyclic:
            rows.append(_stride(own, gait or gait_of(body, [clip], np.ones(1))))
            continue
        progress = moments.progress_of(body, thinned[at])
        fastest = length(np.diff(thinned[at][:, real], axis=0)).max(initial=0)
        speed = {Column("peak speed"): fastest * metres * clip.rate / steps[at]}
        rows.append(_tempo(progress, clip.seconds, waiting) | speed | _repetition(own, progress))
    table = np.array([[row[column] for column in rows[0]] for row in rows])
    return Profile(dict(zip(rows[0], table.T, strict=True)), limbs, cyclic, clips[0].sensor)


def _tempo(progress: Array, seconds: float, waiting: bool) -> Row:
    whole = 1.0 if waiting else moments.share_without_waiting(progress)
    shares = [whole, *moments.phase_shares(progress)]
    names = "duration", "time out", "hold", "time back"
    return {Column(name): share * seconds for name, share in zip(names, shares, strict=True)}


def _repetition(curves: dict[str, Array], progress: Array) -> Row:
    row, weights = _ranges(curves, _RANGES), moments.repetition_weights(progress)
    for name, values in zip(curves, _means(list(curves.values()), weights), strict=True):
        named = zip(moments.OF_REPETITIONS, values, strict=True)
        row |= {Column(name, moment): value for moment, value in named}
        # The mean of the moments, so that a longer rest or hold does not change it.
        row[Column(name, THROUGHOUT)] = sum(values) / len(values)
    return row


def _stride(curves: dict[str, Array], gait: Gait) -> Row:
    row = {Column(name): value for (name, _), value in gait.by_name().items()}
    row[Column("step length asymmetry")] = gait.step_length[0] - gait.step_length[1]
    row[Column("step time asymmetry")] = gait.step_time[0] - gait.step_time[1]
    row |= _ranges(curves, _RANGES | _STRIDE_RANGES)
    for name, curve in curves.items():
        if (measure := measures()[name]).name in _OF_A_LEG:
            [values] = _means([curve], moments.stride_weights(len(curve), measure.side))
            named = zip(moments.OF_STRIDES, values, strict=True)
            row |= {Column(name, moment): value for moment, value in named}
        if measure.is_told(cyclic=True):
            row[Column(name, THROUGHOUT)] = curve.mean()
    return row


def _ranges(curves: dict[str, Array], names: dict[str, str]) -> Row:
    shown = {name: curves[own] for name, own in names.items() if own in curves}
    ranges = np.ptp(list(shown.values()), axis=1).tolist() if shown else []
    return dict(zip(map(Column, shown), ranges, strict=True))


def _means(curves: list[Array], weights: Array) -> list[list[float]]:
    """(curves, moments), by `weights` (moments, frames)."""
    tracks = np.reshape(curves, (len(curves), weights.shape[1]))
    known = np.isfinite(tracks)
    seen = known @ weights.T
    seen = np.where(seen >= _SEEN * weights.sum(1), seen, np.nan)
    return list((np.where(known, tracks, 0) @ weights.T / seen).tolist())

"""A bout as its route, and the pose seen from that route at every phase."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.ndimage import convolve1d

from modiffae.body.binding import Binding, Span
from modiffae.body.body import Body
from modiffae.body.geometry import TINY, length, smoothstep
from modiffae.body.placement import Placement
from modiffae.body.timing import gaussian_smooth, sample_at, smooth_trend
from modiffae.features.clip import Clip
from modiffae.features.route import facing, in_space, on_floor
from modiffae.features.stance import sweep_of
from modiffae.motion import Array, about_axis
from modiffae.segments.bouts import Bout, find_bouts

PHASES = 48  # at which a stride is sampled
NO_STRIDES = "it shows no whole stride of a forward walk or run"
_EDGE = 0.15  # strides at each end of a bout that count less
_OVERLAP = 0.2  # strides by which one fades into the next, so that each closes on itself
_SHORTEST_END = 0.4  # strides; less at an end of a bout belongs to its neighbour
_BELT_STRIDES = 2.0  # over which a treadmill may change its speed
_SOFT_EDGE = np.hanning(PHASES // 2)
_ONE_STRIDE = np.convolve(np.ones(PHASES) / PHASES, _SOFT_EDGE / _SOFT_EDGE.sum())  # a filter


@dataclass(frozen=True, eq=False)
class Walk:
    """Arrays begin with the bout's frames. Places on the floor are complex numbers."""

    body: Body
    binding: Binding
    bout: Bout
    points: Array  # (frames, points, 3); those of a loop end with its first frame again
    route: Array  # where the pelvis is, without its sway, on a floor that stands still
    heading: Array  # radians from +X
    floor: Array  # its height there
    belt: Array  # how far the floor has moved, on a treadmill

    @classmethod
    def along(cls, body: Body, binding: Binding, bout: Bout) -> "Walk":
        points, phase = binding.points[slice(*bout.span)], bout.phase
        if len(points) < len(phase):
            points = np.concatenate([points, _first_again(points)])
        body, turning = body.showing(binding.seen), np.unwrap(np.angle(facing(points)))
        # The travel that was made up for a held root is no part of its pose.
        frames = np.minimum(bout.span[0] + np.arange(len(phase)), len(binding.points) - 1)
        made_up = 0 if binding.grounding is None else on_floor(binding.grounding[frames])
        route = _over_a_stride(on_floor(points[:, 0]) - made_up, phase, turning) + made_up
        heading = _over_a_stride(turning, phase, 0 * turning).real
        walk = cls(
            body, binding, bout, points, route, heading, _floor(body, points, phase), 0 * route
        )
        if walk.in_place:
            walk = walk._unrolled()
        # Seen along the way that it really goes, a standing foot sweeps straight back.
        aside = np.gradient(walk.route, phase) * np.exp(-1j * heading)
        aside = gaussian_smooth(
            np.column_stack([aside.real, aside.imag]), len(phase) / np.ptp(phase) / 4
        )
        return replace(walk, heading=heading + np.arctan2(aside[:, 1], aside[:, 0].clip(0.1)))

    def _unrolled(self) -> "Walk":
        """With a floor that moves under the feet as they sweep back."""
        strides, phase = np.arange(self.count), self.bout.phase
        sweeps = sweep_of(self.body, self.means(np.append(strides, self.count)))
        sweeps = on_floor(gaussian_smooth(sweeps, _BELT_STRIDES))
        back = np.interp(phase, self.borders[:-1] + np.diff(self.borders) / 2, sweeps)
        route = -np.cumsum(back * 1j * np.exp(1j * self.heading) * np.gradient(phase))
        return replace(self, route=route, belt=self.route - route)

    @cached_property
    def pose(self) -> Array:
        """(frames, points, 3)"""
        placed = placement(self.route + self.belt, self.heading, self.floor)
        return placed.apply(self.points)

    @cached_property
    def distance(self) -> Array:
        """(frames,): metres along the route."""
        return np.append(0, np.abs(np.diff(self.route)).cumsum())

    @cached_property
    def borders(self) -> Array:
        """(strides + 1,): phases. The first and the last stride need not be whole."""
        first, last = self.bout.phase[[0, -1]]
        inner = np.arange(np.ceil(first + _SHORTEST_END), last - _SHORTEST_END)
        return np.concatenate([[first], inner, [last]])

    @property
    def rate(self) -> float:
        return self.binding.motion.rate

    @property
    def in_place(self) -> bool:
        """Whether the file shows no travel: on a treadmill, or with its root held."""
        return self.bout.in_place or self.binding.grounding is not None

    @property
    def count(self) -> int:
        return len(self.borders) - 1

    def steady(self, first: int, last: int) -> list[int]:
        """The strides from `first` to `last`, without one that starts or stops if others remain."""
        begun, going = self.bout.under_way
        inner = [max(first, int(not begun)), min(last, self.count - (not going))]
        return inner if inner[1] > inner[0] else [first, last]

    def frames_at(self, phases: Array) -> Array:
        """Fractional frames from the bout's start."""
        return np.asarray(np.interp(phases, self.bout.phase, self._frames))

    def phases_at(self, frames: Array) -> Array:
        return np.asarray(np.interp(frames, self._frames, self.bout.phase))

    @cached_property
    def _frames(self) -> Array:
        return np.arange(len(self.bout.phase), dtype=float)

    @cached_property
    def spans(self) -> list[Span]:
        """Each stride's frames in the recording."""
        borders = [
            *(self.bout.span[0] + self.frames_at(self.borders[:-1]).round().astype(int)).tolist(),
            self.bout.span[1],
        ]
        return list(zip(borders[:-1], borders[1:], strict=True))

    def trust(self, phases: Array) -> Array:
        """From 0 outside the bout to 1 a little inside it."""
        first, last = self.bout.phase[[0, -1]]
        inside = np.minimum(phases - first, last - phases)
        return np.asarray(smoothstep(inside / _EDGE) + 1e-6 * np.exp(np.minimum(inside, 0) / 0.02))

    def means(self, cuts: Array) -> Array:
        """(cuts - 1, PHASES, points, 3): the mean of the strides between each two `cuts`."""
        sums, weights = self._windowed
        means = np.empty((len(cuts) - 1, *sums.shape[1:]))
        for mean, own in zip(means, map(slice, cuts, cuts[1:]), strict=True):
            np.divide(sums[own].sum(0), weights[own].sum(0)[:, None, None], mean)
        return means

    def clips(self, cuts: Sequence[int] | Array) -> list[Clip]:
        """The same, as models see them."""
        binding, phases = self.binding, self.borders[cuts]
        frames = self.frames_at(phases)
        seconds = np.diff(frames) / self.rate / np.diff(phases)
        lengths = np.diff(np.interp(phases, self.bout.phase, self.distance)) / np.diff(phases)
        return [
            Clip(points, PHASES / time, ~binding.seen, binding.sensor, travel, True, binding.metres)
            for points, time, travel in zip(
                self.means(np.asarray(cuts)), seconds.tolist(), lengths.tolist(), strict=True
            )
        ]

    @cached_property
    def _windowed(self) -> tuple[Array, Array]:
        """For each stride: its weighted poses (strides, PHASES, points, 3) and their weights. What
        it lacks of a whole cycle comes from its neighbours."""
        first = int(np.floor(self.borders[0])) - 2
        phases = (
            np.arange(first, self.borders[-1] + 3)[:, None] + (np.arange(PHASES) + 0.5) / PHASES
        )
        starts, ends = self.borders[:-1, None, None], self.borders[1:, None, None]
        rows = np.floor((starts + ends) / 2).astype(int)[..., 0] - first + [-1, 0, 1]
        inside = np.minimum(phases[rows] - starts, ends - phases[rows])
        weights = (smoothstep(0.5 + inside / _OVERLAP / 2) + 0.02) * self.trust(phases[rows])
        grid = np.ascontiguousarray(sample_at(self.pose, self.frames_at(phases.ravel())))
        grid, sums = grid.reshape(*phases.shape, -1), np.empty((self.count, PHASES, grid[0].size))
        for stride, row in enumerate(rows[:, 0]):
            np.einsum("rp,rpi->pi", weights[stride], grid[row : row + 3], out=sums[stride])
        return sums.reshape(self.count, PHASES, -1, 3), weights.sum(1) + TINY**2


def find_walks(body: Body, binding: Binding, window: Span) -> list[Walk]:
    """Only the human body is known to walk."""
    bouts = find_bouts(binding, window) if body.is_human else []
    return [Walk.along(body, binding, bout) for bout in bouts]


def mean_stride(walks: Sequence[Walk]) -> Clip:
    strides = [walk.clips([0, walk.count])[0] for walk in walks]
    counts = [np.ptp(walk.bout.phase) for walk in walks]
    points = np.average([one.points for one in strides], 0, counts)
    travel, seconds = np.average([(one.travel, one.seconds) for one in strides], 0, counts).tolist()
    return replace(strides[0], points=points, rate=PHASES / seconds, travel=travel)


def is_locomotion(body: Body, binding: Binding, window: Span | None = None) -> bool:
    return bool(locomotion_in(body, binding, window or binding.in_view))


def locomotion_in(body: Body, binding: Binding, window: Span) -> list[Bout]:
    """The bouts in a `window`, if most of what the legs do there is walking or running."""
    if not body.is_human or not (bouts := find_bouts(binding, window)):
        return []
    stride = max(1, round(binding.motion.rate / 10))
    legs = binding.points[::stride, list(body.parts["legs"])]
    moved = np.append(0, length(np.diff(legs, axis=0)).mean(1).cumsum())
    whole, *walked = np.diff(
        moved[(np.array([window, *(one.span for one in bouts)]) - [0, 1]) // stride]
    )
    return bouts if 2 * np.sum(walked) > whole[0] else []


def even_cuts(first: int, last: int, most: int) -> Array:
    """From the stride `first` to `last`, into the fewest parts of at `most` strides."""
    return np.linspace(first, last, 1 - (first - last) // most).round().astype(int)


def placement(route: Array, heading: Array, floor: Array) -> Placement:
    """For a pose that faces -Y."""
    return Placement(in_space(route, floor), about_axis(2, heading + np.pi / 2))


def _first_again(points: Array) -> Array:
    """(1, points, 3): the first of a loop's `points`, where it would follow their last."""
    following = points[-3:-2] - 3 * points[-2:-1] + 3 * points[-1:]
    here, there = (
        placement(on_floor(each[:, 0]), np.angle(facing(each)), np.zeros(1))
        for each in (points[:1], following)
    )
    return there.undo(here.apply(points[:1]))


def _over_a_stride(track: Array, phase: Array, turning: Array) -> Array:
    """(frames,): the complex `track` without all that repeats in each stride. Past its ends it goes
    on as it did a stride before, turned as `turning` (frames,) has since."""
    count = max(PHASES, round(np.ptp(phase) * PHASES))
    grid = np.linspace(phase[0], phase[-1], count + 1)
    steps, angles = np.diff(np.interp(grid, phase, track)) + 0j, np.interp(grid, phase, turning)
    early, late = np.exp(1j * (angles[[0, -1]] - angles[[PHASES, -1 - PHASES]]))
    head, tail = early * steps[:PHASES], late * steps[-PHASES:]
    padded = np.concatenate([[0], early * head, head, steps, tail, late * tail]).cumsum()
    padded += track[0] - padded[2 * PHASES]
    # Twicing: a mean alone would cut corners.
    once = convolve1d(padded, _ONE_STRIDE, mode="nearest")
    smooth = (2 * once - convolve1d(once, _ONE_STRIDE, mode="nearest"))[2 * PHASES : -2 * PHASES]
    places = (phase - phase[0]) / np.ptp(phase) * count
    return sample_at(smooth, places)


def _floor(body: Body, points: Array, phase: Array) -> Array:
    """(frames,): its height, which a ramp or a tilted camera changes."""
    lowest = points[:, list(body.feet), 2].min(1)
    cuts = np.linspace(0, len(points), max(1, int(np.ptp(phase))) + 1).astype(int)
    lows = [np.sort(own)[len(own) // 6] for own in np.split(lowest, cuts[1:-1])]
    middles, heights = (
        np.pad(each, 1, "reflect", reflect_type="odd")
        for each in ((cuts[1:] + cuts[:-1]) / 2, lows)
    )
    return smooth_trend(np.interp(np.arange(len(points)), middles, heights), cuts[1] / 3)

"""The way back onto markers and keypoints: each follows its segment."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from modiffae.body.binding import Binding, Posed
from modiffae.body.blocks import in_blocks
from modiffae.body.frames import Segments, carrying_segments, usual_place
from modiffae.body.gaps import ever_seen
from modiffae.body.geometry import pick
from modiffae.body.names import is_placeholder, subject_of
from modiffae.body.timing import bridge_gaps, sample_at, thinned
from modiffae.motion import Array, Motion

_LOOKS, _LOOKS_AT_NAMED = 60, 4  # frames from which a marker's segment is chosen
# Metres above the lowest foot marker. What lies so low is a prop, even beside a still foot.
_ON_THE_FLOOR = -0.025


@dataclass(frozen=True, eq=False)
class _Riders:
    """Markers, each on one of the `body`'s segments."""

    body: Segments
    columns: list[int]  # their places in the file
    segments: Array  # (markers,)
    from_end: Array  # (markers,)
    local: Array  # (frames, markers, 3): where each is on its segment in the source
    usual: Array  # (markers, 3)

    def carried(self, posed: Posed, block: slice) -> Array:
        """Their tracks (frames, markers, 3) on a `block` of the `posed` frames."""
        places, settled = posed.in_step(self.local, block), posed.settled[block]
        places += settled[:, None, None] * (self.usual - places)
        frames = self.body.frames(posed.points[block]).take(self.segments, self.from_end)
        return (frames if self.body.sure else frames.blunted(settled)).to_world(places)


@dataclass(frozen=True, eq=False, kw_only=True)
class PointBinding(Binding):
    # By place in the file: the segments that a point's name allows, or the body's point that it is.
    named: Mapping[int, tuple[str, ...]]
    direct: Mapping[int, int] = field(default_factory=dict)
    foreign: frozenset[int] = frozenset()  # other people's points that carry no subject's prefix
    has_floor: bool = True

    def own_columns(self) -> list[int]:
        return sorted({*self.named, *self.direct})

    def _carry_back(self, posed: Posed) -> Motion:
        motion, points, times, touched = self.motion, posed.points, posed.times, posed.touched
        kept = [at for at, name in enumerate(motion.names) if name not in motion.outputs]
        riders = self._tracking_markers(kept)
        columns = [*riders.columns, *self.direct]
        others = sorted(set(kept) - set(columns))
        recorded = bridge_gaps(motion.positions[:, others])
        held = None if self.grounding is None else self.points[:, 0] - self.grounding

        def written(block: slice) -> Array:
            moved = riders.carried(posed, block)
            if self.direct:
                moved = np.concatenate([moved, pick(points[block], [*self.direct.values()])], 1)
            if held is not None:
                moved -= (points[block, 0] - sample_at(held, times[block]))[:, None]
            nearest = np.round(times[block]).astype(int)
            positions = motion.positions[nearest].astype(float, copy=False)
            if others:
                retimed = sample_at(recorded, times[block])
                positions[:, others] = np.where(np.isnan(positions[:, others]), np.nan, retimed)
            frames = np.flatnonzero(touched[block])
            positions[frames[:, None], columns] = self.world.inverse(moved)[frames]
            return positions if len(kept) == len(motion.names) else positions.take(kept, 1)

        return replace(
            motion,
            names=[motion.names[at] for at in kept],
            positions=in_blocks(written, len(times)),
            outputs=frozenset(),
            analog=(),
        )

    def _tracking_markers(self, kept: list[int]) -> _Riders:
        """The file's points that ride on this body."""
        names, seen = self.motion.names, ever_seen(self.motion.positions[slice(*self.in_view)])
        own = [
            at
            for at in kept
            if (
                subject_of(names[at]) in (self.subject, "")
                or is_placeholder(names[at])
                or at in self.named
            )
            and not (at in self.direct or at in self.foreign)
            and seen[at]
        ]
        tracks = self._placed(own)
        allowed = np.zeros((len(own), len(self.segments.names)), bool)
        for row, at in enumerate(own):
            for name in self.named.get(at, ()):
                allowed[row, self.segments.names.index(name)] = True
        segments, from_end = _choose_segments(self.segments, self.points, tracks, allowed)
        riding = segments >= 0
        if self.has_floor:
            riding &= allowed.any(1) | (np.fmax.reduce(tracks[..., 2]) > _ON_THE_FLOOR)
        rows, segments, from_end = np.flatnonzero(riding), segments[riding], from_end[riding]

        def on_segments(block: slice) -> Array:
            frames = self.segments.frames(self.points[block]).take(segments, from_end)
            return frames.to_local(pick(tracks[block], rows))

        local = bridge_gaps(in_blocks(on_segments, len(tracks)))
        columns = [own[row] for row in rows]
        return _Riders(self.segments, columns, segments, from_end, local, usual_place(local))


def _choose_segments(
    body: Segments, points: Array, tracks: Array, allowed: Array
) -> tuple[Array, Array]:
    """As `carrying_segments`, for `tracks` with gaps. Those that are seen alike are looked at
    together."""
    segments, from_end = np.zeros(len(allowed), int), np.zeros(len(allowed), bool)
    seen = np.isfinite(tracks[..., 0])
    whole = np.asarray(seen.all(0))
    named, alike = np.asarray(allowed.any(1)), defaultdict(list)
    named[whole] = named[whole].all()
    for marker, (own, by_name) in enumerate(zip(seen.T, named.tolist(), strict=True)):
        alike[own.tobytes(), by_name].append(marker)
    for (_, by_name), markers in alike.items():
        looks = thinned(np.flatnonzero(seen[:, markers[0]]), _LOOKS_AT_NAMED if by_name else _LOOKS)
        segments[markers], from_end[markers] = carrying_segments(
            body.frames(points[looks]), tracks[looks][:, markers], allowed[markers]
        )
    return segments, from_end

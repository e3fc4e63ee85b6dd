"""The way back onto markers and keypoints: each follows its segment."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from modiffae.body.binding import Binding, Posed
from modiffae.body.blocks import blocks_of, in_blocks
from modiffae.body.frames import Frames, Segments, carrying_segments, usual_place
from modiffae.body.gaps import ever_seen
from modiffae.body.geometry import pick
from modiffae.body.names import is_placeholder, subject_of
from modiffae.body.timing import bridge_gaps, sample_at, thinned
from modiffae.motion import Array, Motion

_LOOKS, _LOOKS_AT_NAMED = 60, 4  # frames from which a marker's segment is chosen
# Metres above the lowest foot marker. What lies so low is a prop, even beside a still foot.
_ON_THE_FLOOR = -0.025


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
        tracking, moved = self._tracking_markers(kept, posed)
        if self.direct:
            moved = np.concatenate([moved, points[:, list(self.direct.values())]], 1)
        if self.grounding is not None:
            moved -= (points[:, 0] - sample_at(self.points[:, 0] - self.grounding, times))[:, None]
        positions = motion.positions[np.round(times).astype(int)].astype(float, copy=False)
        if others := sorted(set(kept) - set(self.direct) - set(tracking)):
            retimed = sample_at(bridge_gaps(motion.positions[:, others]), times)
            positions[:, others] = np.where(np.isnan(positions[:, others]), np.nan, retimed)
        columns = [*tracking, *self.direct]
        for block in blocks_of(len(times)):
            placed, own = self.world.inverse(moved[block]), positions[block]
            own[np.flatnonzero(touched[block])[:, None], columns] = placed[touched[block]]
        return replace(
            motion,
            names=[motion.names[at] for at in kept],
            positions=positions if len(kept) == len(motion.names) else positions[:, kept],
            outputs=frozenset(),
            analog=(),
        )

    def _tracking_markers(self, kept: list[int], posed: Posed) -> tuple[list[int], Array]:
        """The file's points that ride on this body, and their tracks (frames, markers, 3) on it."""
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

        def frames(points: Array) -> Frames:
            return self.segments.frames(points).take(segments[riding], from_end[riding])

        def on_segments(block: slice) -> Array:
            return frames(self.points[block]).to_local(pick(tracks[block], np.flatnonzero(riding)))

        local = bridge_gaps(in_blocks(on_segments, len(tracks)))
        usual = usual_place(local)

        def carried(block: slice) -> Array:
            places, settled = posed.in_step(local, block), posed.settled[block]
            places += settled[:, None, None] * (usual - places)
            after = frames(posed.points[block])
            return (after if self.segments.sure else after.blunted(settled)).to_world(places)

        return np.array(own, int)[riding].tolist(), in_blocks(carried, len(posed.points))


def _choose_segments(
    body: Segments, points: Array, tracks: Array, allowed: Array
) -> tuple[Array, Array]:
    """As `carrying_segments`, for `tracks` with gaps. Those without are looked at together."""
    segments, from_end = np.zeros(len(allowed), int), np.zeros(len(allowed), bool)
    seen = np.isfinite(tracks[..., 0])
    whole = np.asarray(seen.all(0))
    for markers in filter(len, [np.flatnonzero(whole), *np.flatnonzero(~whole)[:, None]]):
        count = _LOOKS_AT_NAMED if allowed[markers].any(1).all() else _LOOKS
        looks = thinned(np.flatnonzero(seen[:, markers[0]]), count)
        segments[markers], from_end[markers] = carrying_segments(
            body.frames(points[looks]), tracks[looks][:, markers], allowed[markers]
        )
    return segments, from_end

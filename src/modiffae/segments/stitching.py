"""One recording from edited pieces that overlap. Each fades into the next, as both show nearly the
same there."""

from dataclasses import replace

import numpy as np

from modiffae.body.geometry import smoothstep
from modiffae.body.rig_binding import faded_in
from modiffae.motion import Array, Event, Motion, Rig
from modiffae.segments.excerpts import excerpt

_SAME_EVENT = 0.1  # seconds by which two pieces may place one event apart


class Stitching:
    """The result so far. Its arrays grow in place, so no view of them may outlive a call."""

    def __init__(self, source: Motion) -> None:
        self._like = excerpt(source, slice(0))
        self._positions = np.empty((0, len(self._like.names), 3))
        self._values = np.empty((0, source.rig.values.shape[1] if source.rig else 0))
        self._source_frames = np.empty(0)
        self._events: list[Event] = []
        self._times = np.empty(0)  # those of the last piece

    def add(self, piece: Motion, times: Array, seam: int, fade: int) -> tuple[int, int]:
        """Go on with `piece`, whose `times` (frames,) are the source's fractional frames, from
        `fade` frames before the source's frame `seam`. Gives the result's frames at which it would
        have begun, and at which that seam lies."""
        meeting = own = 0
        if len(self._times):
            meeting = int(np.searchsorted(self._times[:-1], seam - 1e-6))
            own = int(np.abs(times - self._times[meeting]).argmin())
            fade = min(fade, meeting, own, len(self._times) - meeting, len(times) - own)
            meeting += len(self._positions) - len(self._times)
        fade *= bool(meeting)
        self._add_events(piece, meeting - own, meeting)
        self._add_frames(excerpt(piece, slice(own - fade, None)), meeting - fade, 2 * fade)
        self._times = times[own - fade :]
        return meeting - own, meeting

    def copy_of(self, frames: slice) -> Motion:
        part = excerpt(self.result(), frames)
        rig = part.rig and Rig(part.rig.joints, part.rig.values.copy())
        return replace(part, positions=part.positions.copy(), rig=rig, source_frames=None)

    def result(self) -> Motion:
        made, rig = replace(self._like, events=tuple(self._events)), self._like.rig
        if rig:
            made = replace(
                made, rig=Rig(rig.joints, self._values), source_frames=self._source_frames
            )
        return replace(made, positions=self._positions)

    def _add_frames(self, piece: Motion, start: int, fading: int) -> None:
        shares, both = smoothstep((np.arange(fading) + 0.5) / max(fading, 1)), slice(start, None)
        if piece.rig:
            rig = piece.rig
            if fading:
                rig = faded_in(Rig(rig.joints, self._values[both][:fading]), rig, shares)
            head = Rig(rig.joints, rig.values[:fading]).world_pose()[0]
            _write_from(start, self._values, rig.values)
            assert piece.source_frames is not None
            _write_from(start, self._source_frames, piece.source_frames)
        else:
            head = _blend(self._positions[both][:fading], piece.positions[:fading], shares)
        _write_from(start, self._positions, piece.positions)
        self._positions[both][:fading] = head

    def _add_events(self, piece: Motion, first: int, meeting: int) -> None:
        seam = meeting / piece.rate if meeting else -np.inf
        self._events = [one for one in self._events if one.time < seam]
        last = [one for one in self._events if one.time > seam - 2 * _SAME_EVENT]
        moved = (replace(one, time=one.time + first / piece.rate) for one in piece.events)
        self._events += [
            one
            for one in moved
            if one.time > seam - _SAME_EVENT and not any(_is_same(one, other) for other in last)
        ]


def _is_same(event: Event, other: Event) -> bool:
    return abs(event.time - other.time) < _SAME_EVENT and replace(event, time=other.time) == other


def _blend(earlier: Array, later: Array, shares: Array) -> Array:
    """Of positions (frames, points, 3). Where one has a gap, the nearer one counts."""
    weights = shares[:, None, None]
    blended = earlier + weights * (later - earlier)
    return np.where(np.isfinite(blended), blended, np.where(weights < 0.5, earlier, later))


def _write_from(start: int, array: Array, frames: Array) -> None:
    """A large array is resized without being copied."""
    array.resize((start + len(frames), *array.shape[1:]), refcheck=False)
    array[start:] = frames

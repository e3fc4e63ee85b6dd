"""A person in a file as a body's points, and the way back onto the file's own points."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from modiffae.body.axes import guess_scale
from modiffae.body.blocks import in_blocks
from modiffae.body.faults.fault import Mended
from modiffae.body.frames import Segments
from modiffae.body.gaps import tracks_of
from modiffae.body.placement import WorldTransform
from modiffae.body.timing import sample_at
from modiffae.errors import ModiffaeError, SubjectNeeded
from modiffae.motion import Array, Motion

Span = tuple[int, int]  # first frame, and the frame after the last
FEWEST_FRAMES = 10
_RATES = (5, 5000)  # frames a second
_WIDEST = 5.0  # metres across a body, at the reference size
_MOST_UNSEEN = 0.35  # of all samples of the points that are used


class Overlap(NamedTuple):
    """Two frames of the source that show the same phase of a stride, for each of an edit's."""

    frames: Array  # (2, frames), fractional
    share: Array  # (frames,): that of the second

    def sample(self, tracks: Array, block: slice = slice(None)) -> Array:
        """Their blend, of the source's `tracks` (frames, ...), for a `block` of the edit's."""
        first, second = (sample_at(tracks, each[block]) for each in self.frames)
        share = self.share[block].reshape(-1, *[1] * (first.ndim - 1))
        return np.asarray(first + share * (second - first))


@dataclass(frozen=True, eq=False)
class Posed:
    """A body's points after an edit."""

    points: Array  # (frames, points, 3)
    times: Array  # (frames,): the source's fractional frame for each
    # (frames,): how far, from 0 to 1, the file's points give up their wobble on their segments,
    # which belonged to the old movement.
    settled: Array
    touched: Array  # (frames,): whether anything changed
    held: tuple[int, ...] = ()  # segments of a rig that keep their motion on their parents
    overlap: Overlap | None = None  # where steps are added or dropped, so `times` are out of step
    loop: int = 0  # if the new steps loop: the frames after which they repeat

    def in_step(self, tracks: Array, block: slice = slice(None)) -> Array:
        """The source's `tracks` (frames, ...) at the same moment of the movement as each frame."""
        if self.overlap:
            return self.overlap.sample(tracks, block)
        return sample_at(tracks, self.times[block])

    @classmethod
    def throughout(cls, points: Array, times: Array, settled: float) -> "Posed":
        return cls(points, times, np.full(len(times), settled), np.ones(len(times), bool))


@dataclass(frozen=True, eq=False, kw_only=True)
class Binding(ABC):
    motion: Motion  # with its swapped markers put back, and gaps for those out of place
    world: WorldTransform
    points: Array  # (frames, points, 3): upright, at the reference size, without gaps
    in_view: Span  # before and after these frames the person is not there, and `points` stand still
    sensor: str  # "markers", "keypoints" or "rig"
    segments: Segments
    seen: Array  # (points,): False for those that the model is not to look at, as they are made up
    sources: Mapping[str, tuple[str, ...]]  # the file's points that each of the body's came from
    subject: str = ""
    in_company: bool = False  # the file holds someone else too
    notes: tuple[str, ...] = ()  # what was inferred or set aside
    mended: tuple[Mended, ...] = ()
    excerpt_at: int | None = None  # the frame of a long recording at which this piece of it begins
    ignored: frozenset[str] = frozenset()  # markers that are never where their names say
    # Makes the points that the file lacks anew from the others, as they were made at first.
    complete: Callable[[Array], Array] = lambda points: points
    # (frames, 3), where the file holds the root in place: the shifts that stood it on a floor.
    grounding: Array | None = None
    # (frames, points), where the file has gaps: True where nothing shows where a point is.
    guessed: Array | None = None

    @cached_property
    def metres(self) -> float:
        """Real ones per reference metre."""
        return guess_scale(self.motion) / self.world.scale

    @property
    def faults(self) -> tuple[str, ...]:
        """Of its markers, and what was done about them."""
        return tuple(map(str, self.mended))

    def in_room(self, world: WorldTransform) -> "Binding":
        """On the floor and at the size that another `world` gives."""
        points = in_blocks(
            lambda at: world.apply(self.world.inverse(self.points[at])), len(self.points)
        )
        return replace(self, world=world, points=points, grounding=None)

    def apply(self, posed: Posed) -> Motion:
        """The recording with the change from this body's points to the `posed` ones.

        Only the change is carried back, so whatever the binding fits badly cancels.
        """
        rate = self.motion.rate
        events = tuple(
            replace(event, time=_retime(event.time * rate, posed.times) / rate)
            for event in self.motion.events
        )
        whole = replace(posed, points=self.complete(posed.points))
        return replace(self._carry_back(whole), events=events)

    def worn(self) -> Array:
        """(frames, points, 3): the file's own points on this person, placed as `points` are."""
        return self._placed(self.own_columns())

    def _placed(self, columns: Sequence[int]) -> Array:
        """(frames, columns, 3) of the file's points, with gaps while the person is out of view."""
        positions = self.motion.positions
        tracks = in_blocks(
            lambda at: self.world.apply(tracks_of(positions[at], columns)), len(positions)
        )
        tracks[: self.in_view[0]] = tracks[self.in_view[1] :] = np.nan
        return tracks if self.grounding is None else tracks + self.grounding[:, None]

    @abstractmethod
    def own_columns(self) -> list[int]:
        """The places in the file of the points that are known to be on this person."""

    @abstractmethod
    def _carry_back(self, posed: Posed) -> Motion: ...


def _retime(frame: float, times: Array) -> float:
    """The new place of a source `frame`, which may lie outside the recording."""
    outside = frame - np.clip(frame, times[0], times[-1])
    return float(np.interp(frame, times, np.arange(len(times))) + outside)


def check_recording(motion: Motion) -> None:
    if not _RATES[0] <= motion.rate <= _RATES[1]:
        raise ModiffaeError(
            f"{motion.source}: a person's movement needs {_RATES[0]} to {_RATES[1]} frames a "
            f"second, not {motion.rate:g}; give the true number with --rate"
        )
    if motion.frames < FEWEST_FRAMES:
        raise ModiffaeError(
            f"{motion.source}: has only {motion.frames} of the {FEWEST_FRAMES} frames needed"
        )


def check_gaps(tracks: Array, source: str) -> None:
    if (unseen := np.isnan(tracks[..., 0]).mean()) > _MOST_UNSEEN:
        raise ModiffaeError(f"{source}: {unseen:.0%} of the body's samples are gaps")


def check_together(points: Array, motion: Motion, first: int = 0) -> None:
    """Raise if any of `points` (frames, points, 3), in metres and with gaps, lie far apart.
    They begin at the recording's frame `first`."""

    def widths(block: slice) -> Array:
        spans = np.fmax.reduce(points[block], 1) - np.fmin.reduce(points[block], 1)
        return np.asarray(np.fmax.reduce(spans, 1, initial=0))

    apart = in_blocks(widths, len(points))
    if not apart.max() < _WIDEST:
        raise ModiffaeError(
            f"{motion.source}: its points do not form a body at "
            f"{(first + apart.argmax()) / motion.rate:.2f} s, where some lie metres away; "
            "delete those samples"
        )


def choose_subject(
    motion: Motion, asked: str | None, bodies: Sequence[str], counts: Mapping[str, int]
) -> str:
    """Of all subjects, with `counts` of their known points; the `bodies` have enough of those."""
    if asked is not None:
        matching = [name for name in counts if name.casefold() == asked.strip(" :").casefold()]
        if matching:
            return matching[0]
        # One --subject may serve many files, of which those with one person need no prefix.
        if list(bodies) != [""]:
            there = ", ".join(filter(None, counts)) or "none is named"
            raise ModiffaeError(f"{motion.source}: has no subject {asked!r} (subjects: {there})")
    if len(bodies) > 1:
        message = f"{motion.source}: holds {' and '.join(bodies)}; choose one with --subject"
        raise SubjectNeeded(message, tuple(bodies))
    return max(bodies or counts, key=counts.__getitem__, default="")

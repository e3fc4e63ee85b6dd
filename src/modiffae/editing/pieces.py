"""Reading a long recording a few minutes at a time, so that memory does not grow with its length.

Two pieces meet at a seam: between two repetitions, between two bouts, or between two strides. Each
reaches some seconds past it, and a repetition there is read once for both.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.bind import bind
from modiffae.body.binding import FEWEST_FRAMES, Binding, Span
from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.editing.edges import Reader, read_whole_repetitions
from modiffae.editing.encoding import Recording, Segment
from modiffae.errors import ModiffaeError, SubjectNeeded
from modiffae.model.trained import Trained
from modiffae.motion import Motion
from modiffae.segments.bouts import find_bouts
from modiffae.segments.excerpts import ending_at, excerpt, going_on_from
from modiffae.segments.postures import postures
from modiffae.segments.selection import Selection, frames_between
from modiffae.segments.strides import is_locomotion

PIECE_SECONDS = 180.0
_LONGEST = 1.5  # times that: the last piece, or a recording that is not cut at all
_AHEAD = 20.0  # seconds that are read past a seam, so that what lies before it is seen whole
_MARGIN = 4.0  # seconds that are edited past a seam
_FADE = 1.0  # seconds to either side of a seam
_LOOKS = 500  # frames in which people are looked for
_STRETCHES = 12  # that tell what kind of movement it is
_NOTHING_FAMILIAR = "it shows no familiar repetitions"


@dataclass(frozen=True, eq=False)
class Piece:
    """Its spans count from its own first frame."""

    first: int  # that frame in the whole recording
    motion: Motion
    recording: Recording | None  # None where no body is found
    own: Span  # from seam to seam
    window: Span  # the frames that the user chose, which may reach past its ends
    fade: int  # frames to either side of its first seam, in which it takes over


def is_long(motion: Motion) -> bool:
    return motion.seconds > _LONGEST * PIECE_SECONDS


def read_pieces(
    model: Trained, motion: Motion, selection: Selection, read: Reader
) -> Iterator[Piece]:
    """They cover all of `motion`, as one body on one floor. Raises in the end if none has one."""
    rate, window = motion.rate, frames_between(motion, selection.start, selection.end)
    size, margin, fading = (round(each * rate) for each in (PIECE_SECONDS, _MARGIN, _FADE))
    company = in_company(model, motion, selection)
    seam, apart, shared, errors = 0, False, list[Segment](), list[ModiffaeError]()
    earlier: tuple[int, Binding] | None = None
    while seam < motion.frames:
        first = max(min([seam - margin, *(one.span[0] for one in shared)]), 0)
        last = seam + size if motion.frames - seam > _LONGEST * size else motion.frames
        part, chosen = excerpt(motion, slice(first, last)), (window[0] - first, window[1] - first)
        start, final = seam - first, last == motion.frames
        # Between two bouts nothing is shared, and next to nothing fades.
        fade, inside = (1, (max(chosen[0], start), chosen[1])) if apart else (fading, chosen)
        try:
            binding = bind(model.body, part, selection.subject, selection.mapping)
        except ModiffaeError as error:
            errors = errors or [error]
            recording, end, apart = None, part.frames - margin * (not final), False
        else:
            binding = replace(binding, in_company=binding.in_company or company, excerpt_at=first)
            if earlier:
                binding = going_on_from(earlier[1], binding, (seam - earlier[0], start))
                shared = shared if binding.world is earlier[1].world else []
            if model.walks:
                recording, end, apart = _strides(model, read, binding, inside, start, final)
            else:
                known = [one.moved(-first) for one in shared]
                recording, end = _repetitions(model, read, binding, chosen, start, final, known)
            part, earlier = recording.binding.motion, (first, recording.binding)
        yield Piece(first, part, recording, (start, end), chosen, fade)
        found = recording.repetitions if recording and not model.walks else ()
        shared = [one.moved(first) for one in found if one.span[1] > end - margin]
        seam = first + end
    if not earlier:
        raise errors[0]


def in_company(model: Trained, motion: Motion, selection: Selection) -> bool:
    """Whether the recording holds several people, if only by turns. Then one must be chosen."""
    sample = excerpt(motion, slice(None, None, 1 + motion.frames // _LOOKS))
    try:
        bind(model.body, sample, None, selection.mapping, mending=False)
    except ModiffaeError as error:
        if isinstance(error, SubjectNeeded) and selection.subject is None:
            raise
        return isinstance(error, SubjectNeeded)
    return False


def walks_mostly(body: Body, motion: Motion, selection: Selection) -> bool:
    """Whether the chosen frames are a walk or run, by some stretches from all over them."""
    first, last = frames_between(motion, selection.start, selection.end)
    size, votes = min(round(_AHEAD * motion.rate), last - first), 0.0
    for start in np.unique(np.linspace(first, last - size, _STRETCHES).astype(int)).tolist():
        with suppress(ModiffaeError):
            part = excerpt(motion, slice(start, start + size))
            binding = bind(body, part, selection.subject, selection.mapping)
            legs = binding.points[:: max(1, round(motion.rate / 10)), list(body.parts["legs"])]
            moved = length(np.diff(legs, axis=0)).sum()
            votes += moved if is_locomotion(body, binding) else -moved
    return bool(votes > 0)


def _repetitions(
    model: Trained,
    read: Reader,
    binding: Binding,
    chosen: Span,
    start: int,
    final: bool,
    known: Sequence[Segment],
) -> tuple[Recording, int]:
    """From the seam at `start`, around which some are `known` already; and the next seam."""
    rate, frames = binding.motion.rate, binding.motion.frames
    margin, latest = round(_MARGIN * rate), frames - round(_AHEAD * rate)
    window = _in_view(binding, chosen)
    begin, end = max([window[0], start, *(one.span[1] for one in known)]), window[1]
    found, reason, unread = list[Segment](), "", frames
    if end - begin >= FEWEST_FRAMES:
        if end == frames and not final and begin < latest:
            end = unread = _back_at_rest(model, binding, begin, (latest + frames) // 2)
        edges = begin == chosen[0], end == chosen[1]
        new = read_whole_repetitions(model.body, read, binding, (begin, end), edges)
        reason = new.rejection_reason
        found = [one.rejected(reason) for one in new.repetitions]
        # Where none is found, all that was looked at stands for one.
        if [one.span for one in found] == [(begin, end)] and end - begin > _AHEAD * rate:
            found, reason = [], _NOTHING_FAMILIAR
    found, seam = [*known, *found], frames
    if not final:
        # One that the piece's end may have cut is read again with the next.
        unsure = [one.span[0] - margin for one in found if one.span[1] > unread - margin]
        earliest = (start + latest) // 2
        seam = _between(found, earliest, max(min([latest, *unsure]), earliest))
        found = [one for one in found if one.span[0] < seam + margin]
        binding = ending_at(binding, max([seam + margin, *(one.span[1] for one in found)]))
    reasons = [one.encoded.rejection_reason for one in found]
    reason = (reason or (reasons or [_NOTHING_FAMILIAR])[0]) if all(reasons) else ""
    return Recording(binding, found, reason, _in_view(binding, chosen)), seam


def _back_at_rest(model: Trained, binding: Binding, begin: int, earliest: int) -> int:
    """The end, after `earliest`, that is most like the frame `begin`. Both ends tell whether a set
    goes from seat to seat."""
    rest, poses = (
        postures(model.body, binding.points[frames])
        for frames in (slice(begin, begin + 1), slice(earliest, -1))
    )
    return earliest + int(length(poses - rest).argmin()) + 1


def _between(repetitions: Sequence[Segment], earliest: int, latest: int) -> int:
    """A frame in none of them: at best the end of one, from `earliest` to `latest`."""
    ends = [one.span[1] for one in repetitions if earliest <= one.span[1] <= latest]
    around = [one.span for one in repetitions if one.span[0] < latest < one.span[1]]
    if ends or not around:
        return max(ends, default=latest)
    return around[0][0] if around[0][0] >= earliest else around[0][1]


def _strides(
    model: Trained, read: Reader, binding: Binding, chosen: Span, start: int, final: bool
) -> tuple[Recording, int, bool]:
    """From the seam at `start`; the next seam; and whether that lies outside all bouts."""
    rate, seam, apart = binding.motion.rate, binding.motion.frames, False
    if not final:
        margin, window = round(_MARGIN * rate), _in_view(binding, chosen)
        earliest, last = (start + seam) // 2, seam - 2 * margin
        bouts = find_bouts(binding, window) if window[1] - window[0] >= FEWEST_FRAMES else []
        borders = [0, *(frame for bout in bouts for frame in bout.span), seam]
        gaps = zip(borders[::2], borders[1::2], strict=True)
        free = [min((a + b) // 2, last) for a, b in gaps if a <= last and b >= earliest]
        if apart := bool(free):
            seam = last if borders[-2] < last - margin else max(free[-1], earliest)
            chosen = chosen[0], min(chosen[1], seam)
        else:
            latest = seam - round(_AHEAD * rate)
            bout = next(one for one in bouts if one.span[1] > latest)
            phase = np.floor(bout.phase[max(latest - bout.span[0], 0)])
            seam = bout.span[0] + int(np.searchsorted(bout.phase, phase))
        binding = ending_at(binding, seam + margin)
    window = _in_view(binding, chosen)
    if window[1] - window[0] < FEWEST_FRAMES:
        return Recording(binding, [], "", window), seam, apart
    return read(binding, window), seam, apart


def _in_view(binding: Binding, frames: Span) -> Span:
    first, last = np.clip(frames, *binding.in_view).tolist()
    return first, last

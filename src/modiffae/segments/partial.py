"""A repetition that the recording's start or end cuts short. Its neighbours show the rest.

Everything here is about the end; for the start, time is reversed.
"""

from collections.abc import Sequence

import numpy as np

from modiffae.body.binding import FEWEST_FRAMES, Span
from modiffae.body.body import Body
from modiffae.body.geometry import TINY, length, smoothstep
from modiffae.motion import Array
from modiffae.segments.postures import departures

NEIGHBOURS = 2  # so that sides may alternate
# Shares of a whole repetition's furthest departure: for one that has begun, and one not yet ended.
_BEGUN, _UNFINISHED = 0.15, 0.25
_WOBBLE = 0.1
_MISFIT = 0.6  # of the last pose's departure, from the neighbour's nearest


def with_partial_ends(
    body: Body, points: Array, spans: list[Span], ends: tuple[bool, bool]
) -> list[Span]:
    """`spans` of `points` (frames, points, 3), with a repetition that is under way at their
    first frame or their last. `ends` says which of those to look at."""
    for wanted in ends[::-1]:
        spans = _with_partial_end(body, points, spans) if wanted else spans
        points = points[::-1]
        spans = [(len(points) - end, len(points) - start) for start, end in spans[::-1]]
    return spans


def _with_partial_end(body: Body, points: Array, spans: list[Span]) -> list[Span]:
    for start, end in spans[: -NEIGHBOURS - 2 : -1]:
        away = length(departures(body, points[start:]))
        away /= away[: end - start].max() + TINY
        valley = _last_valley(away)
        if valley <= away[: end - start].argmax():
            continue
        # It begins as long before it gets under way as its neighbour does.
        resting = away < away[valley] + _WOBBLE
        left = valley + int(np.flatnonzero(resting[valley:])[-1])
        arrived = int(np.flatnonzero(~resting[:valley]).max(initial=0))
        first = start + max(left - int((away > _WOBBLE).argmax()), (arrived + left) // 2)
        partial = points[first:]
        if len(partial) >= FEWEST_FRAMES and len(continuation(body, partial, [points[start:end]])):
            earlier = [(a, min(b, first)) for a, b in spans if a + b < 2 * first]
            return [*earlier, (first, len(points))]
    return spans


def _last_valley(away: Array) -> int:
    """The frame at which `away` (frames,) was lowest before it last rose, and was not back yet."""
    backwards = away[::-1]
    risen = np.maximum.accumulate(backwards)
    foot = int((backwards < np.minimum(risen / 2, risen - _WOBBLE)).argmax())
    earlier = backwards[foot:] > np.minimum.accumulate(backwards[foot:]) + _UNFINISHED
    return len(away) - 1 - foot - int(backwards[foot : foot + earlier.argmax() + 1].argmin())


def continuation(body: Body, points: Array, neighbours: Sequence[Array]) -> Array:
    """The frames (frames, points, 3) that would take `points` back to rest, as the likest of the
    `neighbours` goes. None, if they are at rest already or like no neighbour."""
    if not len(neighbours):
        return points[:0]
    ours = departures(body, points)
    last, furthest, least, best = ours[-1], length(ours).max(), _MISFIT, points[:0]
    for whole in neighbours:
        theirs = departures(body, whole)
        peak, extent = int(length(theirs).argmax()), length(theirs).max()
        returning = furthest - length(last) > _WOBBLE * extent
        under_way = length(last) > (_UNFINISHED if returning else _BEGUN) * extent
        if not under_way or length(theirs[-1]) > length(last) or not 0 < peak < len(whole) - 1:
            continue
        options = np.arange(peak, len(whole) - 1) if returning else np.arange(peak + 1)
        misfits = length(theirs[options] * (furthest / extent if returning else 1) - last)
        if (misfit := misfits.min() / length(last)) < least:
            rest = whole[options[misfits.argmin()] :]
            share = smoothstep(np.linspace(0, 1, len(rest)))[:, None, None]
            offset = (1 - share) * (points[-1] - rest[0]) + share * (points[0] - rest[-1])
            least, best = misfit, (rest + offset)[1:]
    return best

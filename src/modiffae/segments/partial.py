"""A repetition that the recording's start or end cuts short. Its neighbours show the rest.

Everything here is about the end; for the start, time is reversed.
"""

from collections.abc import Sequence

import numpy as np

from modiffae.body.binding import FEWEST_FRAMES, Span
from modiffae.body.body import Body
from modiffae.body.geometry import length, smoothstep
from modiffae.motion import Array
from modiffae.segments.postures import departures, postures

NEIGHBOURS = 2  # so that sides may alternate
# Shares of a whole repetition's furthest departure.
_UNDER_WAY, _AT_REST = 0.25, 0.12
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
        whole, since = points[start:end], departures(body, points[start:])
        peak = int(length(since[: end - start]).argmax())
        progress = since @ since[peak] / (since[peak] @ since[peak] + 1e-12)
        resting = peak + np.flatnonzero(progress[peak:] < _AT_REST)
        if progress[-1] < _UNDER_WAY or not len(resting):
            continue
        # It begins as long before it gets under way as its neighbour does.
        lead = int(np.flatnonzero(progress[:peak] < _AT_REST)[-1])
        arrived = int(np.flatnonzero(progress[: resting[-1]] >= _AT_REST)[-1])
        first = start + max(int(resting[-1]) - lead, (arrived + int(resting[-1])) // 2)
        if len(points) - first >= FEWEST_FRAMES and len(
            continuation(body, points[first:], [whole])
        ):
            earlier = [(a, min(b, first)) for a, b in spans if a + b < 2 * first]
            return [*earlier, (first, len(points))]
    return spans


def continuation(body: Body, points: Array, neighbours: Sequence[Array]) -> Array:
    """The frames (frames, points, 3) that would take `points` back to rest, as the likest of the
    `neighbours` goes. None, if they are at rest already or like no neighbour."""
    ends = postures(body, points[[0, -1]])
    last, least, best = ends[1] - ends[0], _MISFIT, points[:0]
    for whole in neighbours:
        theirs = departures(body, whole)
        peak, extent = int(length(theirs).argmax()), length(theirs).max()
        if not length(theirs[-1]) < _UNDER_WAY * extent < length(last):
            continue
        furthest = length(departures(body, points)).max()
        returning = furthest - length(last) > _AT_REST * extent
        options = np.arange(peak, len(whole) - 1) if returning else np.arange(peak + 1)
        misfits = length(theirs[options] * (furthest / extent if returning else 1) - last)
        if (misfit := misfits.min() / length(last)) < least:
            rest = whole[options[misfits.argmin()] :]
            share = smoothstep(np.linspace(0, 1, len(rest)))[:, None, None]
            offset = (1 - share) * (points[-1] - rest[0]) + share * (points[0] - rest[-1])
            least, best = misfit, (rest + offset)[1:]
    return best

"""Repetitions that the edge of a window cuts. Seen alone, a part would pass for a whole one."""

from collections.abc import Callable

from modiffae.body.binding import FEWEST_FRAMES, Binding, Span
from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.editing.encoding import Recording
from modiffae.segments.postures import departures

Reader = Callable[[Binding, Span], Recording]
_AROUND = 12.0  # seconds to either side of an edge
_AT_REST = 0.1  # of a repetition's furthest departure
_NEARLY_ALL = 0.8  # of a repetition's frames


def read_whole_repetitions(
    body: Body,
    read: Reader,
    binding: Binding,
    window: Span,
    edges: tuple[bool, bool] = (True, True),
) -> Recording:
    """What `read` finds in the `window`, but for a repetition under way at one of those `edges`."""
    first, last = (
        _under_way(body, read, binding, edge, way) if wanted and edge != end else None
        for edge, end, wanted, way in zip(window, binding.in_view, edges, (1, -1), strict=True)
    )
    if not (cut := first or last):
        return read(binding, window)
    start, end = first[1] if first else window[0], last[0] if last else window[1]
    found = read(binding, (start, end)) if end - start >= FEWEST_FRAMES else None
    if found and found.repetitions:
        return Recording(binding, found.repetitions, found.rejection_reason, window)
    if min(cut[1], window[1]) - max(cut[0], window[0]) >= _NEARLY_ALL * (cut[1] - cut[0]):
        return read(binding, window)
    begins, ends = ((frame + (binding.excerpt_at or 0)) / binding.motion.rate for frame in cut)
    reason = f"--from and --to leave no whole repetition, such as {begins:.1f} to {ends:.1f} s"
    return Recording(binding, [], reason, window)


def _under_way(body: Body, read: Reader, binding: Binding, edge: int, way: int) -> Span | None:
    """The repetition that has left its rest at the frame `edge`, going forwards or backwards."""
    reach, (first, last) = round(_AROUND * binding.motion.rate), binding.in_view
    around = max(edge - reach, first), min(edge + reach, last)
    found = read(binding, around).repetitions
    for one in found:
        start, end = one.span
        # An unfamiliar one is believed only as one of a set.
        if start < edge < end and (len(found) > 2 or not one.encoded.rejection_reason):
            away = length(departures(body, binding.points[start:end][::way]))
            outside = edge - start if way > 0 else end - edge
            return one.span if away[:outside].max() > _AT_REST * away.max() else None
    return None

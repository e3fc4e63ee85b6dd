"""When a performance passes the moments of its repetitions, or the phases of its strides."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.binding import Binding, Span
from modiffae.body.body import Body
from modiffae.differences import moments
from modiffae.motion import Array
from modiffae.segments.strides import Walk

_LOOKS = 25.0  # a second


@dataclass(frozen=True, eq=False)
class Rhythm:
    """It has repetitions or bouts, and never both. Times are seconds in the recording."""

    repetitions: Array  # (repetitions, `moments.PASSAGES`)
    bouts: tuple[Array, ...] = ()  # (frames, 2) each: the time, and the phase in strides

    def mirrored(self) -> "Rhythm":
        """A stride begins with the left foot's swing."""
        return replace(self, bouts=tuple(bout + [0, 0.5] for bout in self.bouts))


def rhythm_of(body: Body, binding: Binding, spans: Sequence[Span], walks: Sequence[Walk]) -> Rhythm:
    """Of the `walks`, or if there are none, of the repetitions at `spans`."""
    rate = binding.motion.rate
    if walks:
        bouts = (
            np.column_stack([(bout.span[0] + np.arange(len(bout.phase))) / rate, bout.phase])
            for bout in (walk.bout for walk in walks)
        )
        return Rhythm(np.empty((0, moments.PASSAGES)), tuple(bouts))
    rows = []
    for start, end in spans:
        count = max(2, round((end - start) * min(_LOOKS / rate, 1)))
        frames = np.linspace(start, end - 1, count).round().astype(int)
        passed = moments.passages(moments.progress_of(body, binding.points[frames]))
        rows.append(np.interp(passed, np.arange(count), frames) / rate)
    return Rhythm(np.reshape(rows, (-1, moments.PASSAGES)))

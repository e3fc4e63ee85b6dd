"""Which stretches of a walk or run become clips."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from modiffae.body.binding import Span
from modiffae.features.clip import Clip
from modiffae.motion import Array
from modiffae.preparation.settings import Settings
from modiffae.segments.strides import Walk, even_cuts, mean_stride

_FEWEST = 2  # whole strides; less than a stride and a half is too little to find again
_STEADY = 0.8  # of a bout's usual length; a shorter stride at its end starts, stops or turns


def walk_stretches(
    walks: Sequence[Walk], settings: Settings
) -> Iterator[tuple[Span, list[str], Clip]]:
    """Each clip's frames, the reasons why they are not the whole recording, and its mean stride."""
    frames = walks[0].binding.motion.frames
    if not settings.cut:
        span = walks[0].bout.span[0], walks[-1].bout.span[1]
        reasons = ["cut: from the first step to the last"] * (span != (0, frames))
        yield span, reasons, mean_stride(walks)
        return
    for number, walk in enumerate(walks, 1):
        borders = _borders(walk, settings.cut_over)
        edges = (walk.bout.span[0] + walk.frames_at(borders).round().astype(int)).tolist()
        if borders[-1] == walk.bout.phase[-1]:
            edges[-1] = walk.bout.span[1]
        # The walk's own strides that are nearest to these.
        strides = walk.clips(np.abs(walk.borders - borders[:, None]).argmin(1))
        for span, count, stride in zip(pairwise(edges), np.diff(borders), strides, strict=True):
            reason = f"cut: {round(count, 1):g} strides of bout {number} of {len(walks)}"
            yield span, [reason] * (span != (0, frames)), stride


def _borders(walk: Walk, longest: float) -> Array:
    """(pieces + 1,): phases, at most about `longest` seconds apart."""
    ends = walk.bout.phase[[0, -1]]
    whole = np.arange(np.ceil(ends[0]), np.floor(ends[1]) + 1).astype(int)
    seconds = len(walk.bout.phase) / walk.rate
    if len(whole) <= _FEWEST or (walk.bout.loop and seconds <= longest):
        return ends
    lengths = np.diff(np.interp(whole, walk.bout.phase, walk.distance))
    steady = np.flatnonzero(lengths >= _STEADY * np.median(lengths))
    first, last = whole[[steady[0], steady[-1] + 1] if len(steady) >= _FEWEST else [0, -1]].tolist()
    # Parts of up to one more than the fewest can always be shared out.
    return even_cuts(first, last, max(_FEWEST + 1, int(longest / seconds * np.ptp(ends))))

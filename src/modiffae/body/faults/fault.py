"""One fault of a recording's markers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.motion import Array


@dataclass(frozen=True, eq=False)
class Fault:
    kind: str  # "swapped", "fallen" or "drifting"
    markers: tuple[int, ...]
    frames: Array  # (frames,): True while it lasts

    def remove(self, tracks: Array) -> None:
        """Undo a swap in `tracks` (frames, markers, 3), or make a gap of any other fault."""
        where = np.flatnonzero(self.frames)[:, None], list(self.markers)
        tracks[where] = tracks[where][:, ::-1] if self.kind == "swapped" else np.nan

    def describe(self, names: Sequence[str], rate: float, first: int) -> str:
        """For `frames` that begin at the recording's frame `first`."""
        which = " and ".join(names[at] for at in self.markers)
        start, end = ((first + np.flatnonzero(self.frames)[[0, -1]] + [0, 1]) / rate).tolist()
        when = "throughout" if self.frames.all() else f"between {start:.1f} and {end:.1f} s"
        if self.kind == "swapped":
            return f"{which} are swapped {when}, and are put back"
        what = "has fallen off" if self.kind == "fallen" else "drifts from its place"
        return f"{which} {what} {when}, and is ignored" + " there" * (not self.frames.all())

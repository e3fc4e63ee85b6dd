"""One fault of a recording's markers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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

    def describe(self, names: Sequence[str], rate: float, first: int) -> "Mended":
        """For `frames` that begin at the recording's frame `first`."""
        which = " and ".join(names[at] for at in self.markers)
        start, end = ((first + np.flatnonzero(self.frames)[[0, -1]] + [0, 1]) / rate).tolist()
        return Mended(self.kind, which, start, end, bool(self.frames.all()))


@dataclass(frozen=True)
class Mended:
    """A fault as users are told of it, from its first second to its last."""

    kind: str
    which: str
    start: float
    end: float
    throughout: bool

    def __str__(self) -> str:
        when = "throughout" if self.throughout else f"between {self.start:.1f} and {self.end:.1f} s"
        if self.kind == "swapped":
            return f"{self.which} are swapped {when}, and are put back"
        what = "has fallen off" if self.kind == "fallen" else "drifts from its place"
        return f"{self.which} {what} {when}, and is ignored" + " there" * (not self.throughout)

    def within(self, later: float, begins: float, ends: float) -> "Mended | None":
        """So many seconds `later`, as far as it then lies between those that follow."""
        start, end = max(self.start + later, begins), min(self.end + later, ends)
        return replace(self, start=start, end=end) if start < end else None

    @staticmethod
    def of_all(parts: Sequence["Mended"], seconds: float) -> list["Mended"]:
        """Those of a recording of so many `seconds`, from those of its pieces."""
        found = []
        for key in dict.fromkeys((one.kind, one.which) for one in parts):
            own = [one for one in parts if (one.kind, one.which) == key]
            lasting = sum(one.end - one.start for one in own if one.throughout)
            found.append(Mended(*key, own[0].start, own[-1].end, lasting > seconds - 0.01))
        return found

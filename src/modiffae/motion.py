"""The one type that crosses every border."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

if TYPE_CHECKING:
    from modiffae.rig import Rig

Array = NDArray[Any]
METRES_PER_UNIT = {"mm": 0.001, "cm": 0.01, "dm": 0.1, "m": 1.0, "in": 0.0254, "ft": 0.3048}


@dataclass(frozen=True)
class Event:
    """A moment marked in a recording, `time` seconds after its first frame."""

    label: str
    time: float
    context: str = ""
    subject: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Motion:
    """A recording, in its file's own units and axes."""

    names: list[str]
    positions: Array  # (frames, points, 3), NaN in gaps; for BVH, the joints
    rate: float  # frames a second
    units: str | None = None  # as the file spells them; None where it does not say
    events: tuple[Event, ...] = ()
    rig: Rig | None = None  # the skeleton and channels behind `positions`, for BVH
    outputs: frozenset[str] = frozenset()  # names that are angles, forces or moments, not places
    analog: tuple[str, ...] = ()  # names of the file's force-plate and other analog channels
    first_frame: int = 1  # the number that the file gives its first frame
    provenance: str = ""  # how a synthetic motion was made; empty for a recording
    source: str = "motion"  # what messages call it
    extras: Mapping[str, Any] = field(default_factory=dict)  # a format's own details, by format

    @property
    def frames(self) -> int:
        return len(self.positions)

    @property
    def seconds(self) -> float:
        return self.frames / self.rate

    @property
    def metres_per_unit(self) -> float | None:
        """None where the file states no unit of length that is known here."""
        spelled = (self.units or "").strip().lower().replace("meter", "metre").removesuffix("s")
        words = {"millimetre": "mm", "centimetre": "cm", "metre": "m", "inch": "in", "inche": "in"}
        return METRES_PER_UNIT.get(words.get(spelled, spelled))

    def __repr__(self) -> str:
        return (
            f"Motion({self.source!r}, {self.frames} frames at {self.rate:g} Hz, "
            f"{len(self.names)} points, units={self.units!r})"
        )

    def _repr_html_(self) -> str:
        """Notebooks call this to display the motion."""
        return str(import_module("modiffae.viewer.page").notebook_html(self))

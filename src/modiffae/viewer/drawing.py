"""A picture as flat polygons and text, which any file format can hold."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from modiffae.motion import Array
from modiffae.viewer import style
from modiffae.viewer.style import Colour

_TURN = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_DIRECTIONS = np.stack([np.cos(_TURN), np.sin(_TURN)], axis=1)
_LETTER_WIDTH = 0.6  # of a typical letter, as a share of the text's size


@dataclass(frozen=True)
class Text:
    words: str
    x: float
    y: float  # of the baseline
    size: float = 13
    colour: Colour = style.FAINT_INK
    align: Literal["left", "center", "right"] = "left"
    bold: bool = False


@dataclass
class Drawing:
    """Lengths are in pixels from the top left corner. Later polygons cover earlier ones."""

    width: int
    height: int
    polygons: list[tuple[Array, Colour]] = field(default_factory=list)  # (corners, 2)
    texts: list[Text] = field(default_factory=list)

    def fill(self, outlines: Array, colour: Colour) -> None:
        """Add those of `outlines` (polygons, corners, 2) that have no gap."""
        whole = np.isfinite(outlines).all((1, 2))
        self.polygons += [(outline, colour) for outline in outlines[whole]]

    def lines(self, ends: Array, widths: Array | float, colour: Colour) -> None:
        """Add lines between `ends` (lines, 2, 2)."""
        self.fill(hulls(ends, np.ones(ends.shape[:2]) * np.reshape(widths, (-1, 1)) / 2), colour)

    def heading(self, title: str, synthetic: bool, x: float, y: float, room: float) -> None:
        """A title cut to fit `room`, and below it the mark of a motion that nobody performed."""
        self.texts.append(Text(shorten(title, room, 16), x, y, 16, style.INK, bold=True))
        if synthetic:
            self.texts.append(Text("synthetic", x, y + 17, 12))

    def legend(self, y: float, sides: Collection[str], ghost: str | None = None) -> None:
        """Say what the colours of solids on these `sides` mean. `ghost` is the title of the motion
        that is drawn in grey."""
        entries = {side: style.BODY[side] for side in ("left", "right")}
        if "other" in sides:
            entries[style.OTHER_NOTE] = style.BODY["other"]
        if ghost is not None:
            entries[shorten(ghost, 200, 12) + ", for comparison"] = style.GHOST
        x = 22.0
        for words, colour in entries.items():
            self.lines(np.array([[[x, y - 4], [x + 10, y - 4]]]), 9, colour)
            self.texts.append(Text(words, x + 20, y, 12))
            x += 38 + 12 * _LETTER_WIDTH * len(words)


def hulls(centres: Array, radii: Array) -> Array:
    """Outlines (shapes, corners, 2) around discs at `centres` (shapes, discs, 2) with `radii`."""
    farthest = (centres @ _DIRECTIONS.T + radii[..., None]).argmax(1)  # a gap wins, and so spreads
    shape = np.arange(len(centres))[:, None]
    return np.asarray(centres[shape, farthest] + radii[shape, farthest, None] * _DIRECTIONS)


def letters_in(room: float, size: float) -> int:
    return max(int(room / (_LETTER_WIDTH * size)), 2)


def shorten(words: str, room: float, size: float) -> str:
    most = letters_in(room, size)
    return words if len(words) <= most else words[: most - 1] + "…"

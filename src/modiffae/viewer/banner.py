"""A heading, a note and warnings above any picture."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace

from modiffae.viewer import style
from modiffae.viewer.actor import printable
from modiffae.viewer.drawing import Drawing, Text, letters_in

_MARGIN, _LEADING = 18, 1.4  # pixels, and times the text's size
_MOST_LINES = 8  # of each


@dataclass(frozen=True)
class Banner:
    title: str | None = None
    note: str | None = None
    warnings: Sequence[str] = ()

    def above(self, drawing: Drawing) -> Drawing:
        """The `drawing`, moved down as far as the words need."""
        paragraphs = [
            Text(self.title or "", _MARGIN, 0, 20, style.INK, bold=True),
            *(Text(each, _MARGIN, 0, 13, style.WARNING) for each in self.warnings),
            Text(self.note or "", _MARGIN, 0, 14, style.INK),
        ]
        lines, bottom = [], 0.0
        for text in paragraphs:
            width = letters_in(drawing.width - 2 * _MARGIN, text.size * (1.12 if text.bold else 1))
            wrapped = textwrap.wrap(
                printable(text.words), width, max_lines=_MOST_LINES, placeholder="…"
            )
            bottom += 6 * bool(wrapped)
            for words in wrapped:
                bottom += _LEADING * text.size
                lines.append(replace(text, words=words, y=bottom))
        if not lines:
            return drawing
        drop = round(bottom) + 6
        return Drawing(
            drawing.width,
            drawing.height + drop,
            [(outline + [0, drop], colour) for outline, colour in drawing.polygons],
            [*lines, *(replace(text, y=text.y + drop) for text in drawing.texts)],
        )

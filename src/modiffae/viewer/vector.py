"""A drawing as SVG or PDF."""

import io
import warnings

from modiffae.extras import needing_extra
from modiffae.viewer.drawing import Drawing
from modiffae.viewer.style import PAPER

with needing_extra("figures", "drawing as SVG or PDF"):
    from matplotlib.collections import PolyCollection
    from matplotlib.figure import Figure
    from matplotlib.transforms import Affine2D

_POINTS_AN_INCH = 72  # a pixel of the drawing becomes a point


def vector(drawing: Drawing, suffix: str) -> bytes:
    inches = (drawing.width / _POINTS_AN_INCH, drawing.height / _POINTS_AN_INCH)
    figure = Figure(figsize=inches, facecolor=PAPER)
    from_top = Affine2D().scale(1 / drawing.width, -1 / drawing.height).translate(0, 1)
    page = from_top + figure.transFigure
    outlines = [outline.round(1) for outline, _ in drawing.polygons]
    colours = [colour for _, colour in drawing.polygons]
    figure.add_artist(PolyCollection(outlines, facecolors=colours, linewidths=0, transform=page))
    for text in drawing.texts:
        figure.text(
            text.x,
            text.y,
            text.words,
            transform=page,
            size=text.size,
            color=text.colour,
            ha=text.align,
            weight="bold" if text.bold else "normal",
            parse_math=False,
            usetex=False,
        )
    file = io.BytesIO()
    undated = {"Date" if suffix == ".svg" else "CreationDate": None}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
        figure.savefig(file, format=suffix[1:], metadata=undated)
    return file.getvalue()

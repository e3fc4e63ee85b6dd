"""A drawing as pixels."""

import io
from functools import cache

from PIL import Image, ImageDraw, ImageFont
from ttf_opensans import OPENSANS_BOLD, OPENSANS_REGULAR

from modiffae.viewer.drawing import Drawing
from modiffae.viewer.style import PAPER

_ANCHORS = {"left": "ls", "center": "ms", "right": "rs"}


def png(drawing: Drawing, density: int = 2) -> bytes:
    file = io.BytesIO()
    paint(drawing, density, oversampling=2).save(file, "PNG", compress_level=3)
    return file.getvalue()


def paint(drawing: Drawing, density: int, oversampling: int) -> Image.Image:
    """`density` pixels for each of the drawing's. Pillow's edges are jagged unless oversampled."""
    zoom = density * oversampling
    image = Image.new("RGB", (drawing.width * zoom, drawing.height * zoom), PAPER)
    pen = ImageDraw.Draw(image)
    for outline, colour in drawing.polygons:
        pen.polygon((outline * zoom).clip(-30_000, 30_000).ravel().tolist(), colour)
    for text in drawing.texts:
        font = _font(text.size * zoom, text.bold)
        pen.text(
            (text.x * zoom, text.y * zoom), text.words, text.colour, font, _ANCHORS[text.align]
        )
    return image.reduce(oversampling)


@cache
def _font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype((OPENSANS_BOLD if bold else OPENSANS_REGULAR).path, size)

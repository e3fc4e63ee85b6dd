"""Motions side by side, as a looping GIF."""

import io
import math
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from modiffae.viewer.actor import Actor, ghost_for
from modiffae.viewer.camera import camera_for, sample_of
from modiffae.viewer.drawing import Drawing, Text
from modiffae.viewer.pose import Cell, draw_pose
from modiffae.viewer.raster import paint

_RATE = 25  # pictures a second: a GIF counts time in hundredths
_MOST_PICTURES = 250  # a longer motion gets fewer pictures a second, and then plays faster
_LONGEST_SECONDS = 25
_PANEL = np.array([380, 430])  # pixels
_COLUMNS, _MARGIN, _HEADING, _FOOTER = 3, 18, 48, 36


def gif(actors: Sequence[Actor]) -> bytes:
    seconds = max(actor.seconds for actor in actors)
    speed = max(math.ceil(seconds / _LONGEST_SECONDS), 1)
    hundredths = max(100 // _RATE, math.ceil(100 * seconds / speed / _MOST_PICTURES))
    times = np.arange(0, seconds + 1e-6, hundredths / 100 * speed).tolist()
    # One palette for all pictures keeps still parts from flickering, and the file small.
    middle = next(_pictures(actors, [seconds / 2], speed))
    palette = middle.quantize(127, Image.Quantize.MAXCOVERAGE)
    first, *rest = (
        picture.quantize(palette=palette, dither=Image.Dither.NONE)
        for picture in _pictures(actors, times, speed)
    )
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=10 * hundredths, loop=0)
    return file.getvalue()


def _pictures(actors: Sequence[Actor], times: list[float], speed: int) -> Iterator[Image.Image]:
    camera = camera_for(actors)
    low, high = camera.bounds([sample_of(actor) for actor in actors])
    room = _PANEL - [2 * _MARGIN, _HEADING]
    scale = float((room / (high - low)).min())
    centre = np.array([_MARGIN, _HEADING]) + room / 2 - scale * (low + high) / 2
    rows = math.ceil(len(actors) / _COLUMNS)
    columns = math.ceil(len(actors) / rows)
    ghosts = [ghost_for(actor, actors) for actor in actors]
    for time in times:
        drawing = Drawing(int(columns * _PANEL[0]), int(rows * _PANEL[1] + _FOOTER))
        for at, (actor, ghost) in enumerate(zip(actors, ghosts, strict=True)):
            corner = _PANEL * [at % columns, at // columns]
            cell = Cell(camera, corner + centre, scale)
            behind = (ghost, ghost.frame_at(time)) if ghost else None
            draw_pose(drawing, cell, actor, actor.frame_at(time), ghost=behind, trails=True)
            left, top = corner + [_MARGIN, 28]
            drawing.heading(actor.title, actor.synthetic, left, top, room[0])
        baseline = drawing.height - 14
        drawing.legend(baseline, actors[0].title if any(ghosts) else None)
        clock = f"{time:.1f} s" + (f", at {speed}× speed" if speed > 1 else "")
        drawing.texts.append(Text(clock, drawing.width - _MARGIN, baseline, 12, align="right"))
        yield paint(drawing, density=1, oversampling=3)

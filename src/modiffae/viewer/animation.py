"""Motions as a looping GIF."""

import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from modiffae.viewer import style
from modiffae.viewer.actor import Actor
from modiffae.viewer.banner import Banner
from modiffae.viewer.raster import paint
from modiffae.viewer.spot_film import SpotFilm
from modiffae.viewer.travel_film import TravelFilm

_RATE = 25  # pictures a second: a GIF counts time in hundredths
_MOST_PICTURES = 250  # a longer motion gets fewer pictures a second
_LONGEST_SECONDS = 25
_FLAT = (style.PAPER, style.FLOOR, style.GRID, style.FAINT_SHADOW, *style.INKS.values())


def gif(actors: Sequence[Actor], banner: Banner) -> bytes:
    kind = TravelFilm if any(actor.travels for actor in actors) else SpotFilm
    film = kind(actors, _LONGEST_SECONDS)
    hundredths = max(100 // _RATE, math.ceil(100 * film.seconds / film.speed / _MOST_PICTURES))
    step = hundredths / 100 * film.speed
    # The picture that is rested on must not fall short of the end.
    times = np.arange(0, film.seconds + (step - 1e-6 if film.rest else 1e-6), step).tolist()
    durations = [10 * hundredths] * len(times)
    durations[-1] += round(1000 * film.rest)

    def picture(time: float) -> Image.Image:
        return paint(banner.above(film.drawing(time)), density=1, oversampling=3)

    palette = _palette(picture(film.seconds / 2))
    first, *rest = (
        picture(time).quantize(palette=palette, dither=Image.Dither.NONE) for time in times
    )
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _palette(sample: Image.Image) -> Image.Image:
    """One palette for all pictures keeps still parts from flickering, and the file small. The
    floor's colours are added as they are, since the `sample` may show no print or smear."""
    palette = sample.quantize(127 - len(_FLAT), Image.Quantize.MAXCOVERAGE)
    flat = bytes.fromhex("".join(colour[1:] for colour in _FLAT))
    palette.putpalette([*flat, *(palette.getpalette() or [])])
    return palette

"""The report's figures as HTML and SVG, so that labels in any script stay text."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

from modiffae.evaluation.markup import Html, table, tag
from modiffae.evaluation.strips import Strip
from modiffae.extras import needing_extra
from modiffae.viewer.style import BODY, INK, shade

with needing_extra("train", "evaluating"):
    from matplotlib import colormaps
    from matplotlib.colors import to_hex

_SIDE, _EDGE = 440, 12  # pixels of a scatter plot, and of its margin
_BLANK_COLOUR = "#c5cbd3"
NOTHING = "–"


def matrix(
    names: Sequence[str],
    counts: Sequence[Sequence[int]],
    out_of: Sequence[Sequence[int]] | None,
    caption: str,
) -> Html:
    """Counts shaded by their share of `out_of`, or of their row. Empty rows are left out."""

    def cell(count: int, total: int) -> Html:
        if not (total if out_of else count):
            return tag("td")
        share = count / total
        ink = "#fff" if share > 0.7 else INK
        look = f"background:{shade(BODY['left'], 0.94 * (1 - share))};color:{ink}"
        return tag("td", f"{count}/{total}" if out_of else count, style=look)

    totals = out_of or [[sum(row)] * len(row) for row in counts]
    rows = [
        [name, *map(cell, row, total)]
        for name, row, total in zip(names, counts, totals, strict=True)
        if any(total)
    ]
    return table(["", *names], rows, caption, "matrix")


def scatter(projection: Mapping[str, Any], name: str, attribute: Mapping[str, Any]) -> Html:
    names, classes = attribute["classes"], projection["classes"][name]
    colours = [*_colours(len(names), attribute["kind"] == "categorical"), _BLANK_COLOUR]
    dots = [
        tag(
            "circle",
            cx=round(_EDGE + x * (_SIDE - 2 * _EDGE), 1),
            cy=round(_EDGE + (1 - y) * (_SIDE - 2 * _EDGE), 1),
            r=3,
            fill=colours[index],
            class_=None if number < projection["training"] else "unseen",
        )
        for number, ((x, y), index) in enumerate(zip(projection["points"], classes, strict=True))
    ]
    title = f"{projection['method']} by {name}"
    keys = [
        tag("li", tag("i", style=f"background:{colours[index]}"), [*names, "(blank)"][index])
        for index in sorted(set(classes), key=lambda index: index % len(colours))
    ]
    plot = tag("svg", *dots, viewBox=f"0 0 {_SIDE} {_SIDE}", role="img", aria_label=title)
    return tag("figure", tag("figcaption", title), plot, tag("ul", *keys), class_="scatter")


def picture(strip: Strip) -> Html:
    words, png = strip
    source = "data:image/png;base64," + base64.b64encode(png).decode()
    return tag("img", src=source, alt=f"Keyframes. {words}")


def _colours(count: int, categorical: bool) -> list[str]:
    if categorical and count <= 20:
        return [to_hex(colormaps["tab10" if count <= 10 else "tab20"](at)) for at in range(count)]
    scale = colormaps["turbo" if categorical else "viridis"]
    return [to_hex(scale(at / max(1, count - 1))) for at in range(count)]

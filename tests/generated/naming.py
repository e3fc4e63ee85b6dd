"""The notation in which systems list their points: `NAME=site`, in the file's order.

A row with `*` in its names stands for both sides, one after the other. A point that is on one
side only names it, as in `RBAK=right.scapula`. Rows end at a semicolon or at the line's end.
"""

import re

from generated.anatomy import SITES


def rows_of(text, left, right, right_first=False):
    """Lists of (name, site). `left` and `right` replace the `*`. A lone name has no site."""
    sides = [("left", left), ("right", right)][:: -1 if right_first else 1]
    for row in filter(str.strip, re.split("[;\n]", text)):
        for side, mark in sides if "*" in row else sides[:1]:
            words = (word.replace("*", mark).partition("=") for word in row.split())
            yield [(name, _on_side(site.replace(".", " "), side)) for name, _, site in words]


def _on_side(site, side):
    return f"{side} {site}" if f"{side} {site}" in SITES else site

"""Declared orders, written `grade=9 kyu,8 kyu,...` on the command line or beside a table."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from modiffae.data.attributes import Attribute
from modiffae.data.sheet import decode, read_small_file
from modiffae.errors import ModiffaeError


def order_file(table: Path) -> Path:
    return table.with_suffix(".order.txt")


def parse_orders(declarations: Iterable[str], source: str = "--order") -> dict[str, list[str]]:
    """Each attribute's levels from low to high. Quote a level that holds a comma, as in CSV."""
    orders = {}
    for declaration in declarations:
        name, _, listed = " ".join(declaration.split()).partition("=")
        cells = next(csv.reader([listed], skipinitialspace=True), [])
        levels = [cell.strip() for cell in cells if cell.strip()]
        if not name.strip() or len(levels) < 2:
            raise ModiffaeError(
                f"{source}: '{declaration}' is not an order; write NAME=LOWEST,...,HIGHEST"
            )
        orders[name.strip()] = levels
    return orders


def read_orders(path: Path) -> dict[str, list[str]]:
    """Empty if there is no such file."""
    if not path.exists():
        return {}
    lines = decode(read_small_file(path), str(path)).splitlines()
    return parse_orders((line for line in lines if line.strip()[:1] not in ("", "#")), str(path))


def format_orders(attributes: Iterable[Attribute]) -> str:
    text = io.StringIO()
    for attribute in attributes:
        if attribute.kind == "ordered":
            text.write(f"{attribute.name}=")
            csv.writer(text, lineterminator="\n").writerow(attribute.values)
    return text.getvalue()

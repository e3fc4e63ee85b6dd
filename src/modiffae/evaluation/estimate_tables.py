"""Tables of estimates, with the best of each column in bold."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from modiffae.evaluation.charts import NOTHING
from modiffae.evaluation.markup import Html, table, tag

Style = Callable[[float], str]
_REFERENCE = "real"  # the row that shows what is attainable, and does not compete


@dataclass(frozen=True)
class Column:
    heading: str
    style: Style
    cost: Callable[[float], float] | None = None  # least for the best value, if any is best


def with_interval(figure: Mapping[str, Any] | None, style: Style, best: bool = False) -> Html:
    """An estimate above its interval."""
    if figure is None:
        return tag("td", NOTHING)
    interval = "no interval"
    if figure["low"] is not None:
        interval = f"{style(figure['low'])} to {style(figure['high'])}"
        interval += " †" * (figure["over"] == "clips")
    value = style(figure["value"])
    return tag("td", tag("strong", value) if best else value, tag("small", interval))


def estimates(
    rows: Mapping[str, Any], names: Mapping[str, str], columns: Mapping[str, Column]
) -> Html:
    """Those of the `rows` that have `names`, in the order of these."""
    best = {key: _best(rows, key, column) for key, column in columns.items()}
    body = (
        [
            tag("em", name) if row == _REFERENCE else name,
            *(with_interval(rows[row][key], columns[key].style, row in best[key]) for key in best),
        ]
        for row, name in names.items()
        if row in rows
    )
    return table(["", *(column.heading for column in columns.values())], body, kind="estimates")


def _best(rows: Mapping[str, Any], key: str, column: Column) -> set[str]:
    """All the rows that show the same as the best one."""
    values = {row: own[key]["value"] for row, own in rows.items() if own[key] and row != _REFERENCE}
    if not column.cost or not values:
        return set()
    shown = column.style(min(values.values(), key=column.cost))
    return {row for row, value in values.items() if column.style(value) == shown}

"""Bringing label tables, and a model's attributes, under one set of names and values."""

from collections.abc import Sequence
from dataclasses import replace

from modiffae.data.attributes import Attribute, name_key
from modiffae.data.labels import LabelTable
from modiffae.errors import ModiffaeError


def merge_tables(tables: Sequence[LabelTable], known: Sequence[Attribute] = ()) -> LabelTable:
    """All rows in one table. Attributes and performers are matched by name, and spelled as where
    they first appear; the `known` attributes come first."""
    merged = {name_key(one.name): one for one in known}
    performers: dict[str, str] = {}
    rows = []
    for table in tables:
        for own in table.attributes:
            old = merged.get(name_key(own.name))
            merged[name_key(own.name)] = _merge(old, own, table) if old else own
        names = {one.name: merged[name_key(one.name)].name for one in table.attributes}
        rows += [
            replace(
                row,
                performer=performers.setdefault(name_key(row.performer), row.performer),
                labels={names[name]: label for name, label in row.labels.items()},
            )
            for row in table.rows
        ]
    return replace(tables[0], attributes=tuple(merged.values()), rows=tuple(rows))


def _merge(old: Attribute, own: Attribute, table: LabelTable) -> Attribute:
    known = {name_key(value) for value in old.values}
    new = tuple(value for value in own.values if name_key(value) not in known)
    if old.kind == own.kind == "numeric":
        return replace(old, low=min(old.low, own.low), high=max(old.high, own.high))
    if "numeric" not in (old.kind, own.kind):
        if old.kind == "categorical" or not new:
            return replace(old, values=old.values + new)
        if own.kind == "ordered" and known <= {name_key(value) for value in own.values}:
            return replace(own, name=old.name)
    raise ModiffaeError(
        f"{table.path}: its column {own.name} does not fit the {old.kind} attribute of that name "
        "in the model or the other table; rename it, or give the whole scale with --order"
    )

"""Labelled clips for the inputs: real ones, or generated ones of made-up performers."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from modiffae.api import Model
from modiffae.data.labels import LabelTable, Row, read_labels
from modiffae.data.splits import Split
from modiffae.formats import write

# Each made-up performer's size and split.
_PERFORMERS: dict[float, Split] = {
    0.94: "train",
    1.0: "train",
    1.06: "train",
    0.97: "validation",
    1.03: "test",
}


def real_clips(data: Path) -> LabelTable:
    """Everybody's first clip of each kind comes before any second, so any start is balanced."""
    table, counts = read_labels(data), Counter[tuple[str, str]]()

    def place(row: Row) -> tuple[int, str, str]:
        kind = (str(row.labels), row.performer)
        counts[kind] += 1
        return (counts[kind], *kind)

    return replace(table, rows=tuple(sorted(table.rows, key=place)))


def generated_clips(model: Model, count: int, folder: Path) -> LabelTable:
    """`count` clips in such an order, written into `folder`."""

    def rows() -> Iterator[Row]:
        for seed, codes in enumerate(cycle(model.trained.labels.usual)):
            labels = {one.name: one.label(codes[at]) for at, one in enumerate(model.attributes)}
            motions = model.generate(labels, len(_PERFORMERS), seed=seed)
            for motion, (size, split) in zip(motions, _PERFORMERS.items(), strict=True):
                path = folder / f"{seed}-{size}.c3d"
                write(replace(motion, positions=size * motion.positions), path)
                yield Row(path.name, path, f"performer {size}", split, labels)

    return LabelTable(folder, folder, model.attributes, tuple(islice(rows(), count)))

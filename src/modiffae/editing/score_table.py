"""Scores as a table with one row a repetition or stride, to follow a person over time."""

from collections.abc import Sequence

from modiffae.data.sheet import format_sheet
from modiffae.editing.scores import Score

_FIRST = ("file", "repetition", "start (s)", "end (s)", "familiar")


def score_table(scores: Sequence[tuple[str, Score]]) -> str:
    """CSV, from files' names and their scores. What a row lacks is left blank."""
    rows = [
        (
            dict(zip(_FIRST, (name, number, one.start, one.end, one.familiar), strict=True)),
            one.values,
            {f"{attribute} confidence": sure for attribute, sure in one.confidence.items()},
            one.measures,
        )
        for name, score in scores
        for number, one in enumerate(score.repetitions, 1)
    ]
    # Blocks are kept apart, as an attribute may have any name.
    columns = [(0, name) for name in _FIRST] + [
        (block, name)
        for block in (1, 2, 3)
        for name in dict.fromkeys(name for row in rows for name in row[block])
    ]
    cells = [[_cell(row[block].get(name, "")) for block, name in columns] for row in rows]
    return format_sheet([[name for _, name in columns], *cells])


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return str(round(value, 3) + 0.0)
    # A spreadsheet skips white space before a formula, and a file's name need not be Unicode.
    return str(value).strip().encode(errors="replace").decode()

"""A recording's attributes and repetitions, and what an edit changed, as escaped HTML."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

from modiffae.motion import Motion
from modiffae.shares import percent

if TYPE_CHECKING:
    from modiffae.editing.outcome import Edit
    from modiffae.editing.scores import Score

_MOST_CHANGES, _MOST_REPETITIONS = 5, 100
_SMALLEST_CHANGE = 0.02  # in the terms of `Change.size`
_ADVICE_TO_FORCE = re.compile(r"[;.] (?:(?![;.] ).)*--force[^;.]*$")


def without_flags(message: str) -> str:
    """Drop closing advice about the command's `--force`, for which the studio has a tick box."""
    return _ADVICE_TO_FORCE.sub("", message)


def report(name: str, motion: Motion, score: Score | None, edit: Edit | None) -> str:
    facts = f"{motion.seconds:.1f} s at {motion.rate:g} Hz, {len(motion.names)} points"
    parts = [f"<h2>{escape(name)}</h2><p>{facts}</p>"]
    if score and score.values:
        parts.append(_attributes(score, edit))
    if score and not edit:
        parts += [f"<p>{escape(_capital(str(reason)))}</p>" for reason in score.reasons]
    if not score or not score.familiar:
        parts.append("<p>The model does not recognise this recording.</p>")
    if edit:
        parts.append(_changes(edit))
    if score and score.familiar:
        parts.append(_repetitions(score))
    return "".join(parts)


def _attributes(score: Score, edit: Edit | None) -> str:
    scores = [score, edit.after] if edit else [score]
    rows = ([escape(name), *(_reading(each, name) for each in scores)] for name in score.values)
    doubts = [each for each in score.doubts if not edit or each not in edit.notes]
    table = _table("Reads as", ["original", "edit"] if edit else [], rows)
    return table + "".join(f"<p>{escape(doubt)}.</p>" for doubt in doubts)


def _reading(score: Score, name: str) -> str:
    if name not in score.values:
        return "unfamiliar"
    chance = score.confidence.get(name)
    sure = f"<small>{percent(chance)} sure</small>" if chance is not None else ""
    return f"<b>{_value(score.values[name])}</b>{sure}"


def _changes(edit: Edit) -> str:
    rows = [
        [escape(change.name), *(_amount(at, change.unit) for at in (change.before, change.after))]
        for change in edit.changes[:_MOST_CHANGES]
        if change.size >= _SMALLEST_CHANGE
    ]
    table = _table("What changed", ["original", "edit"] if rows else [], rows)
    notes = edit.notes if rows else ("nothing changed by much", *edit.notes)
    return table + "".join(f"<p>{escape(_sentence(note))}</p>" for note in notes)


def _repetitions(score: Score) -> str:
    rows = [
        [
            f"{number}. <span>{each.start:.1f}–{each.end:.1f} s</span>",
            ", ".join(map(_value, each.values.values())) if each.familiar else "unfamiliar",
        ]
        for number, each in enumerate(score.repetitions[:_MOST_REPETITIONS], 1)
    ]
    count = len(score.repetitions)
    more = f"<p>and {count - len(rows)} more</p>" if count > len(rows) else ""
    return _table(f"{count} repetition{'' if count == 1 else 's'} in the original", [], rows) + more


def _sentence(note: str) -> str:
    return f"{_capital(without_flags(note))}."


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _value(value: str | float) -> str:
    if isinstance(value, str):
        return escape(value).replace("_", "_<wbr>")
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _amount(value: float, unit: str) -> str:
    if unit == "°":
        return f"<span>{value:.0f}°</span>"
    return f"<span>{value:.2f} {escape(unit)}</span>"


def _table(heading: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML already."""
    head = "".join(f"<th>{column}</th>" for column in ("", *columns)) if columns else ""
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<h3>{heading}</h3><table><tr>{head}</tr>{body}</table>"

"""What a clip can be labelled with, and the numbers ("codes") that stand for labels."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from modiffae.errors import ModiffaeError

Kind = Literal["categorical", "ordered", "numeric"]
Label = str | float | None

NUMERIC_STEP = 0.2  # `up` or `down` on a numeric attribute, as a share of the range seen
NUMERIC_MARGIN = 0.25  # how far past the range seen a request may go, as a share of it

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_WORDED_STEP = re.compile(r"(up|down)(\d{1,6})?")
_SIGNED_STEP = re.compile(r"[+-]\d{1,6}")
# A hyphen inside a name separates words; the ones in "-1" and "A-" carry meaning.
_SEPARATOR = re.compile(r"(?<=[^\W_])-(?=[^\W_])|[\s_]+")
_SPACE_NOT_BETWEEN_DIGITS = re.compile(r"(?<!\d) | (?!\d)")


def name_key(text: str) -> str:
    """Equal for spellings that differ only in case, spaces, hyphens and underscores."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("\N{MINUS SIGN}", "-")
    return _SPACE_NOT_BETWEEN_DIGITS.sub("", _SEPARATOR.sub(" ", folded))


def parse_number(text: str) -> float | None:
    """None unless `text` is a plain finite number: "nan", "inf" and "1_0" are names."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    return float(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else None


@dataclass(frozen=True)
class Attribute:
    """One column of a label table.

    A categorical label's code is its index in `values`. An ordered or numeric label's code is its
    place on the scale, from 0 at the low end to 1 at the high end.
    """

    name: str
    kind: Kind
    values: tuple[str, ...] = ()  # categorical, or ordered from low to high
    low: float = 0.0  # numeric: the range seen, in the column's own units
    high: float = 1.0

    def to_json(self) -> dict[str, Any]:
        if self.kind == "numeric":
            return {"name": self.name, "kind": self.kind, "low": self.low, "high": self.high}
        return {"name": self.name, "kind": self.kind, "values": list(self.values)}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Attribute:
        """Raises KeyError, TypeError or ValueError for anything that `to_json` did not write."""
        name, kind = str(saved["name"]), saved["kind"]
        if kind == "numeric":
            return cls(name, kind, low=float(saved["low"]), high=float(saved["high"]))
        if kind not in ("categorical", "ordered") or not saved["values"]:
            raise ValueError(f"attribute {name} has an unknown kind or no values")
        return cls(name, kind, tuple(str(value) for value in saved["values"]))

    def code(self, label: Label) -> float:
        """NaN for a blank label."""
        text = spell(label)
        if not text:
            return math.nan
        if self.kind == "numeric":
            number = parse_number(text)
            if number is None:
                raise self._not_a_value(text)
            return (number - self.low) / self._span
        index = self._index(text)
        if index is None:
            raise self._not_a_value(text)
        return index / self._span

    def label(self, code: float) -> str | float:
        """The inverse of `code`; between or beyond levels, the nearest one."""
        if self.kind == "numeric":
            return self.low + float(code) * self._span
        return self.values[self._nearest_index(code)]

    def request(self, value: str | float, current: float) -> float:
        """The code that `--set NAME=value` asks for, of a clip whose code is now `current`.

        A value's own name comes first, then steps (text only), then numbers.
        """
        text = spell(value)
        if self._index(text) is not None:
            return self.code(text)
        if self.kind != "categorical":
            steps = self._steps(text) if isinstance(value, str) else None
            if steps is not None:
                return self._step(text, steps, current)
            number = parse_number(text)
            if number is not None and self.kind == "numeric":
                return self._near_range(text, number)
            if number is not None and 0 <= number <= 1 and not self._has_numbered_levels:
                return number
        raise self._not_a_value(text, self._other_requests)

    @property
    def _span(self) -> float:
        """What a label's index or distance from `low` is divided by to give its code."""
        if self.kind == "categorical":
            return 1.0
        return (self.high - self.low if self.kind == "numeric" else len(self.values) - 1) or 1.0

    @property
    def _has_numbered_levels(self) -> bool:
        return any(parse_number(value) is not None for value in self.values)

    @property
    def _other_requests(self) -> str:
        if self.kind == "numeric":
            return ", or up, down, 'up 2', 'down 2'"
        if self.kind == "categorical":
            return ""
        place = "" if self._has_numbered_levels else "; or a place on that scale, from 0 to 1"
        return f"; or steps (up, down, +1, -2){place}"

    def _index(self, text: str) -> int | None:
        if text in self.values:
            return self.values.index(text)
        key, number = name_key(text), parse_number(text)
        for index, value in enumerate(self.values):
            if name_key(value) == key or (number is not None and parse_number(value) == number):
                return index
        return None

    def _nearest_index(self, code: float) -> int:
        return min(max(round(float(code) * self._span), 0), len(self.values) - 1)

    def _steps(self, text: str) -> int | None:
        if worded := _WORDED_STEP.fullmatch(name_key(text)):
            return int(worded[2] or 1) * (1 if worded[1] == "up" else -1)
        # On a numeric scale "-2" is a value, and so is "+2" where the scale has both signs.
        is_value = self.kind == "numeric" and (text.startswith("-") or self.low < 0)
        return int(text) if _SIGNED_STEP.fullmatch(text) and not is_value else None

    def _step(self, text: str, steps: int, current: float) -> float:
        if not math.isfinite(current):
            raise ModiffaeError(f"{self.name}={text}: a step needs a clip to start from")
        if self.kind == "numeric":
            start = min(max(current, 0.0), 1.0)
            return self._near_range(text, self.low + (start + steps * NUMERIC_STEP) * self._span)
        index = self._nearest_index(current)
        if not 0 <= index + steps < len(self.values):
            end = self.values[-1 if steps > 0 else 0]
            raise ModiffaeError(
                f"{self.name}={text}: the clip reads as {self.values[index]}, "
                f"and the scale ends at {end}"
            )
        return (index + steps) / self._span

    def _near_range(self, text: str, number: float) -> float:
        code = (number - self.low) / self._span
        if abs(code - 0.5) <= 0.5 + NUMERIC_MARGIN + 1e-9 and not number < 0 <= self.low:
            return code
        hint = f"; for steps, write 'down {text[1:]}'" if re.fullmatch(r"-\d", text) else ""
        raise ModiffaeError(
            f"{self.name}={text}: {number:g} is too far outside the range seen in training, "
            f"{self.low:g} to {self.high:g}{hint}"
        )

    def _not_a_value(self, text: str, alternatives: str = "") -> ModiffaeError:
        if self.kind == "numeric":
            valid = f"a number from {self.low:g} to {self.high:g}"
        else:
            valid = "one of " + ", ".join(self.values)
        return ModiffaeError(f"{self.name} has no value '{text}'; use {valid}{alternatives}")


def find_attribute(attributes: Sequence[Attribute], name: str) -> Attribute:
    for attribute in attributes:
        if name_key(attribute.name) == name_key(name):
            return attribute
    names = ", ".join(attribute.name for attribute in attributes)
    valid = f"use one of {names}" if names else "the clips were not labelled with any"
    raise ModiffaeError(f"there is no attribute '{name}'; {valid}")


def spell(label: Label) -> str:
    """A label as a table holds it: empty if blank, and a number in full."""
    if isinstance(label, str):
        return label.strip()
    return "" if label is None or math.isnan(label) else repr(float(label)).removesuffix(".0")

"""How well a model's attributes are read on people other than those it learnt from."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

Concerned = Mapping[str, Collection[object]]  # attributes' names, with the values in question
_FAR_TOO_SHORT = 0.1  # of the recipe's steps, below which no reading can be relied on


@dataclass(frozen=True)
class Measure:
    """One reader's result."""

    figure: float  # a recall; for a scale, the mean absolute error as a share of it
    chance: float  # that of guessing: any value, or the scale's mean
    clips: int
    people: int


@dataclass(frozen=True)
class Finding:
    attribute: str
    value: str | None  # None for the attribute as a whole
    stand_in: Measure | None  # by a simple reader, on each training person in turn
    heads: Measure | None  # by the model itself, on held-out people
    doubt: str  # a sentence on why it cannot be relied on; empty if it can


@dataclass(frozen=True)
class Validation:
    findings: tuple[Finding, ...]
    cross_validated: int  # people whom the stand-in read
    held_out: int  # people whom the heads read
    unfamiliar: float | None  # the share of their clips
    steps: int
    recipe_steps: int

    def finding(self, attribute: str, value: str | None = None) -> Finding | None:
        asked = attribute, value
        return next((one for one in self.findings if (one.attribute, one.value) == asked), None)

    @property
    def shortfall(self) -> str:
        return f"training was cut short, at {self.steps} of the recipe's {self.recipe_steps} steps"

    def doubts(self, concerned: Concerned) -> tuple[str, ...]:
        """Sentences on what cannot be relied on in a reading, or an edit, of those `concerned`."""
        doubts = self.doubts_of_labels(concerned)
        if concerned and self.steps < _FAR_TOO_SHORT * self.recipe_steps:
            doubts.append(f"{', '.join(concerned)} may not be read reliably: {self.shortfall}")
        return tuple(doubts)

    def doubts_of_labels(self, concerned: Concerned) -> list[str]:
        """A doubt of a whole attribute stands for those of its values."""
        doubts = []
        for name, values in concerned.items():
            own = [one for one in self.findings if one.attribute == name and one.doubt]
            whole = [one.doubt for one in own if one.value is None]
            doubts += whole or [one.doubt for one in own if one.value in values]
        return doubts

"""Weighing the readers' evidence on an attribute, and on each of its values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from modiffae.data.attributes import Attribute
from modiffae.model.trained import Trained
from modiffae.model.validation import Finding
from modiffae.training.validation.evidence import Evidence

ByValue = Mapping[str | None, Evidence]  # None stands for the whole attribute


@dataclass(frozen=True)
class Case:
    attribute: Attribute
    stand_in: ByValue
    heads: ByValue  # on held-out people
    recited: ByValue  # the heads on their own training clips, which can only speak against them
    shown_by: Mapping[str | None, int]  # real training people
    obstacle: str  # why nothing at all can be validated; empty if something may be

    def findings(self) -> Iterator[Finding]:
        categories = self.attribute.values * (self.attribute.kind == "categorical")
        for value in (None, *categories):
            stand_in, heads = (each.get(value) for each in (self.stand_in, self.heads))
            subject = self.attribute.name + ("" if value is None else f"={value}")
            doubt = self._doubt(value)
            yield Finding(
                self.attribute.name,
                value,
                stand_in.measure if stand_in else None,
                heads.measure if heads else None,
                doubt and f"{subject} {doubt}",
            )

    def _doubt(self, value: str | None) -> str:
        stand_in, heads, recited = (
            each.get(value) for each in (self.stand_in, self.heads, self.recited)
        )
        measured = [one for one in (stand_in, heads) if one]
        if not measured:
            return f"could not be validated across people: {self._why_untested(value)}"
        # The stand-in has read more people. The heads overrule it where they are plainly worse.
        telling = next((one for one in measured if not one.too_few), None)
        if telling and telling.fault:
            return f"cannot be read reliably: on new people, {telling.fault}"
        if heads and heads.certain:
            return f"cannot be read reliably: on held-out people, {heads.fault}"
        if recited and recited.fault:
            return f"cannot be read reliably: even in training, {recited.fault}"
        if not telling:
            few = measured[0].too_few
            return f"could not be validated across people: too few {few} to tell it from chance"
        return ""

    def _why_untested(self, value: str | None) -> str:
        if not self.shown_by[value]:
            return "no training clip has it"
        if self.obstacle:
            return self.obstacle
        if self.shown_by[value] == 1:
            return "only one performer shows it"
        shown = {name: count for name, count in self.shown_by.items() if name is not None and count}
        lone = [name for name, count in shown.items() if count == 1]
        if not lone:
            return "all training clips have the same value"
        if len(lone) == len(shown):
            return "each value is shown by one performer only, so it may merely name the person"
        return f"only one performer shows {' or '.join(lone)}"


def inheriting(findings: list[Finding], base: Trained) -> Iterator[Finding]:
    """What the new clips cannot test stays as it was found for `base`, if that knew it."""
    known = {(one.name, value) for one in base.attributes for value in (None, *one.values)}
    for one in findings:
        if one.stand_in or one.heads or (one.attribute, one.value) not in known:
            yield one
        elif old := base.validation and base.validation.finding(one.attribute, one.value):
            yield Finding(old.attribute, old.value, None, None, old.doubt)

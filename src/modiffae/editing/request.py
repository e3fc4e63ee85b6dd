"""What a user asks of an edit, checked against a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from modiffae import __version__
from modiffae.cleanup.keeping import parts_to_keep
from modiffae.data.attributes import spell
from modiffae.editing.direction import Examples, Targets, target_codes
from modiffae.editing.editors import choose_editor
from modiffae.editing.siding import split_side
from modiffae.errors import ModiffaeError
from modiffae.model.trained import Trained
from modiffae.segments.selection import Selection

STRONGEST = 3.0


@dataclass(frozen=True)
class Request:
    targets: Targets
    strength: float = 1.0
    only: Sequence[str] = ()
    keep: Sequence[str] = ()
    force: bool = False  # edit whatever is there, and accept a result that failed
    selection: Selection = field(default_factory=Selection)
    editor: str | None = None  # by default, that of the model's recipe
    examples: Examples | None = None  # in place of `targets`

    def check(self, model: Trained) -> None:
        """Raise for what no clip could satisfy."""
        if self.examples and (self.targets or self.editor):
            raise ModiffaeError(
                "--like says what to change, so it takes no --set, --side or --editor"
            )
        if not self.targets and not self.examples:
            names = ", ".join(one.name for one in model.public_attributes)
            raise ModiffaeError(
                f"say what to change, with --set NAME=VALUE or --like EXAMPLE; names: {names}"
            )
        if not 0 <= self.strength <= STRONGEST:
            raise ModiffaeError(f"strength must be from 0 to {STRONGEST:g}, not {self.strength:g}")
        errors, (targets, _) = [], split_side(model, self.targets)
        for current in (0.0, 1.0):  # a step may be possible from one end of a scale only
            try:
                target_codes(model, targets, np.full(len(model.attributes), current))
            except ModiffaeError as error:
                errors.append(error)
        if len(errors) == 2 and str(errors[0]) == str(errors[1]):
            raise errors[0]
        parts_to_keep(model.body, self.only, self.keep, model.walks)
        choose_editor(model, self.editor)

    def provenance(self, model: Trained, kept: frozenset[str]) -> str:
        keeping = f", keeping {' '.join(sorted(kept))}" if kept else ""
        how = f", strength {self.strength:g}{keeping}" + f", {self.editor} editor" * bool(
            self.editor
        )
        return made_by(model, "edited", self.targets) + " by example" * bool(self.examples) + how


def made_by(model: Trained, verb: str, targets: Targets) -> str:
    asked = " ".join(f"{name}={spell(value)}" for name, value in targets.items())
    maker = f"modiffae {__version__} ({model.network.recipe} recipe)"
    return f"synthetic: {verb} by {maker}" + (f" to {asked}" if asked else "")

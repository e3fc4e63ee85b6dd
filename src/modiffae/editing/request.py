"""What a user asks of an edit, checked against a model."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from modiffae import __version__
from modiffae.data.attributes import find_attribute, spell
from modiffae.editing.keeping import parts_to_keep
from modiffae.errors import ModiffaeError
from modiffae.model.trained import Trained
from modiffae.motion import Array

Targets = Mapping[str, str | float]
STRONGEST = 3.0
_SCALE_TOLERANCE = 0.15  # of a scale: how near a request counts as reached


@dataclass(frozen=True)
class Selection:
    """Whom in a file, under which names, and between which seconds."""

    subject: str | None = None
    mapping: Mapping[str, str] | None = None
    start: float | None = None
    end: float | None = None

    def __post_init__(self) -> None:
        if any(time is not None and not time >= 0 for time in (self.start, self.end)):
            raise ModiffaeError("--from and --to are seconds from the start, 0 or more")


@dataclass(frozen=True)
class Request:
    targets: Targets
    strength: float = 1.0
    only: Sequence[str] = ()
    keep: Sequence[str] = ()
    force: bool = False  # edit unfamiliar motion, and accept a result that missed its target
    selection: Selection = field(default_factory=Selection)

    def check(self, model: Trained) -> frozenset[str]:
        """Raise for what no clip could satisfy. Returns what is to be kept."""
        if not self.targets:
            names = ", ".join(one.name for one in model.public_attributes)
            raise ModiffaeError(f"say what to change, with --set NAME=VALUE; names: {names}")
        if not 0 <= self.strength <= STRONGEST:
            raise ModiffaeError(f"strength must be from 0 to {STRONGEST:g}, not {self.strength:g}")
        errors = []
        for current in (0.0, 1.0):  # a step may be possible from one end of a scale only
            try:
                target_codes(model, self.targets, np.full(len(model.attributes), current))
            except ModiffaeError as error:
                errors.append(error)
        if len(errors) == 2 and str(errors[0]) == str(errors[1]):
            raise errors[0]
        return parts_to_keep(model.body, self.only, self.keep)

    def provenance(self, model: Trained, kept: frozenset[str]) -> str:
        keeping = f", keeping {' '.join(sorted(kept))}" if kept else ""
        return made_by(model, "edited", self.targets) + f", strength {self.strength:g}{keeping}"


def target_codes(model: Trained, targets: Targets, current: Array) -> Array:
    """(attributes,): the codes asked of a clip that reads as `current`; NaN where none is."""
    codes = np.full(len(model.attributes), math.nan)
    for name, value in targets.items():
        attribute = find_attribute(model.public_attributes, name)
        at = model.attributes.index(attribute)
        if not math.isnan(codes[at]):
            raise ModiffaeError(f"{attribute.name} is set twice")
        codes[at] = attribute.request(value, current[at])
    return codes


def misses(codes: Array, targets: Array) -> bool:
    """Whether a clip that reads as `codes` (attributes,) is off any of `targets` that is set."""
    return bool((np.abs(codes - targets) > _SCALE_TOLERANCE).any())


def made_by(model: Trained, verb: str, targets: Targets) -> str:
    asked = " ".join(f"{name}={spell(value)}" for name, value in targets.items())
    maker = f"modiffae {__version__} ({model.network.recipe} recipe)"
    return f"synthetic: {verb} by {maker}" + (f" to {asked}" if asked else "")

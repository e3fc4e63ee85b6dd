"""Everything that training produces."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from modiffae.body.body import Body
from modiffae.data.attributes import Attribute
from modiffae.model.atlas import Atlas
from modiffae.model.autoencoder import Autoencoder
from modiffae.model.guide import Guide
from modiffae.motion import Motion

HIDDEN_SIDE = " side"  # no label table can name it, as headers are stripped


@dataclass(frozen=True, eq=False)
class Trained:
    body: Body
    attributes: tuple[Attribute, ...]  # a hidden one comes last
    network: Autoencoder
    atlas: Atlas
    guide: Guide
    stand_in: Motion  # one frame of an average body, for generated clips
    training: Mapping[str, Any]  # how it was trained, and on whom

    @property
    def public_attributes(self) -> tuple[Attribute, ...]:
        return tuple(one for one in self.attributes if one.name != HIDDEN_SIDE)

"""What every way of editing offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from modiffae.editing.direction import Direction
from modiffae.editing.encoding import EncodedClip
from modiffae.features.clip import Clip
from modiffae.model.autoencoder import Autoencoder
from modiffae.model.trained import Trained


class Editor(ABC):
    network: ClassVar[type[Autoencoder]]  # the kind of model that it edits with
    affordable: ClassVar[int]  # how many edits an evaluation makes unless it is told

    def fits(self, model: Trained) -> bool:
        return isinstance(model.network, self.network)

    @abstractmethod
    def edit(
        self,
        model: Trained,
        clips: Sequence[EncodedClip],
        direction: Direction,
        strength: float,
        keep_timing: bool,
    ) -> list[Clip]:
        """Each of `clips`, moved by `strength` times its `direction`."""

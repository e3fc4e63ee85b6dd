"""What the training loop needs from a recipe."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import torch
from torch import Tensor, nn

from modiffae.errors import ModiffaeError
from modiffae.model.autoencoder import Autoencoder
from modiffae.model.statistics import FeatureStatistics
from modiffae.model.torch_layers import TorchLayers
from modiffae.motion import Array
from modiffae.training.examples import Examples


def resized(own: Mapping[str, int], asked: Mapping[str, int]) -> dict[str, int]:
    """A recipe's `own` sizes with those that a user `asked` for."""
    if unknown := sorted(set(asked) - set(own)):
        raise ModiffaeError(f"this recipe has no size '{unknown[0]}'; use {', '.join(own)}")
    return {**own, **asked}


class Recipe(nn.Module, ABC):
    """A network with its data, loss and optimiser. All its randomness is PyTorch's global one."""

    body: ClassVar[str]  # "human" or "own": what it trains on unless it is told
    steps: int  # how long it trains when time is no object
    batch_size: int

    def __init__(self, network: Autoencoder, examples: Examples) -> None:
        super().__init__()
        assert isinstance(network.layers, TorchLayers)
        self.network, self.layers, self.examples = network, network.layers, examples
        self.data: list[Tensor] = []  # each (examples, ...), mapped from disk

    @classmethod
    @abstractmethod
    def fresh(cls, examples: Examples, sizes: Mapping[str, int]) -> "Recipe":
        """With an untrained network, which has these `sizes` in place of the recipe's own."""

    def statistics(self, sample: Array, names_movement: Array) -> tuple[FeatureStatistics, ...]:
        """Of the examples at the indices `sample`, for a recipe whose editor needs any."""
        return ()

    def hold_data_on(self, device: torch.device) -> None:
        """Move the data to a GPU that has room for it; otherwise each batch goes there."""
        size = sum(each.nbytes for each in self.data)
        if device.type == "cuda" and size < torch.cuda.mem_get_info(device)[0] / 2:
            self.data = [each.to(device) for each in self.data]

    def draw(self, count: int) -> list[Tensor]:
        """The arguments of `forward` for a random batch."""
        chosen = torch.randint(len(self.examples), (count,), device=self.data[0].device)
        return [each[chosen] for each in self.data]

    @abstractmethod
    def forward(self, *batch: Tensor) -> Tensor:
        """The loss."""

    @abstractmethod
    def optimizer(self) -> torch.optim.Optimizer: ...

    def learning_rate_factor(self, progress: float) -> float:
        """For `progress` from 0 to 1."""
        return 1.0

    def finish(self) -> Autoencoder:
        """After the last step: the network for inference, as a loaded model has it."""
        network, attributes = self.network, self.examples.attributes
        return network.trained(network.body, attributes, network.config, self.layers.arrays())

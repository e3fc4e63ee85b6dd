"""`Layers` in PyTorch, which train a network and run the paper's."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from modiffae.motion import Array

Part = TypeVar("Part", bound=nn.Module | nn.Parameter)


class TorchLayers(nn.Module):
    """Its state has the names that the network gave, in the order that it gave them."""

    xp: ModuleType = torch

    def linear(self, name: str, inputs: int, outputs: int, zeros: bool = False) -> nn.Linear:
        layer = self.add(name, nn.Linear(inputs, outputs))
        if zeros:
            nn.init.zeros_(layer.weight)
        return layer

    def constant(self, name: str, start: Array) -> Tensor:
        # Not a buffer: moving to a device would replace that, and leave the network the old one.
        values = torch.tensor(start, dtype=torch.float32)
        return self.add(name, nn.Parameter(values, requires_grad=False))

    def add(self, name: str, part: Part) -> Part:
        *path, last = name.split(".")
        owner: nn.Module = self
        for step in path:
            if not hasattr(owner, step):
                owner.add_module(step, nn.Module())
            owner = owner.get_submodule(step)
        setattr(owner, last, part)
        return part

    def arrays(self) -> dict[str, Array]:
        return {name: each.cpu().numpy() for name, each in self.state_dict().items()}

    def take(self, weights: Mapping[str, Array]) -> None:
        """Trained `weights`, in place of its own, which may be on the meta device."""
        for name, own in self.named_parameters():
            if weights[name].shape != own.shape:
                raise ValueError(f"{name} has the shape {weights[name].shape}, not {own.shape}")
            stored = torch.tensor(weights[name], dtype=torch.float32)
            torch.utils.swap_tensors(own, nn.Parameter(stored, requires_grad=False))
        self.eval()

    def float32(self, values: Any) -> Tensor:
        return torch.as_tensor(values, dtype=torch.float32)

    def matmul(self, rows: Tensor, matrix: Tensor) -> Tensor:
        return rows @ matrix

    def noisy(self, values: Tensor, deviation: float) -> Tensor:
        return values + deviation * torch.randn_like(values) if self.training else values

    def silu(self, values: Tensor) -> Tensor:
        return functional.silu(values)

    def layer_norm(self, values: Tensor) -> Tensor:
        return functional.layer_norm(values, values.shape[-1:])

    def softmax(self, values: Tensor) -> Tensor:
        return values.softmax(-1)

    def multiply_add(self, first: Tensor, second: Tensor, added: Tensor) -> Tensor:
        return added.addcmul(first, second)

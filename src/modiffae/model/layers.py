"""What a network is written in, so that its one definition runs on NumPy and on PyTorch."""

from types import ModuleType
from typing import Any, Protocol

from modiffae.motion import Array

Tensor = Any  # an array of the library that the network's layers are in


class Linear(Protocol):
    @property
    def weight(self) -> Tensor:
        """(outputs, inputs)"""

    @property
    def bias(self) -> Tensor:
        """(outputs,)"""

    def __call__(self, values: Tensor, /) -> Tensor: ...


class Layers(Protocol):
    """A network's weights by name, and the operations that the two libraries spell differently."""

    xp: ModuleType  # the library, for those that they spell alike

    def linear(self, name: str, inputs: int, outputs: int, zeros: bool = False) -> Linear:
        """If it is new, its weights start at random or as `zeros`."""

    def constant(self, name: str, start: Array) -> Tensor:
        """Stored with the weights, but not learnt by gradient. If it is new, it is `start`."""

    def arrays(self) -> dict[str, Array]:
        """All of both, as they are stored."""

    def float32(self, values: Any) -> Tensor: ...

    def matmul(self, rows: Tensor, matrix: Tensor) -> Tensor:
        """`rows` (..., inputs) @ `matrix` (inputs, outputs)."""

    def noisy(self, values: Tensor, deviation: float) -> Tensor:
        """`values`, with Gaussian noise while the network trains."""

    def silu(self, values: Tensor) -> Tensor: ...

    def layer_norm(self, values: Tensor) -> Tensor:
        """Over the last axis, with no weights."""

    def softmax(self, values: Tensor) -> Tensor:
        """Over the last axis."""

    def multiply_add(self, first: Tensor, second: Tensor, added: Tensor) -> Tensor: ...

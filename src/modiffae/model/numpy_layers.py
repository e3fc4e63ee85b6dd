"""`Layers` in NumPy, which run a trained network."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np

from modiffae.model.layers import Linear
from modiffae.motion import Array

_EPSILON = 1e-5  # PyTorch's, in a layer norm
_FEW_ROWS = 7


def _matmul(rows: Array, matrix: Array) -> Array:
    """A few rows go one by one: for a product of matrices, BLAS copies both and wakes threads."""
    return (rows[..., None, :] @ matrix)[..., 0, :] if len(rows) <= _FEW_ROWS else rows @ matrix


class NumpyLinear:
    def __init__(self, weight: Array, bias: Array) -> None:
        self.weight, self.bias = weight, bias

    def __call__(self, values: Array) -> Array:
        return _matmul(values, self.weight.T) + self.bias


class NumpyLayers:
    """A weight that is missing or misshapen is an error."""

    xp: ModuleType = np

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._stored = weights
        self._taken: dict[str, Array] = {}

    def linear(self, name: str, inputs: int, outputs: int, zeros: bool = False) -> Linear:
        weight = self._take(f"{name}.weight", (outputs, inputs))
        return NumpyLinear(weight, self._take(f"{name}.bias", (outputs,)))

    def constant(self, name: str, start: Array) -> Array:
        return self._take(name, start.shape)

    def arrays(self) -> dict[str, Array]:
        return dict(self._taken)

    def _take(self, name: str, shape: tuple[int, ...]) -> Array:
        if (stored := self._stored[name]).shape != shape:
            raise ValueError(f"{name} has the shape {stored.shape}, not {shape}")
        return self._taken.setdefault(name, self.float32(stored))

    def float32(self, values: Any) -> Array:
        return np.asarray(values, np.float32)

    def matmul(self, rows: Array, matrix: Array) -> Array:
        return _matmul(rows, matrix)

    def noisy(self, values: Array, deviation: float) -> Array:
        return values

    def silu(self, values: Array) -> Array:
        half = values / 2
        return half + half * np.tanh(half)  # an exponential would overflow

    def layer_norm(self, values: Array) -> Array:
        centred = values - values.sum(-1, keepdims=True) / values.shape[-1]
        variance = np.vecdot(centred, centred)[..., None] / values.shape[-1]
        return centred / np.sqrt(variance + _EPSILON)

    def softmax(self, values: Array) -> Array:
        odds = np.exp(values - values.max(-1, keepdims=True))
        return odds / odds.sum(-1, keepdims=True)

    def multiply_add(self, first: Array, second: Array, added: Array) -> Array:
        return first * second + added

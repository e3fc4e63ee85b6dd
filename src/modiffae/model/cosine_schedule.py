"""The paper's noise schedule, as noise levels σ = √((1−ᾱ)/ᾱ)."""

import math

import numpy as np
from torch import Tensor

from modiffae.motion import Array

_OFFSET = 0.008  # keeps the first steps from adding next to no noise
_LARGEST_BETA = 0.999  # keeps the last level finite
_FIRST_ANGLE = math.pi / 2 * _OFFSET / (1 + _OFFSET)


def cosine_sigmas(steps: int) -> Array:
    """(steps,), rising: σ at t = 1 … `steps`, where ᾱ falls as a squared cosine."""
    signal = np.cos(np.linspace(_FIRST_ANGLE, math.pi / 2, steps + 1)) ** 2
    alpha_bar = np.cumprod(np.maximum(signal[1:] / signal[:-1], 1 - _LARGEST_BETA))
    return np.asarray(np.sqrt(1 / alpha_bar - 1))


def cosine_time(sigma: Tensor) -> Tensor:
    """The inverse: t/T, from 0 to 1, of any noise level."""
    tangent = (sigma**2 + math.sin(_FIRST_ANGLE) ** 2).sqrt() / math.cos(_FIRST_ANGLE)
    return (tangent.atan() - _FIRST_ANGLE) / (math.pi / 2 - _FIRST_ANGLE)

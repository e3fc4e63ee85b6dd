"""Deterministic samplers, for any denoiser D(x, σ) of x = x₀ + σ·ε.

The paper's x_t = √ᾱ·x₀ + √(1−ᾱ)·ε is √ᾱ·x, with σ = √((1−ᾱ)/ᾱ).
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from modiffae.model.layers import Tensor
from modiffae.motion import Array

Denoiser = Callable[[Tensor, float], Tensor]


def ddim(denoise: Denoiser, x: Tensor, sigmas: Sequence[float]) -> Tensor:
    """Carry `x` along `sigmas`: falling ones decode (eq. 25–28), rising ones encode (eq. 31–34)."""
    for sigma, following in pairwise(sigmas):
        clean = denoise(x, sigma)
        x = clean + following / sigma * (x - clean)
    return x


def decode_difference(
    denoise: Callable[[Array, float, Array], Array],
    x: Array,
    z: Array,
    edited_z: Array,
    sigmas: Sequence[float],
) -> Array:
    """The change δ (candidates, clips, width) to `x` (clips, width) that each of `edited_z`
    (candidates, clips, latent) makes, against its own `z` (clips, latent).

    What the decoder gets wrong about a clip it gets wrong twice, so no edit gives exactly δ = 0.
    """
    both = np.concatenate([z, *edited_z])
    change = np.zeros((1 + len(edited_z), *x.shape), x.dtype)
    for step, (sigma, following) in enumerate(pairwise([*sigmas, 0.0])):
        clean = denoise((x + change).reshape(len(both), -1), sigma, both).reshape(change.shape)
        change += (1 - following / sigma if step else 1.0) * (clean - clean[:1] - change)
    return change[1:]


def spherical_blend(first: Array, second: Array, share: float) -> Array:
    """Between two noise arrays along the sphere, where a straight line would lose variance."""
    cosine = np.vdot(first, second) / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-8)
    angle = math.acos(np.clip(cosine, -1 + 1e-6, 1 - 1e-6))
    blend = math.sin((1 - share) * angle) * first + math.sin(share * angle) * second
    return blend / math.sin(angle)

"""Deterministic samplers, for any denoiser D(x, σ) of x = x₀ + σ·ε.

The paper's x_t = √ᾱ·x₀ + √(1−ᾱ)·ε is √ᾱ·x, with σ = √((1−ᾱ)/ᾱ).
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
from torch import Tensor

Denoiser = Callable[[Tensor, float], Tensor]


def ddim(denoise: Denoiser, x: Tensor, sigmas: Sequence[float]) -> Tensor:
    """Carry `x` along `sigmas`: falling ones decode (eq. 25–28), rising ones encode (eq. 31–34)."""
    for sigma, following in pairwise(sigmas):
        clean = denoise(x, sigma)
        x = clean + following / sigma * (x - clean)
    return x


def decode_difference(
    denoise: Callable[[Tensor, float, Tensor], Tensor],
    x: Tensor,
    z: Tensor,
    edited_z: Tensor,
    sigmas: Sequence[float],
) -> Tensor:
    """The change δ (candidates, clips, width) to `x` (clips, width) that each of `edited_z`
    (candidates, clips, latent) makes, against its own `z` (clips, latent).

    What the decoder gets wrong about a clip it gets wrong twice, so no edit gives exactly δ = 0.
    """
    both = torch.cat([z[None], edited_z])
    change = x.new_zeros((len(both), *x.shape))
    for step, (sigma, following) in enumerate(pairwise([*sigmas, 0.0])):
        clean = denoise((x + change).flatten(0, 1), sigma, both.flatten(0, 1)).view_as(change)
        change = change.lerp(clean - clean[:1], 1 - following / sigma if step else 1.0)
    return change[1:]


def spherical_blend(first: Tensor, second: Tensor, share: float) -> Tensor:
    """Between two noise tensors along the sphere, where a straight line would lose variance."""
    cosine = torch.cosine_similarity(first.flatten(), second.flatten(), 0)
    angle = cosine.clamp(-1 + 1e-6, 1 - 1e-6).acos()
    return (((1 - share) * angle).sin() * first + (share * angle).sin() * second) / angle.sin()

"""New people and performances, made up from the DCT features of a few real ones."""

import numpy as np
import torch
from torch import Tensor, nn

from modiffae.body.body import Body
from modiffae.features.dct import DURATION_WEIGHT, DctFeatures
from modiffae.model.compact import join_tensors, on_each_axis

POSTURE = 0.07  # standard deviation of a lasting offset to each link's direction
AMPLITUDE = 0.08
TEMPO = 0.1  # of the log duration
WARP = 0.05  # of the shift in phase
BORROWED = 0.5  # the chance that a part of the body is blended with another clip's
_STRIDE_WARP = 0.15  # of that, as strides are cut by their phase
_WARPS = 256


class Augmentation(nn.Module):
    warps: Tensor  # (warps, terms, terms)
    starts: Tensor  # (terms,): the mean of each cosine's two ends
    posture: Tensor  # (points, 1)
    limbs: Tensor  # (points,): which limb each belongs to

    def __init__(self, body: Body, dct: DctFeatures) -> None:
        super().__init__()
        self.dct, terms = dct, dct.terms
        phases = (np.arange(4 * terms) + 0.5) / (4 * terms)
        waves = np.sin(np.pi * phases * np.arange(1, 4)[:, None]) / np.arange(1, 4)[:, None]
        waves = _STRIDE_WARP * dct.waves(phases)[:, :3].T if dct.cyclic else waves
        shifts = WARP * np.random.default_rng(0).normal(size=(_WARPS, 3)) @ waves
        warps = dct.basis(len(phases)).T @ dct.waves(phases + shifts) / len(phases)
        posture = POSTURE * body.pose.reach
        posture[body.chain.root] /= 4
        # Legs carry the trunk, so the two are borrowed together; each arm and the head are free.
        names = np.array(list(body.parts))[body.part_of]
        limbs = np.select([names == "head", names == "arms"], [1, 2 + (body.reference[:, 0] > 0)])
        tensors = {
            "warps": warps,
            "starts": dct.ends,
            "posture": posture[:, None],
        }
        for name, values in tensors.items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32), persistent=False)
        self.register_buffer("limbs", torch.tensor(limbs), persistent=False)

    def forward(self, vectors: Tensor, partners: Tensor, gentle: Tensor) -> Tensor:
        """`vectors` and `partners` (clips, width) have the same categories. Clips with a place
        on a scale are `gentle` (clips,): nothing is done that may change that place."""
        count, device = len(vectors), vectors.device
        free = (~gentle).float()[:, None]
        terms, others = self.dct.links(vectors), self.dct.links(partners)
        chance, share = torch.rand(2, count, 4, device=device)
        share = (share * (chance < BORROWED) * free)[:, self.limbs]
        terms = terms.lerp(others, on_each_axis(torch, share)).flatten(2)
        terms = self.warps[torch.randint(_WARPS, (count,), device=device)] @ terms
        gain = AMPLITUDE * torch.randn(count, 1, device=device) * free
        offsets = (torch.randn(count, len(self.limbs), 3, device=device) * self.posture).flatten(1)
        offsets = offsets * (0.25 + 0.75 * free) - gain * (self.starts @ terms)
        terms = terms * (1 + gain[:, None])
        terms[:, 0] += offsets
        tempo = DURATION_WEIGHT * TEMPO * torch.randn(count, 1, device=device) * free
        return join_tensors(torch, terms, self.dct.duration(vectors) + tempo[:, 0])

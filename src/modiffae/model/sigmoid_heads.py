"""The paper's linear layer (section 8): sigmoids of the standardised z."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modiffae.data.attributes import Attribute
from modiffae.model.heads import Heads
from modiffae.model.torch_layers import TorchLayers


class SigmoidHeads(Heads):
    """`linear` acts on the standardised z, and a scale's code is the sigmoid of its output."""

    linear: nn.Linear

    def __init__(self, attributes: Sequence[Attribute], latent: int, layers: TorchLayers) -> None:
        super().__init__(attributes, latent, layers)
        # The mean and the standard deviation of z in training.
        self.centre = layers.constant("heads.centre", np.zeros(latent))
        self.spread = layers.constant("heads.spread", np.ones(latent))

    def logits(self, z: Tensor) -> Tensor:
        """(..., outputs), before the sigmoid."""
        return self.linear((z - self.centre) / self.spread)[..., : sum(self.widths)]

    def __call__(self, z: Tensor) -> list[Tensor]:
        """Categories come as log sigmoids, so that a softmax only scales them to a sum of 1."""
        return [
            functional.logsigmoid(logits) if named else logits.sigmoid()
            for logits, named in zip(
                self.logits(z).split(self.widths, -1), self.categorical, strict=True
            )
        ]

    def ideal(self, at: int, codes: Tensor) -> Tensor:
        """The prediction (clips, outputs) of attribute `at` that is right for `codes` (clips,)."""
        if not self.categorical[at]:
            return codes[:, None]
        return (codes[:, None] == torch.arange(self.widths[at], device=codes.device)).float()

    def loss(self, z: Tensor, codes: Tensor) -> Tensor:
        """Binary cross-entropy against `codes` (clips, attributes); blanks cost nothing."""
        total = z.new_zeros(())
        for at, logits in enumerate(self.logits(z).split(self.widths, 1)):
            known = codes[:, at].isfinite()
            costs = functional.binary_cross_entropy_with_logits(
                logits[known], self.ideal(at, codes[known, at]), reduction="sum"
            )
            total = total + costs / known.sum().clamp(min=1)
        return total

"""Linear read-outs of the attributes from z."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from modiffae.data.attributes import Attribute
from modiffae.model.layers import Layers, Tensor
from modiffae.motion import Array


class Heads:
    """One output for each categorical value, and one for each ordered or numeric attribute."""

    def __init__(self, attributes: Sequence[Attribute], latent: int, layers: Layers) -> None:
        self.categorical = [attribute.kind == "categorical" for attribute in attributes]
        self.widths = [
            len(attribute.values) if named else 1
            for attribute, named in zip(attributes, self.categorical, strict=True)
        ]
        self.layers = layers
        self.linear = layers.linear("heads.linear", latent, max(1, sum(self.widths)))

    def __call__(self, z: Tensor) -> list[Tensor]:
        """For each attribute, its logits (clips, values) or its code (clips, 1)."""
        return self.by_attribute(self.layers.float32(self.linear(z)))

    def by_attribute(self, outputs: Tensor) -> list[Tensor]:
        """Each one's columns of `outputs` (..., outputs)."""
        return [outputs[..., start:end] for start, end in pairwise([0, *accumulate(self.widths)])]

    def predictions(self, z: Tensor) -> list[Tensor]:
        """For each attribute, its probabilities (..., values) or its code (..., 1)."""
        return [
            self.layers.softmax(output) if named else output
            for output, named in zip(self(z), self.categorical, strict=True)
        ]

    def of_scale(self, at: int) -> tuple[Array, float]:
        """The weights (latent,) and bias that read the ordered or numeric attribute `at`."""
        row = sum(self.widths[:at])
        return np.asarray(self.linear.weight[row]), float(self.linear.bias[row])

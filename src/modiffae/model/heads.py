"""Linear read-outs of the attributes from z."""

from collections.abc import Sequence

from torch import Tensor, nn
from torch.nn import functional

from modiffae.data.attributes import Attribute
from modiffae.motion import Array

_SCALE_WEIGHT = 40.0  # makes an error of a sixth of a scale cost as much as a coin toss


class Heads(nn.Module):
    """One output for each categorical value, and one for each ordered or numeric attribute."""

    def __init__(self, attributes: Sequence[Attribute], latent: int) -> None:
        super().__init__()
        self.categorical = [attribute.kind == "categorical" for attribute in attributes]
        self.widths = [
            len(attribute.values) if named else 1
            for attribute, named in zip(attributes, self.categorical, strict=True)
        ]
        self.linear = nn.Linear(latent, max(1, sum(self.widths)))

    def forward(self, z: Tensor) -> list[Tensor]:
        """For each attribute, its logits (clips, values) or its code (clips, 1)."""
        return list(self.linear(z)[:, : sum(self.widths)].float().split(self.widths, 1))

    def predictions(self, z: Tensor) -> list[Tensor]:
        """For each attribute, its probabilities (..., values) or its code (..., 1)."""
        return [
            output.softmax(-1) if named else output
            for output, named in zip(self(z), self.categorical, strict=True)
        ]

    def of_scale(self, at: int) -> tuple[Array, float]:
        """The weights (latent,) and bias that read the ordered or numeric attribute `at`."""
        row = sum(self.widths[:at])
        return self.linear.weight[row].detach().numpy(), float(self.linear.bias[row].detach())

    def loss(self, z: Tensor, codes: Tensor) -> Tensor:
        """Against `codes` (clips, attributes), in which blank labels are NaN and cost nothing."""
        total = 0 * self.linear(z).float().sum()
        for at, output in enumerate(self(z)):
            known, wanted = codes[:, at].isfinite(), codes[:, at].nan_to_num()
            if self.categorical[at]:
                costs = functional.cross_entropy(
                    output, wanted.long(), reduction="none", label_smoothing=0.05
                )
            else:
                costs = _SCALE_WEIGHT * (output[:, 0] - wanted) ** 2
            total = total + (costs * known).sum() / known.sum().clamp(min=1)
        return total

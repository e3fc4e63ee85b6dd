"""What the encoder is shown of a clip, so that it reads a stranger's file as it does its own."""

import numpy as np
import torch
from torch import Tensor, nn

from modiffae.body.human.anatomy import OPTIONAL, PARTS, POINTS, places
from modiffae.features.dct import DctFeatures
from modiffae.features.descriptors import ARM_POINTS
from modiffae.model.compact import join_tensors, on_each_axis

# Points that files lack together, and the chance that they are hidden.
_ABSENT = (
    (OPTIONAL[1:], 0.15),
    (places("pelvis front"), 0.1),
    (places("chest front"), 0.1),
    (places("? hand, ? thumb"), 0.1),
    (places("? heel"), 0.05),
    (places("? heel, ? toe"), 0.05),
    (places("face"), 0.1),
    (PARTS["head"], 0.15),
    ((*PARTS["head"], *PARTS["arms"], *places("chest, chest front, neck")), 0.07),
    ([at for arm in ARM_POINTS.values() for at in arm], 0.2),
    *((arm, 0.05) for arm in ARM_POINTS.values()),
)
EXCHANGED = 0.1  # the chance that arms which do not carry the movement are another clip's
SKELETON = 0.15  # standard deviation of a short link's direction between systems
JITTER = 0.015  # the most that a camera's noise adds to a link's direction, in each term
_SHORT = places("pelvis front, chest front, head, face, ? shoulder, ? heel, ? toe")


class Masking(nn.Module):
    """Of the human body: limbs hidden or exchanged, other skeletons' joints, a camera's noise."""

    patterns: Tensor  # (patterns, points)
    chances: Tensor  # (patterns,)
    offsets: Tensor  # (points, 1)
    reach: Tensor  # (points, 3)

    def __init__(self, dct: DctFeatures) -> None:
        super().__init__()
        self.dct, every = dct, np.arange(len(POINTS))
        tensors = {
            "patterns": np.array([np.isin(every, points) for points, _ in _ABSENT]),
            "chances": np.array([chance for _, chance in _ABSENT]),
            "offsets": (SKELETON * np.isin(every, _SHORT) * dct.pose.reach)[:, None],
            "reach": dct.pose.reach[:, None].repeat(3, 1),
        }
        for name, values in tensors.items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32), persistent=False)

    def forward(self, vectors: Tensor, carrying: Tensor) -> tuple[Tensor, Tensor]:
        """Disturbed `vectors` (clips, width), and the points to hide (clips, points). Arm points
        that are `carrying` (clips, points) the movement stay in view."""
        count, device, links = len(vectors), vectors.device, self.dct.links(vectors)
        drawn = (torch.rand(count, len(self.chances), device=device) < self.chances).float()
        allowed = carrying.float() @ self.patterns.T == 0
        hidden = (drawn * allowed) @ self.patterns > 0
        arms = self.patterns[-2:].sum(0) > 0
        exchanged = (
            (torch.rand(count, 1, device=device) < EXCHANGED)
            & arms
            & ~carrying.any(1, keepdim=True)
        )
        links = torch.where(on_each_axis(torch, exchanged), links.roll(1, 0), links)
        # Neighbouring clips share their noise, which is far cheaper and teaches the same.
        noise = torch.randn(16, *links.shape[1:], device=device)
        noise = noise.index_select(0, torch.arange(count, device=device) % 16)
        links = links + JITTER * torch.rand(count, 1, 1, 1, device=device) * self.reach * noise
        links[:, 0] += self.offsets * torch.randn_like(links[:, 0])
        return join_tensors(torch, links, self.dct.duration(vectors)), hidden

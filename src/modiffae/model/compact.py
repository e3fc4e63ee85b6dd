"""The default recipe's networks: small MLPs on the principal components of DCT features."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modiffae.body.body import Body
from modiffae.data.attributes import Attribute
from modiffae.features.clip import Clip
from modiffae.features.dct import DctFeatures
from modiffae.model.autoencoder import Autoencoder, Features

_NOISE_WAVES = 8
_ACTIVITY_TERMS = 8
_LINK_NOISE = 0.02  # a change of direction that is mere noise
_INPUT_NOISE = 0.4
_HIGHEST_SIGMA = 60.0


def join_tensors(links: Tensor, duration: Tensor) -> Tensor:
    """`DctFeatures.join` for tensors (clips, terms, points, 3) and (clips,)."""
    return torch.cat([links.flatten(1), duration[:, None]], 1)


class Block(nn.Module):
    """A residual MLP whose layer norm is shifted and scaled by the condition."""

    def __init__(self, width: int, condition: int) -> None:
        super().__init__()
        self.modulation = nn.Linear(condition, 2 * width)
        self.first, self.second = nn.Linear(width, width), nn.Linear(width, width)
        nn.init.zeros_(self.second.weight)

    def forward(self, hidden: Tensor, condition: Tensor) -> Tensor:
        shift, scale = self.modulation(condition).chunk(2, -1)
        normal = functional.layer_norm(hidden, hidden.shape[-1:])
        return hidden + self.second(functional.silu(self.first(shift.addcmul(normal, 1 + scale))))


class CompactAutoencoder(Autoencoder):
    recipe = "default"
    centre: Tensor  # (width,)
    axes: Tensor  # (components, width): orthonormal
    reach: Tensor  # (points * 3,): each link's weight in the features
    unit: Tensor  # metres that a feature of 1 stands for
    spread: Tensor  # (components,): standard deviations, in that unit

    def __init__(self, body: Body, attributes: Sequence[Attribute], config: Mapping[str, Any]):
        super().__init__(body, attributes, config)
        components, width, latent = config["components"], config["width"], config["latent"]
        self.dct = DctFeatures(body.pose, config["terms"], config.get("cyclic", False))
        self.register_buffer("centre", torch.zeros(self.dct.width))
        self.register_buffer("axes", torch.zeros(components, self.dct.width))
        self.register_buffer("reach", torch.tensor(body.pose.reach.repeat(3), dtype=torch.float32))
        self.register_buffer("unit", torch.ones(()))
        self.register_buffer("spread", torch.ones(components))
        self.encoder = nn.Sequential(
            nn.Linear(3 * body.size + components, width),
            nn.SiLU(),
            nn.Linear(width, width),
            nn.SiLU(),
            nn.Linear(width, latent),
        )
        self.condition = nn.Linear(latent + 2 * _NOISE_WAVES, width // 2)
        self.entry = nn.Linear(components + latent, width)
        self.blocks = nn.ModuleList(Block(width, width // 2) for _ in range(config["blocks"]))
        self.exit = nn.Linear(width, components)

    def project(self, vectors: Tensor) -> Tensor:
        """The principal components (clips, components) of DCT features (clips, width)."""
        return functional.linear(vectors - self.centre, self.axes) / self.unit

    def lift(self, change: Tensor) -> Tensor:
        """The change of DCT features that a `change` of principal components stands for."""
        return change * self.unit @ self.axes

    def observe(self, vectors: Tensor, hidden: Tensor) -> Features:
        """What the encoder gets of `vectors`: the links to `hidden` (clips, points) are masked."""
        return Features(self.project(self._replaced(vectors, hidden, self.centre[None])))

    def fill(self, vectors: Tensor, hidden: Tensor, z: Tensor) -> Tensor:
        """`vectors` with the decoder's idea of the links to `hidden` (clips, points)."""
        if not hidden.any():
            return vectors
        blank = Features(vectors.new_zeros(len(z), len(self.spread)))
        imagined = self.centre + self.lift(self.denoise(blank, _HIGHEST_SIGMA, z))
        return self._replaced(vectors, hidden, imagined)

    def _replaced(self, vectors: Tensor, hidden: Tensor, others: Tensor) -> Tensor:
        dct = self.dct
        links = torch.where(hidden[:, None, :, None], dct.links(others), dct.links(vectors))
        return join_tensors(links, dct.duration(vectors))

    def features(self, clips: Sequence[Clip]) -> Features:
        vectors = np.array([self.dct.of(clip) for clip in clips], np.float32)
        hidden = np.array([~clip.seen for clip in clips])
        return self.observe(
            *(torch.from_numpy(each).to(self.centre.device) for each in (vectors, hidden))
        )

    def render(self, features: Features, like: Sequence[Clip]) -> list[Clip]:
        vectors, pose = (self.centre + self.lift(features.values)).cpu().numpy(), self.body.pose
        clips = []
        for vector, model in zip(vectors, like, strict=True):
            seconds = self.dct.seconds(vector)
            frames = len(model.points) if model.cyclic else max(2, round(seconds * model.rate))
            anatomy = pose.anatomy(*pose.split(model.points)).mean(0)
            points = pose.embody(self.dct.directions(vector, frames), anatomy)
            rate = frames / seconds if model.cyclic else model.rate
            clips.append(replace(model, points=points, rate=rate))
        return clips

    def encode(self, features: Features) -> Tensor:
        seen = torch.cat([self._activity(features.values), features.values / self.spread**0.25], 1)
        if self.training:
            seen = seen + _INPUT_NOISE * torch.randn_like(seen)
        z = self.encoder(seen)
        return functional.layer_norm(z, z.shape[-1:])

    def _activity(self, values: Tensor) -> Tensor:
        """(clips, points * 3): the log of how much each link moves along each axis.

        A fault shows as movement where there should be none, in whichever direction and phase.
        """
        centre, axes = (
            self.dct.movement(each)[..., : _ACTIVITY_TERMS - 1, :, :]
            for each in (self.centre, self.axes)
        )
        terms = (centre.flatten() + values @ axes.flatten(1) * self.unit).float()
        squares = terms.view(len(values), -1, len(self.reach)).square().sum(1) / self.reach**2
        return 1.5 * (squares + _LINK_NOISE**2).log() + 7.5  # about 0 for a link that sways

    def denoise(self, noisy: Features, sigma: Tensor | float, z: Tensor) -> Tensor:
        sigma = torch.as_tensor(sigma, device=z.device).expand(len(z))[:, None]
        phases = sigma.log() * torch.arange(1, _NOISE_WAVES + 1, device=z.device) / _NOISE_WAVES
        condition = functional.silu(self.condition(torch.cat([z, phases.sin(), phases.cos()], 1)))
        scaled = noisy.values * (self.spread**2 + sigma**2).rsqrt()
        hidden = self.entry(torch.cat([scaled, z], 1))
        for block in self.blocks:
            hidden = block(hidden, condition)
        return self.exit(hidden) * self.spread

    def sigmas(self, steps: int | None = None) -> list[float]:
        return [float(sigma) for sigma in np.geomspace(_HIGHEST_SIGMA, 0.2, steps or 32)]

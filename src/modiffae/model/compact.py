"""The default recipe's networks: small MLPs on the principal components of a clip's spectrum."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modiffae.body.body import Body
from modiffae.body.placement import Clip
from modiffae.data.attributes import Attribute
from modiffae.model.autoencoder import Autoencoder, Features
from modiffae.model.spectrum import directions_of, seconds_of, to_spectrum

_NOISE_WAVES = 8
_ACTIVITY_TERMS = 8
_STILL = 0.02  # a change of direction that is mere noise
_INPUT_NOISE = 0.4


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
    centre: Tensor  # (spectrum,)
    axes: Tensor  # (components, spectrum): orthonormal
    reach: Tensor  # (points * 3,): each link's weight in the spectrum
    unit: Tensor  # metres that a feature of 1 stands for
    spread: Tensor  # (components,): standard deviations, in that unit

    def __init__(self, body: Body, attributes: Sequence[Attribute], config: Mapping[str, Any]):
        super().__init__(body, attributes, config)
        components, width, latent = config["components"], config["width"], config["latent"]
        spectrum = config["terms"] * body.size * 3 + 1
        self.register_buffer("centre", torch.zeros(spectrum))
        self.register_buffer("axes", torch.zeros(components, spectrum))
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

    def project(self, spectra: Tensor) -> Tensor:
        """Features (clips, components) of `spectra` (clips, spectrum)."""
        return functional.linear(spectra - self.centre, self.axes) / self.unit

    def lift(self, change: Tensor) -> Tensor:
        """The change of spectrum that a `change` of features stands for."""
        return change * self.unit @ self.axes

    def spectrum(self, clip: Clip) -> np.ndarray:
        directions, _ = self.body.pose.split(clip.points)
        return to_spectrum(self.body, directions, clip.seconds, self.config["terms"])

    def features(self, clips: Sequence[Clip]) -> Features:
        spectra = np.array([self.spectrum(clip) for clip in clips], np.float32)
        return Features(self.project(torch.from_numpy(spectra).to(self.centre.device)))

    def render(self, features: Features, like: Sequence[Clip]) -> list[Clip]:
        spectra, pose = (self.centre + self.lift(features.values)).cpu().numpy(), self.body.pose
        clips = []
        for spectrum, model in zip(spectra, like, strict=True):
            frames = max(2, round(seconds_of(spectrum) * model.rate))
            anatomy = pose.anatomy(*pose.split(model.points)).mean(0)
            points = pose.embody(directions_of(self.body, spectrum, frames), anatomy)
            clips.append(Clip(points, model.rate))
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
        width = len(self.reach)
        slow = slice(width, min(_ACTIVITY_TERMS, self.config["terms"]) * width)
        terms = (self.centre[slow] + values @ self.axes[:, slow] * self.unit).float()
        squares = terms.view(len(values), -1, width).square().sum(1) / self.reach**2
        return 1.5 * (squares + _STILL**2).log() + 7.5  # about 0 for a link that sways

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
        return [float(sigma) for sigma in np.geomspace(60, 0.2, steps or 32)]

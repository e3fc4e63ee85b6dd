"""What both recipes' networks offer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from modiffae.body.body import Body
from modiffae.data.attributes import Attribute
from modiffae.features.clip import Clip
from modiffae.model.diffusion import ddim
from modiffae.model.heads import Heads
from modiffae.model.layers import Layers, Tensor
from modiffae.motion import Array

PAPER_RECIPE = "paper"  # named here, as its own modules import PyTorch


class Features(NamedTuple):
    values: Tensor  # (clips, ...)
    mask: Tensor | None = None  # (clips, frames): False in padding, where a recipe pads


class Autoencoder(ABC):
    """A semantic encoder, a diffusion decoder conditioned on its z, and linear heads on z."""

    recipe: ClassVar[str]

    def __init__(
        self, body: Body, attributes: Sequence[Attribute], config: Mapping[str, Any], layers: Layers
    ) -> None:
        """`config` holds the sizes, as JSON; "latent" is that of z."""
        self.body, self.config, self.layers = body, dict(config), layers
        self.heads = Heads(attributes, config["latent"], layers)

    @classmethod
    @abstractmethod
    def trained(
        cls,
        body: Body,
        attributes: Sequence[Attribute],
        config: Mapping[str, Any],
        weights: Mapping[str, Array],
    ) -> Self:
        """For inference. Sizes are checked against `weights` before they take any memory."""

    @abstractmethod
    def features(self, clips: Sequence[Clip]) -> Features:
        """The clips as the networks take them."""

    @abstractmethod
    def render(self, features: Features, like: Sequence[Clip]) -> list[Clip]:
        """The inverse of `features`, with the anatomy and frame rate of the clips in `like`."""

    @abstractmethod
    def encode(self, features: Features) -> Tensor:
        """The semantic embedding z (clips, latent)."""

    @abstractmethod
    def denoise(self, noisy: Features, sigma: Tensor | float, z: Tensor) -> Tensor:
        """The clean values behind `noisy` = clean + sigma·ε; `sigma` is (clips,) or one for all."""

    @abstractmethod
    def sigmas(self, steps: int | None = None) -> list[float]:
        """Noise levels from the highest to the lowest above 0; by default, the recipe's own."""

    def read(self, clips: Sequence[Clip]) -> tuple[Array, list[Array]]:
        """z (clips, latent), and the heads' predictions from it."""
        z = self.encode(self.features(clips))
        predictions = self.heads.predictions(z)
        return np.asarray(z), [np.asarray(each).astype(float) for each in predictions]

    def invert(self, features: Features, z: Tensor, steps: int | None = None) -> Features:
        """The stochastic embedding x_T, scaled to about unit variance."""
        sigmas = self.sigmas(steps)[::-1]
        noisy = self._follow(features, z, sigmas)
        return Features(noisy / (1 + sigmas[-1] ** 2) ** 0.5, features.mask)

    def decode(self, stochastic: Features, z: Tensor, steps: int | None = None) -> Features:
        """The clips of both embeddings."""
        sigmas = self.sigmas(steps)
        noisy = Features(stochastic.values * (1 + sigmas[0] ** 2) ** 0.5, stochastic.mask)
        return Features(self._follow(noisy, z, [*sigmas, 0.0]), stochastic.mask)

    def _follow(self, start: Features, z: Tensor, sigmas: Sequence[float]) -> Tensor:
        return ddim(
            lambda x, sigma: self.denoise(Features(x, start.mask), sigma, z), start.values, sigmas
        )

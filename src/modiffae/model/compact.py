"""The default recipe's networks: small MLPs on the principal components of DCT features."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any, Self

import numpy as np

from modiffae.body.body import Body
from modiffae.data.attributes import Attribute
from modiffae.features.clip import Clip
from modiffae.features.dct import DctFeatures
from modiffae.model.autoencoder import Autoencoder, Features
from modiffae.model.layers import Layers, Tensor
from modiffae.model.numpy_layers import NumpyLayers
from modiffae.motion import Array

_NOISE_WAVES = 8
_ACTIVITY_TERMS = 8
_LINK_NOISE = 0.02  # a change of direction that is mere noise
_INPUT_NOISE = 0.4
_HIGHEST_SIGMA = 60.0


def join_tensors(xp: ModuleType, links: Tensor, duration: Tensor) -> Tensor:
    """`DctFeatures.join` in the library `xp`, for (clips, terms, points, 3) and (clips,)."""
    return xp.concatenate([links.reshape(len(links), -1), duration[:, None]], 1)


def on_each_axis(xp: ModuleType, values: Tensor) -> Tensor:
    """`values` (clips, points) as (clips, 1, points, 3), to go with the links of all terms.

    They are copied, as broadcasting along so short a last axis is several times slower.
    """
    return xp.stack([values] * 3, -1)[:, None]


class Block:
    """A residual MLP whose layer norm is shifted and scaled by the condition."""

    def __init__(self, layers: Layers, name: str, width: int, condition: int) -> None:
        self.layers, self.width = layers, width
        self.modulation = layers.linear(f"{name}.modulation", condition, 2 * width)
        self.first = layers.linear(f"{name}.first", width, width)
        self.second = layers.linear(f"{name}.second", width, width, zeros=True)

    def __call__(self, hidden: Tensor, condition: Tensor) -> Tensor:
        layers, modulation = self.layers, self.modulation(condition)
        shift, scale = modulation[:, : self.width], modulation[:, self.width :]
        modulated = layers.multiply_add(layers.layer_norm(hidden), 1 + scale, shift)
        return hidden + self.second(layers.silu(self.first(modulated)))


class CompactAutoencoder(Autoencoder):
    recipe = "default"
    centre: Tensor  # (width,)
    axes: Tensor  # (components, width): orthonormal
    reach: Tensor  # (points * 3,): each link's weight in the features
    unit: Tensor  # metres that a feature of 1 stands for
    spread: Tensor  # (components,): standard deviations, in that unit

    def __init__(
        self, body: Body, attributes: Sequence[Attribute], config: Mapping[str, Any], layers: Layers
    ) -> None:
        super().__init__(body, attributes, config, layers)
        components, width, latent = config["components"], config["width"], config["latent"]
        self.dct = DctFeatures(body.pose, config["terms"], config.get("cyclic", False))
        self.centre = layers.constant("centre", np.broadcast_to(0, self.dct.width))
        self.axes = layers.constant("axes", np.broadcast_to(0, (components, self.dct.width)))
        self.reach = layers.constant("reach", body.pose.reach.repeat(3))
        self.unit = layers.constant("unit", np.ones(()))
        self.spread = layers.constant("spread", np.broadcast_to(1, components))
        self.encoder = (
            layers.linear("encoder.0", 3 * body.size + components, width),
            layers.linear("encoder.2", width, width),
            layers.linear("encoder.4", width, latent),
        )
        self.condition = layers.linear("condition", latent + 2 * _NOISE_WAVES, width // 2)
        self.entry = layers.linear("entry", components + latent, width)
        self.blocks = [
            Block(layers, f"blocks.{at}", width, width // 2) for at in range(config["blocks"])
        ]
        self.exit = layers.linear("exit", width, components)

    @classmethod
    def trained(
        cls,
        body: Body,
        attributes: Sequence[Attribute],
        config: Mapping[str, Any],
        weights: Mapping[str, Array],
    ) -> Self:
        return cls(body, attributes, config, NumpyLayers(weights))

    def project(self, vectors: Tensor) -> Tensor:
        """The principal components (clips, components) of DCT features (clips, width)."""
        return self.layers.matmul(vectors - self.centre, self.axes.T) / self.unit

    def lift(self, change: Tensor) -> Tensor:
        """The change of DCT features that a `change` of principal components stands for."""
        return self.layers.matmul(change * self.unit, self.axes)

    def observe(self, vectors: Tensor, hidden: Tensor) -> Features:
        """What the encoder gets of `vectors`: the links to `hidden` (clips, points) are masked."""
        return Features(self.project(self._replaced(vectors, hidden, self.centre[None])))

    def fill(self, vectors: Tensor, hidden: Tensor, z: Tensor) -> Tensor:
        """`vectors` with the decoder's idea of the links to `hidden` (clips, points)."""
        if not hidden.any():
            return vectors
        blank = Features(self.layers.float32(np.zeros((len(z), len(self.spread)))))
        imagined = self.centre + self.lift(self.denoise(blank, _HIGHEST_SIGMA, z))
        return self._replaced(vectors, hidden, imagined)

    def _replaced(self, vectors: Tensor, hidden: Tensor, others: Tensor) -> Tensor:
        """Without a branch on `hidden`, so that a training step compiles as one graph."""
        dct, xp = self.dct, self.layers.xp
        links = xp.where(on_each_axis(xp, hidden), dct.links(others), dct.links(vectors))
        return join_tensors(xp, links, dct.duration(vectors))

    def features(self, clips: Sequence[Clip]) -> Features:
        vectors = np.array([self.dct.of(clip) for clip in clips], np.float32)
        hidden = np.array([~clip.seen for clip in clips])
        return self.observe(self.layers.float32(vectors), self.layers.xp.asarray(hidden))

    def render(self, features: Features, like: Sequence[Clip]) -> list[Clip]:
        vectors, pose = np.asarray(self.centre + self.lift(features.values)), self.body.pose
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
        layers, values = self.layers, features.values
        seen = layers.xp.concatenate([self._activity(values), values / self.spread**0.25], 1)
        first, second, last = self.encoder
        hidden = layers.silu(first(layers.noisy(seen, _INPUT_NOISE)))
        return layers.layer_norm(last(layers.silu(second(hidden))))

    def _activity(self, values: Tensor) -> Tensor:
        """(clips, points * 3): the log of how much each link moves along each axis.

        A fault shows as movement where there should be none, in whichever direction and phase.
        """
        centre, axes = (
            self.dct.movement(each)[..., : _ACTIVITY_TERMS - 1, :, :]
            for each in (self.centre, self.axes)
        )
        terms = (
            centre.reshape(-1) + self.layers.matmul(values, axes.reshape(len(axes), -1)) * self.unit
        )
        terms = self.layers.float32(terms).reshape(len(values), -1, len(self.reach))
        squares = (terms**2).sum(1) / self.reach**2
        return 1.5 * self.layers.xp.log(squares + _LINK_NOISE**2) + 7.5  # about 0 if a link sways

    def denoise(self, noisy: Features, sigma: Tensor | float, z: Tensor) -> Tensor:
        layers, xp = self.layers, self.layers.xp
        sigmas = xp.broadcast_to(layers.float32(sigma), (len(z),))[:, None]
        waves = xp.arange(1, _NOISE_WAVES + 1, dtype=xp.float32, device=z.device)
        phases = xp.log(sigmas) * waves / _NOISE_WAVES
        condition = self.condition(xp.concatenate([z, xp.sin(phases), xp.cos(phases)], 1))
        condition = layers.silu(condition)
        scaled = noisy.values * (self.spread**2 + sigmas**2) ** -0.5
        hidden = self.entry(xp.concatenate([scaled, z], 1))
        for block in self.blocks:
            hidden = block(hidden, condition)
        return self.exit(hidden) * self.spread

    def sigmas(self, steps: int | None = None) -> list[float]:
        return [float(sigma) for sigma in np.geomspace(_HIGHEST_SIGMA, 0.2, steps or 32)]

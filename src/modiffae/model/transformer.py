"""The paper's networks (section 7): two transformers with one token for each frame."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from modiffae.body.body import Body
from modiffae.body.timing import resample
from modiffae.data.attributes import Attribute
from modiffae.features.clip import Clip
from modiffae.features.paper_pose import PaperPose
from modiffae.model.autoencoder import PAPER_RECIPE, Autoencoder, Features
from modiffae.model.cosine_schedule import cosine_sigmas, cosine_time
from modiffae.model.sigmoid_heads import SigmoidHeads
from modiffae.model.torch_layers import TorchLayers
from modiffae.motion import Array

PUBLISHED_SIZES = {
    "width": 512,  # of z too; the feed-forward layers have twice as many units
    "layers": 8,  # in each network
    "heads": 4,
    "dropout_percent": 10,
    "rate": 25,  # frames a second
    "frames": 100,  # that every clip is padded to
    "diffusion_steps": 1000,
}
_TIME_SCALE = 1000  # the last timestep as the decoder sees it, for a schedule of any length


def sinusoids(places: Tensor, width: int) -> Tensor:
    """(..., width): sines and cosines of `places` (...), at wavelengths from 2π to 10,000·2π."""
    rates = torch.exp(torch.arange(0, width, 2, device=places.device) * -math.log(10_000) / width)
    phases = places[..., None] * rates
    return torch.cat([phases.sin(), phases.cos()], -1)[..., :width]


class Transformer(nn.Module):
    """Attention over tokens that know their place, and never to padding."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        width, dropout = config["width"], config["dropout_percent"] / 100
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, config["heads"], 2 * width, dropout, "gelu", batch_first=True
            )
            for _ in range(config["layers"])
        )

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """`tokens` (clips, tokens, width); `mask` (clips, tokens) is False in padding."""
        places = torch.arange(tokens.shape[1], device=tokens.device)
        tokens = self.dropout(tokens + sinusoids(places, tokens.shape[2]))
        for layer in self.layers:
            tokens = layer(tokens, src_key_padding_mask=~mask)
        return tokens


class PaperAutoencoder(Autoencoder):
    """Features are (clips, frames, pose width), with zeros in the padding."""

    recipe = PAPER_RECIPE
    heads: SigmoidHeads
    layers: TorchLayers

    def __init__(self, body: Body, attributes: Sequence[Attribute], config: Mapping[str, Any]):
        width, layers = config["width"], TorchLayers()
        super().__init__(body, attributes, {**config, "latent": width}, layers)
        self.heads = SigmoidHeads(attributes, width, layers)
        self.pose = PaperPose.of(body)
        encoder = {"entry": nn.Linear(self.pose.width, width), "transformer": Transformer(config)}
        decoder = {
            "time": nn.Sequential(nn.Linear(width, width), nn.SiLU(), nn.Linear(width, width)),
            "entry": nn.Linear(self.pose.width, width),
            "transformer": Transformer(config),
            "exit": nn.Linear(width, self.pose.width),
        }
        self.encoder = layers.add("encoder", nn.ModuleDict(encoder))
        self.decoder = layers.add("decoder", nn.ModuleDict(decoder))

    @classmethod
    def trained(
        cls,
        body: Body,
        attributes: Sequence[Attribute],
        config: Mapping[str, Any],
        weights: Mapping[str, Array],
    ) -> Self:
        with torch.device("meta"):
            network = cls(body, attributes, config)
        network.layers.take(weights)
        return network

    def frames_of(self, clip: Clip) -> int:
        """How many tokens `clip` fills. One that is too long is sped up to fit, not cut."""
        return int(min(max(2, round(clip.seconds * self.config["rate"])), self.config["frames"]))

    def padded(self, tracks: Array) -> Array:
        """`tracks` (frames of a clip, ...) followed by zeros."""
        missing = self.config["frames"] - len(tracks)
        return np.concatenate([tracks, np.zeros((missing, *tracks.shape[1:]))])

    def values_of(self, clip: Clip) -> Array:
        """(frames, pose width)."""
        markers = self.pose.markers(resample(clip.points, self.frames_of(clip)))
        return self.padded(self.pose.features(markers).numpy())

    def mask_of(self, clip: Clip) -> Array:
        """(frames,)."""
        return np.asarray(np.arange(self.config["frames"]) < self.frames_of(clip))

    def lengths_of(self, clip: Clip) -> Array:
        """(links,) in metres: the anatomy, which never passes through the networks."""
        return self.pose.lengths(self.pose.markers(clip.points)).mean(0).numpy()

    def features(self, clips: Sequence[Clip]) -> Features:
        values = np.array([self.values_of(clip) for clip in clips], np.float32)
        mask = np.array([self.mask_of(clip) for clip in clips])
        return Features(*(torch.from_numpy(a).to(self.heads.centre.device) for a in (values, mask)))

    def render(self, features: Features, like: Sequence[Clip]) -> list[Clip]:
        """The features hold no duration, so each clip lasts as long as its model in `like`."""
        lengths = torch.tensor(np.array([self.lengths_of(clip) for clip in like]))
        markers = self.pose.positions(features.values.detach().cpu().double(), lengths[:, None])
        tracks, masks = markers.numpy()[:, :, self.pose.points], _mask(features).cpu().numpy()
        return [
            replace(model, points=resample(points[mask], len(model.points)))
            for points, mask, model in zip(tracks, masks, like, strict=True)
        ]

    def encode(self, features: Features) -> Tensor:
        mask = _mask(features)
        tokens = self.encoder["transformer"](self.encoder["entry"](features.values), mask)
        return tokens.masked_fill(~mask[..., None], -math.inf).amax(1)

    def denoise(self, noisy: Features, sigma: Tensor | float, z: Tensor) -> Tensor:
        decoder, mask = self.decoder, _mask(noisy)
        sigma = torch.as_tensor(sigma, device=z.device).expand(len(z))
        time = decoder["time"](sinusoids(_TIME_SCALE * cosine_time(sigma), z.shape[1]))
        x_t = noisy.values * (1 + sigma**2).rsqrt()[:, None, None]
        tokens = torch.cat([(time + z)[:, None], decoder["entry"](x_t)], 1)
        tokens = decoder["transformer"](tokens, nn.functional.pad(mask, (1, 0), value=True))
        return decoder["exit"](tokens[:, 1:]) * mask[..., None]

    def sigmas(self, steps: int | None = None) -> list[float]:
        """Fewer `steps` are spread evenly over those that were trained."""
        levels = cosine_sigmas(self.config["diffusion_steps"])[::-1]
        count = min(steps or len(levels), len(levels))
        return list(levels[np.linspace(0, len(levels) - 1, count).round().astype(int)].tolist())


def _mask(features: Features) -> Tensor:
    if features.mask is None:
        return torch.ones_like(features.values[..., 0], dtype=torch.bool)
    return features.mask

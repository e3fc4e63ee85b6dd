"""The paper's recipe: an autoencoder that never sees a label, then a linear layer on its z."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from modiffae.body.timing import resample
from modiffae.errors import ModiffaeError
from modiffae.features.clip import Clip
from modiffae.features.contacts import foot_contacts
from modiffae.model.autoencoder import Autoencoder, Features
from modiffae.model.sigmoid_heads import SigmoidHeads
from modiffae.model.transformer import PUBLISHED_SIZES, PaperAutoencoder
from modiffae.motion import Array
from modiffae.training.corpus import evenly
from modiffae.training.examples import Examples
from modiffae.training.paper_losses import paper_losses
from modiffae.training.recipe import Recipe, resized
from modiffae.training.summary import embed

# A short run of small networks needs far higher learning rates than the published ones.
SIZES = {**PUBLISHED_SIZES, "batch": 64, "learning_rate_multiple": 1}
LEARNING_RATES = {"decoder": 1e-4, "encoder": 1e-5}
_HEAD_SAMPLE = 20_000  # clips, so that memory stays bounded
_HEAD_DECAY = 1e-3  # without it, the weights for separable labels grow without end


class PaperRecipe(Recipe):
    body = "own"
    steps = 750_000
    network: PaperAutoencoder
    levels: Tensor  # (diffusion steps,): σ

    @classmethod
    def fresh(cls, examples: Examples, sizes: Mapping[str, int]) -> "PaperRecipe":
        return cls(examples, sizes)

    def __init__(self, examples: Examples, sizes: Mapping[str, int]) -> None:
        config = resized(SIZES, sizes)
        _check(config)
        network = PaperAutoencoder(examples.body, examples.attributes, config)
        network.heads.linear.requires_grad_(False)
        super().__init__(network, examples)
        self.batch_size = config["batch"]
        self.register_buffer("levels", torch.tensor(network.sigmas()), persistent=False)
        frames, pose = config["frames"], network.pose
        self.data = [
            torch.from_numpy(examples.cached(f"paper-{name}-{config['rate']}", shape, convert))
            for name, shape, convert in (
                ("values", (frames, pose.width), network.values_of),
                ("mask", (frames,), network.mask_of),
                ("lengths", (len(pose.ends),), network.lengths_of),
                ("positions", (frames, len(pose.parents), 3), self._positions),
                ("contacts", (frames, len(pose.parents)), self._contacts),
            )
        ]

    def forward(self, *batch: Tensor) -> Tensor:
        clean, filled, lengths, positions, contacts = batch
        network, mask = self.network, filled > 0
        z = network.encode(Features(clean, mask))
        sigma = self.levels[torch.randint(len(self.levels), (len(clean),), device=clean.device)]
        noisy = clean + sigma[:, None, None] * torch.randn_like(clean)
        predicted = network.denoise(Features(noisy, mask), sigma, z).float()
        # Half precision would round positions to several millimetres.
        with torch.autocast(clean.device.type, enabled=False):
            rebuilt = network.pose.positions(predicted, lengths[:, None])
            return paper_losses(clean, predicted, positions, rebuilt, contacts, mask).total()

    def optimizer(self) -> torch.optim.Optimizer:
        multiple = self.network.config["learning_rate_multiple"]
        groups = [
            {"params": self.layers.get_submodule(name).parameters(), "lr": multiple * rate}
            for name, rate in LEARNING_RATES.items()
        ]
        return torch.optim.AdamW(groups, fused=True)

    def finish(self) -> Autoencoder:
        self.layers.cpu().eval().requires_grad_(False)
        sample = evenly(len(self.examples), _HEAD_SAMPLE)
        z = torch.from_numpy(embed(self.network, self.examples, sample))
        fit_heads(self.network.heads, z, torch.from_numpy(self.examples.codes[sample]).float())
        return super().finish()

    def _positions(self, clip: Clip) -> Array:
        """JP(x₀), (frames, markers, 3): the clip with its link lengths frozen."""
        network = self.network
        values, lengths = map(torch.from_numpy, (network.values_of(clip), network.lengths_of(clip)))
        return network.pose.positions(values, lengths).numpy()

    def _contacts(self, clip: Clip) -> Array:
        """(frames, markers): 1 where a foot marker is down in this frame and the next."""
        network, body = self.network, self.examples.body
        down = np.zeros((network.frames_of(clip), len(network.pose.parents)), bool)
        if body.feet:
            firmness = resample(foot_contacts(body, clip.points, clip.rate), len(down))
            down[:, [network.pose.points[foot] for foot in body.feet]] = firmness > 0.5
        return network.padded(down[:-1] & down[1:])


def fit_heads(heads: SigmoidHeads, z: Tensor, codes: Tensor) -> None:
    """To the frozen `z` (clips, latent) and `codes` (clips, attributes). The problem is convex, so
    it is solved on all clips at once."""
    heads.centre.copy_(z.mean(0))
    heads.spread.copy_(z.std(0, correction=0).clamp(min=1e-4))
    parameters = list(heads.linear.parameters())
    for parameter in parameters:
        torch.nn.init.zeros_(parameter.requires_grad_())
    optimizer = torch.optim.LBFGS(parameters, max_iter=300, line_search_fn="strong_wolfe")

    def cost() -> Tensor:
        optimizer.zero_grad()
        loss = heads.loss(z, codes) + _HEAD_DECAY * heads.linear.weight.square().sum()
        loss.backward()
        return loss

    optimizer.step(cost)


def _check(config: Mapping[str, int]) -> None:
    if config["width"] % config["heads"]:
        raise ModiffaeError(f"width={config['width']} is not a multiple of heads={config['heads']}")
    if config["dropout_percent"] >= 100:
        raise ModiffaeError("dropout_percent must be below 100")
    for name in ("frames", "diffusion_steps"):
        if config[name] < 2:
            raise ModiffaeError(f"{name} must be at least 2")

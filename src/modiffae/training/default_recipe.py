"""The default recipe: compact networks, much noise, a supervised z and made-up people."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.body.pose import reconstruct
from modiffae.body.timing import dct, idct, resample
from modiffae.features.clip import Clip
from modiffae.features.contacts import foot_contacts
from modiffae.features.dct import STRIDE_TERMS
from modiffae.features.descriptors import ARM_POINTS
from modiffae.model.autoencoder import Features
from modiffae.model.compact import CompactAutoencoder
from modiffae.model.heads import Heads
from modiffae.model.statistics import FeatureStatistics
from modiffae.model.torch_layers import TorchLayers
from modiffae.motion import Array
from modiffae.training.augmentation import Augmentation
from modiffae.training.corpus import evenly
from modiffae.training.examples import Examples
from modiffae.training.masking import Masking
from modiffae.training.recipe import Recipe, resized
from modiffae.training.shrinkage import fit_statistics

SIZES = {"components": 256, "width": 384, "latent": 96, "blocks": 3}
LOG_SIGMA = (1.2, 1.6)  # mean and standard deviation: far more noise than images need
Z_NOISE = 0.1
WEIGHTS = {"position": 1.0, "velocity": 0.3, "foot": 1.0, "heads": 0.1}
_SCALE_WEIGHT = 40.0  # makes an error of a sixth of a scale cost as much as a coin toss
_STEPS = (2500, 20_000)  # the fewest and the most
_STEPS_PER_CLIP = 1.5
_FOOT_MOMENTS = 16
_DETAIL_LOST = 0.008  # metres that the cosine terms may leave out, on average
_PRINCIPAL_SAMPLE = 12_000  # clips, for the usual number of components or more


class DefaultRecipe(Recipe):
    body = "human"
    batch_size = 256
    network: CompactAutoencoder
    geometry: Tensor  # (components, components): the simple, position and velocity losses in one
    foot_steps: Tensor  # (components + 1, moments * feet * 3): features and 1, to foot velocity

    @classmethod
    def fresh(cls, examples: Examples, sizes: Mapping[str, int]) -> "DefaultRecipe":
        config = resized({**SIZES, "terms": choose_terms(examples), "batch": cls.batch_size}, sizes)
        batch_size = config.pop("batch")
        config |= {"cyclic": True} if examples.corpus.strides else {}
        most = most_components(examples.body, config["terms"])
        config["components"] = min(config["components"], most)
        network = CompactAutoencoder(examples.body, examples.attributes, config, TorchLayers())
        recipe = cls(examples, network, 0)
        recipe.batch_size = batch_size
        return recipe

    def __init__(self, examples: Examples, network: CompactAutoencoder, known: int) -> None:
        """The first `known` principal components of `network` stay; the rest are found."""
        body = examples.body
        super().__init__(network, examples)
        self.steps = int(np.clip(_STEPS_PER_CLIP * len(examples), *_STEPS))
        self.augment = Augmentation(body, network.dct)
        self.mask = Masking(network.dct) if body.is_human else None
        contacts = examples.cached(
            "contacts", (_FOOT_MOMENTS, max(1, len(body.feet))), lambda clip: _contacts(body, clip)
        )
        combinations, groups = examples.labels, examples.groups
        sizes = np.bincount(groups)
        gentle = np.isfinite(examples.codes[:, ~combinations.categorical]).any(1)
        gentle |= (combinations.seen[groups] < 0).any(1)
        self.data = [
            torch.from_numpy(each)
            for each in (
                examples.vectors(network.dct),
                np.array([~examples.clip(at).seen for at in range(len(examples))]),
                _carrying_arms(examples),
                contacts,
                examples.codes.astype(np.float32),
                gentle,
                np.column_stack([(np.cumsum(sizes) - sizes)[groups], sizes[groups]]),
                np.argsort(groups, kind="stable"),
            )
        ]
        self._find_components(known)
        self._fit_geometry()

    def draw(self, count: int) -> list[Tensor]:
        vectors, absent, carrying, contacts, codes, gentle, ranges, by_group = self.data
        chosen = torch.randint(len(vectors), (count,), device=vectors.device)
        first, size = ranges[chosen].T
        partners = by_group[first + torch.randint_like(first, 2**30) % size]
        own = (gentle, absent, carrying, contacts, codes)
        pair = (vectors.index_select(0, rows) for rows in (chosen, partners))  # quicker than [rows]
        return [*pair, *(each[chosen] for each in own)]

    def _views(self, *batch: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """A made-up clip's features, those that the encoder is shown, and the points it is not."""
        vectors, partners, gentle, absent, carrying = batch
        clean = self.augment(vectors, partners, gentle)
        shown, hidden = self.mask(clean, carrying) if self.mask else (clean, absent)
        return clean, shown, hidden | absent

    def forward(self, *batch: Tensor) -> Tensor:
        *clips, contacts, codes = batch
        network, count = self.network, len(codes)
        with torch.autocast(codes.device.type, enabled=False):
            vectors, shown, hidden = self._views(*clips)
            clean = network.project(vectors)
        # The decoder must give back the whole clip, so it learns to fill in what was hidden.
        z = network.encode(network.observe(shown, hidden) if self.mask else Features(clean)).float()
        z = z + Z_NOISE * torch.randn_like(z)
        sigma = (LOG_SIGMA[0] + LOG_SIGMA[1] * torch.randn(count, device=z.device)).exp()
        noisy = clean + sigma[:, None] * torch.randn_like(clean)
        predicted = network.denoise(Features(noisy), sigma, z).float()
        error = predicted - clean
        steps = (predicted @ self.foot_steps[:-1] + self.foot_steps[-1]).view(*contacts.shape, 3)
        return (
            (error @ self.geometry * error).mean()
            + WEIGHTS["foot"] * (steps.square().sum(-1) * contacts).mean() / clean.shape[1]
            + WEIGHTS["heads"] * heads_loss(network.heads, z, codes)
        )

    def statistics(self, sample: Array, names_movement: Array) -> tuple[FeatureStatistics, ...]:
        return fit_statistics(self.examples, self.network.dct, sample, names_movement)

    def optimizer(self) -> torch.optim.Optimizer:
        learnt = [each for each in self.parameters() if each.requires_grad]
        return torch.optim.AdamW(learnt, 2e-3, (0.9, 0.98), weight_decay=0.05, fused=True)

    def learning_rate_factor(self, progress: float) -> float:
        return (1 + math.cos(math.pi * progress)) / 2

    def _find_components(self, known: int) -> None:
        network, count = self.network, len(self.network.spread) - known
        clips = _PRINCIPAL_SAMPLE * min(1, len(network.spread) / SIZES["components"])
        batches = (self.draw(500)[:3] for _ in range(math.ceil(clips / 500)))
        sample = torch.cat([self.augment(*batch) for batch in batches])
        if not known:
            network.centre.copy_(sample.mean(0))
        sample -= network.centre
        sample -= sample @ network.axes[:known].T @ network.axes[:known]
        _, singular, axes = torch.svd_lowrank(sample, min(count + 32, sample.shape[1]), niter=3)
        spread = singular[:count] / len(sample) ** 0.5
        if not known:
            network.unit.copy_(spread.square().mean().sqrt())
        network.axes[known:] = axes.T[:count]
        network.spread[known:] = (spread / network.unit).clamp(min=0.01)

    def _fit_geometry(self) -> None:
        """Positions are linear in the features, so the geometric losses are quadratic forms."""
        network, body = self.network, self.examples.body
        terms = network.config["terms"]
        vectors = torch.cat([network.axes, network.centre[None] / network.unit])
        directions = network.dct.links(vectors).numpy() / body.pose.reach[:, None]
        positions = reconstruct(body.chain.paths, directions, body.pose.usual_lengths)
        moved = positions[:-1] / np.sqrt(body.size)
        sped = moved * (np.arange(terms) / 4)[:, None, None]
        geometry = np.eye(len(moved))
        for name, each in (("position", moved), ("velocity", sped)):
            flat = each.reshape(len(each), -1)
            geometry += WEIGHTS[name] * flat @ flat.T
        feet = positions[:, :, list(body.feet) or [0]].reshape(len(vectors), terms, -1)
        steps = (
            np.diff(
                network.dct.basis(4 * terms)[
                    np.linspace(0, 4 * terms - 1, _FOOT_MOMENTS + 1).astype(int)
                ],
                axis=0,
            )
            @ feet
        )
        for name, values in (("geometry", geometry), ("foot_steps", steps.reshape(len(steps), -1))):
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32), persistent=False)


def heads_loss(heads: Heads, z: Tensor, codes: Tensor) -> Tensor:
    """Against `codes` (clips, attributes), in which blank labels are NaN and cost nothing."""
    total = 0 * heads.linear(z).float().sum()
    for at, output in enumerate(heads(z)):
        known, wanted = codes[:, at].isfinite(), codes[:, at].nan_to_num()
        if heads.categorical[at]:
            costs = functional.cross_entropy(
                output, wanted.long(), reduction="none", label_smoothing=0.05
            )
        else:
            costs = _SCALE_WEIGHT * (output[:, 0] - wanted) ** 2
        total = total + (costs * known).sum() / known.sum().clamp(min=1)
    return total


def most_components(body: Body, terms: int) -> int:
    return terms * body.size * 3 // 2


def choose_terms(examples: Examples) -> int:
    """Enough cosine terms for the movements: few for slow ones, more for kicks."""
    if examples.corpus.strides:
        return STRIDE_TERMS
    clips = [examples.clip(index).points for index in evenly(len(examples), 100)]
    for terms in (16, 20, 24, 28):
        lost = [length(clip - idct(dct(clip, terms), len(clip))).mean() for clip in clips]
        if np.quantile(lost, 0.8) < _DETAIL_LOST:
            return terms
    return 32


def _carrying_arms(examples: Examples) -> Array:
    """(examples, points): the elbows and wrists of the arms that carry each one's movement."""
    carrying = np.zeros((len(examples), examples.body.size), bool)
    # Gait laboratories often record no arms.
    for name in () if examples.corpus.strides else examples.carriers.keys() & ARM_POINTS:
        carrying[:, ARM_POINTS[name][:2]] = examples.carriers[name][examples.groups, None]
    return carrying


def _contacts(body: Body, clip: Clip) -> np.ndarray:
    """(moments, feet): how firmly each foot stands between evenly spaced moments."""
    if not body.feet or clip.cyclic:  # seen from its route, no foot of a stride stands still
        return np.zeros((_FOOT_MOMENTS, max(1, len(body.feet))))
    down = resample(foot_contacts(body, clip.points, clip.rate), _FOOT_MOMENTS + 1).clip(0, 1)
    return np.asarray(np.minimum(down[1:], down[:-1]))

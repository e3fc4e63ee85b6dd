"""Adapting a trained model to a few new clips and labels, without forgetting the old ones.

The old training data is not needed: the model rehearses on clips that it generates itself.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from modiffae.data.attributes import Attribute
from modiffae.data.labels import Row
from modiffae.editing.generating import sample_clips
from modiffae.errors import ModiffaeError
from modiffae.features.clip import Clip
from modiffae.model.compact import CompactAutoencoder
from modiffae.model.novelty import NoveltyDetector
from modiffae.model.statistics import FeatureStatistics, ResidualShrinkage
from modiffae.model.torch_layers import TorchLayers
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.training.corpus import shows_walks, survey
from modiffae.training.default_recipe import DefaultRecipe, most_components
from modiffae.training.examples import Examples
from modiffae.training.novelty import extend

STEPS = 1200
_REHEARSED = 16  # pairs of clips for each combination
_NEW_COMPONENTS = 32  # for what the old ones cannot show of the new clips


def check_same_kind(base: Trained, table: Path, rows: Sequence[Row], rate: float | None) -> None:
    """A model knows either strides or repetitions, and cannot be taught the other."""
    sample = survey(rows, rate)
    if base.walks == shows_walks(base.body, sample):
        return
    found, known = ("not ", "only") if base.walks else ("", "repetitions, not")
    raise ModiffaeError(
        f"{table}: most of its clips are {found}walks or runs, and the model to fine-tune knows "
        f"{known} strides; train a new model, without --from"
    )


def with_rehearsal(recorded: Examples, base: Trained, seed: int) -> Examples:
    """The new clips, and generated ones for each combination of labels that `base` knows."""
    random, combinations = np.random.default_rng(seed), base.labels
    codes = np.repeat(combinations.usual, _REHEARSED, 0)
    scales = ~combinations.categorical
    codes[:, scales] = np.clip(
        codes[:, scales] + random.normal(0, 0.2, codes[:, scales].shape), 0, 1
    )
    poses = np.stack([base.body.reference] * 2)
    like = Clip(poses, base.mean_body.rate, None, base.statistics[0].sensor, cyclic=base.walks)
    # Opposite draws, so that the mean of each combination stays where it was.
    clips = sample_clips(base, codes, like, random, opposites=True)
    people = recorded.people.max() + 1 + np.arange(len(clips)) % _REHEARSED
    return replace(
        recorded,
        clips=np.arange(len(recorded) + len(clips)),
        mirrored=np.zeros(len(recorded) + len(clips), bool),
        codes=np.vstack(
            [recorded.codes, *[_recode(codes, base.attributes, recorded.attributes)] * 2]
        ),
        performers=np.append(recorded.performers, people),
        people=np.append(recorded.people, people),
        one_sided=np.zeros(len(recorded) + len(clips), bool),
        rehearsed=clips,
    )


def _recode(codes: Array, old: Sequence[Attribute], new: Sequence[Attribute]) -> Array:
    recoded = np.full((len(codes), len(new)), np.nan)
    for at, column in _shared(old, new):
        for row in np.flatnonzero(np.isfinite(codes[:, at])):
            recoded[row, column] = new[column].code(old[at].label(codes[row, at]))
    return recoded


def _shared(old: Sequence[Attribute], new: Sequence[Attribute]) -> list[tuple[int, int]]:
    """The places in both lists of the attributes that they share."""
    names = [one.name for one in new]
    return [(at, names.index(one.name)) for at, one in enumerate(old) if one.name in names]


@torch.no_grad()
def continuing_recipe(examples: Examples, base: Trained) -> DefaultRecipe:
    """A recipe whose network starts as that of `base`, with room for new movements and labels."""
    old, known = base.network, base.network.config["components"]
    most = most_components(base.body, old.config["terms"])
    config = {**old.config, "components": min(known + _NEW_COMPONENTS, most)}
    network = CompactAutoencoder(base.body, examples.attributes, config, layers := TorchLayers())
    weights = {name: torch.tensor(each) for name, each in old.layers.arrays().items()}
    fresh = layers.state_dict()
    for name in fresh.keys() - {"heads.linear.weight", "heads.linear.bias"}:
        fresh[name].zero_()[tuple(map(slice, weights[name].shape))] = weights[name]
    # The decoder takes the components and then z, whose columns have moved.
    entry = fresh["entry.weight"]
    entry[:, known:] = 0
    entry[:, config["components"] :] = weights["entry.weight"][:, known:]
    for at, column in _shared(base.attributes, examples.attributes):
        was, now, width = (
            sum(old.heads.widths[:at]),
            sum(network.heads.widths[:column]),
            old.heads.widths[at],
        )
        for name in ("heads.linear.weight", "heads.linear.bias"):
            fresh[name][now : now + width] = weights[name][was : was + width]
    recipe = DefaultRecipe(examples, network, known)
    recipe.steps = STEPS
    return recipe


def inherit(model: Trained, base: Trained, examples: Examples, sample: Array) -> Trained:
    """`model` with what only real people could teach `base`: how far new ones may differ."""
    real = sample[examples.clips[sample] < len(examples.corpus.rows)]
    novelty = model.novelty
    if isinstance(novelty, NoveltyDetector) and isinstance(base.novelty, NoveltyDetector):
        novelty = extend(base.novelty, novelty, examples, real)
    shortest, longest = zip(base.templates.seconds, model.templates.seconds, strict=True)
    templates = replace(
        model.templates,
        seconds=(min(shortest), max(longest)),
        from_takes=base.templates.from_takes or model.templates.from_takes,
    )
    return replace(
        model,
        novelty=novelty,
        speeds={**base.speeds, **model.speeds},
        templates=templates,
        statistics=tuple(_with_weights_of(base, model, each) for each in model.statistics),
    )


def _with_weights_of(base: Trained, model: Trained, own: FeatureStatistics) -> FeatureStatistics:
    old = next(
        (each for each in base.statistics if each.sensor == own.sensor), base.statistics[0]
    ).shrinkage
    alike = model.labels.members(_recode(base.labels.usual, base.attributes, model.attributes)).T
    shares = np.where(alike.any(1, keepdims=True), alike, True).astype(float)
    shares /= shares.sum(1, keepdims=True)
    new = own.shrinkage
    links, duration, about_rest = new.links.copy(), new.duration.copy(), new.about_rest.copy()
    for at, column in _shared(base.attributes, model.attributes):
        links[column] = np.tensordot(shares, old.links[at], 1)
        duration[column], about_rest[column] = shares @ old.duration[at], old.about_rest[at]
    saturation = np.maximum(new.saturation, old.saturation.mean(0))
    return replace(own, shrinkage=ResidualShrinkage(links, duration, about_rest, saturation))

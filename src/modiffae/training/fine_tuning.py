"""Adapting a trained model to a few new clips and labels, without forgetting the old ones.

The old training data is not needed: the model rehearses on clips that it generates itself.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from modiffae.body.placement import Clip
from modiffae.data.attributes import Attribute, name_key
from modiffae.data.labels import LabelTable
from modiffae.editing.generating import sample_clips
from modiffae.errors import ModiffaeError
from modiffae.model.atlas import sketch
from modiffae.model.compact import CompactAutoencoder
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.training.charting import extend
from modiffae.training.default_recipe import DefaultRecipe, most_components
from modiffae.training.examples import Examples

STEPS = 1200
_REHEARSED = 16  # pairs of clips for each combination
_NEW_COMPONENTS = 32  # for what the old ones cannot show of the new clips


def merge_labels(base: Trained, table: LabelTable) -> LabelTable:
    """`table` with the model's attributes and spellings, and then its own new ones."""
    merged = {name_key(one.name): one for one in base.public_attributes}
    for own in table.attributes:
        old = merged.get(name_key(own.name))
        merged[name_key(own.name)] = _merge(old, own, table) if old else own
    names = {one.name: merged[name_key(one.name)].name for one in table.attributes}
    rows = (
        replace(row, labels={names[name]: label for name, label in row.labels.items()})
        for row in table.rows
    )
    return replace(table, attributes=tuple(merged.values()), rows=tuple(rows))


def _merge(old: Attribute, own: Attribute, table: LabelTable) -> Attribute:
    known = {name_key(value) for value in old.values}
    new = tuple(value for value in own.values if name_key(value) not in known)
    if old.kind == own.kind == "numeric":
        return replace(old, low=min(old.low, own.low), high=max(old.high, own.high))
    if "numeric" not in (old.kind, own.kind):
        if old.kind == "categorical" or not new:
            return replace(old, values=old.values + new)
        if own.kind == "ordered" and known <= {name_key(value) for value in own.values}:
            return replace(own, name=old.name)
    raise ModiffaeError(
        f"{table.path}: its column {own.name} does not fit the model's {old.kind} attribute of "
        "that name; rename it, or give the whole scale with --order"
    )


def with_rehearsal(recorded: Examples, base: Trained, seed: int) -> Examples:
    """The new clips, and generated ones for each combination of labels that `base` knows."""
    random, combinations = np.random.default_rng(seed), base.guide.combinations
    codes = np.repeat(combinations.usual, _REHEARSED, 0)
    scales = ~combinations.categorical
    codes[:, scales] = np.clip(
        codes[:, scales] + random.normal(0, 0.2, codes[:, scales].shape), 0, 1
    )
    like = Clip(np.stack([base.body.reference] * 2), base.stand_in.rate)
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
    network = CompactAutoencoder(base.body, examples.attributes, config)
    weights, fresh = old.state_dict(), network.state_dict()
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
    combinations, carry_over = model.guide.combinations, model.guide.carry_over
    assert carry_over and base.guide.carry_over
    old = base.guide.combinations
    alike = combinations.members(_recode(old.usual, base.attributes, model.attributes)).T
    weights = np.where(alike.any(1, keepdims=True), alike, True)
    shares = carry_over.shares.copy()
    for at, column in _shared(base.attributes, model.attributes):
        shares[column] = (
            weights @ base.guide.carry_over.shares[at].astype(float) / weights.sum(1)[:, None]
        )
    real = sample[examples.clips[sample] < len(examples.corpus.rows)]
    sketches = np.array([sketch(model.body, examples.clip(at)) for at in real])
    return replace(
        model,
        atlas=extend(base.atlas, model.atlas, sketches, combinations.members(examples.codes[real])),
        guide=replace(model.guide, carry_over=replace(carry_over, shares=shares)),
    )

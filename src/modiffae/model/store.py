"""A model on disk: `model.json` and the safetensors file that it names. Neither holds code."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from modiffae.data.attributes import Attribute
from modiffae.data.seen import Seen
from modiffae.extras import needing_extra
from modiffae.files import write_atomically
from modiffae.model.autoencoder import PAPER_RECIPE, Autoencoder
from modiffae.model.compact import CompactAutoencoder
from modiffae.model.description import (
    BODY_CLASSES,
    DESCRIPTION,
    FORMAT_VERSION,
    model_files,
    opened,
    weights_name,
)
from modiffae.model.novelty import NoveltyDetector, PartNovelty
from modiffae.model.records import pack, unpack
from modiffae.model.regression import LabelRegression
from modiffae.model.statistics import (
    FeatureStatistics,
    LatentPrior,
    ResidualShrinkage,
    StrideLengths,
)
from modiffae.model.stride_novelty import StrideNovelty
from modiffae.model.trained import Trained
from modiffae.model.validation import Finding, Measure, Validation
from modiffae.motion import Array, Joint, Motion, Rig
from modiffae.segments.repetitions import Templates

_OPTIONAL = ("validation", "speeds", "stride_lengths")  # an older model lacks them
_RECORDS = (
    *("body", "names_movement", "labels", "prior", "statistics"),
    *("novelty", "templates", "durations", "mean_body", *_OPTIONAL),
)
_CLASSES = (
    *BODY_CLASSES,
    *(LabelRegression, LatentPrior, FeatureStatistics, ResidualShrinkage, StrideLengths),
    *(NoveltyDetector, PartNovelty, StrideNovelty, Templates, Motion, Rig, Joint),
    *(Validation, Finding, Measure),
)


def save_model(model: Trained, folder: Path) -> None:
    """The weights get a new name and the description is replaced last, so that a model already
    in `folder` stays whole until the new one is."""
    arrays: dict[str, Array] = {
        # Matrices are nearly all of the file, which half precision halves.
        f"network.{name}": np.asarray(each, np.float16 if each.ndim > 1 else None, order="C")
        for name, each in model.network.layers.arrays().items()
    }
    records = {name: pack(getattr(model, name), name, arrays) for name in _RECORDS}
    del records["mean_body"]["fields"]["source_frames"]  # only edits have it, and no model format
    content = save(arrays)
    weights = weights_name(content)
    description = {
        "format_version": FORMAT_VERSION,
        "recipe": model.network.recipe,
        "attributes": [one.to_json() for one in model.attributes],
        "training": model.training,
        "network": model.network.config,
        "weights": weights,
        **records,
        "seen": model.seen.to_json(),
    }
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in description.items())
    write_atomically(folder / weights, content, durable=True)
    write_atomically(folder / DESCRIPTION, "{\n" + ",\n".join(lines) + "\n}\n", durable=True)
    for path in model_files(folder):
        if path.name not in (DESCRIPTION, weights):
            with suppress(OSError):
                path.unlink()


def load_model(folder: Path) -> Trained:
    with opened(folder) as (description, arrays):
        return _build(folder, description, arrays)


def _build(folder: Path, description: dict[str, Any], arrays: dict[str, Array]) -> Trained:
    stored = [name for name in _RECORDS if name in description or name not in _OPTIONAL]
    records = {name: unpack(description[name], arrays, _CLASSES) for name in stored}
    attributes = tuple(Attribute.from_json(one) for one in description["attributes"])
    weights = {
        name.removeprefix("network."): each
        for name, each in arrays.items()
        if name.startswith("network.")
    }
    kind = _kind_of_network(folder, description["recipe"])
    network = kind.trained(records["body"], attributes, description["network"], weights)
    if unused := weights.keys() - network.layers.arrays().keys():
        raise ValueError(f"the network has no {min(unused)}")
    training, seen = description["training"], Seen.from_json(description["seen"])
    return Trained(attributes=attributes, network=network, training=training, seen=seen, **records)


def _kind_of_network(folder: Path, recipe: str) -> type[Autoencoder]:
    if recipe == CompactAutoencoder.recipe:
        return CompactAutoencoder
    if recipe != PAPER_RECIPE:
        raise ValueError(f"there is no recipe {recipe!r}")
    with needing_extra("train", f"{folder}: a model of the paper's recipe"):
        from modiffae.model.transformer import PaperAutoencoder

    return PaperAutoencoder

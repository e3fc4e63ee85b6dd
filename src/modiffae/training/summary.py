"""What is measured once the networks are trained: the guide, and figures for the user."""

from typing import Any

import numpy as np
import torch

from modiffae.body.geometry import length
from modiffae.editing.reading import read_clips
from modiffae.model.autoencoder import Autoencoder
from modiffae.model.combinations import Combinations
from modiffae.model.compact import CompactAutoencoder
from modiffae.model.guide import Guide
from modiffae.model.trained import Trained
from modiffae.motion import Array
from modiffae.training.corpus import Corpus, evenly
from modiffae.training.examples import Examples, codes_of
from modiffae.training.variation import fit_carry_over

_BATCH = 64


@torch.no_grad()
def embed(network: Autoencoder, examples: Examples, sample: Array) -> Array:
    """z (sample, latent) of the examples at the indices `sample`."""
    batches = (sample[first : first + _BATCH] for first in range(0, len(sample), _BATCH))
    features = (network.features([examples.clip(at) for at in batch]) for batch in batches)
    return torch.cat([network.encode(each) for each in features]).float().cpu().numpy()


def make_guide(
    network: Autoencoder, examples: Examples, combinations: Combinations, sample: Array
) -> Guide:
    z, codes = embed(network, examples, sample), examples.codes[sample]
    effects = combinations.fit(codes, z)
    around = z - combinations.rows(codes) @ effects
    variances, axes = np.linalg.eigh(around.T @ around / len(z))
    carry_over = None
    if isinstance(network, CompactAutoencoder):
        spectra = examples.cached("spectra", (len(network.centre),), network.spectrum)[sample]
        performers = examples.performers[sample]
        carry_over = fit_carry_over(examples.body, combinations, spectra, codes, performers)
    scatter = (axes * np.sqrt(variances.clip(0))).T.astype(np.float32)
    return Guide(combinations, effects, scatter, carry_over)


def chain_error(corpus: Corpus) -> float:
    """Millimetres by which points move if each clip's anatomy is held constant."""
    pose, errors = corpus.body.pose, []
    for clip in map(corpus.clip, evenly(len(corpus.rows), 200)):
        directions, lengths = pose.split(clip.points)
        rebuilt = pose.embody(directions, pose.anatomy(directions, lengths).mean(0))
        errors.append(length(rebuilt - clip.points).mean())
    return 1000 * float(np.mean(errors))


def validate(model: Trained, corpus: Corpus) -> dict[str, Any]:
    """How well the heads read the clips of `corpus`: unweighted recall, or mean absolute error."""
    sample = evenly(len(corpus.rows), 2000)
    batches = np.array_split(sample, 1 + len(sample) // _BATCH)
    read = [
        one for batch in batches for one in read_clips(model, [corpus.clip(at) for at in batch])
    ]
    attributes = model.public_attributes
    truth = codes_of([corpus.rows[at] for at in sample], attributes)
    figures: dict[str, dict[str, float]] = {"recall": {}, "error": {}}
    for at, attribute in enumerate(attributes):
        known = np.isfinite(truth[:, at])
        said, right = np.array([one.codes[at] for one in read])[known], truth[known, at]
        if known.any() and attribute.kind == "categorical":
            recalls = [np.mean(said[right == value] == value) for value in set(right)]
            figures["recall"][attribute.name] = round(float(np.mean(recalls)), 3)
        elif known.any():
            figures["error"][attribute.name] = round(float(np.abs(said - right).mean()), 3)
    return {
        "performers": sorted({row.performer for row in corpus.rows}),
        "clips": len(sample),
        "unfamiliar": round(float(np.mean([bool(one.doubt) for one in read])), 3),
        **figures,
    }

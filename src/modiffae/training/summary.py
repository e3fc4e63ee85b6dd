"""What is measured once the networks are trained: the rest of the model, and figures."""

import numpy as np

from modiffae.body.geometry import length
from modiffae.model.autoencoder import Autoencoder
from modiffae.model.statistics import LatentPrior
from modiffae.motion import Array
from modiffae.segments.postures import about_mean, movement_of
from modiffae.training.corpus import Corpus, evenly
from modiffae.training.examples import Examples

_BATCH = 64


def embed(network: Autoencoder, examples: Examples, sample: Array) -> Array:
    """z (sample, latent) of the examples at the indices `sample`."""
    batches = (sample[first : first + _BATCH] for first in range(0, len(sample), _BATCH))
    return np.vstack([network.read([examples.clip(at) for at in batch])[0] for batch in batches])


def fit_prior(network: Autoencoder, examples: Examples, sample: Array) -> LatentPrior:
    z, codes = embed(network, examples, sample), examples.codes[sample]
    effects = examples.labels.fit(codes, z)
    around = z - examples.labels.design_matrix(codes) @ effects
    variances, axes = np.linalg.eigh(around.T @ around / len(z))
    return LatentPrior(effects, (axes * np.sqrt(variances.clip(0))).T.astype(np.float32))


def names_movement(examples: Examples, sample: Array) -> Array:
    """(attributes,): the categorical ones whose values lie further apart than two performances of
    one value do. Those say which movement it is; the others say how it is done."""
    if examples.corpus.strides:  # every gait is a movement of its own
        return examples.labels.categorical
    labels, clips = examples.labels, examples.keyframes[sample].reshape(len(sample), -1)
    if examples.corpus.from_takes:
        # People who are on the move start each repetition in another stance and heading.
        moved = [movement_of(examples.body, examples.clip(at).points) for at in sample]
        clips = about_mean(np.array(moved))
    members = labels.members(examples.codes[sample])
    means = members.T @ clips / members.sum(0)[:, None]
    within = 2 * ((clips - members @ means) ** 2).sum(1).mean()
    differs, naming = labels.seen[:, None] != labels.seen, np.zeros(len(labels.counts), bool)
    for column, at in enumerate(np.flatnonzero(labels.categorical)):
        others = differs.sum(-1) - differs[..., column]
        fewest = others[differs[..., column]].min(initial=len(labels.counts))
        first, second = np.nonzero(differs[..., column] & (others == fewest))
        naming[at] = len(first) and ((means[first] - means[second]) ** 2).sum(1).mean() > within
    return naming


def chain_error(corpus: Corpus) -> float:
    """Millimetres by which points move if each clip's anatomy is held constant."""
    pose, errors = corpus.body.pose, []
    for clip in map(corpus.clip, evenly(len(corpus.rows), 200)):
        directions, lengths = pose.split(clip.points)
        rebuilt = pose.embody(directions, pose.anatomy(directions, lengths).mean(0))
        errors.append(length(rebuilt - clip.points).mean())
    return 1000 * float(np.mean(errors))

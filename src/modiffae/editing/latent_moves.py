"""Which way to move z, and how far: until the re-encoded result reads as asked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from modiffae.editing.reading import Read
from modiffae.model.autoencoder import Features
from modiffae.model.compact import CompactAutoencoder
from modiffae.model.diffusion import decode_difference
from modiffae.model.trained import Trained
from modiffae.motion import Array

SIGMAS = (60.0, 8.0)
CANDIDATES = np.array([0.6, 1.0, 1.8])  # multiples of the move that the labels' means suggest
# How far past the target's mean to go, in standard deviations among clips. Of two values, further
# is surer; among many, it only leads away from one of them.
MARGIN_OF_TWO, MARGIN_OF_MANY = 0.7, 0.4
KEPT_MOVEMENT = np.array([1.0, 0.75, 0.5, 0.25, 0.0])  # of a clip's own, tried in this order
_FIRMLY_KEPT = 0.4
SURE = 0.85


class Move(NamedTuple):
    """All but `goal` are (clips, latent)."""

    direction: Array
    gauge: Array  # `gauge`·z rises by about 1 over one `direction`
    goal: Array  # (clips,): what `gauge`·z is to become


def move_to_category(
    model: Trained, spectra: Array, reads: Sequence[Read], targets: Array
) -> Array:
    """`spectra` in the categories of `targets` (clips, attributes), NaN where none is set."""
    guide, codes = model.guide, np.array([read.codes for read in reads])
    asked = np.isfinite(targets) & guide.combinations.categorical
    wanted, source = np.where(asked, targets, codes), codes.copy()
    # A clip that already reads as its target is moved away from the runner-up, if it is nearer
    # to that than the target's clips usually are.
    if (settled := (wanted == codes).all(1)).any():
        outputs = model.network.heads(_tensor(np.array([read.z for read in reads])))
        for at in np.flatnonzero(asked.any(0)):
            ranked = outputs[at].argsort(1, descending=True).numpy()
            source[settled, at] = ranked[settled, min(1, ranked.shape[1] - 1)]
    start, end = guide.mean_z(source), guide.mean_z(wanted)
    gauge = (end - start) / (((end - start) ** 2).sum(1, keepdims=True) + 1e-9)
    of_many = ((source != wanted) & (np.array(guide.combinations.counts) > 2)).any(1)
    margin = np.where(of_many, MARGIN_OF_MANY, MARGIN_OF_TWO)
    goal = (gauge * end).sum(1) + margin * np.linalg.norm(gauge @ guide.scatter.T, axis=1)
    return _search(model, spectra, Move(end - start, gauge, goal), least=0)


def calm(model: Trained, spectra: Array, typical: Array, wanted: Array, firmly: Array) -> Array:
    """`spectra` drawn towards `typical` ones just until they surely read as `wanted`.

    A move between means takes away the usual fault. This takes away a person's own. Clips that
    are to be calmed `firmly` (clips,) keep less of it to begin with.
    """
    kept = np.outer(KEPT_MOVEMENT, np.where(firmly, _FIRMLY_KEPT, 1))[..., None]
    is_posture = np.arange(spectra.shape[1]) < 3 * model.body.size
    options = typical + np.where(is_posture, (1 + kept) / 2, kept) * (spectra - typical)
    outputs = model.network.heads(_encode(model, np.concatenate(options))[1])
    sure = np.ones(options.shape[:2])
    for at in np.flatnonzero(model.guide.combinations.categorical):
        chances = outputs[at].softmax(1).view(*sure.shape, -1).numpy()
        sure = np.minimum(sure, chances[:, np.arange(len(spectra)), wanted[:, at].astype(int)])
    weights = _weights_at(sure / np.minimum(SURE, 0.9 * sure.max(0) + 1e-9))
    return np.asarray((weights[..., None] * options).sum(0))


def move_along_scale(model: Trained, spectra: Array, codes: Array, at: int, goal: Array) -> Array:
    """`spectra` with the ordered or numeric attribute `at` brought to the codes `goal` (clips,)."""
    direction = model.guide.mean_z(codes + np.eye(codes.shape[1])[at]) - model.guide.mean_z(codes)
    weights, bias = model.network.heads.of_scale(at)
    return _search(model, spectra, Move(direction, weights[None], goal - bias), least=-2)


def _search(model: Trained, spectra: Array, move: Move, least: float) -> Array:
    """`spectra` at the goal of `move`, which is taken at `least` that many times over.

    All candidate strengths are decoded and re-encoded in one batch.
    """
    network, (x, z) = _network(model), _encode(model, spectra)
    needed = np.clip(move.goal - (move.gauge * z.numpy()).sum(1), least, 2)
    steps = _tensor((CANDIDATES[:, None] * needed)[..., None] * move.direction)
    changes = decode_difference(
        lambda noisy, sigma, z: network.denoise(Features(noisy), sigma, z),
        x,
        z,
        z + steps,
        SIGMAS,
    )
    again = network.encode(Features((x + changes).flatten(0, 1))).view_as(steps)
    gained = ((again - z).numpy() * move.gauge).sum(-1) / np.where(needed == 0, 1, needed)
    weights = _weights_at(np.vstack([0 * needed, gained]))[1:]
    return np.asarray(
        spectra + network.lift((_tensor(weights)[..., None] * changes).sum(0)).numpy()
    )


def _weights_at(progress: Array) -> Array:
    """(candidates, clips): the blend of the two candidates between which `progress` first comes
    to 1. It is the first candidate if that is there already, and the last if none is."""
    order = np.arange(len(progress))
    rising = np.maximum.accumulate(progress) + 1e-9 * order[:, None]
    places = [np.interp(1, own, order) for own in rising.T]
    return np.asarray(np.maximum(0, 1 - np.abs(order[:, None] - places)))


def _encode(model: Trained, spectra: Array) -> tuple[Tensor, Tensor]:
    x = _network(model).project(_tensor(spectra))
    return x, model.network.encode(Features(x))


def _network(model: Trained) -> CompactAutoencoder:
    assert isinstance(model.network, CompactAutoencoder)
    return model.network


def _tensor(values: Array) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)

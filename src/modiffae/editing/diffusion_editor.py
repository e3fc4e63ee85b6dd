"""The default edit: the linear one, taken on by the decoder until the encoder reads it as asked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from modiffae.editing.direction import Direction
from modiffae.editing.encoding import EncodedClip
from modiffae.editing.linear_editor import LinearEditor
from modiffae.features.clip import NOISY_SENSOR
from modiffae.features.dct import DctFeatures
from modiffae.model.autoencoder import Features
from modiffae.model.compact import CompactAutoencoder
from modiffae.model.diffusion import decode_difference
from modiffae.model.statistics import FeatureStatistics
from modiffae.model.trained import Trained
from modiffae.motion import Array

SIGMAS = (60.0, 8.0)
CANDIDATES = np.array([0.6, 1.0, 1.8])  # multiples of the move that the labels' means suggest
# How far past the target's mean to go, in standard deviations among clips: for how a movement is
# done, where people's own faults overlap, and for which movement it is.
MARGINS = (1.0, 0.4)
SHRINKS = np.array([0.0, 0.25, 0.5, 0.75, 1.0])  # of a clip's own movement, tried in this order
OWN_REST = np.array([0.5, 0.25, 0.0])  # of the change of resting posture that is taken back
SURE = 0.9


class Move(NamedTuple):
    """All but `goal` and `least` are (clips, latent)."""

    direction: Array
    readout: Array  # `readout`·z rises by about 1 over one `direction`
    goal: Array  # (clips,): what `readout`·z is to become
    least: float  # the smallest multiple of `direction` that may be taken


class DiffusionEditor(LinearEditor):
    def refine(
        self,
        model: Trained,
        statistics: FeatureStatistics,
        clips: Sequence[EncodedClip],
        direction: Direction,
        original: Array,
        moved: Array,
    ) -> Array:
        # A speed is measured, so the heads have no say in it.
        network, asked = model.network, np.isfinite(direction.asked) & ~model.is_speed
        assert isinstance(network, CompactAutoencoder)
        # Another movement replaces the parts that were held in an unknown way.
        hidden = np.array([~one.clip.seen for one in clips])
        hidden |= np.array([one.unknown_points for one in clips]) & direction.same_movement[:, None]
        vectors = _single(moved)
        for at in np.flatnonzero(asked.any(0)).tolist():
            z = network.encode(network.observe(vectors, hidden))
            aim = _away_from_rival if model.labels.categorical[at] else _along_scale
            vectors = _search(network, vectors, hidden, z, aim(model, direction.target, at, z))
        if asked[:, model.labels.categorical].any():
            categories = np.where(model.labels.categorical, direction.asked, np.nan)
            typical = model.labels.design_matrix(direction.target) @ statistics.typical
            options = _shrunk_residuals(network.dct, vectors, typical)
            vectors = _first_sure(network, options, hidden, categories)
            # A camera's resting posture is much of what tells forms apart, and a scale's may be.
            steady = (
                clips[0].clip.sensor != NOISY_SENSOR
                and not model.walks
                and not asked[:, ~model.labels.categorical].any()
            )
            if steady and direction.same_movement.any():
                options = _nearer_own_rest(network.dct, vectors, original, direction.same_movement)
                vectors = _first_sure(network, options, hidden, categories)
        refined, features = vectors.astype(float), network.dct
        if not (asked & ~model.labels.categorical).any():
            # The search goes past the mean, which is no reason for the duration to.
            features.duration(refined)[:] = features.duration(moved)
        # The networks make nothing of an unfamiliar clip, or of a gait that they never saw.
        unknown = direction.guessed(model) | [bool(one.rejection_reason) for one in clips]
        return np.where(unknown[:, None], moved, refined)


def _away_from_rival(model: Trained, codes: Array, at: int, z: Array) -> Move:
    """From the category that each clip is next most like, to just past the mean of its own."""
    logits, rivals = model.network.heads(z)[at].copy(), codes.copy()
    logits[range(len(codes)), codes[:, at].astype(int)] = -np.inf
    rivals[:, at] = logits.argmax(1)
    start, end = model.mean_z(rivals), model.mean_z(codes)
    readout = (end - start) / (((end - start) ** 2).sum(1, keepdims=True) + 1e-9)
    margin = MARGINS[int(model.names_movement[at])]
    goal = (readout * end).sum(1) + margin * np.linalg.norm(readout @ model.prior.scatter.T, axis=1)
    return Move(end - start, readout, goal, least=0)


def _along_scale(model: Trained, codes: Array, at: int, z: Array) -> Move:
    slope = model.mean_z(codes + np.eye(codes.shape[1])[at]) - model.mean_z(codes)
    weights, bias = model.network.heads.of_scale(at)
    return Move(slope, weights[None], codes[:, at] - bias, least=-2)


def _search(
    network: CompactAutoencoder, vectors: Array, hidden: Array, z: Array, move: Move
) -> Array:
    """`vectors` (clips, width) at the goal of `move`, without a look at `hidden` (clips, points).

    All candidate strengths are decoded and re-encoded in one batch.
    """
    needed = np.clip(move.goal - (move.readout * z).sum(1), move.least, 2)
    if not needed.any():
        return vectors
    steps = _single((CANDIDATES[:, None] * needed)[..., None] * move.direction)
    changes = network.lift(
        decode_difference(
            lambda noisy, sigma, z: network.denoise(Features(noisy), sigma, z),
            network.project(network.fill(vectors, hidden, z)),
            z,
            z + steps,
            SIGMAS,
        )
    )
    again = _encode_options(network, vectors + changes, hidden)
    gained = ((again.reshape(steps.shape) - z) * move.readout).sum(-1)
    weights = _weights_at(np.vstack([0 * needed, gained / np.where(needed == 0, 1, needed)]))[1:]
    return vectors + (_single(weights)[..., None] * changes).sum(0)


def _shrunk_residuals(dct: DctFeatures, vectors: Array, typical: Array) -> Array:
    """(options, clips, width): `vectors` with their movement drawn ever nearer the `typical` one.
    A move between means takes away the usual fault; this takes away a person's own."""
    residuals = vectors - typical
    dct.posture(residuals)[:] -= dct.rest(residuals)
    return vectors - _single(SHRINKS[:, None, None] * residuals)


def _nearer_own_rest(
    dct: DctFeatures, vectors: Array, original: Array, same_movement: Array
) -> Array:
    """(options, clips, width): `vectors` with ever less of the `original` resting posture back. It
    is mostly the person's own, but some labels are about nothing else."""
    change = vectors - original
    back = np.zeros_like(change)
    dct.posture(back)[same_movement] = dct.rest(change)[same_movement]
    return vectors - _single(OWN_REST[:, None, None] * back)


def _first_sure(network: CompactAutoencoder, options: Array, hidden: Array, asked: Array) -> Array:
    """Along `options` (options, clips, width), where the heads are first sure of the categories
    `asked` (clips, attributes)."""
    sure = _sureness(network, options[:1], hidden, asked)
    if sure.min() >= SURE:
        return np.asarray(options[0])
    sure = np.concatenate([sure, _sureness(network, options[1:], hidden, asked)])
    weights = _weights_at(sure / np.minimum(SURE, 0.9 * sure.max(0) + 1e-9))
    return (_single(weights)[..., None] * options).sum(0)


def _sureness(network: CompactAutoencoder, options: Array, hidden: Array, asked: Array) -> Array:
    """(options, clips): the lowest of the chances that the heads give the categories `asked`."""
    z = _encode_options(network, options, hidden)
    sure = np.ones(options.shape[:2])
    for chances, codes in zip(network.heads.predictions(z), asked.T, strict=True):
        if np.isfinite(codes).all():
            sure = np.minimum(
                sure, chances.reshape(*sure.shape, -1)[:, range(len(codes)), codes.astype(int)]
            )
    return sure


def _weights_at(progress: Array) -> Array:
    """(candidates, clips): the blend of the two candidates between which `progress` first comes
    to 1. It is the first candidate if that is there already, and the last if none is."""
    order = np.arange(len(progress))
    rising = np.maximum.accumulate(progress) + 1e-9 * order[:, None]
    places = [np.interp(1, own, order) for own in rising.T]
    return np.asarray(np.maximum(0, 1 - np.abs(order[:, None] - places)))


def _encode_options(network: CompactAutoencoder, options: Array, hidden: Array) -> Array:
    """z (options * clips, latent) of `options` (options, clips, width)."""
    vectors = options.reshape(-1, options.shape[-1])
    return network.encode(network.observe(vectors, np.tile(hidden, (len(options), 1))))


def _single(values: Array) -> Array:
    """The networks' precision. One array in double would make them all so, and slow."""
    return values.astype(np.float32)

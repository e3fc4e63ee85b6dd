"""The default edit: move z between the means of labels, and decode only the difference."""

from collections.abc import Sequence

import numpy as np
import torch

from modiffae.body.placement import Clip
from modiffae.body.timing import from_terms, resample, to_terms
from modiffae.editing.reading import Read
from modiffae.model.autoencoder import Features
from modiffae.model.compact import CompactAutoencoder
from modiffae.model.diffusion import decode_difference
from modiffae.model.spectrum import directions_of, seconds_of, to_spectrum
from modiffae.model.trained import Trained
from modiffae.motion import Array

SIGMAS = (60.0, 8.0)
CANDIDATES = np.array([0.6, 1.0, 1.8])  # multiples of the move that the labels' means suggest
# How far past the target's mean to go, in standard deviations among clips. Of two values, further
# is surer; among many, it only leads away from one of them.
MARGIN_OF_TWO, MARGIN_OF_MANY = 1.2, 0.4
_RETIMING = (0.25, 4.0)  # the most that a duration may be multiplied by


@torch.inference_mode()
def edit_by_difference(
    model: Trained, reads: Sequence[Read], targets: Array, strength: float, keep_timing: bool
) -> list[Clip]:
    """Edit each clip towards its row of `targets` (clips, attributes), NaN where none is set."""
    network, body, guide = model.network, model.body, model.guide
    assert isinstance(network, CompactAutoencoder) and guide.carry_over
    terms = network.config["terms"]
    poses = [body.pose.split(read.clip.points) for read in reads]
    original = np.array(
        [
            to_spectrum(body, pose[0], read.clip.seconds, terms)
            for pose, read in zip(poses, reads, strict=True)
        ]
    )
    codes = np.array([read.codes for read in reads])
    categorical = guide.combinations.categorical
    wanted = np.where(np.isfinite(targets) & categorical, targets, codes)
    shares = guide.carry_over.shares[:, guide.combinations.nearest(codes)].astype(float)
    shares = np.where((wanted != codes).T[..., None], shares, 1).min(0)

    # The networks make nothing of an unfamiliar clip: it gets the change that the usual one would.
    rows, wanted_rows = (guide.combinations.rows(each) for each in (codes, wanted))
    mean, to_median = rows @ guide.carry_over.effects, rows @ guide.carry_over.to_median
    spectra = original = np.where(
        [[bool(read.doubt)] for read in reads], mean + to_median, original
    )
    if np.isfinite(targets[:, categorical]).any():
        spectra = mean + np.repeat(shares, 3, 1)[:, :-2] * (spectra - mean - to_median)
        spectra += wanted_rows @ guide.carry_over.to_median
        # The search goes past the mean, which is no reason for the duration to.
        duration = spectra[:, -1] + (wanted_rows - rows) @ guide.carry_over.effects[:, -1]
        spectra = _move_to_category(model, network, spectra, codes, wanted, targets, reads)
        spectra[:, -1] = duration
    for at in np.flatnonzero(np.isfinite(targets).any(0) & ~categorical):
        spectra = _move_along_scale(model, network, spectra, wanted, int(at), targets[:, at])

    edited = []
    for read, (directions, lengths), before, after, share in zip(
        reads, poses, original, spectra, shares, strict=True
    ):
        change, frames = strength * (after - before), len(directions)
        if not keep_timing:
            frames = max(4, round(frames * np.clip(seconds_of(change), *_RETIMING)))
        # What is too quick for the spectrum is carried over as its quickest term is.
        # In a shorter clip it is also made smaller, or noise would turn into jitter.
        calm = min(1, frames / len(directions)) ** 2
        lost = 1 - calm * (1 - min(strength, 1) * (1 - share[-1 - body.size : -1]))
        detail = directions - from_terms(to_terms(directions, terms), len(directions))
        anatomy = body.pose.anatomy(directions, lengths)
        anatomy -= lost * (anatomy - anatomy.mean(0))
        directions = resample(directions - lost[:, None] * detail, frames)
        directions += directions_of(body, change, frames)
        edited.append(Clip(body.pose.embody(directions, resample(anatomy, frames)), read.clip.rate))
    return edited


def _move_to_category(
    model: Trained,
    network: CompactAutoencoder,
    spectra: Array,
    codes: Array,
    wanted: Array,
    targets: Array,
    reads: Sequence[Read],
) -> Array:
    # A clip that already reads as its target is moved away from the runner-up, if it is nearer
    # to that than the target's clips usually are.
    source = codes.copy()
    settled = (wanted == codes).all(1)
    if settled.any():
        outputs = network.heads(torch.tensor(np.array([read.z for read in reads])))
        for at in np.flatnonzero(
            np.isfinite(targets).any(0) & model.guide.combinations.categorical
        ):
            ranked = outputs[at].argsort(1, descending=True).numpy()
            source[settled, at] = ranked[settled, min(1, ranked.shape[1] - 1)]
    goal = model.guide.mean_z(wanted)
    move = goal - model.guide.mean_z(source)
    gauge = move / ((move**2).sum(1, keepdims=True) + 1e-9)
    of_many = ((source != wanted) & (np.array(model.guide.combinations.counts) > 2)).any(1)
    margin = np.where(of_many, MARGIN_OF_MANY, MARGIN_OF_TWO)
    beyond = margin * np.linalg.norm(gauge @ model.guide.scatter.T, axis=1)
    return _search(network, spectra, move, gauge, (gauge * goal).sum(1) + beyond, forwards=True)


def _move_along_scale(
    model: Trained, network: CompactAutoencoder, spectra: Array, codes: Array, at: int, goal: Array
) -> Array:
    higher = codes + np.eye(codes.shape[1])[at]
    move = model.guide.mean_z(higher) - model.guide.mean_z(codes)
    weights, bias = network.heads.of_scale(at)
    gauge = np.broadcast_to(weights, move.shape)
    return _search(network, spectra, move, gauge, goal - bias, forwards=False)


def _search(
    network: CompactAutoencoder,
    spectra: Array,
    move: Array,
    gauge: Array,
    goal: Array,
    forwards: bool,
) -> Array:
    """`spectra` moved along `move` (clips, latent) until their re-encoded `gauge`·z is `goal`."""
    x = network.project(torch.tensor(spectra, dtype=torch.float32))
    z = network.encode(Features(x))
    needed = goal - (gauge * z.numpy()).sum(1)
    needed = np.clip(needed, 0 if forwards else -2, 2)
    steps = torch.tensor((CANDIDATES[:, None] * needed)[..., None] * move, dtype=torch.float32)
    changes = decode_difference(
        lambda noisy, sigma, z: network.denoise(Features(noisy), sigma, z), x, z, z + steps, SIGMAS
    )
    again = network.encode(Features((x + changes).flatten(0, 1))).view_as(steps)
    gained = ((again - z).numpy() * gauge).sum(-1) / np.where(needed == 0, 1, needed)
    # Between the two candidates that lie either side of the goal; else the one that got furthest.
    gained = np.maximum.accumulate(np.vstack([0 * needed, gained]))
    places = [np.interp(1, own + 1e-9 * np.arange(len(own)), range(len(own))) for own in gained.T]
    weights = np.maximum(0, 1 - np.abs(np.arange(1, len(gained))[:, None] - places))
    chosen = (torch.tensor(weights, dtype=torch.float32)[..., None] * changes).sum(0)
    return np.asarray(spectra + network.lift(chosen).numpy())

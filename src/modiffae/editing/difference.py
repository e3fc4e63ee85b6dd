"""The default edit: move z between the means of labels, and decode only the difference."""

from collections.abc import Sequence

import numpy as np
import torch

from modiffae.body.body import Body
from modiffae.body.placement import Clip
from modiffae.body.timing import from_terms, resample, to_terms
from modiffae.editing.feet import lower_feet
from modiffae.editing.latent_moves import calm, move_along_scale, move_to_category
from modiffae.editing.reading import Read
from modiffae.model.compact import CompactAutoencoder
from modiffae.model.spectrum import directions_of, seconds_of, to_spectrum
from modiffae.model.trained import Trained
from modiffae.motion import Array

_RETIMING = (0.25, 4.0)  # the most that a duration may be multiplied by


@torch.inference_mode()
def edit_by_difference(
    model: Trained,
    reads: Sequence[Read],
    targets: Array,
    strength: float,
    keep_timing: bool,
    firmly: Array,
) -> list[Clip]:
    """Edit each clip towards its row of `targets` (clips, attributes), NaN where none is set.

    `firmly` (clips,) marks those whose first edit fell short.
    """
    network, body, combinations = model.network, model.body, model.guide.combinations
    carry_over = model.guide.carry_over
    assert isinstance(network, CompactAutoencoder) and carry_over
    poses = [body.pose.split(read.clip.points) for read in reads]
    codes = np.array([read.codes for read in reads])
    wanted = np.where(np.isfinite(targets) & combinations.categorical, targets, codes)
    rows, wanted_rows = combinations.rows(codes), combinations.rows(wanted)
    mean, to_median = rows @ carry_over.effects, rows @ carry_over.to_median
    original = mean + to_median
    for at, read in enumerate(reads):
        # The networks make nothing of an unfamiliar clip: it gets the usual clip's change.
        if not read.doubt:
            terms = network.config["terms"]
            original[at] = to_spectrum(body, poses[at][0], read.clip.seconds, terms)
    shares = carry_over.shares[:, combinations.nearest(codes)].astype(float)
    shares = np.where((wanted != codes).T[..., None], shares, 1).min(0)

    spectra = original
    typical = wanted_rows @ carry_over.effects + wanted_rows @ carry_over.to_median
    if np.isfinite(targets[:, combinations.categorical]).any():
        carried = np.repeat(shares, 3, 1)[:, :-2] * (original - mean - to_median)
        spectra = mean + carried + wanted_rows @ carry_over.to_median
        # The search goes past the mean, which is no reason for the duration to.
        duration = spectra[:, -1] + (wanted_rows - rows) @ carry_over.effects[:, -1]
        spectra = move_to_category(model, spectra, reads, targets)
        spectra = calm(model, spectra, typical, wanted, firmly)
        spectra[:, -1] = duration
    for scale in np.flatnonzero(np.isfinite(targets).any(0) & ~combinations.categorical):
        spectra = move_along_scale(model, spectra, wanted, int(scale), targets[:, scale])

    changes = strength * (spectra - original)
    if keep_timing:
        changes[:, -1] = 0
    # What is too quick for the spectrum is carried over as its quickest term is.
    details = 1 - min(strength, 1) * (1 - shares[:, -1 - body.size : -1])
    edited = []
    for at, read in enumerate(reads):
        points = _apply(body, *poses[at], changes[at], details[at])
        if (wanted[at] != codes[at]).any() and not read.doubt:
            usual = directions_of(body, typical[at], len(points))
            usual = body.pose.join(usual, body.pose.usual_lengths)
            points = lower_feet(body, points, usual, min(strength, 1))
        edited.append(Clip(points, read.clip.rate))
    return edited


def _apply(body: Body, directions: Array, lengths: Array, change: Array, detail: Array) -> Array:
    """The points of a pose track with a `change` of its spectrum, and a share `detail` (points,)
    of what the spectrum leaves out."""
    before, terms = len(directions), len(change) // (3 * body.size)
    frames = max(4, round(before * np.clip(seconds_of(change), *_RETIMING)))
    # In a shorter clip the detail is also made smaller, or noise would turn into jitter.
    lost = 1 - detail * min(1, frames / before) ** 2
    anatomy = body.pose.anatomy(directions, lengths)
    anatomy -= lost * (anatomy - anatomy.mean(0))
    quick = directions - from_terms(to_terms(directions, terms), before)
    directions = resample(directions - lost[:, None] * quick, frames)
    directions += directions_of(body, change, frames)
    return body.pose.embody(directions, resample(anatomy, frames))

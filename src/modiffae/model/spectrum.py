"""A whole clip as one vector: the cosine terms of its link directions, and its duration.

Each link is weighted by how far it moves the body, so distances between vectors are about metres.
"""

import numpy as np

from modiffae.body.body import Body
from modiffae.body.timing import from_terms, to_terms
from modiffae.motion import Array

DURATION_WEIGHT = 0.1  # metres that count as much as a change of duration by a factor of e


def to_spectrum(body: Body, directions: Array, seconds: float, terms: int) -> Array:
    """(terms * points * 3 + 1,) from `directions` (frames, points, 3)."""
    weighted = to_terms(directions, terms) * body.pose.reach[:, None]
    return np.append(weighted, DURATION_WEIGHT * np.log(seconds))


def directions_of(body: Body, spectrum: Array, frames: int) -> Array:
    """(frames, points, 3): linear in `spectrum`, so it also serves for a change of one."""
    return from_terms(terms_of(body, spectrum) / body.pose.reach[:, None], frames)


def terms_of(body: Body, spectra: Array) -> Array:
    """A view (..., terms, points, 3) of `spectra` (..., width) without their durations."""
    return spectra[..., :-1].reshape(*spectra.shape[:-1], -1, body.size, 3)


def seconds_of(spectrum: Array) -> float:
    return float(np.exp(np.clip(spectrum[-1] / DURATION_WEIGHT, -3, 5)))

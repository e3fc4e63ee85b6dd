"""A whole clip as one vector: the DCT of its link directions, and its duration.

A stride has Fourier terms in their place, so that whatever is made of them closes on itself.
Each link is weighted by how far it moves the body, so distances between vectors are about metres.
Only this module knows where in the vector a block lies.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from modiffae.body.pose import LinkPose
from modiffae.body.timing import basis_of, cosines, dct, harmonics, idct
from modiffae.features.clip import Clip
from modiffae.motion import Array

Vectors = TypeVar("Vectors", bound=Any)  # (..., width), in NumPy or PyTorch
STRIDE_TERMS = 17  # the mean and 8 harmonics: enough for a foot to roll
DURATION_WEIGHT = 0.1  # metres that count as much as a change of duration by a factor of e


@dataclass(frozen=True, eq=False)
class DctFeatures:
    pose: LinkPose
    terms: int
    cyclic: bool = False

    def waves(self, phases: Array) -> Array:
        """(..., terms) at `phases` (...), which run from 0 to 1 over a clip."""
        return (harmonics if self.cyclic else cosines)(phases, self.terms)

    def basis(self, frames: int) -> Array:
        """(frames, terms)"""
        return basis_of(frames, self.terms, self.cyclic)

    def smoothed(self, tracks: Array) -> Array:
        """What the terms hold of `tracks` (frames, ...)."""
        return idct(dct(tracks, self.terms, self.cyclic), len(tracks), self.cyclic)

    @property
    def width(self) -> int:
        return self.terms * len(self.pose.parents) * 3 + 1

    def links(self, vectors: Vectors) -> Vectors:
        """A view (..., terms, points, 3). The root's link is its position."""
        shape = (*vectors.shape[:-1], self.terms, len(self.pose.parents), 3)
        return vectors[..., :-1].reshape(shape)

    def posture(self, vectors: Vectors) -> Vectors:
        """A view (..., points, 3) of each link's mean."""
        return self.links(vectors)[..., 0, :, :]

    def movement(self, vectors: Vectors) -> Vectors:
        """A view (..., terms - 1, points, 3) of how each link moves about its mean."""
        return self.links(vectors)[..., 1:, :, :]

    def duration(self, vectors: Vectors) -> Vectors:
        """A view (...) of the weighted logarithm of the seconds."""
        return vectors[..., -1]

    @cached_property
    def ends(self) -> Array:
        """(terms,): what each term adds to the mean of a clip's first and last pose. A stride
        has no rest, so its mean posture stands for that."""
        if self.cyclic:
            return np.eye(self.terms)[0]
        return np.asarray(self.waves(np.array([0.0, 1.0])).mean(0))

    def rest(self, vectors: Array) -> Array:
        """(..., points, 3): the resting posture, in which the clip starts and ends."""
        return np.asarray(np.einsum("t,...tpi->...pi", self.ends, self.links(vectors)))

    def join(self, links: Array, duration: Array | float) -> Array:
        """Vectors from `links` (..., terms, points, 3) and `duration` (...)."""
        vectors = np.empty((*links.shape[:-3], self.width), np.result_type(links, duration))
        self.links(vectors)[:], self.duration(vectors)[...] = links, duration
        return vectors

    def of(self, clip: Clip) -> Array:
        """(width,)"""
        terms = dct(self.pose.split(clip.points)[0], self.terms, self.cyclic)
        return self.join(terms * self.pose.reach[:, None], DURATION_WEIGHT * np.log(clip.seconds))

    def directions(self, vector: Array, frames: int) -> Array:
        """(frames, points, 3): linear in `vector`, so it also serves for a change of one."""
        return idct(self.links(vector) / self.pose.reach[:, None], frames, self.cyclic)

    def seconds(self, vector: Array) -> float:
        """Of a change, this is the factor on the duration."""
        return float(np.exp(np.clip(self.duration(vector) / DURATION_WEIGHT, -3, 5)))

"""A whole clip as one vector: the DCT of its link directions, and its duration.

Each link is weighted by how far it moves the body, so distances between vectors are about metres.
Only this module knows where in the vector a block lies.
"""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from modiffae.body.pose import LinkPose
from modiffae.body.timing import cosines, dct, idct
from modiffae.features.clip import Clip
from modiffae.motion import Array

Vectors = TypeVar("Vectors", bound=Any)  # (..., width), in NumPy or PyTorch
DURATION_WEIGHT = 0.1  # metres that count as much as a change of duration by a factor of e


@dataclass(frozen=True, eq=False)
class DctFeatures:
    pose: LinkPose
    terms: int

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

    @property
    def ends(self) -> Array:
        """(terms,): what each term adds to the mean of a clip's first and last pose."""
        return np.asarray(cosines(np.array([0.0, 1.0]), self.terms).mean(0))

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
        weighted = dct(self.pose.split(clip.points)[0], self.terms) * self.pose.reach[:, None]
        return self.join(weighted, DURATION_WEIGHT * np.log(clip.seconds))

    def directions(self, vector: Array, frames: int) -> Array:
        """(frames, points, 3): linear in `vector`, so it also serves for a change of one."""
        return idct(self.links(vector) / self.pose.reach[:, None], frames)

    def seconds(self, vector: Array) -> float:
        """Of a change, this is the factor on the duration."""
        return float(np.exp(np.clip(self.duration(vector) / DURATION_WEIGHT, -3, 5)))

"""Systems that save points: markers on the skin, or keypoints that a camera estimates."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d

from generated.chance import seeded
from generated.naming import rows_of
from generated.product import Motion
from generated.space import AXES, PER_METRE

_MISPLACED = 0.006  # metres by which a marker misses its site
_JITTER_SECONDS = 0.03


@dataclass(frozen=True)
class Points:
    """Call it with a take to get the Motion that the system would save."""

    listing: str
    units: str = "mm"
    axes: str = "Z up"
    sides: tuple = ("L", "R")
    right_first: bool = False
    on_skin: bool = True
    origin: tuple | None = (0, 0, 0)  # in the room; None is between the hips, in every frame

    @cached_property
    def sites(self):
        rows = rows_of(self.listing, *self.sides, self.right_first)
        return {name: site for row in rows for name, site in row}

    def __call__(self, take, noise=None):
        """`noise` is in metres. Markers have a little unless told, and keypoints none."""
        tracks = [
            take.track(site, _misplacement(take.person.name, site) * self.on_skin)
            for site in self.sites.values()
        ]
        positions = np.stack(tracks, 1)
        if noise := 0.0003 * self.on_skin if noise is None else noise:
            jitter = seeded(take.label, "noise").normal(size=positions.shape)
            jitter = gaussian_filter1d(jitter, _JITTER_SECONDS * take.rate, axis=0, mode="wrap")
            # It fades at both ends, so that takes join as the pieces of one recording do.
            frames = np.arange(len(jitter))
            jitter *= np.tanh(np.minimum(frames, frames[::-1]) / 3)[:, None, None] ** 2 + 1e-9
            positions += noise * jitter / jitter.std()
        positions = self.in_file(take, positions)
        return Motion(names=list(self.sites), positions=positions, rate=take.rate, units=self.units)

    def truth(self, take):
        """The true joint centres, in the file's axes and units."""
        centres = self.in_file(take, np.stack(list(take.joints.values()), 1))
        return dict(zip(take.joints, centres.swapaxes(0, 1), strict=True))

    def in_file(self, take, positions):
        origin = take.joints["pelvis"][:, None] if self.origin is None else self.origin
        return (positions - origin) @ AXES[self.axes].T * PER_METRE[self.units]


@cache
def _misplacement(person, site):
    return seeded(person, site).normal(0, _MISPLACED, 3)

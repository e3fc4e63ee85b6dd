"""An ankle marker keeps its distance from the knee, the heel and the toe.

It rides on the shank, and the foot rolls with it about its own long axis, as at the subtalar joint.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from modiffae.body.binding import Posed
from modiffae.body.geometry import TINY, dot, frame_from, length, pick
from modiffae.body.point_binding import PointBinding
from modiffae.body.sites import SIDES
from modiffae.body.timing import bridge_gaps
from modiffae.motion import Array, Motion

_PARTS = ("ankle", "heel", "toe", "knee")


@dataclass(frozen=True, eq=False, kw_only=True)
class MarkerBinding(PointBinding):
    made_from: Mapping[str, tuple[int, ...]]  # as `sources`, by place in the file

    def _carry_back(self, posed: Posed) -> Motion:
        written = super()._carry_back(posed)
        legs = [[self.made_from.get(f"{side} {name}", ()) for name in _PARTS] for side in SIDES]
        marked = [[own[0] for own in leg] for leg in legs if all(len(own) == 1 for own in leg)]
        if marked:
            self._roll_feet(written, np.transpose(marked), posed)
        return written

    def _roll_feet(self, written: Motion, columns: Array, posed: Posed) -> None:
        """`columns` (parts, legs) are the markers' places in the source."""
        ankle, *foot = (bridge_gaps(pick(self.motion.positions, each)) for each in columns[:3])
        own = posed.in_step(np.stack([length(ankle - each) for each in foot], 1))
        own += posed.settled[:, None, None] * (own.mean(0) - own)
        places = [[written.names.index(self.motion.names[at]) for at in each] for each in columns]
        ankle, heel, toe, knee = (pick(written.positions, each) for each in places)
        rolled = trilaterate(ankle, heel, toe, knee, own[:, 0], own[:, 1], length(ankle - knee))
        moves = posed.touched[:, None, None] & np.isfinite(rolled[..., :1])
        written.positions[:, places[0]] = np.where(moves, rolled, ankle)


def trilaterate(near: Array, first: Array, second: Array, third: Array, *distances: Array) -> Array:
    """The point (..., 3) at those `distances` (...) from three others, on the side of their
    plane that `near` is on. If there is none, the third distance gives way."""
    axes = frame_from(second - first, third - first)
    to_first, to_second, to_third = (each**2 for each in distances)
    apart, local = length(second - first), dot(axes, (third - first)[..., None, :])
    ahead, up = local[..., 0], local[..., 1]
    along = (to_first - to_second + apart**2) / (2 * apart + TINY)
    radius = np.sqrt((to_first - along**2).clip(0))
    towards = (to_first - to_third + ahead**2 + up**2 - 2 * ahead * along) / (2 * up + TINY)
    towards = np.clip(towards, -radius, radius)
    aside = np.sign(dot(near - first, axes[..., 2, :])) * np.sqrt(radius**2 - towards**2)
    return np.asarray(first + np.einsum("i...,...ij->...j", [along, towards, aside], axes))

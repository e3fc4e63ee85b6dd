"""An ankle marker keeps its distance from the knee, the heel and the toe.

It rides on the shank, and the foot rolls with it about its own long axis, as at the subtalar joint.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from modiffae.body.binding import Posed
from modiffae.body.geometry import TINY, dot, frame_from, length
from modiffae.body.point_binding import PointBinding
from modiffae.body.sites import SIDES
from modiffae.body.timing import bridge_gaps
from modiffae.motion import Array, Motion


@dataclass(frozen=True, eq=False, kw_only=True)
class MarkerBinding(PointBinding):
    made_from: Mapping[str, tuple[int, ...]]  # as `sources`, by place in the file

    def _carry_back(self, posed: Posed) -> Motion:
        written = super()._carry_back(posed)
        for side in SIDES:
            legs = [
                self.made_from.get(f"{side} {name}", ())
                for name in ("ankle", "heel", "toe", "knee")
            ]
            if all(len(own) == 1 for own in legs):
                self._roll_foot(written, [own[0] for own in legs], posed)
        return written

    def _roll_foot(self, written: Motion, columns: list[int], posed: Posed) -> None:
        ankle, *foot = bridge_gaps(self.motion.positions[:, columns[:3]]).swapaxes(0, 1)
        own = posed.in_step(np.column_stack([length(ankle - each) for each in foot]))
        own += posed.settled[:, None] * (own.mean(0) - own)
        places = [written.names.index(self.motion.names[at]) for at in columns]
        ankle, heel, toe, knee = written.positions[:, places].swapaxes(0, 1)
        rolled = trilaterate(ankle, heel, toe, knee, *own.T, length(ankle - knee))
        frames = posed.touched & np.isfinite(rolled[:, 0])
        written.positions[frames, places[0]] = rolled[frames]


def trilaterate(near: Array, first: Array, second: Array, third: Array, *distances: Array) -> Array:
    """The point (frames, 3) at those `distances` (frames,) from three others, on the side of their
    plane that `near` is on. If there is none, the third distance gives way."""
    axes = frame_from(second - first, third - first)
    to_first, to_second, to_third = (each**2 for each in distances)
    apart, (ahead, up, _) = length(second - first), dot(axes, (third - first)[:, None]).T
    along = (to_first - to_second + apart**2) / (2 * apart + TINY)
    radius = np.sqrt((to_first - along**2).clip(0))
    towards = (to_first - to_third + ahead**2 + up**2 - 2 * ahead * along) / (2 * up + TINY)
    towards = np.clip(towards, -radius, radius)
    aside = np.sign(dot(near - first, axes[:, 2])) * np.sqrt(radius**2 - towards**2)
    return np.asarray(first + (np.stack([along, towards, aside], 1)[:, None] @ axes)[:, 0])

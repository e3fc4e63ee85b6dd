"""One method's answers to the trials of a plan."""

from dataclasses import dataclass

import numpy as np

from modiffae.evaluation.sketches import Sketches
from modiffae.motion import Array


@dataclass(frozen=True, eq=False)
class Results:
    sketches: Sketches
    origins: Array  # (trials,): the unseen clip that each came from; -1 where there is no answer
    delivered: Array | bool = True  # (trials,): where not, the target counts as missed
    # (trials,) each, in mm a second and in mm. Only whole walks have them, and no mean stride.
    skating: Array | float = np.nan
    astray: Array | float = np.nan

    @property
    def answered(self) -> Array:
        """(trials,): a factor of 1, or of NaN where there is no answer."""
        return np.where(self.origins < 0, np.nan, 1.0)

    def others_among(self, real: Array, number: int) -> Array:
        """The unseen clips `real`, less the one that itself answers the trial `number`."""
        return np.asarray(real[real != self.origins[number]])

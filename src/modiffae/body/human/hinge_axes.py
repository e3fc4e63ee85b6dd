"""The axes that knees and elbows bend about, pointing to the body's left.

All arguments are unit vectors (..., 3). The results are not. A bent limb shows its own axis.
"""

import numpy as np

from modiffae.body.geometry import cross, swing, unit
from modiffae.motion import Array

_STRAIGHT = 0.5  # the sine of the bend at which it says as much as a straight limb's other signs


def knee_axis(thigh: Array, shank: Array, straight: Array) -> Array:
    """`straight` is the axis by other signs, such as the foot."""
    return np.asarray(cross(thigh, shank) + _STRAIGHT * straight)


def elbow_axis(upper: Array, lower: Array, chest: tuple[Array, Array, Array]) -> Array:
    """`chest` holds the trunk's axes: out towards this arm, up and ahead.

    A straight arm is taken to be untwisted: the hand's turn is the forearm's, and says little.
    """
    out, up, ahead = chest
    # From an arm held out and ahead, any other is less than half a turn away.
    straight = swing(unit(ahead - out + 0.5 * up), unit(out + ahead), upper)
    return cross(lower + _STRAIGHT * straight, upper)

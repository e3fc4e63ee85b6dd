"""Which way a knee bends."""

import numpy as np

from modiffae.body.geometry import dot, unit
from modiffae.body.landmarks import SIDES, Landmarks, locate
from modiffae.motion import Array


def knee_leads(points: Array, marks: Landmarks) -> dict[str, tuple[Array, Array]]:
    """For each knee: metres (frames,) ahead of its hip-ankle line, and the way ahead (frames, 3).

    Ahead is across the line between the hips, which holds however the foot is turned.
    """
    needed = [f"{side} {part}" for side in SIDES for part in ("hip", "knee", "ankle")]
    if not all(name in marks for name in needed):
        return {}
    at = locate(points, {name: marks[name] for name in needed})
    across = unit(at["left hip"] - at["right hip"])
    leads = {}
    for side in SIDES:
        # Shorter for a leg raised sideways, where the hips no longer tell what is ahead.
        ahead = np.cross(unit(at[f"{side} ankle"] - at[f"{side} hip"]), across)
        leads[f"{side} knee"] = dot(at[f"{side} knee"] - at[f"{side} hip"], ahead), ahead
    return leads

"""What marker files have in common: gaps, and points that are not places."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from modiffae.motion import Array

# Vicon's models end an output's name with its kind: LKneeAngles, RHipMoment.
_OUTPUT_NAME = re.compile(r"[a-z](Angle|Force|Moment|Power)s?$|Normalised(GRF)$")


def in_gap(positions: Array) -> Array:
    """(...,): true where a coordinate of positions (..., 3) is missing."""
    return ~np.isfinite(positions[..., 0] + positions[..., 1] + positions[..., 2])


def mark_gaps(positions: Array, names: Sequence[str], outputs: Collection[str] = ()) -> None:
    """Turn incomplete points and 0, 0, 0 into NaN, in place. A force of zero is no gap."""
    at_origin = (positions[..., 0] == 0) & (positions[..., 1] == 0) & (positions[..., 2] == 0)
    if outputs:
        at_origin[:, [name in outputs for name in names]] = False
    positions[at_origin | in_gap(positions)] = np.nan


def output_kind(name: str) -> str | None:
    """ANGLES, FORCES, MOMENTS or POWERS, where the name shows it."""
    match = _OUTPUT_NAME.search(name)
    return f"{(match[1] or 'force').upper()}S" if match else None

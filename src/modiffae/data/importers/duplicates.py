"""Finding clips that were cut from the same recording twice."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from modiffae.data.importers.markers import HANDS_AND_FEET
from modiffae.motion import Array

SAME_MM = 0.5  # far less than two performances differ by, and more than saving a file changes
PROBES = 16


def trace(positions: Array) -> Array:
    """(frames, 39, 3) in mm to the (frames, 12) that identify them, less frames that show none."""
    limbs = positions[:, HANDS_AND_FEET].reshape(len(positions), -1)
    return np.nan_to_num(limbs[np.isfinite(limbs).any(axis=1)]).astype(np.float32)


def find_duplicates(traces: Sequence[Array]) -> dict[int, int]:
    """Each clip whose frames are mostly those of earlier clips, to the one that it most repeats.

    Frames are compared and not whole clips, as two copies need not be cut at the same moments.
    """
    tree = KDTree(np.concatenate(traces, dtype=float))
    owners = np.repeat(np.arange(len(traces)), [len(frames) for frames in traces])
    originals: dict[int, int] = {}
    for index, frames in enumerate(traces):
        probes = frames[np.linspace(0, len(frames) - 1, PROBES).astype(int)]
        matches = [
            {owner for owner in owners[near].tolist() if owner < index and owner not in originals}
            for near in tree.query_ball_point(probes, SAME_MM, p=np.inf)
        ]
        if sum(map(bool, matches)) > PROBES / 2:
            originals[index] = Counter(o for found in matches for o in found).most_common(1)[0][0]
    return originals

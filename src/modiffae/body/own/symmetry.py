"""A body's left and right, from names or from its shape."""

import numpy as np

from modiffae.body.geometry import length
from modiffae.motion import Array, about_axis

_MATCH = 0.05  # metres within which a point's reflection counts as another point
Pairs = list[tuple[int, int]]


def face_forward(pose: Array, pairs: Pairs, weights: Array) -> Array:
    """`pose` (points, 3) centred and turned so that its plane of symmetry is x = 0.

    Without `pairs`, the plane is the one in which the pose best reflects onto itself.
    """
    pose = pose - weights @ pose / weights.sum() * [1, 1, 0]
    if pairs:
        left, right = np.array(pairs).T
        across = weights[left] @ (pose[left] - pose[right])
        pose = pose @ about_axis(2, np.arctan2(across[1], across[0]))
        middle = weights[left] @ (pose[left, 0] + pose[right, 0]) / (2 * weights[left].sum())
        return np.asarray(pose - [middle, 0, 0])
    turned = pose @ about_axis(2, np.radians(np.arange(0, 180, 3)))
    shifts = np.linspace(-0.08, 0.08, 17)[:, None] * [1, 0, 0]
    options = (turned[:, None] - shifts[:, None]).reshape(-1, len(pose), 3)

    def matched(option: Array) -> float:
        apart = _reflection_distances(option)
        # Seen from the side, every point of a flat body is near its own reflection.
        np.fill_diagonal(apart, np.inf)
        return float(np.exp(-((apart.min(1) / _MATCH) ** 2)).sum())

    return max(options, key=matched)


def pairs_by_shape(pose: Array) -> Pairs:
    """The points of a forward-facing `pose` that are each other's nearest reflection."""
    apart = _reflection_distances(pose)
    nearest = apart.argmin(1)
    return [
        (left, int(right))
        for left, right in enumerate(nearest)
        if nearest[right] == left and pose[left, 0] > pose[right, 0] and apart[left, right] < _MATCH
    ]


def can_mirror(pose: Array, pairs: Pairs, tolerance: float = 0.03) -> bool:
    """Whether every point without a partner lies on the midline."""
    alone = np.setdiff1d(np.arange(len(pose)), np.ravel(pairs))
    return bool(pairs) and bool((np.abs(pose[alone, 0]) < tolerance).all())


def _reflection_distances(pose: Array) -> Array:
    return length(pose[:, None] * [-1, 1, 1] - pose)

"""Small vector operations over any batch shape."""

import numpy as np

from modiffae.motion import Array

TINY = 1e-9


def dot(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", first, second))


def length(vectors: Array) -> Array:
    return np.asarray(np.sqrt(dot(vectors, vectors)))


def unit(vectors: Array) -> Array:
    """Vectors (..., 3) of length 1; those of no length stay so."""
    return np.asarray(vectors / (length(vectors) + TINY)[..., None])


def frame_from(axis: Array, twist: Array) -> Array:
    """Rotations (..., 3, 3) whose first row lies along `axis`, and second towards `twist`."""
    first = unit(axis)
    second = unit(twist - dot(twist, first)[..., None] * first)
    return np.stack([first, second, np.cross(first, second)], -2)


def best_rotation(points: Array, onto: Array) -> Array:
    """R (..., 3, 3) for which centred `points @ R` (..., n, 3) lie closest to centred `onto`."""
    ours, theirs = (each - each.mean(-2, keepdims=True) for each in (points, onto))
    left, _, right = np.linalg.svd(ours.swapaxes(-1, -2) @ theirs)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    return np.asarray(left @ right)


def smoothstep(fraction: Array) -> Array:
    """Rises from 0 to 1 as `fraction` does, with no slope at either end."""
    fraction = np.clip(fraction, 0, 1)
    return np.asarray(fraction * fraction * (3 - 2 * fraction))

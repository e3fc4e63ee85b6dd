"""Small vector operations over any batch shape.

NumPy is several times slower along an axis of three than along a long one. So tracks (frames, ...,
3) are best laid out with the frames innermost, in Fortran order, and these functions keep them so.
"""

from collections.abc import Sequence

import numpy as np

from modiffae.body.blocks import in_blocks
from modiffae.motion import Array

TINY = 1e-9
_CYCLE = np.array([1, 2, 0, 1])  # for each axis the next one, and the one after that


def dot(first: Array, second: Array) -> Array:
    if first.shape[-1] > 3:
        return np.asarray(np.vecdot(first, second))
    return np.asarray(np.einsum("...i,...i->...", first, second))


def length(vectors: Array) -> Array:
    return np.asarray(np.sqrt(dot(vectors, vectors)))


def blend(weights: Array, points: Array) -> Array:
    """`weights @ points`: the sums (..., n, 3) of `points` (..., points, 3) by `weights` (n,
    points), as three products in place of one for each frame."""
    rows = np.ascontiguousarray(points.T)
    blended = weights @ rows.reshape(*rows.shape[:2], -1)
    return np.asarray(blended.reshape(*blended.shape[:2], *rows.shape[2:]).T)


def transform(vectors: Array, matrix: Array) -> Array:
    """`vectors @ matrix`, for `vectors` (..., n, 3) and one `matrix` (3, 3) or many (..., 3, 3)."""
    if matrix.ndim > 2:
        vectors, matrix = np.asfortranarray(vectors), np.asfortranarray(matrix)
        return np.asarray(np.einsum("...ni,...ij->...nj", vectors, matrix, order="F"))
    rows = vectors.T
    return np.asarray((matrix.T @ rows.reshape(3, -1)).reshape(rows.shape).T)


def pick(tracks: Array, columns: Sequence[int] | Array) -> Array:
    """`tracks[:, columns]`, with the frames innermost."""
    columns = np.asarray(columns, int)
    if tracks.flags.c_contiguous:  # as a file's are; `take` would first lay all of them out anew
        return np.asfortranarray(tracks.take(columns, 1))
    return np.asarray(tracks.T.take(columns, -2).T)


def stack_tracks(tracks: Sequence[Array]) -> Array:
    """(frames, n, 3) from n `tracks` (frames, 3)."""
    stacked = np.empty((len(tracks[0]), len(tracks), 3), order="F")
    for at, track in enumerate(tracks):
        stacked[:, at] = track
    return stacked


def distances_between(points: Array, pairs: Array) -> Array:
    """(frames, pairs) in `points` (frames, points, 3), for the indices `pairs` (pairs, 2)."""
    first, second = pairs.T
    return in_blocks(
        lambda at: length(pick(points[at], first) - pick(points[at], second)), len(points)
    )


def unit(vectors: Array) -> Array:
    """Vectors (..., 3) of length 1; those of no length stay so."""
    return np.asarray(vectors / (length(vectors) + TINY)[..., None])


def cross(first: Array, second: Array) -> Array:
    """`np.cross`, without its overhead on short tracks."""
    axes = max(first.ndim, second.ndim)
    ours, theirs = (
        np.array(each, ndmin=axes, copy=None).T.take(_CYCLE, 0) for each in (first, second)
    )
    return np.asarray((ours[:3] * theirs[1:] - ours[1:] * theirs[:3]).T)


def perpendicular(vectors: Array, axis: Array) -> Array:
    """The unit vectors (..., 3) towards `vectors` at right angles to the unit vectors `axis`."""
    return unit(vectors - dot(vectors, axis)[..., None] * axis)


def swing(vectors: Array, start: Array, end: Array) -> Array:
    """`vectors` (..., 3) turned by the shortest arc from the unit vector `start` to `end`."""
    halfway = unit(start + end)
    mirrored = vectors - 2 * dot(vectors, start)[..., None] * start
    return np.asarray(mirrored - 2 * dot(mirrored, halfway)[..., None] * halfway)


def two_bone_joint(top: Array, end: Array, upper: Array, lower: Array, towards: Array) -> Array:
    """Two-bone inverse kinematics: the joint (..., 3) that lies `upper` (...) from `top` and
    `lower` from `end`, on the side `towards` (..., 3). Out of reach, the limb is straight."""
    axis, apart = unit(end - top), length(end - top) + TINY
    along = np.clip((apart**2 + upper**2 - lower**2) / (2 * apart), -upper, upper)
    aside = np.sqrt(upper**2 - along**2)[..., None] * perpendicular(towards, axis)
    return np.asarray(top + along[..., None] * axis + aside)


def frame_from(axis: Array, twist: Array) -> Array:
    """Rotations (..., 3, 3) whose first row lies along `axis`, and second towards `twist`."""
    first = unit(axis)
    second = perpendicular(twist, first)
    rotations = np.empty((*second.shape, 3), second.dtype, order="F")
    for row, values in enumerate((first, second, cross(first, second))):
        rotations[..., row, :] = values
    return rotations


def kabsch(points: Array, onto: Array, weights: Array | None = None) -> Array:
    """R (..., 3, 3) for which centred `points @ R` (..., n, 3) lie closest to centred `onto`."""
    ours, theirs = (each - _centre(each, weights) for each in (points, onto))
    ours = ours if weights is None else ours * weights[:, None] / weights.sum()
    left, _, right = np.linalg.svd(ours.swapaxes(-1, -2) @ theirs)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    return np.asarray(left @ right)


def carry(points: Array, girdle: Array, onto: Array, weights: Array | None = None) -> Array:
    """`points` (..., n, 3) moved rigidly, as `girdle` (..., m, 3) is laid on `onto`."""
    relative = points - _centre(girdle, weights)
    return np.asarray(relative @ kabsch(girdle, onto, weights) + _centre(onto, weights))


def _centre(points: Array, weights: Array | None) -> Array:
    return np.asarray(np.average(points, -2, weights, keepdims=True))


def smoothstep(fraction: Array) -> Array:
    """Rises from 0 to 1 as `fraction` does, with no slope at either end."""
    fraction = np.minimum(np.maximum(fraction, 0), 1)
    return np.asarray(fraction * fraction * (3 - 2 * fraction))

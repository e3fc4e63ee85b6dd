"""Poses and movements as vectors, wherever the person stands and faces."""

import numpy as np

from modiffae.body.blocks import in_blocks
from modiffae.body.body import Body
from modiffae.body.placement import Placement
from modiffae.motion import Array

MOMENTS = 12  # at which a movement is compared


def postures(body: Body, points: Array) -> Array:
    """(frames, points * 3) of `points` (frames, points, 3); distances between them are metres."""

    def of(block: slice) -> Array:
        own = np.asfortranarray(points[block])
        placed = Placement.onto(own, body.reference, body.steadiness).apply(own)
        return np.asarray(placed.reshape(len(own), -1) / np.sqrt(body.size))

    return in_blocks(of, len(points))


def departures(body: Body, points: Array) -> Array:
    """(frames, points * 3): each posture less the first."""
    poses = postures(body, points)
    return np.asarray(poses - poses[0])


def movement(sampled: Array) -> Array:
    """(..., moments * width): postures `sampled` (..., moments, width) less their ends' mean."""
    moved = sampled - (sampled[..., :1, :] + sampled[..., -1:, :]) / 2
    moved *= MOMENTS**-0.5
    return np.asarray(moved.reshape(*moved.shape[:-2], MOMENTS * moved.shape[-1]))


def about_mean(movements: Array) -> Array:
    """`movements` (n, moments * width) less their mean postures."""
    tracks = movements.reshape(len(movements), MOMENTS, -1)
    return np.asarray(tracks - tracks.mean(1, keepdims=True)).reshape(movements.shape)


def movement_of(body: Body, points: Array) -> Array:
    moments = np.linspace(0, len(points) - 1, MOMENTS).round().astype(int)
    return movement(postures(body, points[moments]))

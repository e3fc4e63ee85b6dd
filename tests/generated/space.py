"""Rotations, and each system's axes and units. The generator's own are metres with Z up."""

import numpy as np

AHEAD, LEFT, UP = range(3)
# Rows: a file's X, Y and Z, for a person who faces along the generator's X.
AXES = {
    "Z up": np.eye(3),
    "Y up": np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]]),
    "Y up, X ahead": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "Y up, facing the camera": np.array([[0.0, -1, 0], [0, 0, 1], [-1, 0, 0]]),
    "Y down": np.array([[0.0, 1, 0], [0, 0, -1], [-1, 0, 0]]),
}
PER_METRE = {"mm": 1000, "cm": 100, "m": 1, "in": 1 / 0.0254, "CMU": 0.45 / 0.0254}


def about(axis, degrees):
    """Rotation matrices (..., 3, 3)."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    turn = np.zeros((*np.shape(degrees), 3, 3))
    turn[..., axis, axis] = 1
    turn[..., a, a], turn[..., a, b], turn[..., b, a], turn[..., b, b] = cos, -sin, sin, cos
    return turn


def swing(forwards, leftwards):
    """The shortest turn of a hanging limb, by so many degrees forwards and to the left."""
    plane = about(UP, np.degrees(np.arctan2(leftwards, forwards)))
    return plane @ about(LEFT, -np.hypot(forwards, leftwards)) @ inverse(plane)


def inverse(turn):
    return turn.swapaxes(-1, -2)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)

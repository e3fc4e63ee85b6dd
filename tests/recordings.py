"""Ways to vary, join and measure recordings, written without the code under test."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

import modiffae

Y_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])  # positions @ Y_UP has Y up
FEET = "LHEE LTOE RHEE RTOE"
PELVIS = "LASI RASI LPSI RPSI"
CENTRAL = ("C7", "T10", "CLAV", "STRN", "RBAK")


def clip(data, name="deep_squat_incorrect_03", person="s01"):
    return modiffae.read(data / "rehab" / person / f"{name}.c3d")


def tracks(motion, names):
    """(frames, names, 3)"""
    return motion.positions[:, [motion.names.index(name) for name in names.split()]]


def track(motion, name):
    return tracks(motion, name)[:, 0]


def distance(motion, first, second):
    return np.linalg.norm(track(motion, first) - track(motion, second), axis=-1)


def stretched(positions, frames):
    at = np.linspace(0, len(positions) - 1, frames)
    before = np.minimum(at.astype(int), len(positions) - 2)
    share = (at - before)[:, None, None]
    return (1 - share) * positions[before] + share * positions[before + 1]


def apart(first, second):
    """The mean distance between two arrays of positions, over their whole lengths."""
    return np.nanmean(np.linalg.norm(first - stretched(second, len(first)), axis=-1))


def moved(motion, degrees=0.0, shift=(0, 0, 0)):
    turn = Rotation.from_euler("z", degrees, degrees=True).as_matrix()
    return replace(motion, positions=motion.positions @ turn.T + shift)


def in_metres_with_y_up(motion):
    return replace(motion, positions=motion.positions @ Y_UP / 1000, units="m")


def mirrored(motion):
    other = {"L": "R", "R": "L"}
    names = [name if name in CENTRAL else other[name[0]] + name[1:] for name in motion.names]
    return replace(motion, positions=tracks(motion, " ".join(names)) * [-1, 1, 1])


def without(motion, names):
    kept = [name for name in motion.names if name not in names.split()]
    return replace(motion, names=kept, positions=tracks(motion, " ".join(kept)))


def with_points(motion, **added):
    shape = (motion.frames, 3)
    new = np.stack([np.broadcast_to(each, shape) for each in added.values()], 1)
    return replace(
        motion, names=[*motion.names, *added], positions=np.concatenate([motion.positions, new], 1)
    )


def prefixed(motion, subject):
    return replace(motion, names=[f"{subject}:{name}" for name in motion.names])


def joined(motions):
    """The recording, and the frames at which its pieces begin and end."""
    borders = np.cumsum([0, *(each.frames for each in motions)])
    return replace(motions[0], positions=np.concatenate([m.positions for m in motions])), borders


def repetitions(data, name="deep_squat_incorrect", person="s01", count=10):
    return [clip(data, f"{name}_{number:02}", person) for number in range(1, count + 1)]


def standing(motion, frame, seconds):
    """`motion` held in one frame, swaying by a millimetre."""
    phase = np.linspace(0, 2 * np.pi, round(seconds * motion.rate))[:, None, None]
    return replace(motion, positions=motion.positions[frame] + (1 - np.cos(phase)) * [0.5, 0, 0])


def acceleration(motion):
    """(frames - 2,): the mean over the markers, in units a second squared."""
    second = np.linalg.norm(np.diff(motion.positions, 2, axis=0), axis=-1)
    return np.nanmean(second, 1) * motion.rate**2


def foot_slide(motion):
    """The mean speed of the heels and toes along the floor, in units a second."""
    steps = np.diff(tracks(motion, FEET)[..., :2], axis=0)
    return np.linalg.norm(steps, axis=-1).mean() * motion.rate


def in_frame_of(motion, segment, names):
    """The markers `names` in the frame that three markers `segment` span."""
    origin, second, third = tracks(motion, segment).swapaxes(0, 1)
    along, normal = second - origin, np.cross(second - origin, third - origin)
    axes = np.stack([along, normal, np.cross(along, normal)], -1)
    return (tracks(motion, names) - origin[:, None]) @ (
        axes / np.linalg.norm(axes, axis=1)[:, None]
    )

"""The numbers that make a pose: degrees, or centimetres for a person of 1.75 m.

Each comes with how far it varies between people. Poses are written for a right-sided person.
"""

import numpy as np

from generated.anatomy import SIDES

_CENTRAL = {
    "ahead": 1.2,  # the pelvis, in centimetres
    "aside": 0.8,  # to the left
    "drop": 0.0,  # below where the legs are nearly straight
    "tilt": 3.0,  # the pelvis, forwards
    "roll": 1.0,  # to the left
    "turn": 2.5,  # to the left
    "bend": 3.0,  # the chest on the pelvis, in the same three ways
    "lean": 1.2,
    "twist": 2.0,
    "nod": 4.0,
}
_PAIRED = {
    "step": 1.0,  # the foot's place on the floor: centimetres ahead
    "width": 1.5,  # and outwards
    "toe_out": 4.0,
    "heel_up": 0.0,  # about the ball of the foot
    "knee_out": 3.0,
    "leg_ahead": 0.0,  # these four lift the leg from where it would stand
    "leg_out": 0.0,
    "knee_bend": 0.0,
    "toes_up": 0.0,
    "arm_ahead": 4.0,
    "arm_out": 2.5,
    "arm_twist": 6.0,  # outwards
    "elbow_bend": 4.0,
    "wrist_bend": 6.0,
}
SPREADS = _CENTRAL | {f"{side}_{name}": by for side in SIDES for name, by in _PAIRED.items()}
NAMES = list(SPREADS)
SPREAD = np.array(list(SPREADS.values()))
FOOTING = np.array([name.endswith(("step", "width", "toe_out")) for name in NAMES])
_LEFTWARDS = ("aside", "roll", "turn", "lean", "twist")


def changed(pose, changes):
    """`pose` with the values in `changes`, where a paired name without a side sets both."""
    pose = pose.copy()
    for name, value in changes.items():
        for each in [f"{side}_{name}" for side in SIDES] if name in _PAIRED else [name]:
            pose[NAMES.index(each)] = value
    return pose


def mirrored(poses):
    other = {"left": "right", "right": "left"}
    parts = (name.partition("_") for name in NAMES)
    twins = [NAMES.index(other.get(first, first) + bar + rest) for first, bar, rest in parts]
    return poses[..., twins] * [-1 if name in _LEFTWARDS else 1 for name in NAMES]


STANDING = changed(
    np.zeros(len(NAMES)),
    {"ahead": 2, "width": 12, "toe_out": 8, "arm_out": 10, "arm_twist": -15, "elbow_bend": 18},
)

"""How the body is carried over the feet: the pelvis's way and height, the trunk and the arms.

All is worked out on a grid of times of its own, so a walk is the same at every frame rate.
"""

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from generated.anatomy import SIDES
from generated.kinematics import arm_turns, joints_of, leg_lengths, leg_turns, trunk_turns
from generated.space import AHEAD, LEFT, UP, about

_GRID = 128  # times in a stride
_SPARE = 2  # strides of it before and after the take
_TRUNK = ("tilt", "roll", "turn", "bend", "lean", "twist", "nod")
_OVER_THE_ARCH = 0.02  # metres by which the pelvis stands ahead of the ankles
_LIMP_LEAN = 9.0  # degrees
_LIMP_HIKE = 5.0  # degrees by which the pelvis lifts a stiff leg through its swing


def carried(person, gait, steps, feet, stride_time, stance, times):
    """The joints (frames, 3), turns (frames, 3, 3) and heading (frames,) at `times`, from 0 on."""
    count = np.arange(-_SPARE * _GRID, (times[-1] / stride_time + _SPARE) * _GRID)
    grid = count * stride_time / _GRID
    poses = {side: foot.pose(grid) for side, foot in feet.items()}
    controls = _controls(person, gait, steps, feet, poses, grid)
    ceiling = _ceiling(person, gait, feet, poses, controls, grid)
    # A runner is lowest in the middle of a stance, and keeps to that rhythm in the air.
    beat = np.interp(grid, steps.time, np.arange(len(steps.time))) - 0.9 * stance
    bounce = -gait.bounce * person.size * _smooth(np.cos(2 * np.pi * beat), 0.015)
    controls["z"] = bounce + _under(ceiling - bounce, 0.2 if gait.flies else 0.04)
    controls = {name: CubicSpline(grid, values)(times) for name, values in controls.items()}
    return *_posed(person, gait, feet, controls, times), controls["heading"]


def _controls(person, gait, steps, feet, poses, grid):
    """Curves (grid,) in metres and degrees. They follow the feet, so they rest when those do."""
    x, y, heading = _way(gait, steps, grid).T
    facing = about(UP, heading)
    apart = np.einsum("fi,fi->f", poses["left"][0] - poses["right"][0], facing[..., AHEAD])
    scissors = _smooth(apart, 0.05) / (0.75 * min(gait.step, 0.7) * person.size)  # left ahead
    on_left = feet["right"].lifted(grid) - feet["left"].lifted(grid)
    weight = _smooth(on_left, 0.13)
    loading = np.roll(_smooth(on_left, 0.08), 0 if gait.flies else -_GRID // 12)
    limp = _smooth(np.interp(grid, steps.time, steps.limp), 0.15)
    # The trunk lurches over a lame leg while it bears the weight.
    lurch = _LIMP_LEAN * (0.6 * limp + 0.5 * np.abs(limp) * weight)

    shift = _OVER_THE_ARCH * facing[..., AHEAD] + gait.sway * weight[:, None] * facing[..., LEFT]
    roll, turn = -gait.roll * loading, -gait.turn * scissors
    roll -= _LIMP_HIKE * limp * weight**2 * (limp * weight < 0)
    controls = {
        "x": x + person.size * shift[:, AHEAD],
        "y": y + person.size * shift[:, LEFT],
        "heading": heading,
        "tilt": gait.tilt + 0 * grid,
        "roll": roll,
        "turn": heading + turn,
        "bend": gait.bend + 3 * np.abs(limp),
        "lean": lurch - roll + weight,
        "twist": -turn + 0.22 * gait.arm_swing * scissors,
        "nod": gait.nod + 0 * grid,
    }
    for side, sign in SIDES.items():
        ahead = -sign * gait.arm_swing * scissors
        controls[f"{side} arm"] = gait.arm_ahead + ahead
        controls[f"{side} elbow"] = gait.elbow + 0.5 * np.roll(ahead, _GRID // 32)
    return controls


def _way(gait, steps, grid):
    """(grid, 3): the pelvis's X, Y and heading. At each strike it is between two prints."""
    prints = np.column_stack([steps.place, steps.heading])
    # It hangs back over a lame leg, which cannot push it on.
    lead = gait.lead + 0.05 * np.maximum(-steps.sign * steps.limp, 0)
    passed = prints[1:] - lead[1:, None] * np.diff(prints, axis=0)
    times, pause = steps.time[1:], steps.pause[2:]
    waits = np.flatnonzero(pause)
    times = np.insert(times, waits + 1, times[waits] + pause[waits])
    passed = np.insert(passed, waits + 1, passed[waits], axis=0)
    return np.column_stack([_smooth(np.interp(grid, times, each), 0.12) for each in passed.T])


def _ceiling(person, gait, feet, poses, controls, grid):
    """(grid,): the highest pelvis that leaves both knees as bent as the gait wants."""
    turn = trunk_turns(controls)["pelvis"]
    level = np.column_stack([controls["x"], controls["y"]])
    highest = []
    for side, (ankle, *_) in poses.items():
        thigh, shank = leg_lengths(person, side)
        bend = np.radians(gait.knee + feet[side].give(grid))
        below = ankle - turn @ person.bone(f"{side} hip")
        away = np.sum((level - below[:, :2]) ** 2, 1)
        rise = thigh**2 + shank**2 + 2 * thigh * shank * np.cos(bend) - away
        if rise.min() < (thigh / 2) ** 2:
            raise ValueError("the legs do not reach that far: go slower")
        highest.append(below[:, UP] + np.sqrt(rise))
    return np.minimum(*highest)


def _under(ceiling, strides):
    """A smooth curve close under the ceiling. To follow its corners would make the knees pop."""
    pressed = ceiling.copy()
    for _ in range(12):
        pressed -= np.maximum(_smooth(pressed, strides) - ceiling, 0)
    curve = _smooth(pressed, strides)
    over = maximum_filter1d(np.maximum(curve - ceiling, 0), 2 * round(2 * strides * _GRID) + 1)
    return curve - _smooth(over, strides)


def _smooth(values, strides):
    return gaussian_filter1d(values, strides * _GRID, mode="nearest")


def _posed(person, gait, feet, controls, times):
    pelvis = np.column_stack([controls[axis] for axis in "xyz"])
    turns = trunk_turns({name: controls[name] for name in _TRUNK})
    for side, sign in SIDES.items():
        arm = {"arm_ahead": controls[f"{side} arm"], "elbow_bend": controls[f"{side} elbow"]}
        arm |= {"arm_out": gait.arm_out, "arm_twist": -15, "wrist_bend": 0}
        ankle, yaw, pitch, toes = feet[side].pose(times)
        # The knee points between the way of the foot and that of the body.
        leg = {"toe_out": sign * (yaw + controls["heading"]) / 2, "knee_out": 0}
        leg |= dict.fromkeys(("leg_ahead", "leg_out", "knee_bend", "toes_up"), 0)
        hip = pelvis + turns["pelvis"] @ person.bone(f"{side} hip")
        soles = (about(UP, yaw) @ about(LEFT, angle) for angle in (pitch, toes))
        limbs = arm_turns(side, arm, turns["chest"])
        limbs |= leg_turns(person, side, leg, hip, ankle, *soles)
        turns |= {f"{side} {joint}": turn for joint, turn in limbs.items()}
    return joints_of(person, pelvis, turns), turns

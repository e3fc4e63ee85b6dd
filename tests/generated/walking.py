"""Takes of walking and running, each with the truth about its steps."""

from dataclasses import dataclass

import numpy as np

from generated import routes
from generated.anatomy import SIDES
from generated.carriage import carried
from generated.chance import seeded
from generated.feet import Foot
from generated.gait_truth import Truth, truth_of
from generated.gaits import gait_of, timing, usual_speed
from generated.space import AHEAD, UP, about
from generated.take import Take

_RATE = 100.0


@dataclass(frozen=True, eq=False)
class Walk(Take):
    truth: Truth


def walk(
    person,
    gait="normal",
    speed=None,
    *,
    strides=4,
    seconds=None,
    phase=0.0,
    radius=None,
    treadmill=False,
    loop=False,
    side="right",
    between=None,
    variation=0.015,
    number=1,
    **recording,
):
    """A cut from steady going at `speed` m/s, or at the person's own speed for the gait.

    It lasts `strides`, unless `seconds` are given, and starts `phase` of a stride after a left
    foot strikes. A positive `radius` bends it to the left. On a `treadmill` it stays in place.
    In a `loop`, the frame after the last would be the first again, moved on along the route.
    A limp is on `side`: throughout, or only `between` two times. Strides vary by the share
    `variation`, in another way for each `number`. `recording` takes the `rate`, and the pelvis's
    `heading` in degrees and `start` on the floor, which are otherwise the person's.
    """
    if treadmill and radius:
        raise ValueError("a treadmill is straight")
    if loop and (seconds or between or strides % 1):
        raise ValueError("a loop is whole strides of one gait")
    label, gait, speed = _chosen(person, gait, speed, between, number)
    stride_time, stance = timing(person, gait, speed)
    if loop:  # it closes only on a whole number of frames
        rate = recording.get("rate", _RATE)
        stride_time = round(strides * stride_time * rate) / rate / strides
    seconds = seconds or strides * stride_time
    steps = routes.steady(
        seconds / stride_time, phase, stride_time, speed, gait.width * person.size
    )
    steps = routes.limping(steps, gait.limp, side, between)
    steps = routes.varied(steps, variation, seeded(label), 2 * int(strides) if loop else None)
    steps = routes.curved(steps, radius)
    belt = speed * treadmill
    return _take(person, gait, steps, stride_time, stance, seconds, label, belt, **recording)


def walk_and_return(
    person,
    gait="normal",
    speed=None,
    *,
    metres=6.0,
    stand=1.5,
    side="right",
    between=None,
    variation=0.015,
    number=1,
    **recording,
):
    """Stand, walk `metres`, stop, turn on the spot by stepping, walk back, stop and stand.

    Whole steps must fit the way, so the true speed is only near `speed`. The rest is as in `walk`.
    """
    label, gait, speed = _chosen(person, gait, speed, between, number)
    if gait.flies:
        raise ValueError("a run cannot start or stop")
    stride_time, stance = timing(person, gait, speed)
    width = gait.width * person.size
    steps = routes.there_and_back(metres, stand, stride_time, speed, width, person.size)
    steps = routes.limping(steps, gait.limp, side, between)
    steps = routes.varied(steps, variation, seeded(label))
    seconds = steps.time[-3] + stand
    return _take(person, gait, steps, stride_time, stance, seconds, label, 0.0, **recording)


def _chosen(person, name, speed, between, number):
    gait = gait_of(person, name)
    if between and not gait.limp:
        raise ValueError("only a limp comes and goes")
    speed = usual_speed(person, gait) if speed is None else speed
    if speed <= 0:
        raise ValueError("the speed must be positive")
    return f"{person.name} {name} {speed:.3f} {number}", gait, speed


def _take(
    person,
    gait,
    steps,
    stride_time,
    stance,
    seconds,
    label,
    belt,
    rate=_RATE,
    heading=None,
    start=None,
):
    times = np.arange(round(seconds * rate)) / rate
    feet = {side: Foot(person, gait, steps, stance, side) for side in SIDES}
    joints, turns, facing = carried(person, gait, steps, feet, stride_time, stance, times)

    turn = about(UP, (person.heading if heading is None else heading) - facing[0])
    origin = joints["pelvis"][0] * [1, 1, 0]
    start = [*(person.place if start is None else start), 0]

    def in_room(places, moments):
        return (places - origin - np.outer(belt * moments, np.eye(3)[AHEAD])) @ turn.T + start

    joints = {joint: in_room(track, times) for joint, track in joints.items()}
    turns = {joint: turn @ each for joint, each in turns.items()}
    truth = truth_of(steps, feet, times, len(times) / rate, in_room)
    return Walk(person, joints, turns, rate, np.array([0, len(times)]), label, truth)

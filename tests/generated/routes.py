"""Where and when each step lands. Routes start at the origin and set out along X."""

from dataclasses import dataclass, replace

import numpy as np

from generated.anatomy import SIDES

_SPARE = 12  # steps before and after a cut, so that smoothing never feels an end
_STANDING_WIDTH = 0.19  # metres between the ankles
_STARTING, _STOPPING = (0.65, 0.9), (0.9, 0.7, 0.0)  # as shares of a full step
_TURNING = (60, 0, 60, 0, 60, 0)  # degrees: one foot opens, and the other joins it
_LIMP_LATE, _LIMP_SHORT = 0.11, 0.09  # of a step's time and length
_LIMP_ONSET = 0.5  # seconds


@dataclass(frozen=True)
class Steps:
    """Arrays (steps,), left and right in turn, in seconds, metres and degrees."""

    sign: np.ndarray  # 1 for the left foot, and -1 for the right
    time: np.ndarray  # of the strike
    pause: np.ndarray  # spent standing before the step
    along: np.ndarray  # the way gone on the route's centre line
    heading: np.ndarray
    width: np.ndarray  # twice the ankle's distance from the centre line
    steady: np.ndarray  # False where the person starts, stops or turns on the spot
    limp: np.ndarray  # how bad: positive for the left leg, and negative for the right

    @property
    def duration(self):
        return _differences(self.time) - self.pause

    @property
    def length(self):
        return _differences(self.along)

    @property
    def place(self):
        """(steps, 2) on the centre line. Each step is the chord of an arc."""
        heading = np.radians(self.heading)
        turned = np.diff(heading)
        chords = np.diff(self.along) * np.sinc(turned / (2 * np.pi))
        moves = chords * np.exp(1j * (heading[:-1] + turned / 2))
        place = np.concatenate([[0], np.cumsum(moves)])
        return np.column_stack([place.real, place.imag])


def steady(strides, phase, stride_time, speed, width):
    """Even steps around a cut, which starts `phase` of a stride after a left foot strikes."""
    count = np.arange(-_SPARE, int(2 * strides) + _SPARE + 3)
    time, none = (count / 2 - phase % 1) * stride_time, np.zeros(len(count))
    sign = np.where(count % 2, -1, 1)
    return Steps(sign, time, none, speed * time, none, none + width, none == 0, none)


def there_and_back(metres, stand, stride_time, speed, width, size):
    """It stands for `stand` seconds at each end, and half as long before and after the turn."""
    step_time, ramps = stride_time / 2, sum(_STARTING + _STOPPING)
    full = round(metres / (speed * step_time) - ramps)
    if full < 4:
        raise ValueError(f"{metres} m is too short to reach a steady walk")
    way = np.array([*_STARTING, *[1] * full, *_STOPPING])
    # The first two steps and the last two only place the feet, outside the take.
    shares = np.concatenate([[0, 0], way, np.zeros(len(_TURNING)), way, [0, 0]])
    turn = 2 + len(way)
    back = turn + len(_TURNING)
    pause, turned = np.zeros((2, len(shares)))
    pause[[2, turn, back, -2]] = stand + 2, stand / 2, stand / 2, stand + 2
    sign = np.where(np.arange(len(shares)) % 2, -1, 1)
    turned[turn:back] = sign[turn] * np.array(_TURNING)
    time = np.cumsum(pause + step_time)
    standing = (shares == 0) | (np.roll(shares, -1) == 0)
    return Steps(
        sign=sign,
        time=time - time[1] - 2,
        pause=pause,
        along=np.cumsum(shares) * metres / way.sum(),
        heading=np.cumsum(turned),
        width=np.where(standing, _STANDING_WIDTH * size, width),
        steady=shares == 1,
        limp=np.zeros(len(shares)),
    )


def curved(steps, radius):
    """To the left, or to the right for a negative radius."""
    return replace(steps, heading=np.degrees(steps.along / radius)) if radius else steps


def limping(steps, severity, side, between):
    """The lame leg's step is slow and short, and the sound one hurries to relieve it."""
    if between:
        inside = np.minimum(steps.time - between[0], between[1] - steps.time)
        severity = severity * np.clip(inside / _LIMP_ONSET, 0, 1)
    limp = SIDES[side] * severity * np.ones(len(steps.time))
    lame = np.maximum(limp * steps.sign, 0) * steps.steady
    sound = np.maximum(-limp * steps.sign, 0) * steps.steady
    time = steps.time - _LIMP_LATE * sound * steps.duration
    along = steps.along - _LIMP_SHORT * lame * steps.length
    return replace(steps, time=time, along=along, limp=limp)


def varied(steps, variation, random, period=None):
    """Strides vary in time and length by this share, and repeat after `period` steps.

    Each step strays from its own plan, so that nothing adds up to a drift.
    """
    count = np.arange(len(steps.time))
    draws = np.clip(random.normal(size=(period or len(count) + 3, 3)), -2.5, 2.5)
    near = np.stack([draws[(count + shift) % len(draws)] for shift in range(4)], -1)
    # Neighbours share draws, since people make up for a long step over several more.
    slow = near @ [1, 2, 2, 1] / np.sqrt(12)
    stride = 2 * variation * steps.steady
    late, far = slow[:, 0], 0.6 * slow[:, 0] + 0.8 * slow[:, 1]
    return replace(
        steps,
        time=steps.time + late * stride * np.median(steps.duration),
        along=steps.along + far * stride * steps.length.max(),
        width=steps.width * (1 + 4 * stride * near[:, 2, 0]),
    )


def _differences(values):
    steps = np.diff(values)
    return np.concatenate([steps[:1], steps])

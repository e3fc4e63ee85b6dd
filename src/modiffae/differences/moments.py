"""The moments of a repetition or stride at which it is measured, as weights on its frames.

Each repetition has its own, so a deeper or slower one is still met at its turning point.
"""

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import TINY, length
from modiffae.motion import Array
from modiffae.segments.postures import departures

OF_REPETITIONS = ("start", "out", "turn", "back")
HALFWAY = ("out", "back")
OF_STRIDES = ("stance", "swing")
_WIDTHS = 0.08, 0.1, 0.04  # of the whole way: at the start, halfway, and at the turning point
_UNDER_WAY = 0.1, 0.9  # of the whole way
_MOVING = 0.7  # the least share of a repetition that is spent under way or at the turning point
_STRIDE_WIDTH = 0.06  # of a stride
_LEVELS = np.array([0.15, 0.5, 0.85])  # of the whole way
PASSAGES = 2 * len(_LEVELS) + 3  # both ends, each level out and back, and the turning point
PASSAGE_OF = {"start": 0, "out": 2, "turn": 4, "back": 6}


def progress_of(body: Body, points: Array) -> Array:
    """(frames,): 0 in the first posture of `points` (frames, points, 3), and 1 furthest from it."""
    away = length(departures(body, points))
    return np.asarray(away / (away.max() + TINY)) if away.max() > TINY else np.ones(len(away))


def repetition_weights(progress: Array) -> Array:
    """(moments, frames), for `OF_REPETITIONS`. A movement that never comes back is last seen at
    its turning point."""
    before = np.arange(len(progress)) <= progress.argmax()
    start, halfway, turn = (
        np.exp(-0.5 * ((progress - level) / width) ** 2)
        for level, width in zip((0, 0.5, 1), _WIDTHS, strict=True)
    )
    return np.array([start, halfway * before, turn, halfway * ~before]) + 1e-6 * turn


def passages(progress: Array) -> Array:
    """(PASSAGES,): the fractional frames at which a repetition passes the same stages as any other.

    Time below a level is counted, and no crossing is looked for, so a wobble makes no jump.
    """
    nearness = progress**16
    turn, peak = nearness @ np.arange(len(progress)) / nearness.sum(), int(progress.argmax())
    low = np.minimum(progress[1:], progress[:-1])
    below = ((_LEVELS[:, None] - low) / (np.abs(np.diff(progress)) + TINY)).clip(0, 1)
    last = len(progress) - 1
    out, back = below[:, :peak].sum(1), last - below[::-1, peak:].sum(1)
    return np.array([0, *out, np.clip(turn, out[-1], back[0]), *back, last])


def stride_phases(side: str) -> Array:
    """(moments,), for `OF_STRIDES` of the leg on that `side`. The left swings at phase 0."""
    return np.array([0.5, 0] if side == "left" else [0, 0.5])


def stride_weights(frames: int, side: str) -> Array:
    """(moments, frames), for `OF_STRIDES` of the leg on that `side`."""
    middles = stride_phases(side)
    apart = ((np.arange(frames) + 0.5) / frames - middles[:, None] + 0.5) % 1 - 0.5
    return np.asarray(np.exp(-0.5 * (apart / _STRIDE_WIDTH) ** 2))


def phase_shares(progress: Array) -> Array:
    """(3,): the shares of a repetition's time on the way out, at the turning point and back."""
    (first, last), (reached, left) = (_beyond(progress, level) for level in _UNDER_WAY)
    return np.array([reached - first, left - reached, last - left]) / len(progress)


def share_without_waiting(progress: Array) -> float:
    """Of a clip's time. A file of one repetition may begin and end with seconds of standing."""
    return min(1.0, float(phase_shares(progress).sum()) / _MOVING)


def _beyond(progress: Array, level: float) -> tuple[int, int]:
    """The first frame past that `level`, and the one after the last. A wobble that stays in the
    lower half of the way is no part of the movement."""
    far, near = np.flatnonzero(progress >= max(level, 0.5)), np.flatnonzero(progress < level)
    return near[near < far[0]].max(initial=-1) + 1, near[near > far[-1]].min(initial=len(progress))

"""Frames for an animation, which has only key times."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.formats.gltf.curves import Curve
from modiffae.motion import Array

_SLOWEST, _FASTEST = 20, 250  # frames a second
_USUAL_RATES = (30, 24, 25, 60, 50, 48, 120, 100)
_FALLBACK_RATE = 60
_OFF_GRID = 6e-4  # seconds by which a key may miss its frame: some programs round to milliseconds


@dataclass(frozen=True)
class Clock:
    start: float  # seconds
    rate: float
    frames: int

    def times(self, frames: Array | None = None) -> Array:
        """The seconds of some fractional frames, or of all."""
        return self.start + (np.arange(self.frames) if frames is None else frames) / self.rate


def clock_for(curves: Sequence[Curve], of_joints: Sequence[Curve]) -> Clock:
    """From the first key of any of the `curves` to the last. If the keys at which joints move lie
    on a grid, there is a frame at each."""
    ends = [min(one.times[0] for one in curves), max(one.times[-1] for one in curves)]
    keys = np.unique(
        np.concatenate([ends, *(one.times for one in of_joints if not one.is_constant)])
    )
    start, keys = float(keys[0]), keys - keys[0]
    seconds, gaps = float(keys[-1]), np.diff(keys)
    gaps = gaps[gaps > 2 * _OFF_GRID]
    if not len(gaps):
        return Clock(start, _USUAL_RATES[0], 1)
    own = 1 / gaps[gaps < 1.25 * gaps.min()].mean()
    slack = _OFF_GRID + np.spacing(np.float32(abs(start) + seconds))

    def fits(rate: float) -> bool:
        step = seconds / max(round(seconds * rate), 1)
        return rate < _FASTEST and np.abs(keys - step * np.round(keys / step)).max() < slack

    # Where keys are few, frames between them show what players interpolate.
    usual = [rate for rate in _USUAL_RATES if abs(seconds - round(seconds * rate) / rate) < slack]
    rates = [*usual, own * np.ceil(_SLOWEST / own)] if own < _SLOWEST - 0.5 else [own, *usual]
    steps = max(round(seconds * next(filter(fits, rates), _FALLBACK_RATE)), 1)
    whole = round(steps / seconds)
    is_whole = abs(steps / whole - seconds) < slack / 2
    return Clock(start, float(whole) if is_whole else steps / seconds, steps + 1)

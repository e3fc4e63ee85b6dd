"""Changing the frame rate without aliasing."""

import numpy as np
from scipy.ndimage import convolve1d

from modiffae.motion import Array

# In frames of the new rate: flat to 0.3 cycles a frame, and 50 dB down from 0.5.
_CUTOFF, _REACH, _KAISER_BETA = 0.4, 8, 4.8


def low_pass(tracks: Array, rate: float, to_rate: float) -> Array:
    """`tracks` (frames, ...) without what `to_rate` cannot hold, and with no delay."""
    if to_rate >= rate * (1 - 1e-4):
        return tracks
    step = rate / to_rate
    reach = int(np.ceil(_REACH * step))
    taps = np.sinc(2 * _CUTOFF / step * np.arange(-reach, reach + 1))
    taps *= np.kaiser(len(taps), _KAISER_BETA)
    # Turned about each end, a track keeps its place and its speed there.
    margins = [(reach, reach)] + [(0, 0)] * (tracks.ndim - 1)
    padded = np.pad(tracks, margins, "reflect", reflect_type="odd")
    return np.asarray(convolve1d(padded, taps / taps.sum(), axis=0)[reach:-reach])


def frames_at(count: int, rate: float, to_rate: float) -> Array:
    """The fractional frames, among `count` at `rate`, on which those of `to_rate` fall."""
    step = rate / to_rate
    return np.arange(int((count - 1) / step + 1e-6) + 1) * step

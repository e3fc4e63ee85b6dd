"""What happens to real recordings, done on purpose, without the code under test."""

from dataclasses import replace

import numpy as np
import recordings as r

from modiffae import Event


def departure(motion):
    """(frames,): how far the markers are from their first places, on average."""
    return np.nanmean(np.linalg.norm(motion.positions - motion.positions[0], axis=-1), 1)


def held(motion, seconds, random=None):
    """One repetition that rests at its turning point, with a tremor of a few millimetres."""
    peak, count = departure(motion).argmax(), round(seconds * motion.rate)
    waves = (random or np.random.default_rng(0)).integers(1, 4, (1, 1, 3)) * round(seconds + 0.5)
    sway = 2 * np.sin(np.linspace(0, np.pi, count)[:, None, None] * waves) ** 2
    before, after = np.split(motion.positions, [peak])
    return replace(motion, positions=np.concatenate([before, after[0] + sway, after]))


def marked(motion, frames, label="Event"):
    events = (Event(label.format(n), frame / motion.rate) for n, frame in enumerate(frames, 1))
    return replace(motion, events=(*motion.events, *events))


def cut(motion, first, stop):
    return replace(motion, positions=motion.positions[first:stop])


def _changed(motion, names, shares, change):
    positions = motion.positions.copy()
    frames = np.arange(*(round(share * motion.frames) for share in shares))
    where = frames[:, None], [motion.names.index(name) for name in names.split()]
    positions[where] = change(positions[where])
    return replace(motion, positions=positions)


def fallen(motion, name, share=0.3, rolled=120):
    """From that share of the recording on, it lies on the floor, `rolled` mm away."""
    floor = np.nanmin(r.tracks(motion, r.FEET)[..., 2]) - 25
    return _changed(motion, name, (share, 1), lambda own: own[0] * [1, 1, 0] + [rolled, 0, floor])


def swapped(motion, names, shares=(0, 1)):
    return _changed(motion, names, shares, lambda own: own[:, ::-1])


def drifting(motion, name, shift):
    ramp = np.linspace(0, 1, motion.frames)[:, None, None]
    return _changed(motion, name, (0, 1), lambda own: own + ramp * np.array(shift))


def hidden(motion, names, shares):
    return _changed(motion, names, shares, lambda own: np.nan * own)


def peaks(track, least=0.6):
    """The stretches in which `track` (frames,) is in the upper part of its range, as (first frame,
    frames). It must come well down between two."""
    level = (track - track.min()) / np.ptp(track)
    edges = np.flatnonzero(np.diff(level > least / 2, prepend=False, append=False)).reshape(-1, 2)
    return [(a, b - a) for a, b in edges if level[a:b].max() > least]

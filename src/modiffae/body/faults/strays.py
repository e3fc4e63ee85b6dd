"""Markers that have fallen off, or drift from their place."""

import numpy as np

from modiffae.body.binding import FEWEST_FRAMES
from modiffae.body.faults.fault import Fault
from modiffae.body.faults.links import SLIDING, RigidLinks, first_frames, medians, on_the_floor
from modiffae.body.geometry import length, smoothstep
from modiffae.body.timing import bridge_gaps, looks, runs
from modiffae.motion import Array

_SAME_POSE = 0.04  # metres by which a distance may differ when the starting pose has come back
_OTHER_POSE = 0.12  # metres that a limb has gone towards the body's middle, or away from it
_BEGINNING = 0.012  # metres at which a fault that goes on to grow is taken to begin
_NOISE = 10  # times the usual link's mean error, for markers that are estimated from video
_AT_REST = 0.01  # metres


def lying_throughout(tracks: Array, links: RigidLinks) -> Fault | None:
    """One that fell before the recording began, so that no distance tells of a change."""
    lying = np.flatnonzero(on_the_floor(looks(tracks)).all(0) & ~links.low).tolist()
    return Fault("fallen", (lying[0],), np.ones(len(tracks), bool)) if lying else None


def strays(tracks: Array, links: RigidLinks) -> list[Fault]:
    """The fewest markers that explain the changes of distance that skin does not."""
    true, wrong = links.true_lengths(tracks)
    errors = np.nan_to_num(np.abs(links.lengths(tracks) - true))
    if errors.max() < _SAME_POSE:
        return []
    # What skin does comes back with the pose, and a fault stays.
    give = _SAME_POSE + (links.give - _SAME_POSE) * ~wrong * _change_of_pose(tracks)[:, None]
    give = np.maximum(give, _NOISE * np.median(looks(errors).mean(0)))
    seen, low = np.isfinite(tracks[..., 0]), on_the_floor(tracks)
    touches = links.touches.astype(np.float32)
    counts = np.maximum(seen[:, links.ends].all(-1) @ touches, 1)
    faults = []
    while (errors > give).any():
        broken, excess = (errors > give) @ touches > 0, np.minimum(errors / give, 2) ** 2 @ touches
        # Of two that have drawn apart, it is the one that has left more of its neighbours.
        marker = int((broken * (1 + 3 * low) * excess**2 / counts).sum(0).argmax())
        own, frames = links.touches[:, marker], np.zeros(len(tracks), bool)
        for start, end in runs((errors[:, own].max(1) > _BEGINNING) | (low | ~seen)[:, marker]):
            frames[start:end] = broken[start:end, marker].any()
        places = tracks[frames & seen[:, marker], marker]
        lying = (
            len(places) >= FEWEST_FRAMES
            and np.median(length(places - np.median(places, 0))) < _AT_REST
        )
        fallen = lying and (low[frames, marker].any() or errors[frames][:, own].max() > SLIDING)
        faults.append(Fault("fallen" if fallen else "drifting", (marker,), frames))
        errors[np.ix_(frames, own)] = 0
    return faults


def _change_of_pose(tracks: Array) -> Array:
    """(frames,) from 0, in the starting pose, to 1."""
    tracks = bridge_gaps(tracks[:, np.isfinite(tracks[..., 0]).any(0)])
    radii = length(tracks - tracks.mean(1, keepdims=True))
    # The third largest change, as a fault or two move as far as a limb does.
    change = np.sort(np.abs(radii - medians(first_frames(radii))), 1)[:, -3:][:, 0]
    return smoothstep(change / _OTHER_POSE)

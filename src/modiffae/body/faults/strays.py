"""Markers that have fallen off, or drift from their place."""

import numpy as np

from modiffae.body.binding import FEWEST_FRAMES
from modiffae.body.blocks import in_blocks
from modiffae.body.faults.fault import Fault
from modiffae.body.faults.links import SLIDING, RigidLinks, first_frames, medians, on_the_floor
from modiffae.body.geometry import length, pick, smoothstep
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
    true, overruled = links.true_lengths(tracks)
    errors = np.fmax(np.abs(links.lengths(tracks) - true), 0)
    if errors.max() < _SAME_POSE:
        return []
    # What skin does comes back with the pose, and a fault stays.
    give = _SAME_POSE + (links.give - _SAME_POSE) * ~overruled * _change_of_pose(tracks)[:, None]
    give = np.maximum(give, _NOISE * np.median(looks(errors).mean(0)))
    seen, low = np.isfinite(tracks[..., 0]), on_the_floor(tracks)
    touches = links.touches.astype(np.float32)
    counts = np.maximum(seen[:, links.ends].all(-1) @ touches, 1)
    faults = []
    while (errors > give).any():
        broken, excess = (errors > give) @ touches > 0, np.minimum(errors / give, 2) ** 2 @ touches
        # Of two that have drawn apart, it is the one that has left more of its neighbours.
        marker = int((broken * (1 + 3 * low) * excess**2 / counts).sum(0).argmax())
        own, wrong = links.touches[:, marker], broken[:, marker]
        places = tracks[wrong, marker]
        lying = len(places) >= FEWEST_FRAMES and np.median(length(places - places[-1])) < _AT_REST
        fallen = lying and (low[wrong, marker].any() or errors[wrong][:, own].max() > SLIDING)
        # A fall is sudden, and a drift begins long before it is sure.
        suspect = wrong if fallen else errors[:, own].max(1) > _BEGINNING
        frames = np.zeros(len(tracks), bool)
        for start, end in runs(suspect | (low | ~seen)[:, marker]):
            frames[start:end] = wrong[start:end].any()
        faults.append(Fault("fallen" if fallen else "drifting", (marker,), frames))
        errors[np.ix_(frames, own)] = 0
    return faults


def _change_of_pose(tracks: Array) -> Array:
    """(frames,) from 0, in the starting pose, to 1."""
    tracks, seen = bridge_gaps(tracks), np.flatnonzero(np.isfinite(tracks[..., 0]).any(0))

    def radii(poses: Array) -> Array:
        poses = pick(poses, seen)
        return length(poses - poses.mean(1, keepdims=True))

    start = medians(radii(first_frames(tracks)))
    # The third largest change, as a fault or two move as far as a limb does.
    change = in_blocks(
        lambda at: np.sort(np.abs(radii(tracks[at]) - start), 1)[:, -3:][:, 0], len(tracks)
    )
    return smoothstep(change / _OTHER_POSE)

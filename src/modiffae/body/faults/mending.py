"""A recording without its markers' faults."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.body.faults.fault import Fault
from modiffae.body.faults.links import RigidLinks
from modiffae.body.faults.strays import lying_throughout, strays
from modiffae.body.faults.swaps import swapped_midway, swapped_places, swapped_sides
from modiffae.body.names import without_subject
from modiffae.motion import Array, Motion

_MOST = 12  # for each finder; further markers are ignored as strays


def find_faults(tracks: Array, links: RigidLinks) -> list[Fault]:
    """In `tracks` (frames, markers, 3): metres at the reference size, Z up, NaN in gaps.

    They are to be removed in this order.
    """
    if not len(links.ends):
        return []
    faults: list[Fault] = []
    for find in (lying_throughout, swapped_midway, swapped_sides, swapped_places):
        for _ in range(_MOST):
            if not (fault := find(tracks, links)):
                break
            tracks = tracks if faults else tracks.copy()
            fault.remove(tracks)
            faults.append(fault)
    return faults + strays(tracks, links)


def mend(
    motion: Motion, columns: Sequence[int], first: int, faults: Sequence[Fault]
) -> tuple[Motion, tuple[str, ...]]:
    """`motion` without the `faults` that were found in its `columns` from frame `first` on, and
    those in words. A marker that the file lacks has the column -1."""
    positions, there = motion.positions.astype(float), np.array(columns) >= 0
    stretch = positions[first : first + len(faults[0].frames)]
    tracks = stretch[:, columns]
    told: dict[tuple[str, tuple[int, ...]], Fault] = {}
    for fault in faults:
        fault.remove(tracks)
        # Two swaps of one pair cancel where they overlap.
        earlier = told.get((fault.kind, fault.markers))
        frames = fault.frames ^ earlier.frames if earlier else fault.frames
        told[fault.kind, fault.markers] = replace(fault, frames=frames)
    stretch[:, np.array(columns)[there]] = tracks[:, there]
    names = [without_subject(motion.names[at]) for at in columns]
    notes = (one.describe(names, motion.rate, first) for one in told.values() if one.frames.any())
    return replace(motion, positions=positions), tuple(notes)

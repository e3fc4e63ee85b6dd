"""A recording without its markers' faults."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from modiffae.body.binding import Binding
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


def bind_mended(
    motion: Motion,
    columns: Sequence[int],
    first: int,
    faults: Sequence[Fault],
    bind: Callable[[Motion], Binding],
) -> Binding:
    """`motion` bound without the `faults` that were found in its `columns` from frame `first` on.
    A marker that the file lacks has the column -1."""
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
    binding = bind(replace(motion, positions=positions))
    # One that is never in its place stays in the file, as any marker without a name would.
    never = np.array(columns)[there & np.isnan(tracks[..., 0]).all(0)].tolist()
    positions = binding.motion.positions.copy()
    positions[:, never] = motion.positions[:, never]
    return replace(
        binding,
        motion=replace(motion, positions=positions),
        mended=tuple(notes),
        ignored=frozenset(motion.names[at] for at in never),
    )

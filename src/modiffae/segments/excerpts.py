"""Some frames of a recording, as a recording of their own."""

from dataclasses import replace

import numpy as np

from modiffae.body.binding import Binding
from modiffae.motion import Motion, Rig


def excerpt(motion: Motion, frames: slice) -> Motion:
    """Without what no edit keeps. An event before or after the recording goes with that end."""
    start, end, step = frames.indices(motion.frames)
    begins, ends = start / motion.rate, end / motion.rate if end < motion.frames else np.inf
    events = tuple(
        replace(one, time=one.time - begins)
        for one in motion.events
        if (begins if start else -np.inf) <= one.time <= ends
    )
    places = [at for at, name in enumerate(motion.names) if name not in motion.outputs]
    positions, rig, origins = motion.positions[frames], motion.rig, motion.source_frames
    if rig:
        origins = np.arange(start, end, step, dtype=float) if origins is None else origins[frames]
    return replace(
        motion,
        names=[motion.names[at] for at in places],
        positions=positions[:, places] if motion.outputs else positions,
        events=events,
        rig=rig and Rig(rig.joints, rig.values[frames]),
        outputs=frozenset(),
        analog=(),
        source_frames=origins,
    )


def ending_at(binding: Binding, end: int) -> Binding:
    grounding, guessed = binding.grounding, binding.guessed
    return replace(
        binding,
        motion=excerpt(binding.motion, slice(end)),
        points=binding.points[:end],
        in_view=(min(binding.in_view[0], end - 1), min(binding.in_view[1], end)),
        grounding=None if grounding is None else grounding[:end],
        guessed=None if guessed is None else guessed[:end],
    )


def going_on_from(earlier: Binding, binding: Binding, frames: tuple[int, int]) -> Binding:
    """`binding` at the size and on the floor of the `earlier` excerpt's. The `frames` are the same
    moment in each. It stays as it is if only one of them holds its root in place."""
    if (earlier.grounding is None) != (binding.grounding is None):
        return binding
    if earlier.grounding is None or binding.grounding is None:
        return binding.in_room(earlier.world)
    shifts = binding.grounding * earlier.world.scale / binding.world.scale
    shifts += earlier.grounding[min(frames[0], len(earlier.grounding) - 1)] - shifts[frames[1]]
    held = replace(binding, points=binding.points - binding.grounding[:, None])
    points = held.in_room(earlier.world).points + shifts[:, None]
    return replace(binding, world=earlier.world, points=points, grounding=shifts)

"""Finding the human body in any recording."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from modiffae.body.axes import guess_up
from modiffae.body.binding import (
    Binding,
    check_recording,
)
from modiffae.body.floor import floor_height, grounding
from modiffae.body.gaps import tracks_of
from modiffae.body.geometry import length
from modiffae.body.human.anatomy import FEET, LEG_JOINTS
from modiffae.body.human.bind_points import bind_points
from modiffae.body.human.bind_rig import bind_rig
from modiffae.body.human.people import mapping_needed
from modiffae.body.human.plausibility import Implausible
from modiffae.body.sites import (
    site_of,
)
from modiffae.body.timing import looks
from modiffae.errors import ModiffaeError
from modiffae.motion import Array, Motion

_HELD = 0.001  # metres that a root may move and still count as held in place


def bind_human(
    motion: Motion,
    subject: str | None = None,
    mapping: Mapping[str, str] | None = None,
    upright: bool = True,
    mending: bool = True,
) -> Binding:
    """`mapping` takes a lab's own names to known ones. Unless the person is known to be `upright`,
    the file's layout has a say in which way is up."""
    check_recording(motion)
    if unknown := [name for name in (mapping or {}).values() if not site_of(name)]:
        raise ModiffaeError(
            f"{motion.source}: the mapping's name {unknown[0]!r} is no known place on the body; "
            f"use names such as {', '.join(LEG_JOINTS[:3])}, or Plug-in Gait's"
        )
    up = None if upright else guess_up(motion)
    try:
        with np.errstate(all="ignore"):  # wild coordinates are refused below, in words
            binder = bind_rig if motion.rig else partial(bind_points, mending=mending)
            binding = binder(motion, subject, mapping, up)
    except Implausible as fault:
        raise mapping_needed(
            motion, f"its points do not form a body: {fault}", LEG_JOINTS
        ) from None
    return _on_the_floor(binding)


def _on_the_floor(binding: Binding) -> Binding:
    """With the floor at 0, and with the feet on it where the file holds the root in place."""
    points, shifts = binding.points, None
    feet = [at for at in FEET if binding.seen[at]]
    if _is_held(binding, points[:, feet]):
        shifts = grounding(points[:, feet], binding.motion.rate)
        points = points + shifts[:, None]
    floor = float(floor_height(points[:, list(FEET), 2]))
    world = replace(binding.world, floor=floor / binding.world.scale)
    return replace(binding, world=world, points=points - [0, 0, floor], grounding=shifts)


def _is_held(binding: Binding, feet: Array) -> bool:
    """Whether a point of the pelvis stays put while no foot does, or stays at the origin."""
    motion = binding.motion
    places = binding.world.apply(tracks_of(looks(motion.positions), range(len(motion.names))))
    pelvis = looks(binding.points[:, :1])
    tracks = np.concatenate([pelvis, places[:, length(places - pelvis).mean(0) < 0.2]], 1)
    still = np.ptp(tracks, axis=0).max(1) < _HELD
    at_origin = (np.abs(tracks[0, still]) < _HELD).all(1).any()
    return bool(at_origin or (still.any() and np.ptp(feet, axis=0).max(1).min() > 5 * _HELD))

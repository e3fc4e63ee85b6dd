"""Which way is up and how long a unit is, where a file does not say."""

import numpy as np

from modiffae.body.geometry import cross
from modiffae.body.landmarks import landmarks_of
from modiffae.body.names import subjects_of
from modiffae.errors import ModiffaeError
from modiffae.motion import METRES_PER_UNIT, Array, Motion

SIGNED_AXES = np.concatenate([np.eye(3)[::-1], -np.eye(3)[::-1]])  # +Z first: the commonest
TYPICAL_SPAN = 1.65  # metres between a standing person's lowest and highest point


def guess_up(motion: Motion) -> Array:
    """The signed file axis (3,) that points up: along the body, unless that lies on the floor."""
    low, high = _bounds(motion)
    extent = np.median(high - low, axis=0)
    rising = _feet_to_head(motion)
    axis = int(np.argmax(extent if rising is None else np.abs(rising)))
    floor = np.abs(np.percentile(low, 5, axis=0)) / max(extent.max(), 1e-9)
    lying_on = [other for other in (2, 1) if other != axis and floor[other] < 0.05]
    if lying_on and (axis == 0 or floor[axis] > 0.75):
        return np.eye(3)[lying_on[0]]
    hangs = rising[axis] < 0 if rising is not None else np.median(high[:, axis]) <= 0
    return np.eye(3)[axis] * (-1 if hangs else 1)


def guess_scale(motion: Motion) -> float:
    """Metres per file unit: as stated, else a usual unit or factor that gives a person's size."""
    if motion.metres_per_unit:
        return motion.metres_per_unit
    low, high = _bounds(motion)
    fitting = TYPICAL_SPAN / max(float(np.median((high - low).max(1))), 1e-9)
    units = ("mm", "cm", "m", "in") if motion.rig else ("mm", "cm", "m")
    usual = min((METRES_PER_UNIT[unit] for unit in units), key=lambda u: abs(np.log(u / fitting)))
    # Skeletons come at any scale; marker files may show a part of a body, in a usual unit.
    return fitting if motion.rig and abs(np.log(usual / fitting)) > 0.35 else usual


def to_z_up(up: Array) -> Array:
    """The proper rotation M (3, 3) for which `positions @ M.T` has Z up."""
    across = np.eye(3)[1 if abs(up[0]) > 0.5 else 0]
    return np.array([across, cross(up, across), up])


def axis_name(up: Array) -> str:
    axis = int(np.argmax(np.abs(up)))
    return ("-" if up[axis] < 0 else "") + "XYZ"[axis]


def axis_named(name: str) -> Array:
    """The signed axis (3,) for a name such as "Y" or "-z"."""
    for axis in SIGNED_AXES:
        if axis_name(axis) == name.strip().upper().removeprefix("+"):
            return np.asarray(axis)
    raise ModiffaeError(f"the up axis must be X, Y, Z, -X, -Y or -Z, not {name!r}")


def _bounds(motion: Motion) -> tuple[Array, Array]:
    """The corners (samples, 3) of the box around the largest subject, at some of the frames."""
    everything = list(range(len(motion.names)))
    points = max(subjects_of(motion).values(), key=len, default=everything)
    if motion.rig:
        # Roots parked at the origin are no part of the body.
        points = [at for at in everything if motion.positions[:, at].any()] or everything
    sample = motion.positions[:: max(1, motion.frames // 200), points]
    sample = sample[np.isfinite(sample).any((1, 2))]
    if not len(sample):
        return np.zeros((1, 3)), np.ones((1, 3))
    return np.fmin.reduce(sample, axis=1), np.fmax.reduce(sample, axis=1)


def _feet_to_head(motion: Motion) -> Array | None:
    sample = motion.positions[:: max(1, motion.frames // 200)]
    for marks in landmarks_of(motion).values():
        feet = [at for part in ("left ankle", "right ankle") for at in marks.get(part, ())]
        top = marks.get("head") or marks.get("neck") or marks.get("left hip")
        if feet and top:
            rising = sample[:, list(top)].mean(1) - sample[:, feet].mean(1)
            rising = rising[np.isfinite(rising).all(1)]
            if len(rising):
                return np.asarray(np.median(rising, axis=0))
    return None

"""Turning a recording so that another axis points up."""

from dataclasses import replace

import numpy as np

from modiffae.body.axes import axis_name, axis_named, guess_up, to_z_up
from modiffae.formats.checks import counted
from modiffae.motion import Array, Joint, Motion, Rig


def with_up_axis(motion: Motion, up: str, *, current: str | None = None) -> Motion:
    """The recording rotated, never mirrored, so that `up` points up: "Y", "Z", "-Y" and so on.

    `current` is the axis that points up now; without it, the body's shape decides. From Z to Y,
    x, y, z becomes x, z, -y, as OpenSim expects. The result's `remarks` say what was done.
    """
    wanted, found = axis_named(up), axis_named(current) if current else guess_up(motion)
    if np.array_equal(wanted, found):
        remark = f"{axis_name(found)} is up already, so it was not turned"
        return replace(motion, remarks=(*motion.remarks, remark))
    turn = to_z_up(wanted).T @ to_z_up(found)
    remarks = [f"turned from {axis_name(found)} up to {axis_name(wanted)} up"]
    positions = motion.positions @ turn.T
    if motion.outputs:  # nothing says which of them are in the room's axes
        outputs = [name in motion.outputs for name in motion.names]
        positions[:, outputs] = motion.positions[:, outputs]
        remarks.append(f"{counted(len(motion.outputs), 'model output')} stayed in the old axes")
    extras = dict(motion.extras)
    if "c3d" in extras:
        extras["c3d"] = extras["c3d"].turned(turn, wanted)
    return replace(
        motion,
        positions=positions,
        rig=motion.rig and _turned_rig(motion.rig, turn),
        extras=extras,
        remarks=(*motion.remarks, *remarks),
    )


def _turned_rig(rig: Rig, turn: Array) -> Rig:
    """The rest pose turns too. Each channel takes its axis's new name, so no angle is refitted."""
    axes = np.abs(turn).argmax(0).tolist()
    signs = turn.sum(0)
    joints: list[Joint] = []
    columns: list[int] = []
    factors: list[float] = []
    for joint in rig.joints:
        start, old = len(columns), joint.channels
        new = ["XYZ"[axes["XYZ".index(name[0])]] + name[1:] for name in old]
        order = list(range(len(old)))
        # Only rotations depend on their order, and many programs expect X, Y, Z of the others.
        unordered = [name for name in old if "rotation" not in name]
        if set(unordered) <= set(new) and len(set(old)) == len(old):
            order = [at if "rotation" in name else new.index(name) for at, name in enumerate(old)]
        columns += [start + at for at in order]
        factors += [1 if "scale" in old[at] else signs["XYZ".index(old[at][0])] for at in order]
        joints.append(
            replace(
                joint,
                offset=_turned_offset(joint.offset, turn),
                channels=tuple(new[at] for at in order),
                end_site=joint.end_site and _turned_offset(joint.end_site, turn),
            )
        )
    return Rig(tuple(joints), rig.values[:, columns] * factors + 0.0)  # adding 0 clears -0


def _turned_offset(offset: tuple[float, float, float], turn: Array) -> tuple[float, float, float]:
    x, y, z = (turn @ offset + 0.0).tolist()
    return x, y, z

"""From edited points back to a skeleton's channels."""

import warnings

import numpy as np

from modiffae.body.geometry import frame_from
from modiffae.body.segments import Frames
from modiffae.body.skeleton import Skeleton
from modiffae.body.timing import sample_at
from modiffae.motion import Array
from modiffae.rig import Rig


def pose_rig(
    rig: Rig, skeleton: Skeleton, joints: list[int], source: Array, edited: Array, times: Array
) -> Rig:
    """`rig` at the fractional frames `times`, turned so that its points lie at `edited`.

    `source` (frames, points, 3) are its points now, and `joints` the modelled joints' places in
    it. The other joints keep their motion relative to their parents.
    """
    offsets, local = (sample_at(each, times) for each in rig.local_pose())
    local = frame_from(local[..., 0, :], local[..., 1, :])
    # Virtual markers are fixed to their joint, so one frame tells how the two frames differ.
    first_turns = Rig(rig.joints, rig.values[:1]).world_pose()[1][:, joints]
    fixed = Frames.of(source[:1], skeleton.segments).rotations @ first_turns
    wanted = Frames.of(edited, skeleton.segments).rotations.swapaxes(-1, -2) @ fixed
    values = np.empty((len(times), rig.values.shape[1]))
    before = rig.values[np.clip(np.round(times).astype(int), 0, len(rig.values) - 1)]
    places: list[Array] = []
    world: list[Array] = []
    moves, turns = rig.columns("position"), rig.columns("rotation")
    for at, joint in enumerate(rig.joints):
        above = world[joint.parent] if joint.parent >= 0 else np.eye(3)[None]
        origin = places[joint.parent] if joint.parent >= 0 else np.zeros(3)
        if at == joints[0]:
            moved = ((edited[:, 0] - origin)[:, None] @ above)[:, 0]
            for _, axis in moves[at]:
                offsets[:, at, axis] = moved[:, axis]
        if at in joints and len(turns[at]) == 3:
            local[:, at] = above.swapaxes(-1, -2) @ wanted[:, joints.index(at)]
        places.append(origin + (above @ offsets[:, at, :, None])[..., 0])
        world.append(above @ local[:, at])
        for column, axis in moves[at]:
            values[:, column] = offsets[:, at, axis]
        columns = [column for column, _ in turns[at]]
        if len(columns) == 3:
            order = "".join("XYZ"[axis] for _, axis in turns[at])
            values[:, columns] = smooth_euler(local[:, at], order, before[0, columns])
        elif columns:
            values[:, columns] = sample_at(
                np.unwrap(rig.values[:, columns], period=360, axis=0), times
            )
    return Rig(rig.joints, values)


def smooth_euler(rotations: Array, order: str, near: Array) -> Array:
    """Degrees (frames, 3) for `rotations` (frames, 3, 3) that start `near` (3,) and never flip."""
    from scipy.spatial.transform import Rotation

    with warnings.catch_warnings(action="ignore"):  # gimbal lock: either solution will do
        angles = np.vstack([near, Rotation.from_matrix(rotations).as_euler(order, degrees=True)])
    twins = angles * [1, -1, 1] + 180

    def step_to(solutions: Array) -> Array:
        return np.asarray(np.abs((solutions[1:] - angles[:-1] + 180) % 360 - 180).sum(1))

    use_twin = np.cumsum(step_to(twins) < step_to(angles)) % 2 == 1
    angles[1:][use_twin] = twins[1:][use_twin]
    return np.asarray(np.unwrap(angles, period=360, axis=0)[1:])

"""From edited points back to a skeleton's channels."""

import warnings
from collections.abc import Collection

import numpy as np

from modiffae.body.geometry import frame_from
from modiffae.body.segments import Frames
from modiffae.body.skeleton import Skeleton
from modiffae.body.timing import sample_at
from modiffae.motion import Array
from modiffae.rig import Rig

_SPREADING_ROUNDS = 200


def pose_rig(
    rig: Rig,
    skeleton: Skeleton,
    joints: list[int],
    source: Array,
    edited: Array,
    times: Array,
    fastest: float = np.pi,
    held: Collection[int] = (),
) -> Rig:
    """`rig` at the fractional frames `times`, turned so that its points lie at `edited`.

    `source` (frames, points, 3) are its points now, and `joints` the modelled joints' places in
    it. The other joints, and the `held` ones, keep their motion relative to their parents. A joint
    turns by more than `fastest` radians a frame only if it does so in `rig`.
    """
    moves, turns = rig.columns("position"), rig.columns("rotation")
    offsets, recorded = rig.local_pose()
    offsets, local = sample_at(offsets, times), sample_at(recorded, times)
    local = frame_from(local[..., 0, :], local[..., 1, :])
    # Virtual markers are fixed to their joint, so one frame tells how the two frames differ,
    # unless position channels move the joints that others aim at.
    slides = any(moves[at] for at in joints[1:])
    looked_at = slice(None if slides else 1)
    world_turns = Rig(rig.joints, rig.values[looked_at]).world_pose()[1][:, joints]
    fixed = Frames.of(source[looked_at], skeleton.segments).rotations @ world_turns
    if slides:
        fixed = sample_at(fixed, times)
        fixed = frame_from(fixed[..., 0, :], fixed[..., 1, :])
    wanted = Frames.of(edited, skeleton.segments).rotations.swapaxes(-1, -2) @ fixed
    values = np.empty((len(times), rig.values.shape[1]))
    before = rig.values[np.clip(np.round(times).astype(int), 0, len(rig.values) - 1)]
    places: list[Array] = []
    world: list[Array] = []
    for at, joint in enumerate(rig.joints):
        above = world[joint.parent] if joint.parent >= 0 else np.eye(3)[None]
        origin = places[joint.parent] if joint.parent >= 0 else np.zeros(3)
        if at == joints[0]:
            moved = ((edited[:, 0] - origin)[:, None] @ above)[:, 0]
            for _, axis in moves[at]:
                offsets[:, at, axis] = moved[:, axis]
        if at in joints and at not in held and len(turns[at]) == 3:
            limit = max(fastest, _steps(recorded[:, at]).max(initial=0))
            local[:, at] = spread_jumps(above.swapaxes(-1, -2) @ wanted[:, joints.index(at)], limit)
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


def spread_jumps(rotations: Array, fastest: float) -> Array:
    """`rotations` (frames, 3, 3) with steps of over `fastest` radians spread out.

    An edit jumps where it takes a twist marker close by its joint's axis.
    """
    from scipy.spatial.transform import Rotation

    rotations = rotations.copy()
    for _ in range(_SPREADING_ROUNDS):
        excess = _steps(rotations) - fastest
        jumps = np.flatnonzero(excess > 0.02 * fastest)
        if not len(jumps):
            break
        step = Rotation.from_matrix(rotations[jumps].swapaxes(1, 2) @ rotations[jumps + 1])
        share = 0.45 * excess[jumps] / (excess[jumps] + fastest)
        nearer = Rotation.from_rotvec(step.as_rotvec() * share[:, None]).as_matrix()
        rotations[jumps] @= nearer
        rotations[jumps + 1] @= nearer.swapaxes(1, 2)
    return rotations


def _steps(rotations: Array) -> Array:
    """Radians (frames - 1,) between consecutive `rotations` (frames, 3, 3)."""
    cosines = (np.einsum("fij,fij->f", rotations[1:], rotations[:-1]) - 1) / 2
    return np.asarray(np.arccos(np.clip(cosines, -1, 1)))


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

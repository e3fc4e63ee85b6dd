"""The way back onto a rig: each joint turns as its segment does. Hierarchy and offsets stay."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from modiffae.body.binding import Binding, Posed
from modiffae.body.blocks import in_blocks
from modiffae.body.geometry import frame_from
from modiffae.body.timing import sample_at, smooth_trend
from modiffae.body.toes import Toe
from modiffae.motion import Array, Motion, Rig, about_axis

_FASTEST_TURN = np.radians(1800)  # a second, unless the joint turns faster in the source
_SPREADING_ROUNDS = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class RigBinding(Binding):
    driven: Mapping[int, int]  # the segment that turns each joint; the others keep their motion
    anchors: tuple[int, ...]  # the joints whose mean is the body's first point
    toes: tuple[Toe, ...] = ()

    def own_columns(self) -> list[int]:
        return list(self.driven)

    def _carry_back(self, posed: Posed) -> Motion:
        rig, points = self.motion.rig, posed.points
        assert rig
        joints = [at for at, segment in self.driven.items() if segment not in posed.held]
        segments = [self.driven[at] for at in joints]
        recorded = rig.world_pose()[1]

        def seen_from_segments(block: slice) -> Array:
            """Two axes of each joint's frame as its segment sees it, and in place of the third how
            well that shows their twist: bent limbs do best."""
            before = self.segments.frames(self.world.inverse(self.points[block]))
            twisted = before.rotations[:, segments] @ recorded[block, joints]
            twisted[:, :, 2] = before.leverage[:, segments, None] ** 2
            return np.asarray(twisted)

        twisted = in_blocks(seen_from_segments, len(recorded))
        usual = _orthonormal(np.einsum("fj,fjik->jik", twisted[:, :, 2, 0], twisted))

        def turned(block: slice) -> Array:
            own = posed.in_step(twisted, block)
            own += posed.settled[block, None, None, None] * (usual - own)
            after = self.segments.frames(self.world.inverse(points[block]))
            return np.asarray(after.rotations[:, segments].swapaxes(-1, -2) @ _orthonormal(own))

        turns = in_blocks(turned, len(points))
        place = self.world.inverse(points[:, 0]) if self.grounding is None else None
        wanted = dict(zip(joints, turns.swapaxes(0, 1), strict=True))
        # They follow the old steps, whose heels rose at other moments.
        for toe in self.toes if posed.overlap else ():
            foot, axes = rig.joints[toe.joint].parent, self.world.axes
            own = posed.in_step(recorded[:, foot].swapaxes(1, 2) @ recorded[:, toe.joint])
            before = axes @ recorded[:, toe.joint], self.points
            # With a round before and after, a loop's toes bend alike at both ends.
            loop, count = np.arange(posed.loop), len(points)
            frames = np.concatenate([loop, np.arange(count), np.roll(loop, -count)])
            turned_with_foot = (axes @ wanted[foot] @ _orthonormal(own))[frames]
            bent = toe.bent(turned_with_foot, points[frames], before, self.motion.rate)
            wanted[toe.joint] = axes.T @ bent[posed.loop :][:count]
        rig = pose_rig(rig, posed, wanted, _FASTEST_TURN / self.motion.rate)
        if place is not None:
            rig = move_rig(rig, self.anchors, place)
        frames, earlier = posed.times, self.motion.source_frames
        if earlier is not None:
            frames = np.interp(frames, np.arange(len(earlier)), earlier)
        return replace(self.motion, rig=rig, positions=rig.world_pose()[0], source_frames=frames)


def _orthonormal(matrices: Array) -> Array:
    """The rotations (..., 3, 3) with the first axis of `matrices`, and nearest to their second."""
    return frame_from(matrices[..., 0, :], matrices[..., 1, :])


def pose_rig(rig: Rig, posed: Posed, wanted: Mapping[int, Array], fastest: float) -> Rig:
    """`rig` at the times of `posed`, with the `wanted` rotations (frames, 3, 3) in the
    room for some joints. None turns by over `fastest` radians a frame, unless it does in `rig`."""
    recorded, times = np.ascontiguousarray(rig.local_pose()[1]), posed.times
    local = in_blocks(lambda block: _orthonormal(posed.in_step(recorded, block)), len(times))
    # What carries the whole body follows the route, and not the steps. So does anyone else.
    on_body = set(wanted)
    for at, joint in enumerate(rig.joints):
        on_body |= {at} if joint.parent in on_body else set()
    if others := [at for at in range(len(rig.joints)) if at not in on_body]:
        local[:, others] = _orthonormal(sample_at(recorded[:, others], times))
    values = sample_at(rig.values, times)  # positions and scales stay as they are
    first = rig.values[np.clip(round(times[0]), 0, len(rig.values) - 1)]
    world: list[Array] = []
    for at, (joint, turns) in enumerate(zip(rig.joints, rig.columns("rotation"), strict=True)):
        above = world[joint.parent] if joint.parent >= 0 else np.eye(3)[None]
        if at in wanted:
            limit = max(fastest, _steps(recorded[:, at]).max(initial=0))
            local[:, at] = spread_jumps(above.swapaxes(-1, -2) @ wanted[at], limit)
        columns, axes = [column for column, _ in turns], [axis for _, axis in turns]
        if turns and (at in wanted or np.ptp(rig.values[:, columns], axis=0).any()):
            values[:, columns] = _channel_values(local[:, at], axes, first[columns])
        if len(turns) < 3:  # a hinge takes only its own share of the turn
            local[:, at] = np.eye(3)
            for column, axis in turns:
                local[:, at] @= about_axis(axis, np.radians(values[:, column]))
        world.append(above @ local[:, at])
    return Rig(rig.joints, values)


def smooth_joints(rig: Rig, joints: list[int], deviation: float, where: Array) -> Rig:
    """`rig` with those joints' rotations smoothed over `deviation` frames, `where` (frames,) holds.
    Angles themselves cannot be smoothed near gimbal lock."""
    smooth = _orthonormal(smooth_trend(rig.local_pose()[1][:, joints], deviation))
    values, channels = rig.values.copy(), rig.columns("rotation")
    for at, rotations in zip(joints, smooth.swapaxes(0, 1), strict=True):
        columns, axes = [column for column, _ in channels[at]], [axis for _, axis in channels[at]]
        angles = _channel_values(rotations, axes, values[0, columns])
        values[:, columns] = np.where(where[:, None], angles, values[:, columns])
    return Rig(rig.joints, values)


def faded_in(earlier: Rig, later: Rig, shares: Array) -> Rig:
    """`later`, of whose first frames only those `shares` (frames,) count, and `earlier` for the
    rest. Its angles go on from those of `earlier`, which may spell one rotation differently."""
    count, values, rotations = len(shares), later.values.copy(), later.local_pose()[1]
    differs = (values[:count] != earlier.values).any(0)
    values[:count] += (1 - shares[:, None]) * (earlier.values - values[:count])
    apart = earlier.local_pose()[1] - rotations[:count]
    rotations[:count] = _orthonormal(rotations[:count] + (1 - shares[:, None, None, None]) * apart)
    for at, turns in enumerate(later.columns("rotation")):
        columns, axes = [column for column, _ in turns], [axis for _, axis in turns]
        if differs[columns].any():
            values[:, columns] = _channel_values(rotations[:, at], axes, earlier.values[0, columns])
    return Rig(later.joints, values)


def _channel_values(rotations: Array, axes: list[int], near: Array) -> Array:
    """Degrees (frames, axes) for a joint's `rotations` (frames, 3, 3), starting `near` (axes,)."""
    order = "".join("XYZ"[axis] for axis in dict.fromkeys([*axes, 0, 1, 2]))
    return smooth_euler(rotations, order, np.pad(near, (0, 3 - len(axes))))[:, : len(axes)]


def move_rig(rig: Rig, anchors: tuple[int, ...], place: Array) -> Rig:
    """`rig` with the mean of its joints `anchors` at `place` (frames, 3), as far as the position
    channels of the lowest joint above all of them allow."""
    positions, turns = rig.world_pose()
    moves, common = rig.columns("position"), set(range(len(rig.joints)))
    for anchor in anchors:
        above = []
        while anchor >= 0:
            above.append(anchor)
            anchor = rig.joints[anchor].parent
        common &= set(above)
    root = max((at for at in common if moves[at]), default=None)
    if root is None:
        return rig
    shift, parent = place - positions[:, list(anchors)].mean(1), rig.joints[root].parent
    shift = (shift[:, None] @ turns[:, parent])[:, 0] if parent >= 0 else shift
    if (stretch := rig.stretches().get(parent)) is not None:
        shift = (np.linalg.pinv(stretch) @ shift[..., None])[..., 0]
    values = rig.values.copy()
    for column, axis in moves[root]:
        values[:, column] += shift[:, axis]
    return Rig(rig.joints, values)


def spread_jumps(rotations: Array, fastest: float) -> Array:
    """`rotations` (frames, 3, 3) with steps of over `fastest` radians spread out.

    An edit jumps where it takes a twist marker close by its joint's axis.
    """
    rotations = rotations.copy()
    for _ in range(_SPREADING_ROUNDS):
        excess = _steps(rotations) - fastest
        jumps = np.flatnonzero(excess > 0.02 * fastest)
        if not len(jumps):
            break
        from scipy.spatial.transform import Rotation  # slow to import, and seldom needed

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


def _tait_bryan(rotations: Array, order: str) -> Array:
    """Degrees (frames, 3) about the moving axes in `order`. SciPy takes ten times as long."""
    i, j, k = map("XYZ".index, order)
    sign, entry = 1 if (j - i) % 3 == 1 else -1, rotations.transpose(1, 2, 0)
    first = np.arctan2(-sign * entry[j, k], entry[k, k])
    second = np.arctan2(sign * entry[i, k], np.hypot(entry[j, k], entry[k, k]))
    # From what the first leaves, so that it holds in gimbal lock too.
    cosine, sine = np.cos(first), sign * np.sin(first)
    left = cosine * entry[j] + sine * entry[k]
    return np.degrees(np.column_stack([first, second, np.arctan2(sign * left[i], left[j])]))


def smooth_euler(rotations: Array, order: str, near: Array) -> Array:
    """Degrees (frames, 3) for `rotations` (frames, 3, 3) that start `near` (3,) and never flip."""
    angles = np.vstack([near, _tait_bryan(rotations, order)])
    twins = angles * [1, -1, 1] + 180

    def step_to(solutions: Array) -> Array:
        return np.asarray(np.abs((solutions[1:] - angles[:-1] + 180) % 360 - 180).sum(1))

    use_twin = np.cumsum(step_to(twins) < step_to(angles)) % 2 == 1
    angles[1:][use_twin] = twins[1:][use_twin]
    return np.asarray(np.unwrap(angles, period=360, axis=0)[1:])

"""Working out a body from recordings of it, with no configuration."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.body.axes import guess_up, to_z_up
from modiffae.body.body import Body
from modiffae.body.chain import Chain, distances, rigid_chain, without
from modiffae.body.fitting import shows_flight, usual_start
from modiffae.body.floor import floor_height
from modiffae.body.frames import Segments
from modiffae.body.geometry import TINY, length
from modiffae.body.landmarks import Landmarks, marker_landmarks
from modiffae.body.names import key_of, pairs_by_name, subjects_of, without_subject
from modiffae.body.own.binding import up_by_pose
from modiffae.body.own.gaps import PosePrior
from modiffae.body.own.layout import Layout
from modiffae.body.own.marker_set import MarkerSet
from modiffae.body.own.parts import find_girdles, find_parts
from modiffae.body.own.plug_in_gait import KNOWN_SETS
from modiffae.body.own.skeleton import Skeleton
from modiffae.body.own.symmetry import can_mirror, face_forward, pairs_by_shape
from modiffae.body.placement import Placement
from modiffae.body.pose import LinkPose
from modiffae.errors import ModiffaeError
from modiffae.motion import Array, Motion

_RIGID = 0.021  # the most that a rigid distance varies, as a share of itself
_FOOT_HEIGHT = 0.12  # metres above the lowest point within which a point belongs to a foot


def usual_up(motions: Sequence[Motion]) -> Array:
    return np.array(Counter(tuple(guess_up(motion)) for motion in motions).most_common(1)[0][0])


def discover_layout(motions: Sequence[Motion]) -> Layout:
    """The points that most of `motions` share."""
    rigs = [motion.rig for motion in motions if motion.rig]
    if len(rigs) > len(motions) / 2:
        shapes = Counter(rig.values.shape[1] for rig in rigs)
        alike = [rig for rig in rigs if rig.values.shape[1] == shapes.most_common(1)[0][0]]
        skeleton = Skeleton.discover(alike, usual_up(motions))
        return Layout(skeleton.names, skeleton=skeleton)
    spelled: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for motion in motions:
        seen = np.isfinite(motion.positions[..., 0]).mean(0) > 0.5
        columns: list[int] = max(subjects_of(motion).values(), key=len, default=[])
        names = {key_of(motion.names[at]): motion.names[at] for at in columns if seen[at]}
        spelled |= names
        counts.update(names.keys())
    shared = [
        without_subject(name) for key, name in spelled.items() if counts[key] > 0.7 * len(motions)
    ]
    for known in KNOWN_SETS:
        if set(known.core) <= set(known.find(shared)):
            return Layout(known.core, known.name)
    if len(shared) < 4:
        raise ModiffaeError(f"{motions[0].source}: the clips share only {len(shared)} markers")
    return Layout(tuple(shared))


def discover_body(
    layout: Layout, poses: Array, performers: Array, up: Array, marks: Landmarks | None
) -> Body:
    """From `poses` (clips, POSES_PER_CLIP, points, 3) in metres, evenly spaced over whole clips."""
    poses = poses @ to_z_up(up).T
    apart = [
        distances(poses[performers == one]).reshape(-1, *[poses.shape[2]] * 2)
        for one in set(performers)
    ]
    usual = np.mean([each.mean(0) for each in apart], 0)
    spread = np.median([each.std(0) for each in apart], 0)
    chain = _chain(layout, usual, spread)
    sizes = np.delete(length(chain.differences @ poses), chain.root, -1).sum(-1).mean(1)
    poses = poses * (sizes.mean() / sizes)[:, None, None, None]

    travels = np.ptp(poses[:, :, chain.root], axis=1).max(1)
    has_floor = np.median(travels) > 1e-3
    floors = floor_height(poses[..., 2])
    if not has_floor:
        floors = poses[:, 0, chain.root, 2] - np.mean(poses[:, 0, chain.root, 2] - floors)
    poses[..., 2] -= floors[:, None, None]

    reference, steadiness = usual_start(poses[:, 0])
    pairs = layout.skeleton.pairs if layout.skeleton else pairs_by_name(layout.names)
    reference = face_forward(reference, pairs, steadiness)
    symmetric = can_mirror(
        reference, pairs, np.inf if layout.known_set or layout.skeleton else 0.03
    )
    if not pairs:
        pairs = pairs_by_shape(reference)
        symmetric = can_mirror(reference, pairs)
    for left, right in pairs:
        steadiness[[left, right]] = steadiness[[left, right]].mean()
    upright = np.mean([up_by_pose(clip[::3], reference)[2] == 1 for clip in poses]) > 0.99

    marks = marker_landmarks(layout.names) if marks is None else marks
    parts = find_parts(chain, reference, marks, layout.skeleton is not None)
    real_points = len(layout.skeleton.joints) if layout.skeleton else len(layout.names)
    lows = np.median(poses[..., 2].min(1), 0)
    legs = [at for at in parts.get("legs", ()) if at < real_points and has_floor]
    feet = tuple(at for at in legs if lows[at] < lows[legs].min() + _FOOT_HEIGHT)
    every_pose = poses.reshape(-1, *poses.shape[2:])
    prior = PosePrior.fit(Placement.onto(every_pose, reference, steadiness).apply(every_pose))
    return Body(
        names=layout.names,
        layout=replace(
            layout, prior=prior, segments=Segments(*_segments(layout, chain, reference, spread))
        ),
        pose=LinkPose.fit(
            chain, [np.concatenate(poses[performers == one]) for one in sorted(set(performers))]
        ),
        reference=reference,
        steadiness=steadiness,
        upright=bool(upright),
        pairs=tuple(pairs),
        symmetric=symmetric,
        rigid=_rigid_pairs(layout, usual, spread, feet),
        feet=feet,
        foot_heights=lows[list(feet)],
        flies=shows_flight(prior.height_covariance(feet)),
        parts=parts,
        girdles=find_girdles(parts, reference, spread),
        landmarks=marks,
    )


def _chain(layout: Layout, usual: Array, spread: Array) -> Chain:
    if layout.skeleton:
        return Chain(layout.skeleton.parents)
    if known := layout.marker_set:
        index = {name: at for at, name in enumerate(known.markers)}
        parents = [index.get(known.parents.get(name, ""), -1) for name in known.markers]
        return without(parents, [index[name] for name in layout.names])
    return rigid_chain(usual, spread)


def _rigid_pairs(layout: Layout, usual: Array, spread: Array, feet: Sequence[int]) -> Array:
    if layout.skeleton:
        # What hangs on one joint is rigid, with that joint, however the clips happen to move.
        parents = np.array(layout.skeleton.parents)
        hangs = parents[:, None] == np.arange(len(parents))
        rigid = hangs | hangs.T | (parents[:, None] == parents)
    else:
        # Far points also keep their distance as long as nobody bends.
        rigid = (spread < _RIGID * usual) & (spread < 0.005)
        # Close markers vary by a larger share, and a foot is planted as one piece.
        rigid |= spread < 0.003
        rigid[np.ix_(feet, feet)] |= spread[np.ix_(feet, feet)] < 0.008
    return np.argwhere(np.triu(rigid & (usual > 1e-3), 1))


def _segments(
    layout: Layout, chain: Chain, reference: Array, spread: Array
) -> tuple[tuple[str, ...], Array]:
    if layout.skeleton:
        return layout.skeleton.joints, layout.skeleton.segments
    if known := layout.marker_set:
        return tuple(known.segments), _defined_segments(known, layout.names)
    one, names, blends = np.eye(len(reference)), [], []
    for point, parent in enumerate(chain.parents):
        if parent >= 0:
            axis = reference[parent] - reference[point]
            aside = length(np.cross(reference - reference[point], axis)) / (length(axis) + TINY)
            third = np.argmin((spread[point] + spread[parent] + 0.002) / (aside + TINY))
            names.append(f"{layout.names[parent]}-{layout.names[point]}")
            blends.append([one[point], one[parent], one[third] - one[point]])
    return tuple(names), np.array(blends)


def _defined_segments(known: MarkerSet, names: Sequence[str]) -> Array:
    return np.array(
        [
            [[blend.get(name, 0.0) for name in names] for blend in (one.start, one.end, one.twist)]
            for one in known.segments.values()
        ]
    )

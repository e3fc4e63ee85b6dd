"""Segment poses for joints that have moved: each segment turns as the joints around it do."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from modiffae.body.names import subject_of
from modiffae.body.sites import SIDES, group_sites, sites_of
from modiffae.formats.c3d.segments import SegmentPoses
from modiffae.motion import Array, Motion

_LIMBS = (
    ("pelvis", "thigh", "shank", "foot", "toe"),
    ("spine", "collar", "upper arm", "forearm", "hand"),
)
# A segment follows its bone exactly. Its twist follows a second line, or else its parent.
_BONE, _TWIST, _PARENT = 1e4, 1.0, 0.03
_HINGES = {"thigh": ("shank", "foot"), "upper arm": ("forearm", "hand")}
_PLAIN_BEND = 0.3  # the sine of a bend that shows a hinge's axis as well as its segment does

Guide = tuple[float, Array]  # a weight, and a direction (2, frames, 3) before and after


def reposed(poses: SegmentPoses, motion: Motion) -> SegmentPoses | None:
    """The `poses` of the segments that `motion` still has, made to agree with its positions."""
    column = {name: at for at, name in enumerate(motion.names)}
    room = poses.of_the_room()
    kept = [at for at, name in enumerate(poses.names) if name in column or name in room]
    names = tuple(poses.names[at] for at in kept)
    if not column.keys() & names:
        return None
    before, after = poses.joints[:, kept], np.zeros((motion.frames, len(kept), 3))
    for at, name in enumerate(names):
        if name not in room:
            after[:, at] = motion.positions[:, column[name]]
    if names == poses.names and np.array_equal(before, after, equal_nan=True):
        return poses
    frames = _nearest_seen(before, _source_frames(before, after))
    source = frames * poses.ratio, kept
    rotations = poses.rotations[source]
    rotations = _turns(names, np.stack([poses.origins[source], after]), rotations) @ rotations
    unseen = ~np.isfinite(after.sum(2) + rotations.sum((2, 3)))
    after[unseen] = rotations[unseen] = np.nan
    return SegmentPoses(names, rotations, after, poses.reliability[source], 1)


def _source_frames(before: Array, after: Array) -> Array:
    """For each frame of `after`, the frame of `before` that it is, or that it was made from."""
    known = {pose.tobytes(): frame for frame, pose in enumerate(before)}
    anchors = {0: 0, len(after) - 1: len(before) - 1}
    for frame, pose in enumerate(after):
        if frame < len(before) and pose.tobytes() == before[frame].tobytes():
            anchors[frame] = frame
        elif np.nan_to_num(pose).any() and (same := known.get(pose.tobytes())) is not None:
            anchors[frame] = same
    frames, sources = zip(*sorted(anchors.items()), strict=True)
    return np.interp(np.arange(len(after)), frames, sources).round().astype(int)


def _nearest_seen(joints: Array, frames: Array) -> Array:
    """(frames, segments): `frames`, moved out of each segment's gaps."""
    nearest = np.tile(frames[:, None], joints.shape[1])
    for segment, track in enumerate(joints.swapaxes(0, 1)):
        if len(seen := np.flatnonzero(np.isfinite(track[:, 0]))):
            ranks = np.interp(frames, seen, np.arange(len(seen)))
            nearest[:, segment] = seen[ranks.round().astype(int)]
    return nearest


def _turns(names: Sequence[str], joints: Array, rotations: Array) -> Array:
    """What (frames, segments, 3, 3) to turn the segments' `rotations` by, from their `joints`
    (2, frames, segments, 3) before and after."""
    still = np.tile(np.eye(3), (joints.shape[1], 1, 1))
    turns: dict[int, Array] = {}
    for subject in dict.fromkeys(map(subject_of, names)):
        own = [at for at, name in enumerate(names) if subject_of(name) == subject]
        by_site = group_sites(sites_of([names[at] for at in own]), own)
        if not by_site:
            continue
        tracks = {site: joints[:, :, places[0]] for site, places in by_site.items()}
        solved: dict[str, Array] = {}
        for site, parent, guides in _guides(tracks):
            solved[site] = _best_turn(guides, solved.get(parent, still))
            if site in tracks and (bend := _bend(tracks, site)) is not None:
                hinge = _hinge(bend, rotations[:, by_site[site][0]], solved[site])
                solved[site] = _best_turn([*guides, hinge], solved[site])
            turns |= dict.fromkeys(by_site.get(site, ()), solved[site])
    for at in set(range(len(names))) - set(turns):
        turns[at] = _best_turn(_neighbours(joints, at), still)
    return np.stack([turns[at] for at in range(len(names))], axis=1)


def _guides(tracks: Mapping[str, Array]) -> Iterator[tuple[str, str, list[Guide]]]:
    """Each site of the human body with its parent, which comes earlier, and its guides."""
    line = partial(_line, tracks)
    hips, shoulders = (line(f"left {name}", f"right {name}") for name in ("thigh", "upper arm"))
    trunk = line("pelvis", "spine")
    yield "pelvis", "", [(_BONE, hips), (_TWIST, trunk)]
    yield "spine", "pelvis", [(_BONE, trunk), (_TWIST, shoulders)]
    yield "head", "spine", [(_BONE, line("spine", "head"))]
    for side in SIDES:
        for root, *limb in _LIMBS:
            chain = [root, *(f"{side} {name}" for name in limb), ""]
            for parent, site, child in zip(chain, chain[1:], chain[2:], strict=False):
                yield site, parent, [(_BONE, line(site, child))]


def _line(tracks: Mapping[str, Array], start: str, end: str) -> Array:
    """The direction (2, frames, 3) from one site to another; NaN where either is absent."""
    absent = np.full_like(next(iter(tracks.values())), np.nan)
    return _unit(tracks.get(end, absent) - tracks.get(start, absent))


def _bend(tracks: Mapping[str, Array], site: str) -> Array | None:
    """The axis (2, frames, 3) of the knee or elbow below `site`, as long as its bend's sine."""
    side, _, segment = site.partition(" ")
    if segment not in _HINGES:
        return None
    middle, end = (f"{side} {name}" for name in _HINGES[segment])
    return np.cross(_line(tracks, site, middle), _line(tracks, middle, end))


def _hinge(bend: Array, rotations: Array, turn: Array) -> Guide:
    """A straight limb shows no axis, so there the one that the segment usually has stands in."""
    usual = rotations @ _unit(np.nansum(np.einsum("fij,fi->fj", rotations, bend[0]), axis=0))
    carried = np.stack([usual, np.einsum("fij,fj->fi", turn, usual)])
    return _TWIST, _unit(np.nan_to_num(_PLAIN_BEND * carried) + bend)


def _neighbours(joints: Array, segment: int) -> list[Guide]:
    """For a segment with no known name: the other joints, by how well they keep their distance."""
    origin = joints[:, :, segment]
    if np.array_equal(origin[0], origin[1], equal_nan=True):
        return []
    guides = []
    for reach in np.moveaxis(joints, 2, 0) - origin:
        lengths = np.linalg.norm(reach, axis=2)
        if len(lengths := lengths[lengths > 0]):
            guides.append((1 / (1 / _BONE + lengths.std() / lengths.mean()), _unit(reach)))
    return guides


def _best_turn(guides: Sequence[Guide], parent: Array) -> Array:
    """The rotations (frames, 3, 3) that best take each guide from before to after (Wahba)."""
    profile = _PARENT * parent
    for weight, (before, after) in guides:
        profile = profile + weight * np.nan_to_num(after[:, :, None] * before[:, None])
    left, _, right = np.linalg.svd(profile)
    left[..., 2] *= np.linalg.det(left @ right)[:, None]
    return np.asarray(left @ right)


def _unit(vectors: Array) -> Array:
    """NaN for those of no length."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))

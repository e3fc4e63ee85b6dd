"""Two markers that have each other's names. Each finder gives the plainest case, or None."""

import numpy as np

from modiffae.body.blocks import in_blocks
from modiffae.body.faults.fault import Fault
from modiffae.body.faults.links import RigidLinks, medians
from modiffae.body.geometry import dot, length, unit
from modiffae.body.timing import looks, thinned
from modiffae.motion import Array

_JUMP = 0.04  # metres in one frame, beyond a marker's steps before and after
_NEARER = 0.03  # metres a link, for a marker to belong to the other side's neighbours
_FITS = 0.03  # metres from a true length


def swapped_midway(tracks: Array, links: RigidLinks) -> Fault | None:
    """Each jumps to where the other was. The names that they start with are taken as right."""
    steps = in_blocks(lambda at: np.fmax(length(tracks[1:][at] - tracks[at]), 0), len(tracks) - 1)
    if steps.max(initial=0) < _JUMP:
        return None
    around = np.pad(steps, ((1, 1), (0, 0)), "reflect")
    jumps = steps - np.minimum(around[:-2], around[2:]) > _JUMP
    frames = np.flatnonzero(jumps.sum(1) > 1)
    for frame in thinned(frames, 50).tolist():
        jumping = np.flatnonzero(jumps[frame])
        apart = length(tracks[frame + 1, jumping, None] - tracks[frame, jumping])
        shares = (apart + apart.T) / (apart.diagonal() + apart.diagonal()[:, None])
        if shares.min() < 1 / 3:
            pair = jumping[list(np.unravel_index(shares.argmin(), shares.shape))]
            seen = np.flatnonzero(np.isfinite(tracks[:, pair, 0]).all(1))
            own = tracks[seen][:, pair]
            straight, crossed = (length(own[1:] - own[:-1, ::way]).sum(1) for way in (1, -1))
            changes = np.bincount(seen[1:], crossed < straight / 2, len(tracks))
            return Fault("swapped", tuple(sorted(pair.tolist())), np.cumsum(changes) % 2 == 1)
    return None


def swapped_sides(tracks: Array, links: RigidLinks) -> Fault | None:
    """Each is nearer to the other's neighbours, and keeps its distance from those."""
    opposite, ends = links.opposites, links.ends
    ends = ends[np.abs(links.sides[ends].sum(1)) == 2]
    markers, neighbours = np.vstack([ends, ends[:, ::-1]]).T
    pairs = np.minimum(markers, opposite[markers])[:, None] == np.arange(len(opposite))

    def compare(poses: Array) -> tuple[Array, Array, Array]:
        own, crossed = (
            length(poses[:, each] - poses[:, neighbours]) for each in (markers, opposite[markers])
        )
        return own, crossed, np.nan_to_num(own - crossed - _NEARER) @ pairs

    if not (totals := compare(looks(tracks))[2].clip(0).sum(0)).any():
        return None
    # On the pelvis, the front pair and the back pair fit as well. The rest of the body decides.
    leftwards = np.nan_to_num(looks(tracks) - looks(tracks)[:, opposite]) * links.sides[:, None]
    totals *= 2 - dot(unit(leftwards), unit(leftwards.sum(1, keepdims=True))).mean(0)
    recorded, crossed, gains = compare(tracks)
    for marker in np.argsort(-totals)[: np.count_nonzero(totals)].tolist():
        own, frames = pairs[:, marker], gains[:, marker] > 0
        exchanged = np.where(frames[:, None], crossed[:, own], recorded[:, own])
        always = frames[gains[:, marker] != 0].mean() > 0.95
        if always or _spread(exchanged) < _spread(recorded[:, own]) / 2:
            return Fault("swapped", (marker, int(opposite[marker])), frames | always)
    return None


def swapped_places(tracks: Array, links: RigidLinks) -> Fault | None:
    """On one side throughout: exchanged, they have the distances that the other side has."""
    true, wrong = links.true_lengths(tracks)
    known = links.twins != np.arange(len(true))
    for marker in np.flatnonzero(wrong @ links.touches).tolist():
        for other in np.flatnonzero(links.neighbours[marker]).tolist():
            poses = looks(tracks).copy()
            poses[:, [marker, other]] = poses[:, [other, marker]]
            own = links.touches[:, [marker, other]].any(1) & (known | wrong)
            if not (np.abs(medians(links.lengths(poses)) - true)[own] > _FITS).any():
                pair = min(marker, other), max(marker, other)
                return Fault("swapped", pair, np.ones(len(tracks), bool))
    return None


def _spread(lengths: Array) -> float:
    return float(np.nansum(np.fmax.reduce(lengths) - np.fmin.reduce(lengths)))

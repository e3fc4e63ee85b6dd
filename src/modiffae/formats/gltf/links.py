"""Which joint each one really hangs on.

Rigs that were animated by inverse kinematics often leave feet, or whole limbs, on the root, and key
their places in every frame. To move with the body in an edit, they must hang on it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from modiffae.body.geometry import length
from modiffae.body.timing import looks
from modiffae.motion import Array

# Shares of the skeleton's size by which a joint strays in another's frame.
_LOOSE, _FIRM, _RIGID = 0.02, 0.005, 0.001
_FOOT = 0.6  # of the shank's length, at most
_MOST_PAIRS = 250_000  # of a loose joint and any other


@dataclass(frozen=True, eq=False)
class _Tracks:
    positions: Array  # (frames, nodes + 1, 3), in sizes of the skeleton
    turns: Array  # (frames, nodes + 1, 3, 3)

    def straying(self, nodes: Array | list[int], holders: Array | list[int]) -> Array:
        """How far each of `nodes` moves in the frame of its holder."""
        reach = self.positions[:, nodes] - self.positions[:, holders]
        return np.asarray(np.ptp(reach[:, :, None] @ self.turns[:, holders], axis=0).max((1, 2)))

    def apart(self, nodes: Array | list[int], node: int) -> Array:
        return length(self.positions[0, nodes] - self.positions[0, node])


def relinked(parents: Mapping[int, int], positions: Array, turns: Array) -> dict[int, int]:
    """`parents` by joint, -1 for none, with loose joints moved to where they are held firmly; depth
    first. `positions` (frames, nodes + 1, 3) and `turns` (..., 3, 3) are in the scene."""
    size = np.ptp(positions[0, list(parents)], axis=0).max() or 1
    tracks, links = _Tracks(looks(positions) / size, looks(turns)), dict(parents)
    strays = tracks.straying(list(parents), list(parents.values()))
    doubtful = [
        (joint, float(own))
        for (joint, parent), own in zip(parents.items(), strays, strict=True)
        if own > _LOOSE or parents.get(parent, -1) < 0
    ]
    if len(doubtful) * len(parents) <= _MOST_PAIRS:
        offers = (offer for each in doubtful for offer in _holders(tracks, parents, *each))
        for _, joint, holder in sorted(offers):
            if links[joint] == parents[joint] and not _hangs_on(links, holder, joint):
                links[joint] = holder
    return {joint: links[joint] for joint in _branch(links, -1)[1:]}


def _holders(
    tracks: _Tracks, parents: Mapping[int, int], joint: int, strays: float
) -> Iterator[tuple[float, int, int]]:
    """(Doubt, `joint`, holder) for each that holds it better than its parent, where it `strays`."""
    others, parent = np.array(list(parents)), parents[joint]
    slack, apart = tracks.straying([joint], others), tracks.apart(others, joint)
    firm = slack < np.clip(strays * _FIRM / _LOOSE, _FIRM, _LOOSE)
    firm &= tracks.straying(others, [parent]) > _LOOSE
    if strays <= _LOOSE:
        # A planted foot is firm on a still root too. So is a hip on the axis that the other leg
        # swings about, but a leg is long.
        firm &= tracks.apart(_branch(parents, joint), joint).max() < _FOOT * apart
        firm &= tracks.straying([parent], [-1])[0] < _FIRM
    # Two that are each firm on the other do not show which one carries, so they come last.
    mutual = tracks.straying(others, [joint]) < 2 * slack + _RIGID
    doubts = slack + _RIGID * (apart + mutual)
    return ((doubts[at], joint, int(others[at])) for at in np.flatnonzero(firm))


def _hangs_on(parents: Mapping[int, int], joint: int, other: int) -> bool:
    while joint not in (other, -1):
        joint = parents[joint]
    return joint == other


def _branch(parents: Mapping[int, int], top: int) -> list[int]:
    """`top` and all that hangs on it, depth first."""
    children: dict[int, list[int]] = {}
    for joint, parent in parents.items():
        children.setdefault(parent, []).append(joint)
    found, waiting = [], [top]
    while waiting:
        found.append(waiting.pop())
        waiting += reversed(children.get(found[-1], ()))
    return found

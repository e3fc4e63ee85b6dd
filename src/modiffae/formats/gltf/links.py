"""Which joint each one really hangs on.

Rigs that were animated by inverse kinematics often leave feet, or whole limbs, on the root, and key
their places in every frame. To move with the body in an edit, they must hang on it.
"""

from collections.abc import Mapping

import numpy as np

from modiffae.body.timing import looks
from modiffae.motion import Array

_LOOSE = 0.02  # of the skeleton's size, by which a joint strays on one that does not hold it
_FIRMER = 0.25  # of that straying, which at most remains on a joint that does
_FOOT = 0.6  # of the shank's length, at most


def relinked(parents: Mapping[int, int], positions: Array, turns: Array) -> dict[int, int]:
    """`parents` by joint, -1 for none, with loose joints moved to where they are held firmly; depth
    first. `positions` (frames, nodes + 1, 3) and `turns` (..., 3, 3) are in the scene."""
    parents, joints = dict(parents), np.array(list(parents))
    positions, turns = looks(positions), looks(turns)
    loose = _LOOSE * np.ptp(positions[0, joints], axis=0).max()

    def straying(nodes: Array | list[int], holders: Array | list[int]) -> Array:
        """How far each of `nodes` moves in the frame of its holder."""
        reach = positions[:, nodes] - positions[:, holders]
        return np.asarray(np.ptp(reach[:, :, None] @ turns[:, holders], axis=0).max((1, 2)))

    # Small branches first, so that they come to the body and not the body to them.
    for joint in sorted(parents, key=lambda each: len(_branch(parents, each))):
        parent, branch = parents[joint], _branch(parents, joint)
        strays = straying([joint], [parent])[0]
        if strays < loose and parents.get(parent, -1) >= 0:
            continue
        others = joints[~np.isin(joints, branch)]
        slack = straying([joint], others)
        apart = np.linalg.norm(positions[0, others] - positions[0, joint], axis=1)
        firm = slack < _FIRMER * max(min(strays, 4 * loose), loose)
        firm &= straying(others, [parent]) > loose
        if strays < loose:
            # A planted foot is firm on the root too. So is a hip on the axis that the other leg
            # swings about, but a leg is long.
            extent = np.linalg.norm(positions[0, branch] - positions[0, joint], axis=1).max()
            firm &= (extent < _FOOT * apart) & (straying([parent], [-1])[0] < _FIRMER * loose)
        if firm.any():
            parents[joint] = int(others[np.where(firm, slack + _LOOSE * apart, np.inf).argmin()])
    return {joint: parents[joint] for joint in _branch(parents, -1)[1:]}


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

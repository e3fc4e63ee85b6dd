"""The keys that an edited animation's channels need."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from modiffae.formats.gltf.character import Character
from modiffae.formats.gltf.curves import Curve, continuous
from modiffae.motion import Array, Motion

_SAME_TIME = 1e-4  # seconds
_SAME_TURN = 1e-5  # of a quaternion
_SAME_PLACE = 1e-5  # of the longest translation


class Keys(NamedTuple):
    times: Array  # (keys,): seconds
    values: Array | None  # (keys, width), to interpolate linearly; None keeps the sampler's own


def new_keys(
    character: Character, motion: Motion
) -> tuple[dict[int, Keys], dict[tuple[int, str], Keys]]:
    """For the channels that change, by their number; and for new ones, by node and path."""
    player, old = character.player, character.source_times(motion)
    new = character.clock.start + np.arange(motion.frames) / motion.rate
    retimed = motion.frames != character.clock.frames or np.abs(new - old).max() > _SAME_TIME
    moved = {target: Keys(new, values) for target, values in _moved(character, motion)}
    changed = {
        number: moved.get(target) or _retimed(curve, old, new, target[0] in character.joints)
        for number, (target, curve) in enumerate(zip(player.targets, player.curves, strict=True))
        if retimed or target in moved
    }
    return changed, {target: moved[target] for target in sorted(moved.keys() - player.targets)}


def _moved(character: Character, motion: Motion) -> Iterator[tuple[tuple[int, str], Array]]:
    """The joints' tracks (frames, 3 or 4) that the new timing alone does not give."""
    before, after = character.player.at(character.source_times(motion)), character.pose(motion)
    columns = character.skeleton.nodes
    longest = np.abs(before["translation"][:, columns]).max()
    for column in columns:
        node = character.player.nodes[column]
        old, new = (pose["translation"][:, column] for pose in (before, after))
        if np.abs(new - old).max() > _SAME_PLACE * longest:
            yield (node, "translation"), new
        old, new = (pose["rotation"][:, column] for pose in (before, after))
        signs = np.where((old * new).sum(1, keepdims=True) < 0, -1, 1)
        if np.abs(new * signs - old).max() > _SAME_TURN:
            yield (node, "rotation"), new * signs[0]


def _retimed(curve: Curve, old: Array, new: Array, of_joint: bool) -> Keys:
    """`curve` so that it has at the `new` times (frames,) what it had at the `old` ones."""
    keys = np.interp(curve.times, old, new)
    keys[curve.times > old[-1] - _SAME_TIME] = new[-1]
    nearest = new[np.rint(np.interp(keys, new, np.arange(len(new)))).astype(int)]
    # Joints are known only at frames. All else keeps its own keys too, so no blink is missed.
    keys = nearest if of_joint else np.where(np.abs(keys - nearest) > _SAME_TIME, keys, nearest)
    if curve.interpolation == "STEP" or curve.is_constant:
        return Keys(_rising(keys), None)
    times = np.union1d(new, keys)
    values = curve.at(np.interp(times, new, old))
    return Keys(_rising(times), continuous(values) if curve.rotates else values)


def _rising(times: Array) -> Array:
    """As single floats, each above the one before. Those from 0 up count as their bits do."""
    bits = np.maximum(times, 0).astype(np.float32).view(np.int32)
    steps = np.arange(len(bits), dtype=np.int32)
    return np.asarray(np.maximum.accumulate(bits - steps) + steps).view(np.float32)

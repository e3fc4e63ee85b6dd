"""Some systems put the performer's name before each point's, as in `Ann_LASI`."""

from collections import Counter
from dataclasses import replace

from modiffae.body.sites import split_prefixes
from modiffae.motion import Motion

_ROOT = "Root"  # for a joint that is named after its subject
_NOBODY = ("", "joint", "bone", "marker", "point")


def without_prefix(motion: Motion) -> Motion:
    """`motion` without the words that begin most of its names."""
    prefixes = Counter(prefix for prefix, _ in split_prefixes(tuple(motion.names)))
    [(prefix, count)] = prefixes.most_common(1)
    if prefix.lower() in _NOBODY or 2 * count <= len(motion.names):
        return motion
    names, rig = [_after(prefix, name) for name in motion.names], motion.rig
    if rig:
        named = zip(rig.joints, names, strict=True)
        rig = replace(rig, joints=tuple(replace(joint, name=name) for joint, name in named))
    return without_prefix(replace(motion, names=names, rig=rig))


def _after(prefix: str, name: str) -> str:
    subject, colon, own = name.rpartition(":")
    rest = own.strip().removeprefix(prefix)
    return name if rest[:1].isalnum() else subject + colon + (rest.lstrip("_ .-") or _ROOT)

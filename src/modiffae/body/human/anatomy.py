"""The human body as data. A ? in a name stands for left and for right.

Its points are joint centres, and points that show the turn of the pelvis, chest, head, hands and
feet. Lengths are metres on a body whose thigh and shank add up to `LEG`.
"""

from itertools import pairwise

import numpy as np

from modiffae.body.chain import Chain
from modiffae.body.frames import Segments
from modiffae.body.geometry import cross, pick, unit
from modiffae.body.human.hinge_axes import elbow_axis, knee_axis
from modiffae.body.sites import SIDES
from modiffae.motion import Array

LEG = 0.82


def both_sides(names: str) -> list[str]:
    """The names in a list with commas, first with each ? as left, and then as right."""
    sided = (name.strip().replace("?", side) for side in SIDES for name in names.split(","))
    return list(dict.fromkeys(sided))


_PATHS = (
    "pelvis, chest, neck, head, face",
    "pelvis, pelvis front",
    "chest, chest front",
    "neck, ? shoulder, ? elbow, ? wrist, ? hand",
    "? wrist, ? thumb",
    "pelvis, ? hip, ? knee, ? ankle, ? toe",
    "? ankle, ? heel",
)
_LINKS = [
    pair
    for path in _PATHS
    for side in SIDES
    for pair in pairwise(both_sides(path.replace("?", side)))
]
POINTS = tuple(dict.fromkeys(name for link in _LINKS for name in link))
INDEX = {name: at for at, name in enumerate(POINTS)}


def places(names: str) -> tuple[int, ...]:
    return tuple(sorted(INDEX[name] for name in both_sides(names)))


_PARENTS = {child: INDEX[parent] for parent, child in _LINKS}
CHAIN = Chain(tuple(_PARENTS.get(name, -1) for name in POINTS))
PAIRS = tuple(
    (at, INDEX[name.replace("left", "right")]) for name, at in INDEX.items() if "left" in name
)
# Those that a file may lack though it has the limb. They show a turn, or where the spine bends.
OPTIONAL = places("pelvis front, chest, chest front, face, ? hand, ? thumb, ? heel, ? toe")
LEG_JOINTS = both_sides("? hip, ? knee, ? ankle")  # all that a file must show
# Those whose links' mean directions tell more of how a skeleton was drawn up than of a posture.
RIGGING = places("head, face, chest front, pelvis front, ? shoulder, ? hip, ? heel, ? toe")
FEET = places("? ankle, ? heel, ? toe")
PARTS = {
    "legs": places("? knee, ? ankle, ? heel, ? toe"),
    "trunk": places("pelvis, pelvis front, ? hip, chest, chest front, neck"),
    "arms": places("? shoulder, ? elbow, ? wrist, ? hand, ? thumb"),
    "head": places("head, face"),
}
GIRDLES = {
    "pelvis": places("pelvis, pelvis front, ? hip"),
    "chest": places("chest, chest front, neck"),
}
LANDMARKS: dict[str, tuple[int, ...]] = {
    name: (INDEX[name],)
    for name in both_sides(
        "head, neck, ? shoulder, ? elbow, ? wrist, ? hand, ? hip, ? knee, ? ankle, ? heel, ? toe"
    )
}
# Distances that never change, beside those along the chain.
_BRACES = (
    "? hip, pelvis front",
    "neck, chest front",
    "? heel, ? toe",
)
RIGID = np.unique(
    [(parent, child) for child, parent in enumerate(CHAIN.parents) if parent >= 0]
    + [places(brace.replace("?", side)) for brace in _BRACES for side in SIDES],
    axis=0,
)

# Each segment's start and end, and the pairs of points whose differences add up to its twist.
_SEGMENTS = {
    "pelvis": "right hip, left hip, pelvis, pelvis front",
    "abdomen": "pelvis, chest, pelvis, pelvis front, chest, chest front",
    "chest": "chest, neck, chest, chest front",
    "neck": "neck, head, chest, chest front, head, face",
    "head": "head, face, neck, head",
    "? collar": "neck, ? shoulder, chest, chest front",
    "? upper arm": "? shoulder, ? elbow, chest, chest front",
    "? forearm": "? elbow, ? wrist, ? wrist, ? thumb",
    "? hand": "? wrist, ? hand, ? wrist, ? thumb",
    "? thigh": "? hip, ? knee, ? heel, ? toe",
    "? shank": "? knee, ? ankle, ? heel, ? toe",
    "? foot": "? heel, ? toe, ? heel, ? ankle",
}


def _blend(definition: str) -> Array:
    start, end, *twist = np.eye(len(POINTS))[[INDEX[name] for name in definition.split(", ")]]
    return np.array([start, end, sum(twist[1::2]) - sum(twist[::2])])


class _HumanSegments(Segments):
    sure = True

    def twists(self, axes: Array, blended: Array) -> Array:
        """A limb's twist is the axis of its hinge."""
        along = unit(pick(axes, [*_UPPER, *_LOWER, _CHEST]))
        across = unit(pick(blended, [*_UPPER, _CHEST]))
        upper, lower, up = along[:, :4], along[:, 4:8], along[:, 8:]
        end, ahead = across[:, :4], across[:, 4:]
        legs, arms = slice(2), slice(2, 4)
        knees = knee_axis(upper[:, legs], lower[:, legs], cross(end[:, legs], lower[:, legs]))
        out = cross(up, ahead) * [[1], [-1]]
        elbows = elbow_axis(upper[:, arms], lower[:, arms], (out, up, ahead))
        blended[:, _UPPER] = np.concatenate([knees, elbows], 1)
        blended[:, _LOWER[legs]] = knees
        return blended


_SIDED = {
    name.replace("?", side): _blend(definition.replace("?", side))
    for name, definition in _SEGMENTS.items()
    for side in SIDES
}
SEGMENTS = _HumanSegments(tuple(_SIDED), np.array(list(_SIDED.values())))
_UPPER, _LOWER = (
    [SEGMENTS.names.index(name) for name in both_sides(leg) + both_sides(arm)]
    for leg, arm in (("? thigh", "? upper arm"), ("? shank", "? forearm"))
)
_CHEST = SEGMENTS.names.index("chest")

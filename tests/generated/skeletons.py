"""Systems that save a hierarchy with rotations, as BVH does."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation

from generated.anatomy import JOINTS, SIDES, SITES
from generated.naming import rows_of
from generated.product import Joint, Motion, Rig
from generated.space import AHEAD, AXES, PER_METRE, about, inverse, unit

_ORIGIN = "origin"  # the site of a root that stays where the room's axes meet
_ARM, _LEG = ("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle", "toe")
_TIPS = {"head": "crown", "wrist": "middle_tip", "ankle": "toe", "toe": "toe_tip"}


@dataclass(frozen=True)
class Skeleton:
    """Call it with a take to get the Motion that the system would save.

    Each row of the listing is a chain. All but the first start with the name of their parent.
    """

    listing: str
    sides: tuple = ("Left", "Right")
    right_first: bool = False
    units: str = "cm"
    axes: str = "Y up"
    order: str = "ZXY"
    arms: float = 90  # degrees from hanging in the rest pose: 90 is a T, and 45 an A
    legs: float = 0
    along_x: bool = False  # each joint's X runs along its bone, so the rest pose is no pose
    six_channels: bool = False
    prefix: str = ""
    numbered: bool = False  # names say nothing

    @cached_property
    def tree(self):
        """(name, site, parent's index) of each joint, depth first."""
        children = {}
        for row in rows_of(self.listing, *self.sides, self.right_first):
            parent = None
            for name, site in row:
                if site:
                    children.setdefault(parent, []).append((name, site))
                parent = name
        tree = []

        def descend(parent, index):
            for name, site in children.get(parent, ()):
                saved = f"joint_{len(tree)}" if self.numbered else self.prefix + name
                tree.append((saved, site, index))
                descend(name, len(tree) - 1)

        descend(None, -1)
        return tree

    @property
    def sites(self):
        return {name: site for name, site, _ in self.tree}

    def truth(self, take):
        """The true joint centres, in the file's axes and units."""
        return {joint: self._in_file(track) for joint, track in take.joints.items()}

    def __call__(self, take):
        person, scale = take.person, PER_METRE[self.units]
        frames = [self._frame(person, at) for at in range(len(self.tree))]
        places, turns = zip(*map(self._pose, [take] * len(frames), self.tree, frames), strict=True)
        joints, columns = [], []
        for at, (name, site, parent) in enumerate(self.tree):
            above = turns[parent] if parent >= 0 else np.eye(3)
            reach = places[at] - (places[parent] if parent >= 0 else 0)
            reach = (inverse(above) @ reach[..., None])[..., 0]
            free = parent < 0 or self.tree[parent][1] == _ORIGIN
            offset = np.zeros(3) if free else reach[0]
            channels = tuple(f"{axis}rotation" for axis in self.order)
            if free or self.six_channels:
                channels = ("Xposition", "Yposition", "Zposition", *channels)
                columns.append(reach)
            columns.append(self._angles(inverse(above) @ turns[at]))
            end = None if self._children(at) else scale * self._tip(person, site) @ frames[at]
            end = None if end is None else _rounded(end)
            joints.append(Joint(name, parent, _rounded(offset), channels, end))
        rig = Rig(tuple(joints), np.concatenate(columns, 1))
        return Motion(
            names=list(self.sites), positions=np.stack(places, 1), rate=take.rate, rig=rig
        )

    def _in_file(self, track):
        return track @ AXES[self.axes].T * PER_METRE[self.units]

    def _pose(self, take, joint, frame):
        site = joint[1]
        if site == _ORIGIN:
            return np.zeros((take.frames, 3)), np.tile(np.eye(3), (take.frames, 1, 1))
        return self._in_file(take.track(site)), AXES[self.axes] @ take.turns[SITES[site][0]] @ frame

    def _children(self, at):
        return [site for _, site, parent in self.tree if parent == at]

    def _frame(self, person, at):
        """The joint's axes, in those of its segment."""
        site = self.tree[at][1]
        if site == _ORIGIN:
            return AXES[self.axes].T
        if self.along_x:
            ends = [_standing(person, child) for child in self._children(at)]
            along = unit(ends[0] - _standing(person, site) if ends else self._tip(person, site))
            across = unit(np.cross(along, [0, 0, 1] if abs(along[0]) > 0.8 else [1, 0, 0]))
            return np.stack([along, np.cross(across, along), across], 1)
        side, _, part = SITES[site][0].rpartition(" ")
        spread = self.arms if part in _ARM else self.legs if part in _LEG else 0
        return about(AHEAD, -SIDES.get(side, 0) * spread) @ AXES[self.axes].T

    def _tip(self, person, site):
        """From a joint without children to its end."""
        side, _, part = site.rpartition(" ")
        if part not in _TIPS:
            return 0.03 * unit(person.site(site)[1])
        return _standing(person, f"{side} {_TIPS[part]}".strip()) - _standing(person, site)

    def _angles(self, turns):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Gimbal lock")  # the angles still give the rotation
            return np.degrees(np.unwrap(Rotation.from_matrix(turns).as_euler(self.order), axis=0))


def _standing(person, site):
    """The site's place from the pelvis, with no joint turned."""
    segment, place = person.site(site)
    while segment in JOINTS:
        segment, place = JOINTS[segment][0], place + person.bone(segment)
    return place


def _rounded(offset):
    """To what a file holds, so that every take of a person has the very same skeleton."""
    return tuple((offset.round(4) + 0.0).tolist())

from dataclasses import dataclass, replace

import numpy as np

from generated.anatomy import ANKLE_HEIGHT, HEIGHT, JOINTS, SEGMENTS, SITES
from generated.chance import seeded


@dataclass(frozen=True)
class Person:
    name: str  # seeds the proportions, posture and habits
    height: float  # metres, before the proportions
    girth: float
    tempo: float
    side: str  # the side that works
    heading: float  # degrees from the room's X
    place: tuple  # on the floor
    proportions: dict  # each segment's length, against the usual for the height

    @property
    def size(self):
        return self.height / HEIGHT

    @property
    def ankle_height(self):
        return ANKLE_HEIGHT * self._scale("left ankle")[2]

    def bone(self, joint):
        """The joint's offset from its parent."""
        parent, offset = JOINTS[joint]
        return offset * self._scale(parent)

    def site(self, name):
        """The site's segment, and its offset from that segment's joint."""
        segment, offset = SITES[name]
        return segment, offset * self._scale(segment)

    def _scale(self, segment):
        return self.size * np.array([self.girth, self.girth, self.proportions[segment]])


def person(name, **traits):
    """The same name gives the same person. `traits` replace drawn ones: height=1.5, side="left"."""
    random = seeded("person", name)
    kinds = [segment.split()[-1] for segment in SEGMENTS]
    lengths = {kind: random.uniform(0.95, 1.05) for kind in dict.fromkeys(kinds)}
    drawn = Person(
        name=str(name),
        height=random.uniform(1.58, 1.9),
        girth=random.uniform(0.93, 1.1),
        tempo=random.uniform(0.85, 1.2),
        side="left" if random.random() < 0.25 else "right",
        heading=random.uniform(-180, 180),
        place=tuple(random.uniform(-0.6, 0.6, 2)),
        proportions={segment: lengths[kind] for segment, kind in zip(SEGMENTS, kinds, strict=True)},
    )
    return replace(drawn, **traits)

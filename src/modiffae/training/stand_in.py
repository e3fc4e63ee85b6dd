"""An average body, which is no one's, for generated clips."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from modiffae.body.body import Body
from modiffae.body.names import without_subject
from modiffae.body.recognition import Person, recognise
from modiffae.body.segments import Frames
from modiffae.errors import ModiffaeError
from modiffae.motion import Motion
from modiffae.rig import Rig

SOURCE = "the average body"


def average_body(body: Body, motions: Sequence[Motion]) -> Motion:
    """One frame of it, at the training clips' usual rate."""
    people = []
    for motion in motions[:100]:
        with suppress(ModiffaeError):
            people.append(recognise(body, motion, None, None))
    rate = float(np.median([person.motion.rate for person in people]))
    if body.layout.skeleton:
        return _average_rig(people, rate)
    pose = body.pose.join(body.pose.split(body.reference)[0], body.pose.usual_lengths)
    markers = dict(zip(body.layout.names, pose, strict=True))
    known = body.layout.marker_set
    for name, segment in known.rides_on.items() if known else ():
        blend = body.segments[[body.segment_names.index(segment)]]
        offsets = [
            Frames.of(person.points[:1], blend).to_local(
                person.room.enter(person.motion.positions[:1, [person.found.named[name]]])
            )
            for person in people
            if name in person.found.named
        ]
        if seen := [offset for offset in offsets if np.isfinite(offset).all()]:
            markers[name] = Frames.of(pose[None], blend).to_world(np.median(seen, 0))[0, 0]
    names = [name for name in (known.markers if known else markers) if name in markers]
    positions = 1000 * np.array([[markers[name] for name in names]])
    return Motion(names, positions, rate, "mm", source=SOURCE)


def _average_rig(people: Sequence[Person], rate: float) -> Motion:
    first = people[0].motion
    assert first.rig
    rigs = [one.motion.rig for one in people if one.motion.rig and one.motion.names == first.names]
    offsets = np.mean([[joint.offset for joint in rig.joints] for rig in rigs], 0).tolist()
    joints = tuple(
        replace(joint, name=without_subject(joint.name), offset=tuple(offset))
        for joint, offset in zip(first.rig.joints, offsets, strict=True)
    )
    rig = Rig(joints, first.rig.values[:1].copy())
    return Motion(
        [joint.name for joint in joints], rig.world_pose()[0], rate, rig=rig, source=SOURCE
    )

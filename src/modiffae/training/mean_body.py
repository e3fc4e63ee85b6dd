"""An average body, which is no one's, for generated clips."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from modiffae.body.bind import bind
from modiffae.body.binding import Binding, Posed
from modiffae.body.body import Body
from modiffae.body.names import without_subject
from modiffae.body.point_binding import PointBinding
from modiffae.errors import ModiffaeError
from modiffae.motion import Motion, Rig
from modiffae.training.prefixes import without_prefix

SOURCE = "the average body"


def mean_body(body: Body, motions: Sequence[Motion]) -> Motion:
    """One frame of it, on the fullest set of points that many of the training clips have."""
    return without_prefix(_average(body, motions))


def _average(body: Body, motions: Sequence[Motion]) -> Motion:
    bindings = []
    for motion in motions[:100]:
        with suppress(ModiffaeError):
            bindings.append(bind(body, motion))
    counts = Counter(map(_names, bindings))
    names = max((each for each in counts if 3 * counts[each] > max(counts.values())), key=len)
    alike = [each for each in bindings if _names(each) == names]
    rate = float(np.median([each.motion.rate for each in alike]))
    if alike[0].motion.rig:
        return _mean_rig([each.motion.rig for each in alike if each.motion.rig], rate)
    pose = body.pose.join(body.pose.split(body.reference)[0], body.pose.usual_lengths)[None]
    tracks = []
    for binding in alike:
        posed = replace(binding, grounding=None).apply(Posed.throughout(pose, np.zeros(1), 1))
        plain = [without_subject(name) for name in posed.names]
        tracks.append(
            binding.world.apply(posed.positions[:, [plain.index(name) for name in names]])
        )
    return Motion(list(names), 1000 * np.nanmedian(tracks, 0), rate, "mm", source=SOURCE)


def _names(binding: Binding) -> tuple[str, ...]:
    names = binding.motion.names
    if isinstance(binding, PointBinding):
        names = [names[at] for at in sorted({*binding.named, *binding.direct})]
    return tuple(dict.fromkeys(map(without_subject, names)))


def _mean_rig(rigs: Sequence[Rig], rate: float) -> Motion:
    offsets = np.mean([[joint.offset for joint in rig.joints] for rig in rigs], 0).tolist()
    joints = tuple(
        replace(joint, name=without_subject(joint.name), offset=tuple(offset))
        for joint, offset in zip(rigs[0].joints, offsets, strict=True)
    )
    rig = Rig(joints, rigs[0].values[:1].copy())
    return Motion(
        [joint.name for joint in joints], rig.world_pose()[0], rate, rig=rig, source=SOURCE
    )

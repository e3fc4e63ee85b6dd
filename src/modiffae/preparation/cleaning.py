"""Carrying out one decision: from a stretch of a recording to a clean clip."""

import numpy as np

from modiffae.body.body import Body
from modiffae.body.placement import mirror
from modiffae.body.recognition import FEWEST_FRAMES, Person, recognise
from modiffae.body.retarget import pose_rig
from modiffae.body.timing import sample_at
from modiffae.errors import ModiffaeError
from modiffae.motion import Array, Motion
from modiffae.preparation.decisions import Decision
from modiffae.preparation.resampling import frames_at, low_pass
from modiffae.preparation.siding import names_tell_sides
from modiffae.preparation.t_pose import can_find_t_pose
from modiffae.training.corpus import LONGEST_SECONDS


def clean_clip(body: Body, person: Person, decision: Decision, to_rate: float) -> Motion:
    """In the recording's own size and unit. Raises if training could not use it."""
    motion, room = person.motion, person.room
    stretch = person.points[decision.first : decision.stop]
    within = frames_at(len(stretch), motion.rate, to_rate)
    if len(within) / to_rate > LONGEST_SECONDS:
        raise ModiffaeError(
            f"{motion.source}: lasts {len(within) / to_rate:.0f} s, over the "
            f"{LONGEST_SECONDS:.0f} s of a repetition; give each repetition a row of its own"
        )
    if len(within) < FEWEST_FRAMES:
        raise ModiffaeError(
            f"{motion.source}: has only {len(within)} of the {FEWEST_FRAMES} frames needed at "
            f"{to_rate:g} Hz; a higher --to-rate keeps short clips"
        )
    points = sample_at(low_pass(stretch, motion.rate, to_rate), within)
    points = body.place(points, to_rate)[0].points
    centre = body.landmarks.get("sternum", (body.chain.root,))
    points = points - points[0, centre, :].mean(0) * [1, 1, 0]
    times = decision.first + within
    # Gaps were filled to filter and place the body, but stay gaps in the file.
    points[np.isnan(person.found.points[np.round(times).astype(int), :, 0])] = np.nan
    if decision.mirror:
        points = mirror(points, body.pairs)

    rig = None
    if skeleton := body.layout.skeleton:
        assert motion.rig
        joints = skeleton.locate(motion, {})
        rig = pose_rig(motion.rig, skeleton, joints, person.found.points, room.leave(points), times)
        names, positions = motion.names, rig.world_pose()[0]
    else:
        names, positions = _with_centred_markers(body, room.leave(points) @ room.axes.T)
    clip = Motion(
        names,
        positions,
        to_rate,
        motion.units,
        rig=rig,
        provenance=motion.provenance,
        source=motion.source,
    )
    recognise(body, clip, None, None)  # refuses too many gaps, as training does
    return clip


def _with_centred_markers(body: Body, points: Array) -> tuple[list[str], Array]:
    tracks = dict(zip(body.layout.names, points.swapaxes(0, 1), strict=True))
    known = body.layout.marker_set
    for name, (start, end) in known.centred.items() if known else ():
        tracks[name] = (tracks[start] + tracks[end]) / 2
    names = list(known.markers if known else tracks)
    return names, np.stack([tracks[name] for name in names], 1)


def limits_of(body: Body) -> list[str]:
    """A sentence for each step that this kind of body does not allow in full."""
    skeleton = body.layout.skeleton is not None
    limits = {
        "A skeleton has no markers to centre, and keeps its own up axis: with Y up it faces +Z. "
        "Fingers and what hangs on the head are neither filtered nor mirrored.": skeleton,
        "No markers were centred: the marker set is not a known one.": not (
            skeleton or body.layout.known_set
        ),
        "Nothing was mirrored: some points are off the midline and have no partner on the other "
        "side.": not body.symmetric,
        "The names do not tell left from right: all clips face one way and are mirrored to the "
        "commoner side, but that way may be +Y and that side the left.": not names_tell_sides(body),
        "T-poses were not looked for: the names do not tell shoulders, elbows and "
        "wrists.": not can_find_t_pose(body),
    }
    return [sentence for sentence, applies in limits.items() if applies]

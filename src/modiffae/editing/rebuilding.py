"""From edited points to a Motion like the source, with nothing in it that is now false."""

from dataclasses import replace

import numpy as np

from modiffae.body.body import Body
from modiffae.body.names import is_placeholder, subject_of
from modiffae.body.recognition import Person
from modiffae.body.retarget import pose_rig
from modiffae.body.segments import Frames, carrying_segment, usual_place
from modiffae.body.timing import bridge_gaps, sample_at
from modiffae.editing.keeping import intact_points
from modiffae.motion import Array, Motion

_FASTEST_TURN = np.radians(1800)  # a second, of a skeleton's joint
_SURVEYED_FRAMES = 60
# Metres above the lowest foot marker. What lies so low is a prop, even beside a still foot.
_ON_THE_FLOOR = -0.025


def rebuild(
    body: Body,
    person: Person,
    points: Array,
    times: Array,
    touched: Array,
    settled: Array,
    kept_parts: frozenset[str],
) -> Motion:
    """The person's recording with their body at `points` (frames, points, 3).

    For each new frame: `times` is the source's frame, `touched` whether anything changed, and
    `settled` how far, from 0 to 1, riding markers give up the wobble of the old movement.
    The `kept_parts` were only carried along, and so are the markers that ride on them.
    """
    motion, intact = person.motion, intact_points(body, kept_parts)
    events = tuple(
        replace(event, time=_retime(event.time * motion.rate, times) / motion.rate)
        for event in motion.events
    )
    if skeleton := body.layout.skeleton:
        assert motion.rig
        joints, edited = skeleton.locate(motion, person.mapping), person.room.leave(points)
        held = [joint for joint, kept in zip(joints, intact, strict=False) if kept]
        fastest = _FASTEST_TURN / motion.rate
        rig = pose_rig(
            motion.rig, skeleton, joints, person.found.points, edited, times, fastest, held
        )
        return replace(motion, rig=rig, positions=rig.world_pose()[0], events=events)

    kept = [at for at, name in enumerate(motion.names) if name not in motion.outputs]
    columns = person.found.columns
    riders, segments = _riders(body, person, kept)
    positions = motion.positions[np.round(times).astype(int)].astype(float, copy=False)
    if others := sorted(set(kept) - set(columns.tolist()) - set(riders)):
        retimed = sample_at(bridge_gaps(motion.positions[:, others]), times)
        positions[:, others] = np.where(np.isnan(positions[:, others]), np.nan, retimed)
    frames = np.flatnonzero(touched)[:, None]
    if riders:
        riding = _ride(person, riders, body.segments[segments], points, times, settled, intact)
        positions[frames, riders] = person.room.leave(riding[touched])
    present = np.flatnonzero(columns >= 0)
    positions[frames, columns[present]] = person.room.leave(points[frames, present])
    return replace(
        motion,
        names=[motion.names[at] for at in kept],
        positions=positions if len(kept) == len(motion.names) else positions[:, kept],
        events=events,
        outputs=frozenset(),
        analog=(),
    )


def _ride(
    person: Person,
    riders: list[int],
    blends: Array,
    points: Array,
    times: Array,
    settled: Array,
    intact: Array,
) -> Array:
    """(frames, riders, 3): each in its usual place on its segment, plus its own wobble."""
    before = Frames.of(person.points, blends)
    local = bridge_gaps(before.to_local(person.room.enter(person.motion.positions[:, riders])))
    usual = usual_place(local)
    wobble = sample_at(before.to_world(local) - before.blunted().to_world(usual), times)
    del before  # a long recording's frames are large
    after = Frames.of(points, blends)
    riding = after.blunted().to_world(usual) + (1 - settled[:, None, None]) * wobble
    if (exact := ~blends[..., ~intact].any((1, 2))).any():
        riding[:, exact] = after.to_world(sample_at(local, times))[:, exact]
    return np.asarray(riding)


def dropped(motion: Motion) -> list[str]:
    """What an edit of `motion` leaves out, in words."""
    counts = {
        "analog channels (force plates and the like)": len(motion.analog),
        "model outputs (angles, moments and the like)": len(motion.outputs),
    }
    return [
        f"dropped {count} {what}, which would be false after the edit"
        for what, count in counts.items()
        if count
    ]


def _retime(frame: float, times: Array) -> float:
    """The new place of a source `frame`, which may lie outside the recording."""
    outside = frame - np.clip(frame, times[0], times[-1])
    return float(np.interp(frame, times, np.arange(len(times))) + outside)


def _riders(body: Body, person: Person, kept: list[int]) -> tuple[list[int], list[int]]:
    """The file's other markers that are on this body, and the segment of each."""
    found, motion, known = person.found, person.motion, body.layout.marker_set
    riders = {
        found.named[name]: body.segment_names.index(segment)
        for name, segment in (known.rides_on.items() if known else ())
        if name in found.named
    }
    unknown = [
        at
        for at in set(kept) - set(found.columns.tolist()) - set(riders)
        if subject_of(motion.names[at]) in (found.subject, "") or is_placeholder(motion.names[at])
    ]
    for at in unknown:
        seen = np.flatnonzero(np.isfinite(motion.positions[:, at, 0]))
        seen = seen[:: 1 + len(seen) // _SURVEYED_FRAMES]
        track = person.room.enter(motion.positions[seen, at])
        if len(seen) and not (body.feet and track[:, 2].max() < _ON_THE_FLOOR):
            segment = carrying_segment(Frames.of(person.points[seen], body.segments), track)
            riders |= {} if segment is None else {at: segment}
    return list(riders), list(riders.values())

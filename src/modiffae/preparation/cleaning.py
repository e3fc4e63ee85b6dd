"""Carrying out one decision: from a stretch of a recording to a clean clip."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from modiffae.body.bind import bind
from modiffae.body.binding import FEWEST_FRAMES, Binding, Posed
from modiffae.body.body import Body
from modiffae.body.placement import mirror
from modiffae.body.point_binding import PointBinding
from modiffae.body.timing import sample_at
from modiffae.errors import ModiffaeError
from modiffae.features.route import split_route
from modiffae.features.sides import names_tell_sides
from modiffae.motion import Array, Event, Motion
from modiffae.preparation.decisions import Decision
from modiffae.preparation.recordings import excerpt
from modiffae.preparation.resampling import frames_at, low_pass
from modiffae.preparation.t_pose import can_find_t_pose
from modiffae.segments.gait_events import kind_of
from modiffae.segments.strides import NO_STRIDES, find_walks
from modiffae.training.corpus import LONGEST_SECONDS


def clean_walk(
    body: Body, human: Body, walker: Binding, decision: Decision, to_rate: float
) -> Motion:
    """As `clean_clip`, of a recording that is bound to the `human` body, and with gait events."""
    motion = walker.motion
    frames = np.arange(motion.frames)[decision.first : decision.stop]
    # Cut before it is bound, as a walker may be out of view for most of a recording.
    person = bind(body, excerpt(motion, frames, motion.rate))
    clip = clean_clip(body, person, replace(decision, first=0, stop=None), to_rate, np.inf)
    clip = replace(clip, events=tuple(_gait_events(walker, frames, decision.mirror)))
    again = bind(human, clip)
    if not find_walks(human, again, again.in_view):
        raise ModiffaeError(f"{motion.source}: at {to_rate:g} Hz, {NO_STRIDES}")
    return clip


def _gait_events(walker: Binding, frames: Array, mirrored: bool) -> Iterator[Event]:
    """Those in the consecutive `frames`, timed from the first and without the person's name."""
    rate = walker.motion.rate
    for event in walker.motion.events:
        kind, own = kind_of(event), event.subject in ("", walker.subject)
        if kind and own and frames[0] <= round(event.time * rate) <= frames[-1]:
            label, context = event.label, event.context
            if mirrored:
                label, context = ("Foot Strike", "Foot Off")[kind[1]], ("Right", "Left")[kind[0]]
            yield Event(label, max(event.time - float(frames[0]) / rate, 0), context)


def clean_clip(
    body: Body,
    person: Binding,
    decision: Decision,
    to_rate: float,
    longest: float = LONGEST_SECONDS,
) -> Motion:
    """In the recording's own size and unit. Raises if training could not use it."""
    motion, world = person.motion, person.world
    stretch = person.points[decision.first : decision.stop]
    within = frames_at(len(stretch), motion.rate, to_rate)
    if len(within) / to_rate > longest:
        raise ModiffaeError(
            f"{motion.source}: lasts {len(within) / to_rate:.0f} s, over the "
            f"{longest:.0f} s of a repetition; give each repetition a row of its own"
        )
    if len(within) < FEWEST_FRAMES:
        raise ModiffaeError(
            f"{motion.source}: has only {len(within)} of the {FEWEST_FRAMES} frames needed at "
            f"{to_rate:g} Hz; a higher --to-rate keeps short clips"
        )
    points = sample_at(low_pass(stretch, motion.rate, to_rate), within)
    points = split_route(body, points, to_rate)[0].points
    centre = body.landmarks.get("sternum", (body.chain.root,))
    points = points - points[0, centre, :].mean(0) * [1, 1, 0]
    times = decision.first + within
    if isinstance(person, PointBinding):
        # Gaps were filled to filter and place the body, but stay gaps in the file.
        seen = np.zeros(points.shape[:2], bool)
        recorded = motion.positions[np.round(times).astype(int)][:, list(person.direct)]
        seen[:, list(person.direct.values())] = np.isfinite(recorded.sum(-1))
        points[~seen] = np.nan
    if decision.mirror:
        points = mirror(points, body.pairs)

    rig = None
    if motion.rig:
        posed = person.apply(Posed.throughout(points, times, 0))
        rig, names, positions = posed.rig, posed.names, posed.positions
    else:
        names, positions = _with_centred_markers(body, world.inverse(points) @ world.axes.T)
    clip = Motion(
        names,
        positions,
        to_rate,
        motion.units,
        rig=rig,
        provenance=motion.provenance,
        source=motion.source,
    )
    bind(body, clip)  # refuses too many gaps, as training does
    return clip


def _with_centred_markers(body: Body, points: Array) -> tuple[list[str], Array]:
    tracks = dict(zip(body.names, points.swapaxes(0, 1), strict=True))
    known = body.layout.marker_set if body.layout else None
    for name, (start, end) in known.centred.items() if known else ():
        tracks[name] = (tracks[start] + tracks[end]) / 2
    names = list(known.markers if known else tracks)
    return names, np.stack([tracks[name] for name in names], 1)


def limits_of(body: Body, walks: bool) -> list[str]:
    """A sentence for each step that this kind of body does not allow in full."""
    assert body.layout
    skeleton = body.layout.skeleton is not None
    limits = {
        "A skeleton has no markers to centre, and keeps its own up axis: with Y up it faces +Z. "
        "Fingers and what hangs on the head are neither filtered nor mirrored.": skeleton,
        "No markers were centred: the marker set is not a known one.": not (
            skeleton or body.layout.known_set
        ),
    }
    of_repetitions = {
        "Nothing was mirrored: some points are off the midline and have no partner on the other "
        "side.": not body.symmetric,
        "The names do not tell left from right: all clips face one way and are mirrored to the "
        "commoner side, but that way may be +Y and that side the left.": not names_tell_sides(body),
        "T-poses were not looked for: the names do not tell shoulders, elbows and "
        "wrists.": not can_find_t_pose(body),
    }
    limits |= {} if walks else of_repetitions
    return [sentence for sentence, applies in limits.items() if applies]

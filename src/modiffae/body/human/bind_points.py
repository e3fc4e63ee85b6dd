"""The human body in markers or keypoints."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from modiffae.body.binding import (
    FEWEST_FRAMES,
    Binding,
    Span,
    check_gaps,
    check_together,
    choose_subject,
)
from modiffae.body.faults.anatomy import rigid_links
from modiffae.body.faults.links import RigidLinks
from modiffae.body.faults.mending import bind_mended, find_faults
from modiffae.body.gaps import fill_from_neighbours, tracks_of
from modiffae.body.geometry import length, smoothstep, swing, unit
from modiffae.body.human.anatomy import INDEX, LEG, LEG_JOINTS, POINTS, SEGMENTS
from modiffae.body.human.ankles import MarkerBinding
from modiffae.body.human.completion import UP, Joints, complete
from modiffae.body.human.from_points import Locator, lacking_legs, rough_legs
from modiffae.body.human.people import mapping_needed, people_in, seen_points, set_aside, world_of
from modiffae.body.human.plausibility import check, leg_length
from modiffae.body.landmarks import Landmarks, locate
from modiffae.body.names import without_subject
from modiffae.body.placement import WorldTransform
from modiffae.body.point_binding import PointBinding
from modiffae.body.sites import (
    SIDES,
    Site,
    Sites,
    as_joints,
    group_sites,
    is_on_skin,
)
from modiffae.body.timing import bridge_gaps, looks
from modiffae.motion import Array, Motion

_LEAN = np.radians([6, 35])  # less is a person's own, and more is no standing
_ON_THE_SPOT = 0.8  # metres


class _MarkerSet(NamedTuple):
    """What their names say of one person's points."""

    sites: Sites
    on_skin: bool
    legs: Landmarks  # the points near each leg joint
    lacking: tuple[str, ...]  # the leg joints that none tells of


@lru_cache(maxsize=16)
def _marker_set(named: tuple[Site, ...]) -> _MarkerSet:
    grouped = group_sites(named, range(len(named)))
    on_skin = is_on_skin(grouped)
    sites = grouped if on_skin else as_joints(grouped)
    return _MarkerSet(sites, on_skin, rough_legs(sites), tuple(lacking_legs(sites)))


def bind_points(
    motion: Motion,
    subject: str | None,
    mapping: Mapping[str, str] | None,
    up: Array | None,
    mending: bool,
) -> Binding:
    people = people_in(motion, mapping)
    bodies = [name for name, own in people.items() if not _marker_set((*own.values(),)).lacking]
    chosen = choose_subject(
        motion, subject, bodies, {name: len(own) for name, own in people.items()}
    )
    named = people.get(chosen, {})
    sites, on_skin, legs, lacking = _marker_set((*named.values(),))
    if lacking:
        raise mapping_needed(motion, f"no name tells its {', '.join(lacking)}", [*lacking])
    places = list(named)
    tracks = tracks_of(motion.positions, places)
    on_legs = tracks[:, sorted({at for own in legs.values() for at in own}), :1]  # for their gaps
    first, last = _in_view(on_legs, tracks)
    check_gaps(on_legs[first:last], motion.source)
    tracks = tracks[first:last]
    if not (here := np.isfinite(tracks[..., 0]).any(0)).all():
        # Points that are seen only while the person comes or goes say nothing.
        positions = motion.positions.copy()
        positions[:, np.array(places)[~here]] = np.nan
        binding = bind_points(replace(motion, positions=positions), subject, mapping, up, mending)
        positions = binding.motion.positions.copy()
        positions[:, np.array(places)[~here]] = motion.positions[:, np.array(places)[~here]]
        return replace(binding, motion=replace(motion, positions=positions))
    sample = np.copy(looks(bridge_gaps(tracks)))  # a view would keep all of them in memory
    world = world_of(locate(sample, legs), up)
    whole = np.asarray(np.isfinite(on_legs[first:last, :, 0]).all(1))
    if FEWEST_FRAMES <= whole.sum() < len(whole):
        # A marker that is held through its gap may make a knee seem to bend backwards.
        world = replace(world, axes=world_of(locate(looks(tracks[whole]), legs), up).axes)
    if up is None and not on_skin:
        world = _levelled(world, sample, sites, legs)
    tracks, links = world.apply(tracks), rigid_links(tuple(named.values()))
    if mending and on_skin and (broken := find_faults(tracks, links)):
        again = partial(bind_points, subject=subject, mapping=mapping, up=up, mending=False)
        return bind_mended(motion, places, first, broken, again)
    check_together(tracks, motion, first)
    located = Locator(fill_from_neighbours(tracks, links.neighbours), sites, on_skin)
    guessed = _guessed(tracks, links, located)
    resized, joints, faults = _plausible(located.joints, guessed)
    origins = located.sources
    del tracks, located  # as large as the recording
    labels = [without_subject(motion.names[at]) for at in places]
    sources = {
        name: tuple(dict.fromkeys([labels[at] for at in origins[name]]))
        for name in POINTS
        if name in joints
    }
    made_from = {name: tuple(places[at] for at in own) for name, own in origins.items()}
    points, outside = complete(joints), ((first, motion.frames - last), (0, 0), (0, 0))
    return (partial(MarkerBinding, made_from=made_from) if on_skin else PointBinding)(
        guessed=None if guessed is None else np.pad(guessed, outside[:2]),
        motion=motion,
        world=replace(world, scale=world.scale * resized),
        points=points if len(points) == motion.frames else np.pad(points, outside, "edge"),
        in_view=(first, last),
        sensor="markers" if on_skin else "keypoints",
        complete=partial(_completed_again, tuple(joints)),
        segments=SEGMENTS,
        seen=seen_points(set(joints)),
        sources=sources,
        subject=chosen,
        in_company=len(bodies) > 1,
        notes=set_aside(faults),
        named={at: _segments_of(site) for at, site in named.items()},
        direct={
            places[own[0]]: INDEX[name]
            for name, own in origins.items()
            if name in joints and not on_skin and len(own) == 1
        },
        foreign=frozenset(at for name in bodies if name != chosen for at in people[name]),
    )


def _plausible(joints: Joints, guessed: Array | None) -> tuple[float, Joints, list[str]]:
    """The factor to the reference size, the `joints` at that size that anatomy allows, and why
    others are not. They are judged where the legs are really seen."""
    known = joints
    if guessed is not None:
        shown = ~guessed[:, [INDEX[name] for name in LEG_JOINTS]].any(1)
        known = {name: track[shown] for name, track in joints.items()} if shown.any() else joints
    resized = LEG / leg_length(known)
    allowed, faults = check({name: resized * looks(track) for name, track in known.items()})
    return resized, {name: resized * joints[name] for name in allowed}, faults


def _guessed(tracks: Array, links: RigidLinks, located: Locator) -> Array | None:
    """(frames, points): where a joint comes from a marker that nothing shows the place of."""
    if not np.isnan(tracks[..., 0]).any():
        return None
    markers = range(tracks.shape[1])
    made_from = [np.isin(markers, located.sources.get(name, ())) for name in POINTS]
    return np.asarray(links.guessed(tracks) @ np.transpose(made_from))


def _in_view(legs: Array, body: Array) -> Span:
    """From the first frame to the last in which most of the `legs` are seen, or of the `body`.
    Both are (frames, points, axes)."""
    shares = [np.isfinite(each[..., 0]).mean(1) for each in (legs, body)]
    frames = np.flatnonzero(np.maximum(*shares) > 0.75)
    return (int(frames[0]), int(frames[-1]) + 1) if len(frames) >= FEWEST_FRAMES else (0, len(legs))


def _completed_again(found: tuple[str, ...], points: Array) -> Array:
    return complete({name: points[:, INDEX[name]] for name in found})


@cache
def _segments_of(site: Site) -> tuple[str, ...]:
    side = site.name.split()[0]
    return tuple(name if name in SEGMENTS.names else f"{side} {name}" for name in site.segments)


def _levelled(world: WorldTransform, sample: Array, sites: Sites, legs: Sites) -> WorldTransform:
    """For a camera that is not level: someone who stays on one spot stands over their feet."""
    points = world.apply(sample)
    ankles, hips = (
        points[:, [*legs[f"left {name}"], *legs[f"right {name}"]]].mean(1)
        for name in ("ankle", "hip")
    )
    shoulders = [at for side in SIDES for at in sites.get(f"{side} shoulder", ())]
    rising = (hips + points[:, shoulders].mean(1)) / 2 - ankles if shoulders else hips - ankles
    up = unit(rising[length(rising) > 0.98 * length(rising).max()].mean(0))
    lean = np.arccos(np.clip(up[2], -1, 1))
    if not _LEAN[0] < lean < _LEAN[1] or np.ptp(hips[:, :2], axis=0).max() > _ON_THE_SPOT:
        return world
    up = unit(UP + smoothstep(2 * (lean / _LEAN[0] - 1)) * (up - UP))
    return replace(world, axes=swing(np.eye(3), UP, up) @ world.axes)

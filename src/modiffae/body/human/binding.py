"""Finding the human body in any recording."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from modiffae.body.axes import SIGNED_AXES, guess_up, to_z_up
from modiffae.body.binding import (
    FEWEST_FRAMES,
    Binding,
    Span,
    check_gaps,
    check_recording,
    check_together,
    choose_subject,
)
from modiffae.body.faults.anatomy import rigid_links
from modiffae.body.faults.links import RigidLinks
from modiffae.body.faults.mending import find_faults, mend
from modiffae.body.floor import floor_height, grounding
from modiffae.body.gaps import fill_from_neighbours
from modiffae.body.geometry import length, smoothstep, swing, unit
from modiffae.body.human import from_rig
from modiffae.body.human.anatomy import FEET, INDEX, LEG, LEG_JOINTS, POINTS, SEGMENTS, both_sides
from modiffae.body.human.ankles import MarkerBinding
from modiffae.body.human.completion import UP, Joints, complete
from modiffae.body.human.from_points import Locator, lacking_legs, rough_legs
from modiffae.body.human.plausibility import Implausible, check, faces_backwards, leg_length
from modiffae.body.names import subjects_of, without_subject
from modiffae.body.placement import WorldTransform
from modiffae.body.point_binding import PointBinding
from modiffae.body.rig_binding import RigBinding
from modiffae.body.sites import (
    SIDES,
    Site,
    Sites,
    as_joints,
    group_sites,
    is_on_skin,
    site_of,
    sites_of,
    split_prefixes,
)
from modiffae.body.timing import bridge_gaps, looks
from modiffae.errors import MappingNeeded, ModiffaeError
from modiffae.motion import Array, Motion

_USEFUL = both_sides("? toe, ? shoulder, ? elbow, ? wrist, head")
_LEAN = np.radians([6, 35])  # less is a person's own, and more is no standing
_ON_THE_SPOT = 0.8  # metres
_HELD = 0.001  # metres that a root may move and still count as held in place


def bind_human(
    motion: Motion,
    subject: str | None = None,
    mapping: Mapping[str, str] | None = None,
    upright: bool = True,
    mending: bool = True,
) -> Binding:
    """`mapping` takes a lab's own names to known ones. Unless the person is known to be `upright`,
    the file's layout has a say in which way is up."""
    check_recording(motion)
    if unknown := [name for name in (mapping or {}).values() if not site_of(name)]:
        raise ModiffaeError(
            f"{motion.source}: the mapping's name {unknown[0]!r} is no known place on the body; "
            f"use names such as {', '.join(LEG_JOINTS[:3])}, or Plug-in Gait's"
        )
    up = None if upright else guess_up(motion)
    try:
        with np.errstate(all="ignore"):  # wild coordinates are refused below, in words
            binder = _bind_rig if motion.rig else partial(_bind_points, mending=mending)
            binding = binder(motion, subject, mapping, up)
    except Implausible as fault:
        raise _mapping_needed(
            motion, f"its points do not form a body: {fault}", LEG_JOINTS
        ) from None
    return _on_the_floor(binding)


def _mapping_needed(motion: Motion, cause: str, joints: list[str]) -> MappingNeeded:
    rows = " / ".join(f"?,{joint}" for joint in joints)
    return MappingNeeded(
        f"{motion.source}: {cause}. Give --mapping a table with your name for each ?: "
        f"yours,model / {rows}",
        (*LEG_JOINTS, *_USEFUL),
    )


def _people(motion: Motion, mapping: Mapping[str, str] | None) -> dict[str, dict[int, Site]]:
    """Each subject's points that are seen and have a known site, by their place in the file."""
    seen = np.isfinite(motion.positions.sum(-1)).any(0)
    people: dict[str, dict[int, Site]] = defaultdict(dict)
    for subject, places in subjects_of(motion).items():
        names = tuple(motion.names[at] for at in places)
        prefixes = [prefix for prefix, _ in split_prefixes(names)]
        several = len(set(prefixes) - {""}) > 1
        people[subject] = {}
        for at, prefix, site in zip(places, prefixes, sites_of(names, mapping), strict=True):
            if site and seen[at]:
                people[prefix if several and prefix else subject][at] = site
    return people


def _bind_points(
    motion: Motion,
    subject: str | None,
    mapping: Mapping[str, str] | None,
    up: Array | None,
    mending: bool,
) -> Binding:
    people = _people(motion, mapping)
    grouped = {name: group_sites([*own.values()], range(len(own))) for name, own in people.items()}
    found = {name: own if is_on_skin(own) else as_joints(own) for name, own in grouped.items()}
    bodies = [name for name, sites in found.items() if not lacking_legs(sites)]
    chosen = choose_subject(
        motion, subject, bodies, {name: len(own) for name, own in people.items()}
    )
    sites, named = found.get(chosen, {}), people.get(chosen, {})
    if lacking := lacking_legs(sites):
        raise _mapping_needed(motion, f"no name tells its {', '.join(lacking)}", lacking)
    places = list(named)
    tracks = motion.positions[:, places].astype(float, copy=False)
    tracks[~np.isfinite(tracks.sum(-1))] = np.nan
    legs = rough_legs(sites)
    on_legs = tracks[:, sorted({at for own in legs.values() for at in own})]
    first, last = _in_view(on_legs, tracks)
    check_gaps(on_legs[first:last], motion.source)
    tracks = tracks[first:last]
    if not (here := np.isfinite(tracks[..., 0]).any(0)).all():
        # Points that are seen only while the person comes or goes say nothing.
        positions = motion.positions.copy()
        positions[:, np.array(places)[~here]] = np.nan
        binding = _bind_points(replace(motion, positions=positions), subject, mapping, up, mending)
        positions = binding.motion.positions.copy()
        positions[:, np.array(places)[~here]] = motion.positions[:, np.array(places)[~here]]
        return replace(binding, motion=replace(motion, positions=positions))
    sample = looks(bridge_gaps(tracks))
    world = _world(_means(sample, legs), up)
    whole = np.isfinite(on_legs[first:last, :, 0]).all(1)
    if FEWEST_FRAMES <= whole.sum() < len(whole):
        # A marker that is held through its gap may make a knee seem to bend backwards.
        world = replace(world, axes=_world(_means(looks(tracks[whole]), legs), up).axes)
    on_skin = is_on_skin(grouped[chosen])
    if up is None and not on_skin:
        world = _levelled(world, sample, sites, legs)
    tracks, links = world.apply(tracks), rigid_links(tuple(named.values()))
    if mending and on_skin and (broken := find_faults(tracks, links)):
        mended, told = mend(motion, places, first, broken)
        return replace(_bind_points(mended, subject, mapping, up, False), faults=told)
    outside = ((first, motion.frames - last), (0, 0), (0, 0))
    check_together(np.pad(tracks, outside), motion)
    located = Locator(fill_from_neighbours(tracks, links.neighbours), sites, on_skin)
    guessed = _guessed(tracks, links, located)
    # Anatomy is judged where the legs are really seen.
    shown = (
        slice(None) if guessed is None else ~guessed[:, [INDEX[name] for name in LEG_JOINTS]].any(1)
    )
    known = {name: track[shown] for name, track in located.joints.items()}
    known = known if len(known["left hip"]) else located.joints
    resized = LEG / leg_length(known)
    plausible, faults = check({name: resized * looks(track) for name, track in known.items()})
    joints = {name: resized * located.joints[name] for name in plausible}
    sources = {
        name: tuple(
            dict.fromkeys(without_subject(motion.names[places[at]]) for at in located.sources[name])
        )
        for name in POINTS
        if name in joints
    }
    made_from = {name: tuple(places[at] for at in own) for name, own in located.sources.items()}
    return (partial(MarkerBinding, made_from=made_from) if on_skin else PointBinding)(
        guessed=None if guessed is None else np.pad(guessed, outside[:2]),
        motion=motion,
        world=replace(world, scale=world.scale * resized),
        points=np.pad(complete(joints), outside, "edge"),
        in_view=(first, last),
        sensor="markers" if on_skin else "keypoints",
        complete=partial(_completed_again, tuple(joints)),
        segments=SEGMENTS,
        seen=_seen(set(joints)),
        sources=sources,
        subject=chosen,
        in_company=len(bodies) > 1,
        notes=_set_aside(faults),
        named={at: _segments_of(site) for at, site in named.items()},
        direct={
            places[own[0]]: INDEX[name]
            for name, own in located.sources.items()
            if name in joints and not on_skin and len(own) == 1
        },
        foreign=frozenset(at for name in bodies if name != chosen for at in people[name]),
    )


def _means(tracks: Array, sites: Sites) -> Joints:
    return {name: tracks[:, list(own)].mean(1) for name, own in sites.items()}


def _guessed(tracks: Array, links: RigidLinks, located: Locator) -> Array | None:
    """(frames, points): where a joint comes from a marker that nothing shows the place of."""
    if not np.isnan(tracks[..., 0]).any():
        return None
    markers = range(tracks.shape[1])
    made_from = [np.isin(markers, located.sources.get(name, ())) for name in POINTS]
    return np.asarray(links.guessed(tracks) @ np.transpose(made_from))


def _in_view(legs: Array, body: Array) -> Span:
    """From the first frame to the last in which most of the `legs` are seen, or of the `body`.
    Both are (frames, points, 3)."""
    shares = [np.isfinite(each[..., 0]).mean(1) for each in (legs, body)]
    frames = np.flatnonzero(np.maximum(*shares) > 0.75)
    return (int(frames[0]), int(frames[-1]) + 1) if len(frames) >= FEWEST_FRAMES else (0, len(legs))


def _completed_again(found: tuple[str, ...], points: Array) -> Array:
    return complete({name: points[:, INDEX[name]] for name in found})


def _segments_of(site: Site) -> tuple[str, ...]:
    side = site.name.split()[0]
    return tuple(name if name in SEGMENTS.names else f"{side} {name}" for name in site.segments)


def _bind_rig(
    motion: Motion, subject: str | None, mapping: Mapping[str, str] | None, up: Array | None
) -> Binding:
    assert motion.rig
    positions, turns = motion.rig.world_pose()
    tree = from_rig.Tree.of(motion.rig, positions, turns)
    people = _people(motion, mapping)
    found = {name: as_joints(group_sites([*own.values()], [*own])) for name, own in people.items()}
    limbs = {name: from_rig.named_limbs(tree, sites) for name, sites in found.items()}
    bodies = [name for name, own in limbs.items() if set(LEG_JOINTS) <= set(own)]
    counts = {name: len(own) for name, own in people.items()}
    chosen = choose_subject(motion, subject if len(bodies) > 1 else None, bodies, counts)
    places = limbs[chosen] if bodies else from_rig.limbs_by_shape(tree)
    if not places or tree.fork(places["left hip"], places["right hip"]) < 0:
        raise _mapping_needed(
            motion, "neither its names nor its hierarchy show two legs", LEG_JOINTS
        )
    if "left shoulder" not in places and len(bodies) == 1:
        by_shape = from_rig.limbs_by_shape(tree)
        places = by_shape | places if by_shape.get("left hip") == places["left hip"] else places
    places |= from_rig.tips(tree, places) | from_rig.trunk(tree, places, found.get(chosen, {}))
    shown = {name: at for name, at in places.items() if name in INDEX and name != "pelvis"}
    world = _world(
        {name: looks(track) for name, track in from_rig.tracks_of(tree, shown).items()}, up
    )
    world = replace(world, scale=LEG / leg_length(from_rig.tracks_of(tree, shown)))
    tree = replace(tree, positions=world.apply(tree.positions))
    check_together(tree.positions[:, list(shown.values())], motion)
    joints, faults = check(from_rig.tracks_of(tree, shown))
    places = {name: at for name, at in places.items() if name in joints or name not in shown}
    points, seen = from_rig.rig_points(tree, world.axes @ turns, places, joints)
    names = [without_subject(name) for name in motion.names]
    names += [f"the end of {names[parent]}" for parent in tree.parents[tree.joints :]]
    return RigBinding(
        motion=motion,
        world=world,
        points=points,
        in_view=(0, motion.frames),
        sensor="rig",
        segments=SEGMENTS,
        seen=_seen(seen),
        sources={name: (names[places[name]],) for name in POINTS if name in places},
        subject=chosen,
        in_company=len(bodies) > 1,
        notes=_set_aside(faults),
        driven=from_rig.driven_joints(tree, places),
        anchors=(places["left hip"], places["right hip"]),
    )


def _world(legs: Joints, up: Array | None) -> WorldTransform:
    """From some frames of points near the leg joints. The size is a first guess."""
    spans = np.concatenate([legs[f"{side} hip"] - legs[f"{side} ankle"] for side in SIDES])
    size = leg_length(legs)
    if not 0 < size < np.inf:
        raise Implausible("its legs have no length")
    axes = to_z_up(SIGNED_AXES[np.argmax(SIGNED_AXES @ spans.sum(0))] if up is None else up)
    # Game engines and some cameras have left-handed axes.
    return WorldTransform(
        axes * [[-1], [1], [1]] if faces_backwards(legs) else axes, LEG / size, 0.0
    )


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


def _seen(names: set[str]) -> Array:
    shown = names | {"pelvis"}
    if {"left shoulder", "right shoulder"} <= shown or "neck" in shown:
        shown |= {"neck", "chest"}
    return np.isin(POINTS, list(shown))


def _set_aside(faults: list[str]) -> tuple[str, ...]:
    return tuple(f"{fault}, so it was set aside" for fault in dict.fromkeys(faults))


def _on_the_floor(binding: Binding) -> Binding:
    """With the floor at 0, and with the feet on it where the file holds the root in place."""
    points, shifts = binding.points, None
    feet = [at for at in FEET if binding.seen[at]]
    if _is_held(binding, points[:, feet]):
        shifts = grounding(points[:, feet], binding.motion.rate)
        points = points + shifts[:, None]
    floor = float(floor_height(points[:, list(FEET), 2]))
    world = replace(binding.world, floor=floor / binding.world.scale)
    return replace(binding, world=world, points=points - [0, 0, floor], grounding=shifts)


def _is_held(binding: Binding, feet: Array) -> bool:
    """Whether a point of the pelvis stays put while no foot does, or stays at the origin."""
    places = binding.world.apply(
        np.nan_to_num(looks(binding.motion.positions), nan=np.nan, posinf=np.nan, neginf=np.nan)
    )
    pelvis = looks(binding.points[:, :1])
    tracks = np.concatenate([pelvis, places[:, length(places - pelvis).mean(0) < 0.2]], 1)
    still = np.ptp(tracks, axis=0).max(1) < _HELD
    at_origin = (np.abs(tracks[0, still]) < _HELD).all(1).any()
    return bool(at_origin or (still.any() and np.ptp(feet, axis=0).max(1).min() > 5 * _HELD))

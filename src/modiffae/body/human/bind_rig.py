"""The human body in a rig."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from modiffae.body.binding import (
    Binding,
    check_together,
    choose_subject,
)
from modiffae.body.geometry import length
from modiffae.body.human import from_rig
from modiffae.body.human.anatomy import INDEX, LEG, LEG_JOINTS, POINTS, SEGMENTS
from modiffae.body.human.people import mapping_needed, people_in, seen_points, set_aside, world_of
from modiffae.body.human.plausibility import check, leg_length
from modiffae.body.names import without_subject
from modiffae.body.rig_binding import RigBinding
from modiffae.body.sites import (
    SIDES,
    as_joints,
    group_sites,
)
from modiffae.body.timing import looks
from modiffae.body.toes import Toe
from modiffae.motion import Array, Motion

_SHORTEST_TOE = 0.01  # metres


def bind_rig(
    motion: Motion, subject: str | None, mapping: Mapping[str, str] | None, up: Array | None
) -> Binding:
    assert motion.rig
    positions, turns = motion.rig.world_pose()
    tree = from_rig.Tree.of(motion.rig, positions, turns)
    people = people_in(motion, mapping)
    found = {name: as_joints(group_sites([*own.values()], [*own])) for name, own in people.items()}
    limbs = {name: from_rig.named_limbs(tree, sites) for name, sites in found.items()}
    bodies = [name for name, own in limbs.items() if set(LEG_JOINTS) <= set(own)]
    counts = {name: len(own) for name, own in people.items()}
    chosen = choose_subject(motion, subject if len(bodies) > 1 else None, bodies, counts)
    places = limbs[chosen] if bodies else from_rig.limbs_by_shape(tree)
    if not places or tree.fork(places["left hip"], places["right hip"]) < 0:
        raise mapping_needed(
            motion, "neither its names nor its hierarchy show two legs", LEG_JOINTS
        )
    if "left shoulder" not in places and len(bodies) == 1:
        by_shape = from_rig.limbs_by_shape(tree)
        places = by_shape | places if by_shape.get("left hip") == places["left hip"] else places
    places |= from_rig.tips(tree, places) | from_rig.trunk(tree, places, found.get(chosen, {}))
    shown = {name: at for name, at in places.items() if name in INDEX and name != "pelvis"}
    world = world_of(
        {name: looks(track) for name, track in from_rig.tracks_of(tree, shown).items()}, up
    )
    world = replace(world, scale=LEG / leg_length(from_rig.tracks_of(tree, shown)))
    tree = replace(tree, positions=world.apply(tree.positions))
    check_together(tree.positions[:, list(shown.values())], motion)
    joints, faults = check(from_rig.tracks_of(tree, shown))
    places = {name: at for name, at in places.items() if name in joints or name not in shown}
    turns = np.einsum("ij,fnjk->fnik", world.axes, turns)
    points, seen = from_rig.rig_points(tree, turns, places, joints)
    names = [without_subject(name) for name in motion.names]
    names += [f"the end of {names[parent]}" for parent in tree.parents[tree.joints :]]
    return RigBinding(
        motion=motion,
        world=world,
        points=points,
        in_view=(0, motion.frames),
        sensor="rig",
        segments=SEGMENTS,
        seen=seen_points(seen),
        sources={name: (names[places[name]],) for name in POINTS if name in places},
        subject=chosen,
        in_company=len(bodies) > 1,
        notes=set_aside(faults),
        driven=from_rig.driven_joints(tree, places),
        anchors=(places["left hip"], places["right hip"]),
        toes=tuple(_toes(tree, turns, places)),
    )


def _toes(tree: from_rig.Tree, turns: Array, places: from_rig.Places) -> Iterator[Toe]:
    """The joints at the ball of each foot, where something lies beyond them."""
    for side in SIDES:
        at = places.get(f"{side} toe", tree.joints)
        if at < tree.joints and tree.parents[at] == places[f"{side} ankle"]:
            tip = tree.positions[0, tree.longest(at)[1][-1]] - tree.positions[0, at]
            if length(tip) > _SHORTEST_TOE:
                yield Toe(at, INDEX[f"{side} toe"], tip @ turns[0, at])

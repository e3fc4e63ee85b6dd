"""One animation of a rigged character as a `Motion`."""

import re
from collections.abc import Sequence

import numpy as np

from modiffae.errors import AnimationNeeded, ModiffaeError
from modiffae.formats.anonymous import distinct
from modiffae.formats.checks import CHARACTER, choose_rate
from modiffae.formats.gltf.beside import Fetch
from modiffae.formats.gltf.character import Character, Player
from modiffae.formats.gltf.clock import clock_for
from modiffae.formats.gltf.curves import curves_of, pose_target
from modiffae.formats.gltf.document import opened
from modiffae.formats.gltf.ends import find_ends
from modiffae.formats.gltf.joints import find_joints, joint_names
from modiffae.formats.gltf.mark import provenance_of
from modiffae.formats.gltf.nodes import Hierarchy, rest_pose
from modiffae.formats.gltf.skeleton import rigged
from modiffae.motion import Array, Motion

# Frames times nodes. Two keys far apart take no room, so a small file gets fewer.
MAX_POSES, _POSES_OF_ANY_FILE, _BYTES_A_POSE = 10_000_000, 500_000, 8
_HUMAN_SPANS = (0.5, 3.0)  # metres across a skeleton


def decode(content: bytes, rate: float | None, animation: str | None, fetch: Fetch) -> Motion:
    document = opened(content, fetch)
    gltf, tree = document.gltf, Hierarchy(document.gltf.nodes)
    titles = (re.sub(r"\s+", " ", each.name or "").strip() for each in gltf.animations)
    animations = tuple(distinct([own or f"animation_{at}" for at, own in enumerate(titles)]))
    index = _choose(animations, animation)
    targets = [pose_target(channel.target) for channel in gltf.animations[index].channels]
    animated = {node for node, path in targets if path}
    joints = find_joints(tree, gltf.skins, animated)
    nodes = tree.with_ancestors([*joints, *animated])
    curves = curves_of(document, gltf.animations[index])
    clock = clock_for(
        curves, [curves[at] for at, (node, _) in enumerate(targets) if node in joints]
    )
    size = sum(len(buffer or b"") for buffer in document.buffers)
    most = min(MAX_POSES, _POSES_OF_ANY_FILE + size // _BYTES_A_POSE)
    if clock.frames * len(nodes) > most:
        raise ModiffaeError(
            f"its animation has {clock.frames:.3g} frames of {len(nodes):,} nodes, and the limit "
            f"for a file of its size is {most:,} frames times nodes"
        )
    player = Player(nodes, rest_pose([gltf.nodes[node] for node in nodes]), targets, curves)
    names, columns = joint_names(tree, joints), player.columns
    skeleton, rig = rigged(
        {columns[joint]: name for joint, name in zip(joints, names, strict=True)},
        {columns[joint]: end for joint, end in find_ends(document, joints).items()},
        [columns.get(tree.parents[node], -1) for node in nodes],
        player.rest,
        player.at(clock.times()),
    )
    positions = rig.world_pose()[0]
    units, remarks = _units(positions)
    character = Character(document, animations, animations[index], clock, player, skeleton)
    return Motion(
        [joint.name for joint in rig.joints],
        positions,
        choose_rate(rate, clock.rate),
        units,
        rig=rig,
        provenance=provenance_of(gltf, index),
        extras={CHARACTER: character},
        remarks=remarks,
    )


def _choose(names: Sequence[str], asked: str | None) -> int:
    if not names:
        raise ModiffaeError("has no animation")
    if asked is None and len(names) == 1:
        return 0
    if asked in names:
        return names.index(asked)
    # Blender and FBX converters put the armature first, as in `Armature|Walk`.
    forms = [{name.casefold(), name.rpartition("|")[2].casefold()} for name in names]
    alike = [at for at, own in enumerate(forms) if asked and asked.strip().casefold() in own]
    if len(alike) == 1:
        return alike[0]
    has = "has the animations" if asked is None else f"has no animation {asked!r}, only"
    raise AnimationNeeded(f"{has} {', '.join(names)}; choose one with --animation", tuple(names))


def _units(positions: Array) -> tuple[str | None, tuple[str, ...]]:
    """glTF is in metres, but many characters are exported a hundred times too large or small."""
    span = float(np.median(np.ptp(positions, axis=1).max(1)))
    if _HUMAN_SPANS[0] < span < _HUMAN_SPANS[1]:
        return "m", ()
    return None, (f"its skeleton spans {span:.3g} m, so speeds and lengths assume a person's size",)

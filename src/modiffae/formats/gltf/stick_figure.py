"""Any motion as a GLB of balls and sticks: Y up, metres, and nothing that says whose it is."""

import re

import numpy as np

from modiffae.body.axes import guess_up, to_z_up
from modiffae.body.figure import figure_of
from modiffae.formats.anonymous import anonymous_names, distinct
from modiffae.formats.bvh import agrees_with_rig
from modiffae.formats.conversion import metres_per_unit
from modiffae.formats.gltf.curves import continuous
from modiffae.formats.gltf.mark import note_of
from modiffae.formats.gltf.nodes import quaternions_of
from modiffae.formats.gltf.scene import BALL, STICK, Scene
from modiffae.formats.points import in_gap
from modiffae.motion import Array, Motion, Rig

_Z_UP_TO_Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
_BALL_RADIUS, _STICK_RADIUS = 0.016, 0.011  # metres
_USUAL_ROOT = re.compile(r"hips?|pelvis|root|reference", re.IGNORECASE)


def stick_figure(motion: Motion) -> bytes:
    scale = metres_per_unit(motion)
    upright = _Z_UP_TO_Y_UP @ to_z_up(guess_up(motion))
    names = anonymous_names(motion.names)
    scene = Scene(np.arange(motion.frames) / motion.rate)
    if motion.rig and agrees_with_rig(motion):
        top = scene.add("motion", None, rotation=_quaternions(upright[None]))
        _add_skeleton(scene, top, motion.rig, names, scale)
    else:
        positions = motion.positions @ (scale * upright.T)
        top = scene.add("motion", None)
        _add_markers(scene, top, positions, names)
        for limb in figure_of(motion).limbs:
            ends = (positions[:, list(end)].mean(axis=1) for end in (limb.start, limb.end))
            _add_stick(scene, top, *ends)
    return scene.to_bytes(note_of(motion.provenance))


def _add_markers(scene: Scene, top: int, positions: Array, names: list[str]) -> None:
    for point, name in enumerate(names):
        seen = ~in_gap(positions[:, point])
        if seen.any():
            size = np.outer(seen, [_BALL_RADIUS] * 3)
            scene.add(name, top, BALL, translation=_held(positions[:, point], seen), scale=size)


def _add_skeleton(scene: Scene, top: int, rig: Rig, names: list[str], scale: float) -> None:
    offsets, turns = rig.local_pose()
    offsets *= scale
    origin = np.zeros((1, 3))
    nodes: list[int] = []
    ends = rig.end_sites()
    names = [  # Vicon names the root after the subject
        "root" if joint.parent < 0 and not _USUAL_ROOT.search(name) else name
        for joint, name in zip(rig.joints, names, strict=True)
    ]
    for index, (joint, name) in enumerate(zip(rig.joints, distinct(names), strict=True)):
        parent = nodes[joint.parent] if joint.parent >= 0 else top
        rotation = _quaternions(turns[:, index])
        nodes.append(scene.add(name, parent, translation=offsets[:, index], rotation=rotation))
        scene.add("ball", nodes[-1], BALL, scale=np.full((1, 3), _BALL_RADIUS))
        # A joint that travels away from its parent is the body's root, not the end of a bone.
        lengths = np.linalg.norm(offsets[:, index], axis=1)
        if joint.parent >= 0 and np.ptp(lengths) < 0.02 and lengths.max() < 0.7:
            _add_stick(scene, parent, origin, offsets[:, index])
        if joint.end_site:
            _add_stick(scene, nodes[-1], origin, scale * ends[index])
    scene.declare_skeleton(top, nodes)


def _add_stick(scene: Scene, parent: int, start: Array, end: Array) -> None:
    """Between points that are (frames, 3), or (1, 3) if they stand still."""
    reach = end - start
    length = np.linalg.norm(reach, axis=1)
    seen = length > 1e-6
    if not seen.any():
        return
    x, y, z = _held(reach / length[:, None], seen).T
    # The shortest turn from +Y; for straight down, any half turn will do.
    turn = np.stack([np.where(y < -1 + 1e-12, 1, z), 0 * y, -x, 1 + y], axis=1)
    size = np.stack([_STICK_RADIUS * seen, np.where(seen, length, 0), _STICK_RADIUS * seen], axis=1)
    place = _held(np.broadcast_to(start, reach.shape), seen)
    scene.add("bone", parent, STICK, translation=place, rotation=continuous(turn), scale=size)


def _held(values: Array, seen: Array) -> Array:
    """glTF has no gaps: an unseen thing shrinks to nothing where it was last seen."""
    latest = np.maximum.accumulate(np.where(seen, np.arange(len(seen)), seen.argmax()))
    return values[latest]


def _quaternions(matrices: Array) -> Array:
    return continuous(quaternions_of(matrices))

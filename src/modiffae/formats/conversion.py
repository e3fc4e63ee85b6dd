"""What must change in a motion, or be left out, for another format to hold it."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from modiffae.formats.checks import CHARACTER, UNREAD, counted
from modiffae.formats.tables import layout_for
from modiffae.motion import METRES_PER_UNIT, Motion

if TYPE_CHECKING:
    from modiffae.formats.gltf.character import Character

SCENES = (".glb", ".gltf")
TABLE_DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
# The units that OpenSim and C3D programs understand.
_COMMON_UNITS = {METRES_PER_UNIT[name]: name for name in ("mm", "cm", "m")}
# Marker files mean a gap by 0, 0, 0, where a skeleton's root may well stand.
_OFF_ORIGIN = 1e-6


def fit(motion: Motion, suffix: str) -> Motion:
    """The motion as the format can hold it."""
    if suffix in (".trc", *SCENES) and motion.outputs:  # they would pass for places
        kept = [index for index, name in enumerate(motion.names) if name not in motion.outputs]
        names, positions = [motion.names[index] for index in kept], motion.positions[:, kept]
        motion = replace(motion, names=names, positions=positions, outputs=frozenset())
    if _needs_units(motion, suffix):
        units, factor = _common_units(motion)
        factors = np.array([[1 if name in motion.outputs else factor] for name in motion.names])
        motion = replace(motion, units=units, positions=motion.positions * factors)
    if motion.rig and suffix not in (".bvh", *SCENES):
        at_origin = (np.abs(motion.positions) < _OFF_ORIGIN).all(axis=2, keepdims=True)
        motion = replace(motion, positions=np.where(at_origin, _OFF_ORIGIN, motion.positions))
    return motion


def losses(motion: Motion, suffix: str) -> list[str]:
    """One sentence for each thing that writing `motion` as `suffix` drops or has to guess."""
    suffix = suffix.lower()
    original = motion.extras.get("c3d")
    keeps_analog = suffix == ".c3d" and original and original.has_analog_of(motion)
    keeps_events = suffix == ".c3d" or (
        suffix in TABLE_DELIMITERS and layout_for(motion).holds_events
    )
    dropped = list(motion.extras.get(UNREAD, ()))
    if motion.analog and not keeps_analog:
        dropped.append(counted(len(motion.analog), "force-plate or other analog channel"))
    if motion.events and not keeps_events:
        dropped.append(counted(len(motion.events), "event"))
    if motion.outputs and suffix in (".trc", *SCENES):
        dropped.append(f"{counted(len(motion.outputs), 'model output')} (angles, forces, moments)")
    if motion.rig and suffix not in (".bvh", *SCENES):
        dropped.append("the skeleton's hierarchy and rotations; its joints become markers")
    if CHARACTER in motion.extras and not (suffix in SCENES and character_of(motion)):
        dropped.append(motion.extras[CHARACTER].beyond_motion())
    if original and original.poses and suffix != ".c3d":
        dropped.append("the segments' rotations; their origins become markers")
    if layout := motion.extras.get("table"):
        same_layout = suffix in TABLE_DELIMITERS and layout_for(motion) is layout
        dropped += layout.lost_in_writing(motion) if same_layout else layout.own_details()
    if motion.provenance and suffix == ".bvh":
        dropped.append("the note that the motion is synthetic, as BVH has no place for it")
    return [f"dropped {thing}" for thing in dropped] + _unit_notes(motion, suffix)


def character_of(motion: Motion) -> "Character | None":
    """The glTF character that the motion came from, as long as it has that one's skeleton."""
    character = motion.extras.get(CHARACTER)
    fits = character and motion.rig and motion.rig.joints == character.skeleton.joints
    return character if fits else None


def in_character(motion: Motion, other: Motion) -> Motion:
    """A new `motion` of the `other`'s skeleton, to take its place in its character, if any."""
    character = character_of(other)
    extras = {**motion.extras, CHARACTER: character}
    return replace(motion, extras=extras, source_frames=None) if character else motion


def holds_joints(motion: Motion) -> bool:
    """Whether the file says that its points are all joints: a skeleton's, or segments' origins."""
    poses = getattr(motion.extras.get("c3d"), "poses", None)
    return bool(motion.rig or (poses and set(motion.names) <= set(poses.names)))


def metres_per_unit(motion: Motion) -> float:
    """As the file states, or as its vendor always writes, or else from the body's size."""
    implied = getattr(motion.extras.get("table"), "implied_units", None)
    if known := motion.metres_per_unit or METRES_PER_UNIT.get(implied or ""):
        return known
    from modiffae.body.axes import guess_scale

    return guess_scale(motion)


def _needs_units(motion: Motion, suffix: str) -> bool:
    """A C3D that stated no units is given back as it was."""
    wanted = suffix == ".trc" or (suffix == ".c3d" and "c3d" not in motion.extras)
    return wanted and motion.units not in _COMMON_UNITS.values()


def _common_units(motion: Motion) -> tuple[str, float]:
    """The units to write, and what to multiply the positions by."""
    metres = metres_per_unit(motion)
    return (_COMMON_UNITS[metres], 1.0) if metres in _COMMON_UNITS else ("mm", 1000 * metres)


def _unit_notes(motion: Motion, suffix: str) -> list[str]:
    notes = []
    needs_units = _needs_units(motion, suffix)
    if motion.metres_per_unit is None and (needs_units or suffix in SCENES):
        millimetres = 1000 * metres_per_unit(motion)
        notes.append(f"the recording states no units; one unit was taken as {millimetres:.4g} mm")
    if needs_units and _common_units(motion)[1] != 1:
        notes.append("lengths were converted to mm")
    return notes

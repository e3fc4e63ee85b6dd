"""From a Motion to the bytes of a C3D file: Intel floats, which every program reads."""

import json
import re
import struct
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from modiffae.body.blocks import blocks_of
from modiffae.errors import ModiffaeError
from modiffae.formats.c3d.events import set_events
from modiffae.formats.c3d.original import PROVENANCE_GROUP, Original, output_lists
from modiffae.formats.c3d.parameters import (
    BLOCK,
    FLOAT,
    INTEGER,
    LONGEST,
    Group,
    Groups,
    pack_parameters,
)
from modiffae.formats.c3d.reposing import reposed
from modiffae.formats.c3d.segments import SegmentPoses
from modiffae.formats.c3d.text import encode_text
from modiffae.formats.points import in_gap, output_kind
from modiffae.motion import Array, Motion

# What stays true of a recording after an edit. Analyses, video links and time codes do not.
_LASTING = re.compile(
    r"(SUBJECTS|EVENT_CONTEXT):.*|POINT:(._SCREEN|.*_UNITS)|TRIAL:._DIRECTION"
    r"|PROCESSING:(?!.*CROPPED).*"
)
# Visual3D builds its model of the segments from these.
_SEGMENT_GROUPS = ("ROTATION", "DATA_BLOCKS", "MANUFACTURER", "THEIA3D")
_ANALOG_GROUPS = ("ANALOG", "FORCE_")


def encode(motion: Motion) -> Iterator[bytes]:
    """In parts. The frames are packed as they are asked for, and nothing is refused by then."""
    if len(motion.names) > 0xFFFF or motion.first_frame + motion.frames > 2**32:
        raise ModiffaeError("has more points, or higher frame numbers, than C3D can hold")
    if any(len(encode_text(name)) > LONGEST for name in motion.names):
        raise ModiffaeError(f"has a marker name longer than the {LONGEST} bytes that C3D allows")
    original: Original | None = motion.extras.get("c3d")
    whole = original if original and original.describes(motion) else None
    poses = reposed(original.poses, motion) if original and original.poses else None
    motion = _without_segments(motion, poses) if poses else motion
    analog = np.empty((motion.frames, 0), np.float32)
    if original and original.has_analog_of(motion):
        analog = original.analog
    channels = len(motion.analog) if analog.size else 0
    first = max(motion.first_frame, 1)
    # Floats need no scale, but residuals do, and so do programs that save integers.
    scale = -(whole.scale if whole else _integer_step(motion.positions))

    before = original.groups if original else Groups()
    same_analog = bool(channels or (whole and not before["ANALOG"].number("USED")))
    groups = _inherit(before, everything=bool(whole), analog=same_analog, segments=bool(poses))
    _set_points(groups.ensure("POINT"), motion, before["POINT"], scale)
    _set_point_lists(groups["POINT"], motion, before)
    _set_trial(groups, motion, first)
    _set_analog(groups, motion, channels, analog.shape[1])
    set_events(groups, motion.events, (first - 1) / motion.rate, before["EVENT"])
    _set_provenance(groups, motion.provenance)
    if poses:
        poses.describe_in(groups["ROTATION"], motion.rate, before["ROTATION"])
    data_bytes = 4 * motion.frames * (4 * len(motion.names) + analog.shape[1])
    data_block, parameters = _packed(groups, before, data_bytes)
    span = min(first, 0xFFFF), min(first + motion.frames - 1, 0xFFFF)
    counts = (len(motion.names), analog.shape[1], *span, 0)
    samples = analog.shape[1] // channels if channels else 0
    header = struct.pack("<BB5Hf2Hf", 2, 80, *counts, scale, data_block, samples, motion.rate)
    frames = (
        _frame_words(
            motion.positions[at], whole.residuals[at] if whole else 0, analog[at]
        ).tobytes()
        for at in blocks_of(motion.frames)
    )
    ending = [_padding(data_bytes)]
    if poses:
        words = poses.to_words().tobytes()
        ending += [words, _padding(len(words))]
    # Where the header cannot count the frames, readers would take padding for more of them.
    ending = ending if span[1] < 0xFFFF else ending[:-1]
    front = header, _padding(len(header)), parameters, _padding(len(parameters))
    return chain(front, frames, ending)


def _padding(section_bytes: int) -> bytes:
    return bytes(-section_bytes % BLOCK)


def _packed(groups: Groups, before: Groups, data_bytes: int) -> tuple[int, bytes]:
    """The first block of data, and the parameters."""

    def pack(data_block: int) -> bytes:
        groups["POINT"].set_numbers("DATA_START", INTEGER, data_block)
        pose_block = data_block + (data_bytes + BLOCK - 1) // BLOCK
        groups["ROTATION"].set_numbers("DATA_START", INTEGER, pose_block & 0xFFFF)
        return pack_parameters(groups.arranged_like(before))

    # The parameters state where they end, so they are packed once to find that out.
    data_block = 2 + len(pack(0)) // BLOCK
    return data_block, pack(data_block)


def _without_segments(motion: Motion, poses: SegmentPoses) -> Motion:
    """The markers alone. A marker may share its name with a segment, and then comes first."""
    segments = {name: at for at, name in enumerate(motion.names) if name in poses.names}
    kept = sorted(set(range(len(motion.names))) - set(segments.values()))
    return replace(
        motion, names=[motion.names[at] for at in kept], positions=motion.positions[:, kept]
    )


def _integer_step(positions: Array) -> float:
    highest = np.fmax.reduce(positions, axis=None, initial=0)
    reach = max(highest, -np.fmin.reduce(positions, axis=None, initial=0))
    return float(reach) / 32000 if 1e-9 < reach < 1e30 else 1.0


def _inherit(before: Groups, *, everything: bool, analog: bool, segments: bool) -> Groups:
    """A copy of the parameters that still hold."""
    groups = Groups(POINT=Group())
    for name, group in before.items():
        whole_group = analog if name.startswith(_ANALOG_GROUPS) else everything
        whole_group |= segments and name in _SEGMENT_GROUPS
        members = {
            key: member
            for key, member in group.members.items()
            if whole_group or _LASTING.fullmatch(f"{name}:{key}")
        }
        if members or whole_group:
            groups[name] = Group(members=members)
    return groups


def _set_points(point: Group, motion: Motion, before: Group, scale: float) -> None:
    point.set_numbers("USED", INTEGER, len(motion.names))
    point.set_numbers("FRAMES", INTEGER, min(motion.frames, 0xFFFF))
    if motion.first_frame + motion.frames > 0xFFFF or "LONG_FRAMES" in point.members:
        point.set_numbers("LONG_FRAMES", FLOAT, motion.frames)
    point.set_numbers("DATA_START", INTEGER, 0)
    point.set_numbers("SCALE", FLOAT, scale)
    point.set_numbers("RATE", FLOAT, motion.rate)
    point.set_text("UNITS", motion.units or "")
    point.set_texts("LABELS", motion.names)
    if "DESCRIPTIONS" not in point.members:
        point.set_texts("DESCRIPTIONS", before.descriptions_of(motion.names))


def _set_point_lists(point: Group, motion: Motion, before: Groups) -> None:
    """Say which points are angles, forces or modelled markers, among those that remain."""
    kinds = output_lists(before)
    known = {name: kind for kind in kinds for name in before["POINT"].texts(kind)}
    lists: dict[str, list[str]] = {kind: [] for kind in [*kinds, "MODELED_MARKERS"]}
    modelled = set(before["POINT"].texts("MODELED_MARKERS"))
    for name in motion.names:
        if name in motion.outputs:
            lists[known.get(name) or output_kind(name) or "SCALARS"].append(name)
        elif name in modelled:
            lists["MODELED_MARKERS"].append(name)
    for kind, names in lists.items():
        if names:
            point.set_texts(kind, names)
        elif kind in point.members and point.texts(kind):
            point.remove(kind)
    filled = [kind for kind, names in lists.items() if names]
    if filled and "TYPE_GROUPS" not in point.members:  # Nexus finds the lists through this one
        point.set_text_pairs("TYPE_GROUPS", [(kind, kind.removesuffix("S")) for kind in filled])


def _set_trial(groups: Groups, motion: Motion, first: int) -> None:
    trial = groups.ensure("TRIAL")
    for side, frame in (("START", first), ("END", first + motion.frames - 1)):
        trial.set_numbers(f"ACTUAL_{side}_FIELD", INTEGER, [frame & 0xFFFF, frame >> 16])
    if "CAMERA_RATE" not in trial.members:
        trial.set_numbers("CAMERA_RATE", FLOAT, motion.rate)


def _set_analog(groups: Groups, motion: Motion, channels: int, words: int) -> None:
    """Readers expect both groups, and these parameters, even where there are no channels."""
    analog = groups.ensure("ANALOG")
    analog.set_numbers("USED", INTEGER, channels)
    analog.set_numbers("RATE", FLOAT, motion.rate * words / channels if channels else 0)
    analog.set_texts("LABELS", motion.analog[:channels])
    for name in ("DESCRIPTIONS", "UNITS"):
        if name not in analog.members:
            analog.set_texts(name, [""] * channels)
    defaults = ("GEN_SCALE", FLOAT, 1), ("SCALE", FLOAT, [1] * channels)
    for name, kind, value in (*defaults, ("OFFSET", INTEGER, [0] * channels)):
        if name not in analog.members:
            analog.set_numbers(name, kind, value)
    if "FORCE_PLATFORM" not in groups:
        groups.ensure("FORCE_PLATFORM").set_numbers("USED", INTEGER, 0)


def _set_provenance(groups: Groups, provenance: str) -> None:
    groups.pop(PROVENANCE_GROUP, None)
    if provenance:
        group = groups.ensure(PROVENANCE_GROUP)
        group.set_numbers("SYNTHETIC", INTEGER, 1)
        pieces = re.findall(".{1,120}", json.dumps(provenance))
        # A space at either end of a piece would be taken for padding.
        group.set_texts("PROVENANCE", [re.sub("^ | $", r"\\u0020", piece) for piece in pieces])


def _frame_words(positions: Array, residuals: Array | int, analog: Array) -> Array:
    """(frames, 4 x points + analog) floats. A gap is 0, 0, 0 with a residual of -1."""
    samples = np.empty((*positions.shape[:2], 4), "<f4")
    samples[..., :3] = positions
    samples[..., 3] = np.fmax(residuals, 0)
    samples[in_gap(samples)] = (0, 0, 0, -1)
    words = samples.reshape(len(samples), 4 * samples.shape[1])
    return np.concatenate([words, analog], axis=1, dtype="<f4") if analog.size else words

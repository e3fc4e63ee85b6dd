"""From the bytes of a C3D file to a Motion."""

import json
import math
import struct
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.formats.c3d.events import group_events, header_events, merge_events
from modiffae.formats.c3d.original import PROVENANCE_GROUP, Original, output_lists
from modiffae.formats.c3d.parameters import BLOCK, Group, Groups, parse_parameters
from modiffae.formats.c3d.processors import Processor, shortest
from modiffae.formats.checks import UNREAD, choose_rate, cut_off
from modiffae.formats.points import mark_gaps
from modiffae.motion import Array, Motion


class Header(NamedTuple):
    points: int
    analog_words: int  # in each frame
    first_frame: int
    last_frame: int
    data_block: int
    analog_samples: int  # of each channel in each frame
    scale: float  # negative where the data are floats
    rate: float


def decode(content: bytes, rate: float | None) -> Motion:
    processor, header, groups = _read_front(content)
    point = groups["POINT"]
    rate = choose_rate(rate, shortest(max(point.number("RATE"), 0) or header.rate))
    first_frame, words = _read_frames(content, processor, header, groups)

    names = _labels(point, header.points, "*{}")
    listed = {name for kind in output_lists(groups) for name in point.texts(kind)}
    outputs = frozenset(listed.intersection(names))
    samples = words[:, : 4 * header.points].reshape(len(words), header.points, 4)
    positions = samples[..., :3].astype(float)
    if header.scale > 0:
        positions *= header.scale
    positions[samples[..., 3] < 0] = np.nan
    mark_gaps(positions, names, outputs)

    analog_names, analog = _analog(words[:, 4 * header.points :], header, groups["ANALOG"])
    provenance = _provenance(groups[PROVENANCE_GROUP])
    start = (first_frame - 1) / rate
    events = merge_events(
        group_events(groups["EVENT"], start), header_events(content, processor, start)
    )
    residuals = samples[..., 3].astype(np.float32)
    original = Original(
        groups, tuple(names), rate, provenance, abs(header.scale), residuals, analog_names, analog
    )
    unread = ("the segments' rotations",) if groups["ROTATION"].number("USED") else ()
    return Motion(
        names,
        positions,
        rate,
        units=point.text("UNITS") or None,
        events=events,
        outputs=outputs,
        analog=analog_names,
        first_frame=first_frame,
        provenance=provenance,
        extras={"c3d": original, UNREAD: unread},
    )


def _read_front(content: bytes) -> tuple[Processor, Header, Groups]:
    """The header and the parameters. Where they disagree, the header is right more often."""
    if len(content) < 2 or content[1] != 80 or content[0] < 2:
        raise ModiffaeError("is not a C3D file")
    parameters_start = (content[0] - 1) * BLOCK
    if len(content) < parameters_start + 4:
        raise ModiffaeError("is cut off before its parameters, or is not a C3D file")
    if content[parameters_start + 3] not in tuple(Processor):
        raise ModiffaeError("is not a C3D file: it names no known processor type")
    processor = Processor(content[parameters_start + 3])
    scale, _, rate = processor.floats(content, 12, 3).tolist()
    counts = struct.unpack_from(f"{processor.byte_order}4H6x2H", content, 2)
    header = Header._make([*counts, scale, rate])

    data_start = (header.data_block - 1) * BLOCK
    declared_end = parameters_start + content[parameters_start + 2] * BLOCK
    end = data_start if data_start > parameters_start else declared_end
    groups = parse_parameters(content[parameters_start:end], processor)
    if not scale or not math.isfinite(scale):
        header = header._replace(scale=groups["POINT"].number("SCALE"))
    if not header.data_block:
        header = header._replace(data_block=int(groups["POINT"].number("DATA_START")))
    if not header.points:
        raise ModiffaeError("holds no markers")
    if not header.scale or header.data_block < 2 or header.data_block == content[0]:
        raise ModiffaeError("is damaged: its header gives no scale or no start for the data")
    used = groups["POINT"].number("USED")
    if used and used != header.points:
        raise ModiffaeError(
            f"is damaged: its header counts {header.points} points and its parameters {used:g}"
        )
    return processor, header, groups


def _read_frames(
    content: bytes, processor: Processor, header: Header, groups: Groups
) -> tuple[int, Array]:
    """The first frame's number, and the stored words (frames, 4 x points + analog)."""
    start = (header.data_block - 1) * BLOCK
    width = 4 * header.points + header.analog_words
    stored = max(0, len(content) - start) // (width * (4 if header.scale < 0 else 2))
    first, frames = _frame_range(header, groups, stored)
    if frames > stored:
        raise cut_off(frames, stored)
    if frames < 1:
        raise ModiffaeError("holds no frames")
    numbers = processor.floats if header.scale < 0 else processor.integers
    return max(first, 1), numbers(content, start, frames * width).reshape(frames, width)


def _frame_range(header: Header, groups: Groups, stored: int) -> tuple[int, int]:
    """The first frame and the count. The header stops at 65,535; parameters go further."""
    start, end = (groups["TRIAL"].numbers(f"ACTUAL_{side}_FIELD") for side in ("START", "END"))
    if len(start) == len(end) == 2 and all(map(math.isfinite, start + end)):
        first, last = (int(low + 0x10000 * high) for low, high in (start, end))
        if last >= 0xFFFF and header.last_frame in (0xFFFF, last & 0xFFFF):
            return first, last - first + 1
    frames = header.last_frame - header.first_frame + 1
    stated = int(groups["POINT"].number("LONG_FRAMES") or groups["POINT"].number("FRAMES"))
    if header.last_frame == 0xFFFF:
        frames = stated if stated > frames else max(frames, stored)
    elif frames < stated <= stored:
        frames = stated
    return header.first_frame, frames


def _labels(group: Group, wanted: int, placeholder: str) -> list[str]:
    labels = (group.texts("LABELS") + [""] * wanted)[:wanted]
    return [label or placeholder.format(index) for index, label in enumerate(labels)]


def _analog(words: Array, header: Header, group: Group) -> tuple[tuple[str, ...], Array]:
    """The channels' names, and their samples as floats (frames, samples x channels)."""
    channels = int(group.number("USED"))
    if channels < 1 or header.analog_words % channels:
        channels = header.analog_words // max(header.analog_samples, 1)
    if not header.analog_words or not channels or header.analog_words % channels:
        return (), np.empty((len(words), 0), np.float32)
    if header.scale > 0 and group.text("FORMAT").upper() == "UNSIGNED":
        words = words.astype(np.uint16)
    return tuple(_labels(group, channels, "analog {}")), words.astype(np.float32)


def _provenance(group: Group) -> str:
    """It is stored as a JSON string in pieces, which survives C3D's padding with spaces."""
    stored = "".join(group.texts("PROVENANCE"))
    with suppress(ValueError):
        if stored.startswith('"'):
            return str(json.loads(stored))
    return stored

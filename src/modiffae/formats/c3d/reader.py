"""From the bytes of a C3D file to a Motion."""

import json
import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from modiffae.body.blocks import blocks_of
from modiffae.formats.c3d.events import group_events, header_events, merge_events
from modiffae.formats.c3d.header import block_start, read_front, stated_rate
from modiffae.formats.c3d.original import PROVENANCE_GROUP, Original, output_lists
from modiffae.formats.c3d.parameters import Group, Groups
from modiffae.formats.c3d.processors import Processor
from modiffae.formats.c3d.segments import read_poses
from modiffae.formats.c3d.storage import Storage, first_frame_of, settle_storage
from modiffae.formats.checks import choose_rate
from modiffae.formats.points import mark_gaps
from modiffae.motion import Array, Motion


def decode(content: bytes, rate: float | None) -> Motion:
    processor, header, groups = read_front(content)
    storage, remarks = settle_storage(content, header, groups)
    first_frame, stated = first_frame_of(header, groups), stated_rate(header, groups)
    if rate is None and header.rate > 0 and not math.isclose(header.rate, stated, rel_tol=1e-3):
        remarks.append(
            f"its parameters' rate of {stated:g} Hz was used, and not its header's {header.rate:g}"
        )
    poses = None
    if storage.pose_block:
        poses = read_poses(content, processor, header, groups, storage.pose_block, storage.frames)
        if not storage.words:  # nothing slower sets the pace, so every pose is a frame
            first_frame, stated = (first_frame - 1) * poses.ratio + 1, stated * poses.ratio
            storage, poses = storage._replace(frames=len(poses.origins)), replace(poses, ratio=1)
    rate = choose_rate(rate, stated)

    words = _read_words(content, processor, storage)
    samples = words[:, : 4 * storage.points].reshape(len(words), storage.points, 4)
    names, outputs, positions = _points(samples, storage.scale, groups)
    if poses:
        names = [*names, *poses.names]
        positions = np.concatenate([positions, poses.joints], axis=1)
    analog_names, analog = _analog(
        words[:, 4 * storage.points :], storage.scale, header.analog_samples, groups["ANALOG"]
    )
    provenance = _provenance(groups[PROVENANCE_GROUP])
    start = (first_frame - 1) / rate
    events = merge_events(
        group_events(groups["EVENT"], start), header_events(content, processor, start)
    )
    residuals, step = samples[..., 3].astype(np.float32), abs(storage.scale)
    original = Original(
        groups, tuple(names), rate, provenance, step, residuals, analog_names, analog, poses
    )
    return Motion(
        names,
        positions,
        rate,
        units=groups["POINT"].text("UNITS") or None,
        events=events,
        outputs=outputs,
        analog=analog_names,
        first_frame=first_frame,
        provenance=provenance,
        extras={"c3d": original},
        remarks=tuple(remarks),
    )


def _read_words(content: bytes, processor: Processor, storage: Storage) -> Array:
    """(frames, 4 x points + analog), as stored."""
    numbers = processor.floats if storage.scale < 0 else processor.integers
    words = numbers(content, block_start(storage.data_block), storage.frames * storage.words)
    return words.reshape(storage.frames, storage.words)


def _points(
    samples: Array, scale: float, groups: Groups
) -> tuple[list[str], frozenset[str], Array]:
    """The names, the outputs and the positions, from stored `samples` (frames, points, 4)."""
    point = groups["POINT"]
    names = point.labels(samples.shape[1], "*{}")
    listed = {name for kind in output_lists(groups) for name in point.texts(kind)}
    outputs = frozenset(listed.intersection(names))
    positions = np.empty((*samples.shape[:2], 3))
    for block in blocks_of(len(samples)):
        own = positions[block]
        own[:] = samples[block, :, :3]
        if scale > 0:
            own *= scale
        own[samples[block, :, 3] < 0] = np.nan
        mark_gaps(own, names, outputs)
    return names, outputs, positions


def _analog(
    words: Array, scale: float, samples: int, group: Group
) -> tuple[tuple[str, ...], Array]:
    """The channels' names, and their samples as floats (frames, samples x channels)."""
    width, channels = words.shape[1], int(group.number("USED"))
    if channels < 1 or width % channels:
        channels = width // max(samples, 1)
    if not width or not channels or width % channels:
        return (), np.empty((len(words), 0), np.float32)
    if scale > 0 and group.text("FORMAT").upper() == "UNSIGNED":
        words = words.astype(np.uint16)
    return tuple(group.labels(channels, "analog {}")), words.astype(np.float32)


def _provenance(group: Group) -> str:
    """It is stored as a JSON string in pieces, which survives C3D's padding with spaces."""
    stored = "".join(group.texts("PROVENANCE"))
    with suppress(ValueError):
        if stored.startswith('"'):
            return str(json.loads(stored))
    return stored

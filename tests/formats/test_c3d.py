import struct
from dataclasses import replace

import numpy as np
import pytest

from modiffae import formats
from modiffae.errors import ModiffaeError
from modiffae.formats.c3d.processors import Processor
from modiffae.motion import Event, Motion


def patched(content, at, layout, *values):
    changed = bytearray(content)
    struct.pack_into(layout, changed, at, *values)
    return bytes(changed)


def test_dec_floats():
    stored = bytes.fromhex("80400000 20c10000 00000000")
    assert Processor.DEC.floats(stored).tolist() == [1, -2.5, 0]


def test_more_than_255_points_and_events(again, assert_same):
    names = [f"B0367:M{index}" for index in range(600)]
    events = tuple(Event(f"E{index}", index / 4) for index in range(300))
    positions = np.random.default_rng(0).normal(size=(2, 600, 3))
    motion = Motion(names, positions, 250, "mm", events, outputs=frozenset(names[100:]))
    back = again(motion, ".c3d")
    assert_same(back, motion)
    assert (back.events, back.outputs) == (events, motion.outputs)

    fewer = replace(back, names=names[:100], positions=positions[:, :100], outputs=frozenset())
    assert "LABELS2" not in again(fewer, ".c3d").extras["c3d"].groups["POINT"].members


@pytest.mark.parametrize(
    ("first_frame", "frames"), [(1, 65534), (1, 65535), (1, 360_000), (65530, 10), (100_000, 3)]
)
def test_frame_numbers_past_the_header(first_frame, frames, again, assert_same, refusal):
    positions = np.arange(1.0, 3 * frames + 1).reshape(frames, 1, 3)
    motion = Motion(["A"], positions, 100, "mm", first_frame=first_frame)
    back = again(motion, ".c3d")
    assert_same(back, motion)
    assert back.first_frame == first_frame
    assert "cut off" in refusal(formats.to_bytes(motion, ".c3d")[:-512], "long.c3d")


def test_events_are_stored_from_frame_one_and_read_from_the_first_frame(markers, again):
    event = Event("Foot Strike", 61.25, "Left", "Ann")
    back = again(replace(markers, rate=10, events=(event,)), ".c3d")
    assert back.extras["c3d"].groups["EVENT"].numbers("TIMES") == [1, 2.25]
    assert back.events == (event,)


def test_header_events(markers):
    content = formats.to_bytes(replace(markers, rate=10), ".c3d")
    content = patched(
        patched(content, 298, "<3H2f", 12345, 2, 0, 1.25, 1.5), 396, "8s", b"RHS LTO "
    )
    assert formats.from_bytes(content, "a.c3d").events == (Event("RHS", 0.25), Event("LTO", 0.5))


def test_a_zero_force_is_no_gap_but_a_zero_marker_is(markers, again):
    positions = markers.positions.copy()
    positions[0] = 0
    back = again(replace(markers, positions=positions, outputs=frozenset({"Zeh.1"})), ".c3d")
    assert np.isnan(back.positions[0, :2]).all()
    assert back.positions[0, 2].tolist() == [0, 0, 0]


def test_long_provenance_survives(markers, again):
    text = " a é\n" * 300
    assert again(replace(markers, provenance=text), ".c3d").provenance == text


def test_writing_leaves_the_motion_as_it_was(markers, again):
    motion = again(markers, ".c3d")
    first = formats.to_bytes(motion, ".c3d")
    formats.to_bytes(replace(motion, positions=motion.positions[:2], provenance="cut"), ".c3d")
    assert formats.to_bytes(motion, ".c3d") == first


def test_analog_is_not_written_beside_frames_that_it_does_not_match(real, again):
    running = real["c3d/qualisys_running_analog.c3d"]
    shorter = replace(running, positions=running.positions[:10])
    assert again(shorter, ".c3d").analog == ()
    assert "60 force-plate" in formats.losses(shorter, ".c3d")[0]


def test_header_counts_are_checked_against_the_size(markers, refusal):
    content = formats.to_bytes(markers, ".c3d")
    assert "promises 59,990 frames" in refusal(patched(content, 8, "<H", 60000), "a.c3d")
    assert "damaged" in refusal(patched(content, 2, "<H", 2), "a.c3d")


def test_a_name_too_long_is_refused_not_shortened(markers):
    with pytest.raises(ModiffaeError, match="longer than the 255"):
        formats.to_bytes(replace(markers, names=["a", "b", "c" * 256]), ".c3d")

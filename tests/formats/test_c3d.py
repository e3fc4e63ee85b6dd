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


def with_parameter(content, name, layout, value):
    """With a new value for the first single number of that name."""
    at = content.index(name.encode(), 512) + len(name) + 4
    return patched(content, at, layout, value)


@pytest.fixture
def with_analog(markers):
    """40 frames of three markers, and two channels at five times their rate."""
    random = np.random.default_rng(1)
    motion = replace(markers, positions=random.uniform(1, 900, (40, 3, 3)), rate=50, first_frame=1)
    motion = formats.from_bytes(formats.to_bytes(motion, ".c3d"), "a.c3d")
    samples = random.uniform(1, 9, (40, 10)).astype(np.float32)
    original = replace(motion.extras["c3d"], analog_names=("F", "G"), analog=samples)
    for name in ("SCALE", "OFFSET", "UNITS", "DESCRIPTIONS"):
        original.groups["ANALOG"].remove(name)
    return replace(motion, analog=("F", "G"), extras={"c3d": original})


@pytest.mark.parametrize(
    ("in_header", "in_parameters"),
    [
        *(((2, "<H", points), None) for points in (0, 2, 4)),
        *(((4, "<H", words), None) for words in (0, 2, 50)),
        *(((8, "<H", last), None) for last in (39, 41, 60000, 65535)),
        *(((16, "<H", block), None) for block in (4, 5, 900)),
        ((12, "<f", 0.1), None),
        (None, ("USED", "<H", 4)),
        (None, ("FRAMES", "<H", 39)),
        (None, ("FRAMES", "<H", 41)),
        (None, ("DATA_START", "<H", 4)),
        (None, ("SCALE", "<f", 0.1)),
    ],
)
def test_the_length_settles_a_disagreement(with_analog, in_header, in_parameters, assert_same):
    content = formats.to_bytes(with_analog, ".c3d")
    assert not formats.from_bytes(content, "a.c3d").remarks
    content = patched(content, *in_header) if in_header else with_parameter(content, *in_parameters)
    motion = formats.from_bytes(content, "a.c3d")
    assert_same(motion, with_analog)
    np.testing.assert_array_equal(motion.extras["c3d"].analog, with_analog.extras["c3d"].analog)
    assert in_header == (8, "<H", 65535) or "disagree" in motion.remarks[0]


def test_a_disagreement_that_the_length_does_not_settle_is_refused(with_analog, refusal):
    content = formats.to_bytes(with_analog, ".c3d")
    neither = with_parameter(patched(content, 2, "<H", 1), "USED", "<H", 9)
    assert "number of points (1 or 9), and no reading fits" in refusal(neither, "a.c3d")
    both = patched(content, 2, "<2H", 4, 6)  # a frame is as long as before
    assert "more than one reading fits" in refusal(both, "a.c3d")


def test_counts_that_agree_are_checked_against_the_size(with_analog, refusal):
    def counting(frames):
        content = patched(formats.to_bytes(with_analog, ".c3d"), 8, "<H", frames)
        return with_parameter(content, "FRAMES", "<H", frames)

    assert "promises 60,000 frames" in refusal(counting(60000), "a.c3d")
    assert (
        "after its 10 frames were not read" in formats.from_bytes(counting(10), "a.c3d").remarks[0]
    )


def test_motion_monitor_reads_as_ezc3d_does(shared):
    path = shared / "faults" / "MotionMonitorC3D.c3d"
    motion = formats.read(path)
    assert (motion.frames, motion.extras["c3d"].analog.shape) == (840, (840, 112))
    assert np.nanmax(np.abs(np.diff(motion.positions, axis=0))) < 0.25  # metres
    points = pytest.importorskip("ezc3d").c3d(str(path))["data"]["points"][:3].T
    np.testing.assert_allclose(motion.positions[:, 1:], points[:, 1:], rtol=1e-6)


@pytest.mark.parametrize("frames", [65_534, 65_535, 65_536, 70_000, 70_001, 131_075])
def test_ezc3d_padding_is_no_frame_but_a_last_frame_of_gaps_is(frames, tmp_path):
    file = pytest.importorskip("ezc3d").c3d()
    file["parameters"]["POINT"]["RATE"]["value"] = [100]
    file["parameters"]["POINT"]["LABELS"]["value"] = ["A"]
    file["data"]["points"] = np.ones((4, 1, frames))
    file["data"]["points"][:3, :, -2:] = np.nan
    file.write(str(tmp_path / "long.c3d"))
    motion = formats.read(tmp_path / "long.c3d")
    assert (motion.frames, motion.remarks) == (frames, ())


def test_a_stated_count_keeps_last_frames_of_zeros(refusal):
    content = formats.to_bytes(Motion(["A"], np.ones((70_000, 1, 3)), 100, "mm"), ".c3d")
    zeroed = content[: -3 * 16] + bytes(3 * 16 + 256)
    assert formats.from_bytes(zeroed, "a.c3d").frames == 70_000

    unstated = content.replace(b"LONG_FRAMES", b"LONG_UNUSED").replace(b"ACTUAL_", b"UNUSED_")
    assert formats.from_bytes(unstated + bytes(256), "a.c3d").frames == 70_000
    assert "cut off in the middle of frame 70,000" in refusal(unstated[:-9], "a.c3d")
    wrapped = with_parameter(patched(unstated, 8, "<H", 4464), "FRAMES", "<H", 4464)
    assert formats.from_bytes(wrapped, "a.c3d").frames == 70_000


def test_a_name_too_long_is_refused_not_shortened(markers):
    with pytest.raises(ModiffaeError, match="longer than the 255"):
        formats.to_bytes(replace(markers, names=["a", "b", "c" * 256]), ".c3d")

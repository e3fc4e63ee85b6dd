from dataclasses import replace

import numpy as np
import pytest

from modiffae import formats
from modiffae.errors import ModiffaeError
from modiffae.formats.bvh import MAX_DEPTH

SCALED = b"""HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 9 Xposition Yposition Zposition Zrotation Xrotation Yrotation Xscale Yscale Zscale
  JOINT Spine
  {
    OFFSET 0 10 0
    CHANNELS 4 Zrotation Xrotation Yrotation Yscale
    JOINT Head
    {
      OFFSET 0 10 0
      CHANNELS 0
      End Site
      {
        OFFSET 0 1 0
      }
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.02
1 0 0 0 0 0 2 2 2 0 0 0 1
0 0 0 90 0 0 3 2 1 90 0 0 0.5
"""


def test_positions_are_the_joints_and_the_origin_is_no_gap(skeleton):
    motion = formats.from_bytes(skeleton, "a.bvh")
    assert (motion.names, motion.rate, motion.units) == (["Hips", "Bip01 Spine"], 50, None)
    wanted = [[[0, 0, 0], [0, 160, 0]], [[1, 2, 3], [-159, 2, 3]]]
    np.testing.assert_allclose(motion.positions[:2], wanted, atol=1e-9)


def test_hierarchy_offsets_and_channels_survive(real, again):
    for motion in real.values():
        if motion.rig:
            rig = again(motion, ".bvh").rig
            assert rig.joints == motion.rig.joints
            np.testing.assert_allclose(rig.values, motion.rig.values, atol=1e-6)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: text.replace(b"\n", b" \r\n\r\n"),
        lambda text: text.replace(b".", b","),
        lambda text: text.replace(b"Hips\n{", b"Hips {").replace(b"Xrotation", b"XROTATION"),
        lambda text: text.replace(b"Frames: 3", b"frames:2"),
        lambda text: text.rstrip(),
    ],
)
def test_other_spellings_read_the_same(skeleton, change, assert_same):
    assert_same(
        formats.from_bytes(change(skeleton), "a.bvh"), formats.from_bytes(skeleton, "a.bvh")
    )


def test_a_frame_time_of_zero_asks_for_the_rate(skeleton, refusal):
    content = skeleton.replace(b"0.02", b"0.0")
    assert "--rate" in refusal(content, "a.bvh")
    assert formats.from_bytes(content, "a.bvh", rate=100).rate == 100


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"Frames: 3", b"Frames: 999999999999", "cut off"),
        (b"6.5 0 0 0 0 0 0\n", b"6.5 0", "cut off in the middle of line 21"),
        (b"10 20 30", b"10 20", "line 20: has 8 values for 9 channels"),
        (b"10 20 30", b"10 nan 30", "line 20: 'nan' is not a number"),
        (b"3 Yrotation", b"3 Wrotation", "line 9: expected a channel"),
        (b"Spine", b"R\xfccken", "not UTF-8"),
    ],
)
def test_faults_are_named(skeleton, refusal, old, new, cause):
    assert cause in refusal(skeleton.replace(old, new), "a.bvh")


def test_a_scale_stretches_all_that_hangs_from_its_joint(again):
    motion = formats.from_bytes(SCALED, "a.bvh")
    # In the second frame the upper bone lies along the root's X, so it is 10 x 0.5 x 3 long.
    wanted = [[[1, 0, 0], [1, 20, 0], [1, 40, 0]], [[0, 0, 0], [-20, 0, 0], [-20, -15, 0]]]
    np.testing.assert_allclose(motion.positions, wanted, atol=1e-9)
    np.testing.assert_allclose(motion.rig.end_sites()[2], [[0, 2, 0], [0, 1.5, 0]], atol=1e-9)
    rig = again(motion, ".bvh").rig
    assert rig.joints == motion.rig.joints
    np.testing.assert_array_equal(rig.values, motion.rig.values)


@pytest.mark.parametrize(("stated", "rows"), [(6, 5), (20, 18), (1000, 991), (4, 5), (0, 5)])
def test_a_count_a_little_off_is_read_and_remarked(skeleton, stated, rows):
    head = skeleton.partition(b"0.02\n")[0].replace(b"Frames: 3", b"Frames: %d" % stated)
    motion = formats.from_bytes(head + b"0.02\n" + b"1 2 3 0 0 0 0 0 0\n" * rows, "a.bvh")
    assert motion.frames == rows
    assert f"counts {stated:,} frames and it holds {rows}" in motion.remarks[0]
    assert not formats.from_bytes(skeleton, "a.bvh").remarks


def test_a_file_far_short_of_its_count_is_refused(skeleton, refusal):
    assert "promises 6 frames" in refusal(skeleton.replace(b"Frames: 3", b"Frames: 6"), "a.bvh")


def test_reported_files(shared):
    nine = formats.read(shared / "faults" / "nine.bvh")
    assert nine.positions[4].tolist() == [[0, 90, 0], [0, 100, 0]]
    short = formats.read(shared / "faults" / "count_off_by_one.bvh")
    assert (short.frames, len(short.remarks)) == (5, 1)


def test_nesting_is_limited(refusal):
    content = b"HIERARCHY\nROOT a {\n" + b"JOINT b {\n" * 5000
    assert f"more than {MAX_DEPTH} deep" in refusal(content, "a.bvh")


def test_markers_and_stale_channels_are_refused(skeleton, markers):
    with pytest.raises(ModiffaeError, match="needs a skeleton"):
        formats.to_bytes(markers, ".bvh")
    motion = formats.from_bytes(skeleton, "a.bvh")
    for positions in (motion.positions + 1, motion.positions[:2]):
        with pytest.raises(ModiffaeError, match="no longer agree"):
            formats.to_bytes(replace(motion, positions=positions), ".bvh")


@pytest.mark.parametrize("suffix", [".c3d", ".trc", ".csv"])
def test_a_joint_at_the_origin_does_not_become_a_gap(skeleton, suffix, again, assert_same):
    motion = formats.from_bytes(skeleton, "a.bvh")
    assert_same(again(motion, suffix), motion)

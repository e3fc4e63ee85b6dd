from dataclasses import replace

import numpy as np
import pytest

from modiffae import formats
from modiffae.errors import ModiffaeError
from modiffae.formats.bvh import MAX_DEPTH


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
        (b"3 Yrotation", b"3 Yscale", "line 9: expected a channel"),
        (b"Spine", b"R\xfccken", "not UTF-8"),
    ],
)
def test_faults_are_named(skeleton, refusal, old, new, cause):
    assert cause in refusal(skeleton.replace(old, new), "a.bvh")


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

"""Paths, limits and the convert command."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from modiffae import formats
from modiffae.errors import ModiffaeError


def test_suffix_case_does_not_matter_and_the_source_is_the_path(markers, tmp_path, assert_same):
    path = str(tmp_path / "new folder" / "A.C3D")
    formats.write(markers, path)
    assert_same(formats.read(path), markers)
    assert formats.read(path).source == path


@pytest.mark.parametrize("suffix", [".c3d", ".trc", ".csv"])
def test_a_given_rate_overrides_the_file(markers, suffix):
    content = formats.to_bytes(markers, suffix)
    assert formats.from_bytes(content, f"a{suffix}", rate=25).rate == 25
    for rate in (0, -1, float("nan"), float("inf")):
        with pytest.raises(ModiffaeError, match="the rate must be"):
            formats.from_bytes(content, f"a{suffix}", rate=rate)


@pytest.mark.parametrize("suffix", formats.READABLE)
def test_what_is_not_motion_capture_is_refused(suffix, refusal):
    assert "is empty" in refusal(b"", f"a{suffix}")
    for content in (b"name,age\nAnn,31\n", b"\x89PNG\r\n\x1a\n" + bytes(2000)):
        assert "is not" in refusal(content, f"a{suffix}")


def test_only_gaps(markers, refusal):
    assert "only gaps" in refusal(b"# rate,50\nA_x,A_y,A_z\n0,0,0\n0,0,0\n", "a.csv")
    with pytest.raises(ModiffaeError, match="only gaps"):
        formats.to_bytes(replace(markers, positions=markers.positions * np.nan), ".c3d")


def test_positions_must_match_the_names(markers):
    with pytest.raises(ModiffaeError, match="1 points"):
        formats.to_bytes(replace(markers, names=["A"]), ".trc")


def test_the_size_limit_holds_before_anything_is_read(markers, tmp_path, monkeypatch):
    formats.write(markers, tmp_path / "a.c3d")
    monkeypatch.setattr(formats, "MAX_FILE_BYTES", 100)
    monkeypatch.delattr("pathlib.Path.read_bytes")
    with pytest.raises(ModiffaeError, match="larger than the limit"):
        formats.read(tmp_path / "a.c3d")


def test_reading_loads_no_heavy_library(markers, tmp_path):
    formats.write(markers, tmp_path / "a.c3d")
    script = "import sys, modiffae; modiffae.read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.c3d"], text=True)
    assert not {"torch", "pandas", "scipy", "pygltflib"} & set(loaded.split())


@pytest.mark.parametrize(
    ("clip", "out", "cause"),
    [
        ("absent.c3d", "b.trc", "absent.c3d: no such file"),
        ("folder.c3d", "b.trc", "folder.c3d: is a folder"),
        ("a.mp4", "b.trc", "a.mp4: is not a kind of file"),
        ("a.c3d", "a.c3d", "a.c3d: is also an input"),
        ("a.c3d", "b.fbx", "b.fbx: can only be written as"),
        ("a.c3d", "b.bvh", "b.bvh: BVH needs a skeleton"),
        ("a.c3d", "folder.c3d", "folder.c3d: cannot be written"),
        ("a.c3d", "a.mp4/b.trc", "b.trc: cannot be written"),
    ],
)
def test_convert_refuses_in_one_line_and_leaves_nothing(cli, markers, tmp_path, clip, out, cause):
    formats.write(markers, tmp_path / "a.c3d")
    (tmp_path / "folder.c3d").mkdir()
    (tmp_path / "a.mp4").write_text("film")
    outcome = cli("convert", tmp_path / clip, tmp_path / out)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert cause in outcome.err
    assert {path.name for path in tmp_path.rglob("*")} == {"a.c3d", "folder.c3d", "a.mp4"}


def test_convert_says_what_it_drops(cli, real, tmp_path):
    walk = real["c3d/vicon_lower_body_events_dec_int16.c3d"]
    assert cli("convert", walk.source, tmp_path / "a.c3d").err == ""
    outcome = cli("convert", walk.source, tmp_path / "a.trc")
    assert (outcome.code, outcome.out) == (0, "")
    for loss in ("30 force-plate", "9 events", "28 model outputs"):
        assert f"dropped {loss}" in outcome.err
    assert len(formats.read(tmp_path / "a.trc").names) == 49


def test_convert_takes_a_rate_and_says_which_units_it_guessed(cli, skeleton, tmp_path):
    (tmp_path / "a.bvh").write_bytes(skeleton.replace(b"0.02", b"0"))
    outcome = cli("convert", tmp_path / "a.bvh", tmp_path / "a.trc", "--rate", 30)
    assert "one unit was taken as 10 mm" in outcome.err
    motion = formats.read(tmp_path / "a.trc")
    assert (motion.rate, motion.units) == (30, "cm")


@pytest.mark.parametrize(("units", "written", "factor"), [("Meters", "m", 1), ("in", "mm", 25.4)])
def test_units_are_written_as_opensim_knows_them(markers, again, units, written, factor):
    back = again(replace(markers, units=units), ".trc")
    assert back.units == written
    np.testing.assert_allclose(back.positions, markers.positions * factor)

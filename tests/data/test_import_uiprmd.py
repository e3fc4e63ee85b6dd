import shutil

import numpy as np
import pytest

from modiffae import formats
from modiffae.data.importers.uiprmd import import_uiprmd
from modiffae.data.labels import read_labels
from modiffae.errors import ModiffaeError


@pytest.mark.parametrize("zipped", [False, True])
def test_the_published_files_become_the_rehab_clips(shared, tmp_path, cli, zipped):
    source = shared / "uiprmd_native"
    if zipped:
        for folder in source.iterdir():
            shutil.make_archive(tmp_path / "zips" / folder.name, "zip", source, folder.name)
        source = tmp_path / "zips"
    outcome = cli("import", "uiprmd", source, "-o", tmp_path / "data")
    assert outcome.code == 0 and "is one frame long" in outcome.out
    written = (tmp_path / "data" / "labels.csv").read_text().splitlines()
    assert len(written) == 5
    assert set(written) < set((shared / "rehab" / "labels.csv").read_text().splitlines())
    for row in read_labels(tmp_path / "data").rows:
        ours, theirs = formats.read(row.path), formats.read(shared / "rehab" / row.file)
        assert (ours.names, ours.rate, ours.units) == (theirs.names, theirs.rate, theirs.units)
        # The rehab clips are stored in steps of 0.1 mm.
        np.testing.assert_allclose(ours.positions, theirs.positions, atol=0.101, rtol=0)


def test_other_files_are_passed_over_and_bad_ones_listed(tmp_path):
    frame = " ".join(["1.5"] * 117) + "\r\n"
    for name, text in {
        "Vicon/Positions/m02_s04_e01_positions.txt": frame * 3,
        "Vicon/Positions/m02_s04_e02_positions.txt": frame + frame[:40],
        "Vicon/Positions/m02_s04_e03_positions.txt": "",
        "Vicon/Positions/m02_s04_e04_positions.txt": frame.replace("1.5", "x"),
        "Vicon/Positions/m02_s04_positions.txt": frame,
        "Vicon/Angles/m02_s04_e01_angles.txt": frame,
        "Kinect/Positions/m02_s04_e01_positions.txt": "1," * 66,
    }.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(text)
    report = import_uiprmd(tmp_path / "in", tmp_path / "data")
    assert [(r.file, r.split) for r in report.rows] == [("s04/hurdle_step_correct_01.c3d", "test")]
    assert list(report.skipped) == [
        "has a row of 10 numbers, not 117",
        "is empty",
        "holds something other than numbers",
    ]


def test_a_wrong_source_is_named(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    for name, cause in (("empty", "no usable"), ("cut.zip", "whole zip"), ("gone", "no such")):
        with pytest.raises(ModiffaeError, match=f"{name}: .*{cause}"):
            import_uiprmd(tmp_path / name, tmp_path / "data")
    assert not (tmp_path / "data").exists()

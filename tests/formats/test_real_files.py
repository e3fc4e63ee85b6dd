"""Files as real programs save them, and other programs' readers as the judges of ours."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from modiffae import formats


def edited(motion):
    """What the editor hands back: fewer frames, and no outputs or analog channels."""
    kept = [index for index, name in enumerate(motion.names) if name not in motion.outputs]
    return replace(
        motion,
        names=[motion.names[index] for index in kept],
        positions=motion.positions[:-7, kept],
        outputs=frozenset(),
        analog=(),
        provenance="edited: form=correct",
    )


def test_every_file_reads_as_expected(real, expected):
    for name, wanted in expected.items():
        motion, probe = real[name], wanted["probe"]
        assert motion.positions.shape == (wanted["frames"], wanted["points"], 3), name
        assert len(motion.names) == wanted["points"], name
        assert motion.rate == pytest.approx(wanted["rate"], abs=1e-3), name
        assert motion.units == wanted["units"], name
        assert probe["name"] in (None, motion.names[probe["index"]]), name
        found = motion.positions[probe["frame"], probe["index"]]
        np.testing.assert_allclose(found, probe["xyz"], rtol=1e-6, atol=1e-4, err_msg=name)


def test_every_file_survives_its_own_format(real, again, assert_same):
    for name, motion in real.items():
        back = again(motion, Path(name).suffix)
        assert_same(back, motion, tolerance=1e-4)
        for field in ("units", "outputs", "analog", "first_frame", "provenance"):
            assert getattr(back, field) == getattr(motion, field), (name, field)
        assert type(back.extras.get("table")) is type(motion.extras.get("table"))


def test_every_edited_marker_file_reads_back_as_synthetic(real, again, assert_same):
    for name, motion in real.items():
        if not motion.rig:
            back = again(edited(motion), Path(name).suffix)
            assert_same(back, edited(motion))
            assert (back.provenance, back.analog) == ("edited: form=correct", ()), name
            assert not back.outputs


def test_outputs_events_and_analog_are_recognised(real):
    walk = real["c3d/vicon_lower_body_events_dec_int16.c3d"]
    assert (len(walk.outputs), len(walk.events), len(walk.analog)) == (28, 9, 30)
    assert all(0 <= event.time <= walk.seconds for event in walk.events)
    assert {event.context for event in walk.events} == {"Left", "Right"}
    nexus = real["c3d/vicon_nexus2_pig_model_outputs.c3d"]
    assert (len(nexus.outputs), len(nexus.analog), nexus.first_frame) == (80, 69, 695)
    table = real["csv/vicon_nexus1_pig35_static.csv"]
    assert table.outputs == {name for name in table.names if "Angle" in name}


def test_zeros_are_gaps(real):
    squats = real["trc/squat_metres_two_tab_names.trc"]
    assert np.isnan(squats.positions[:, squats.names.index("RWRB")]).all(axis=1).sum() == 138


def test_c3d_keeps_every_parameter_and_residual(real, again):
    rewritten = {"DATA_START", "SCALE", "LABELS", "UNITS", "USED", "RATE"}
    for name, motion in real.items():
        if before := motion.extras.get("c3d"):
            after = again(motion, ".c3d").extras["c3d"]
            seen = np.isfinite(motion.positions[..., 0])
            np.testing.assert_array_equal(after.residuals[seen], before.residuals[seen], name)
            for title, group in before.groups.items():
                for key in group.members.keys() - rewritten if title != "EVENT" else ():
                    kept = after.groups[title]
                    assert kept.texts(key) == group.texts(key), (name, title, key)
                    assert kept.numbers(key) == group.numbers(key), (name, title, key)


def test_an_edit_keeps_the_subject_and_loses_what_would_be_false(real, again):
    walk = real["c3d/vicon_lower_body_events_dec_int16.c3d"]
    groups = again(edited(walk), ".c3d").extras["c3d"].groups
    assert groups["SUBJECTS"].texts("LABEL_PREFIXES") == ["A22:"]
    assert groups["POINT"].text("Y_SCREEN") == "+Z"
    assert groups["POINT"].number("FRAMES") == 135
    assert len(groups["POINT"].texts("DESCRIPTIONS")) == 49
    assert groups["FORCE_PLATFORM"].members.keys() == {"USED"}
    assert "ANALYSIS" not in groups
    assert "ANGLES" not in groups["POINT"].members
    before = walk.extras["c3d"].groups["EVENT"]
    assert groups["EVENT"].numbers("ICON_IDS") == before.numbers("ICON_IDS")


@pytest.fixture(scope="module")
def written_c3d(real, tmp_path_factory):
    """Each C3D as converted and as edited, and one file of every other format, by path."""
    originals = [motion for name, motion in real.items() if name.endswith(".c3d")]
    others = ["trc/opencap_walk_metres.trc", "csv/vicon_nexus1_pig35_static.csv"]
    motions = [*originals, *map(edited, originals), *(real[name] for name in others)]
    folder = tmp_path_factory.mktemp("c3d")
    paths = {folder / f"{index}.c3d": motion for index, motion in enumerate(motions)}
    for path, motion in paths.items():
        formats.write(motion, path)
    return paths


def test_c3d_opens_in_ezc3d(written_c3d):
    ezc3d = pytest.importorskip("ezc3d")
    for path, motion in written_c3d.items():
        opened = ezc3d.c3d(str(path))
        assert opened["parameters"]["POINT"]["LABELS"]["value"] == motion.names, motion
        points = opened["data"]["points"][:3].T
        np.testing.assert_allclose(points, motion.positions, rtol=1e-6, err_msg=motion.source)
        assert opened["data"]["analogs"].shape[1] == len(motion.analog), motion


def test_ezc3d_counts_frames_past_the_header(markers, tmp_path):
    ezc3d = pytest.importorskip("ezc3d")
    long = replace(markers, names=["A"], positions=np.ones((70_001, 1, 3)))
    formats.write(long, tmp_path / "long.c3d")
    assert ezc3d.c3d(str(tmp_path / "long.c3d"))["data"]["points"].shape == (4, 1, 70_001)


@pytest.mark.filterwarnings("ignore:No analog data")
def test_c3d_opens_in_the_c3d_package(written_c3d):
    c3d = pytest.importorskip("c3d")
    for path, motion in written_c3d.items():
        with path.open("rb") as file:
            reader = c3d.Reader(file)
            assert [label.strip() for label in reader.point_labels] == motion.names, motion
            points = np.array([frame[1] for frame in reader.read_frames()])
        points[points[..., 3] < 0] = np.nan
        np.testing.assert_allclose(points[..., :3], motion.positions, 1e-6, err_msg=motion.source)


@pytest.mark.parametrize("name", ["vicon_lower_body_events_dec_int16", "qualisys_running_analog"])
def test_ezc3d_finds_the_same_forces_and_events_after_conversion(real, name, tmp_path):
    ezc3d = pytest.importorskip("ezc3d")
    motion = real[f"c3d/{name}.c3d"]
    formats.write(motion, tmp_path / "out.c3d")
    before, after = (
        ezc3d.c3d(str(path), extract_forceplat_data=True)
        for path in (motion.source, tmp_path / "out.c3d")
    )
    np.testing.assert_allclose(after["data"]["analogs"], before["data"]["analogs"], rtol=1e-6)
    forces = [[plate["force"] for plate in file["data"]["platform"]] for file in (after, before)]
    np.testing.assert_allclose(*forces, atol=1e-3)
    if motion.events:
        times = [file["parameters"]["EVENT"]["TIMES"]["value"] for file in (after, before)]
        np.testing.assert_allclose(*times, atol=1e-5)


def test_trc_opens_in_opensim(real, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # OpenSim leaves a log in the working folder
    opensim = pytest.importorskip("opensim")
    for name, motion in real.items():
        short = replace(
            motion, positions=motion.positions[motion.frames // 2 :][:20], provenance='made, "so"'
        )
        formats.write(short, "out.trc")
        ours, table = formats.read("out.trc"), opensim.TimeSeriesTableVec3("out.trc")
        assert list(table.getColumnLabels()) == ours.names, name
        assert table.getTableMetaDataAsString("Units") in ("mm", "cm", "m"), name
        flat = table.flatten()  # must outlive its matrix, which is only a view
        found = flat.getMatrix().to_numpy()
        np.testing.assert_allclose(found, ours.positions.reshape(20, -1), err_msg=name)


def test_bvh_opens_in_bvhio(real, tmp_path):
    bvhio = pytest.importorskip("bvhio")
    for name, motion in real.items():
        if motion.rig:
            rig = replace(motion.rig, values=motion.rig.values[:3])
            formats.write(
                replace(motion, rig=rig, positions=motion.positions[:3]), tmp_path / "a.bvh"
            )
            root = bvhio.readAsHierarchy(str(tmp_path / "a.bvh")).loadPose(2)
            joints = [joint for joint, _, _ in root.layout()]
            assert [joint.Name for joint in joints] == motion.names, name
            found = [list(joint.PositionWorld) for joint in joints]
            np.testing.assert_allclose(found, motion.positions[2], atol=0.01, err_msg=name)

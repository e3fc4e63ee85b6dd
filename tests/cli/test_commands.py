import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import generated
import numpy as np
import pytest
import recordings as r

import modiffae

CORRECT = ("--set", "form=correct")


def test_edit_writes_the_clip_and_says_what_changed(cli, squat, packaged):
    outcome = cli("edit", squat, *CORRECT, "-o", "better.trc", "--view", "both.png")
    assert outcome.code == 0
    _, before, after, *changes = outcome.out.splitlines()
    assert "form=incorrect" in before and "form=correct" in after
    assert any(line.startswith("  left knee range: ") for line in changes)
    assert packaged.score(modiffae.read("better.trc"))["form"] == "correct"
    assert Path("both.png").read_bytes().startswith(b"\x89PNG")


def test_edit_as_json(cli, squat, example):
    outcome = cli("edit", squat, *CORRECT, "--set", "Exercise = Side Lunge", "-o", "out", "--json")
    [record] = json.loads(outcome.out)
    assert record["reached"]
    assert record["after"]["values"] == {"exercise": "side_lunge", "form": "correct"}
    changes = {each["name"]: (each["before"], each["after"]) for each in record["changes"]}
    edit = modiffae.read(record["output"])
    assert changes["duration"] == pytest.approx((example.seconds, edit.seconds))
    assert changes["left knee range"][0] > changes["left knee range"][1] + 10


def test_changes_are_measured_between_joint_centres(cli):
    take = generated.perform(generated.person("ann"), "deep_squat", "incorrect")
    modiffae.write(generated.MARKER_SETS["Plug-in Gait"](take), "ann.c3d")
    [record] = json.loads(cli("edit", "ann.c3d", *CORRECT, "-o", "out", "--json").out)
    hip, knee, ankle = (take.joints[f"left {name}"] for name in ("hip", "knee", "ankle"))
    thigh, shank = (v / np.linalg.norm(v, axis=1)[:, None] for v in (knee - hip, ankle - knee))
    [said] = (each["before"] for each in record["changes"] if each["name"] == "left knee range")
    assert said == pytest.approx(np.ptp(np.degrees(np.arccos((thigh * shank).sum(1)))), abs=4)


def test_strength_0_writes_the_input(cli, squat):
    assert cli("edit", squat, *CORRECT, "--strength", 0, "-o", "same.c3d").code == 0
    same, source = modiffae.read("same.c3d"), modiffae.read(squat)
    np.testing.assert_array_equal(same.positions, source.positions)


def test_score_lists_the_repetitions(cli, data, rehab_model_folder):
    three, borders = r.joined(r.repetitions(data, count=3))
    modiffae.write(three, "three.c3d")
    score = ("score", "three.c3d", "--model", rehab_model_folder)
    heading, *lines = cli(*score).out.splitlines()
    assert "exercise=deep_squat" in heading and heading.endswith("3 repetitions")
    assert len([line for line in lines if " s  exercise=" in line]) == 3
    [record] = json.loads(cli(*score, "--json", "--to", borders[1] / three.rate).out)
    assert len(record["repetitions"]) == 1


def test_info(cli, example):
    motion = r.prefixed(r.in_metres_with_y_up(r.without(example, "STRN")), "Ann")
    motion.positions[: motion.frames // 2, 0] = np.nan
    modiffae.write(motion, "ann.trc")
    [facts] = json.loads(cli("info", "ann.trc", "--json").out)
    expected = {"rate": 50, "units": "m", "up_axis": "Y", "subjects": ["Ann"], "model_fits": True}
    assert {key: facts[key] for key in expected} == expected
    assert facts["gaps"] == {"Ann:LFHD": pytest.approx(0.5, abs=0.01)}
    assert facts["joints"]["left wrist"] == ["LWRA", "LWRB"]
    said = cli("info", "ann.trc").out
    assert "model     fits" in said and "left hip        LASI, RASI, LPSI, RPSI" in said


def test_a_mapping_file_covers_a_labs_own_names(cli, example):
    names = [f"m{number}" for number in range(len(example.names))]
    modiffae.write(replace(example, names=names), "own.c3d")
    rows = [f"{own};{meant}" for own, meant in zip(names, example.names, strict=True)]
    Path("names.csv").write_text("\n".join(["Yours;Model", *rows]))
    assert "does not fit" in cli("info", "own.c3d").out
    assert "does not fit" not in cli("info", "own.c3d", "--mapping", "names.csv").out
    assert cli("edit", "own.c3d", *CORRECT, "--mapping", "names.csv", "-o", "new.c3d").code == 0
    assert modiffae.read("new.c3d").names == names


def test_generate_numbers_its_clips_and_replaces_none(cli):
    runs = [cli("generate", *CORRECT, "-n", 2, "--seed", 4, "-o", "new") for _ in range(2)]
    first, again = ([modiffae.read(path) for path in run.out.split()] for run in runs)
    assert len(list(Path("new").iterdir())) == 4
    np.testing.assert_array_equal(first[1].positions, again[1].positions)
    assert first[0].provenance.startswith("synthetic: generated")


def test_demo(cli, packaged):
    outcome = cli("demo", "-o", "demo")
    assert outcome.code == 0
    assert "not a recording" in outcome.err
    scores = [packaged.score(modiffae.read(f"demo/{name}.c3d")) for name in ("before", "after")]
    assert [score["form"] for score in scores] == ["incorrect", "correct"]
    assert Path("demo/before_after.png").stat().st_size > 10_000


@pytest.mark.parametrize("arguments", [["--help"], ["info", "squat.c3d"]])
def test_quick_commands_do_not_load_pytorch(squat, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "modiffae", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports and "torch" not in imports


def test_convert_turns_z_up_into_y_up(cli, example, tmp_path):
    modiffae.write(example, tmp_path / "z.c3d")
    assert cli("convert", tmp_path / "z.c3d", tmp_path / "y.trc", "--up", "y").code == 0
    turned = modiffae.read(tmp_path / "y.trc").positions
    np.testing.assert_allclose(turned[..., 1], example.positions[..., 2], atol=0.01)
    handedness = [np.linalg.det(each[0, 1:4] - each[0, 4]) for each in (turned, example.positions)]
    assert handedness[0] == pytest.approx(handedness[1], rel=0.01)
    assert cli("convert", tmp_path / "z.c3d", tmp_path / "w.trc", "--up", "w").code == 1


@pytest.mark.parametrize("command", ["info", "convert"])
def test_what_was_odd_about_a_file_is_said(cli, shared, tmp_path, command):
    file = shared / "faults" / "count_off_by_one.bvh"
    outcome = cli(command, file, *[tmp_path / "out.bvh"] * (command == "convert"))
    assert outcome.code == 0 and f"{file}: " in outcome.err and "frames" in outcome.err

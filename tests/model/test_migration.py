"""Models of format 1, which release 0.1.0 trained on generated people, still do all their work."""

import json
from pathlib import Path

import generated
import numpy as np
import pytest
import torch

import modiffae
from modiffae.model.store import save_model
from modiffae.training.run import Settings, train

FOLDER = Path(__file__).with_name("format_1")
RELEASED = json.loads((FOLDER / "read_by_0.1.0.json").read_text())
every_model = pytest.mark.parametrize("name", RELEASED)


def clip(name, exercise="deep_squat", form="incorrect", who="di", number=1):
    take = generated.perform(generated.person(who), exercise, form, number)
    return generated.SYSTEMS[RELEASED[name]["system"]](take)


@every_model
def test_it_reads_a_clip_as_it_did(name):
    assert json.loads((FOLDER / name / "model.json").read_text())["format_version"] == 1
    model = modiffae.load(FOLDER / name)
    score = model.score(clip(name))
    assert not model.trained.body.is_human
    assert model.trained.validation is None and not score.doubts
    assert score.values == RELEASED[name]["values"]
    assert score.confidence == pytest.approx(RELEASED[name]["confidence"], abs=0.002)
    np.testing.assert_allclose(model.encode(clip(name), 2).semantic, RELEASED[name]["z"], atol=2e-3)


@pytest.mark.parametrize("name", ["markers", "tuned_skeleton"])
def test_it_edits_generates_and_refuses(name):
    model = modiffae.load(FOLDER / name)
    assert model.score(model.edit(clip(name), {"move": "leg_raise"}))["move"] == "leg_raise"
    [made] = model.generate({"move": "leg_raise"}, seed=0)
    assert made.names == clip(name).names
    assert not model.score(clip(name, "shoulder_abduction")).familiar


@every_model
def test_it_edits_alike_once_saved_in_the_new_format(name, tmp_path, cli):
    old = modiffae.load(FOLDER / name)
    save_model(old.trained, tmp_path)
    edits = []
    for model in (old, modiffae.load(tmp_path)):
        torch.manual_seed(0)
        edits.append(model.edit(clip(name), {"form": "correct"}, force=True).positions)
    np.testing.assert_array_equal(*edits)
    assert edits[0].shape != clip(name).positions.shape or (edits[0] != clip(name).positions).any()
    modiffae.write(clip(name), path := tmp_path / ("a.bvh" if clip(name).rig else "a.c3d"))
    assert "model     fits" in cli("info", path, "--model", FOLDER / name).out


def test_it_can_be_fine_tuned(tmp_path):
    lines = ["file,performer,move"]
    for number in range(1, 9):
        who = f"p{number % 2}"
        modiffae.write(
            clip("markers", "side_lunge", "correct", who, number), tmp_path / f"{number}.c3d"
        )
        lines.append(f"{number}.c3d,{who},side_lunge")
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    train(tmp_path, tmp_path / "tuned", Settings(steps=400, base=FOLDER / "markers", use_all=True))
    tuned = modiffae.load(tmp_path / "tuned")
    for move in ("deep_squat", "side_lunge"):
        assert tuned.score(clip("markers", move, "correct"))["move"] == move

"""A saved model names nobody, and its people can still be told from others."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import generated
import pytest
import recordings as r
from small_data import PEOPLE, SIZES, contents, write_small

import modiffae
from modiffae.data.labels import read_labels
from modiffae.evaluation.cohorts import choose_cohorts
from modiffae.model.description import model_folder
from modiffae.model.store import save_model
from modiffae.training.run import Settings, train

RELEASED = Path(__file__).with_name("format_1") / "markers"  # trained on ann, bo and cy
SETTINGS = Settings(steps=3, sizes=SIZES)


def assert_nameless(folder, *words):
    files = contents(folder)
    assert len(files) == 2
    for word in (*words, ".c3d", ".bvh", folder.parent.name):
        assert not any(word.lower().encode() in each.lower() for each in files.values()), word


def seen_in(folder, data):
    return modiffae.load(folder).trained.seen.people_among(read_labels(data).rows, None)


def with_prefix(mark):
    def change(motion, who):
        names = [f"{who}{mark}{name.rpartition(':')[2]}" for name in motion.names]
        if not motion.rig:
            return replace(motion, names=names)
        joints = tuple(replace(a, name=b) for a, b in zip(motion.rig.joints, names, strict=True))
        return replace(motion, names=names, rig=replace(motion.rig, joints=joints))

    return change


@pytest.mark.parametrize("system", ["Plug-in Gait", "Mixamo"])
@pytest.mark.parametrize("body", ["human", "own"])
@pytest.mark.parametrize("mark", ":_")
def test_a_trained_model_holds_no_name(tmp_path, system, body, mark):
    data = write_small(tmp_path / "clinic", system=system, change=with_prefix(mark))
    train(data, tmp_path / "model", replace(SETTINGS, body=body))
    assert_nameless(tmp_path / "model", *PEOPLE, "clinic")
    model = modiffae.load(tmp_path / "model")
    assert model.training["people"] == 2 and model.trained.validation.cross_validated == 2
    expected = generated.SYSTEMS[system](generated.perform(generated.person("a"), "deep_squat"))
    assert set(model.trained.mean_body.names) == {name.split(":")[-1] for name in expected.names}
    assert seen_in(tmp_path / "model", data) == {"Annabel", "Borislav"}


def test_people_are_told_by_any_of_their_clips_and_not_by_name(cli, tmp_path):
    data, other = write_small(tmp_path / "data"), tmp_path / "other"
    train(data, tmp_path / "model", SETTINGS)
    write_small(other, {"Dorothea": "train", "Evander": "test", "Fenna": "test"})
    known = modiffae.read(data / "Annabel/Annabel_deep_squat_1.c3d")
    modiffae.write(r.prefixed(known, "E"), other / "Evander/Evander_leg_raise_2.c3d")
    table = other / "labels.csv"
    table.write_text(table.read_text().replace(",Fenna,", ",Borislav,"))
    options = ("--model", tmp_path / "model", "--edits=0", "--generated=0", "--pca")
    outcome = cli("evaluate", other, "-o", tmp_path / "report", *options)
    assert "unseen performers: 1, with 4 clips" in outcome.out
    assert seen_in(tmp_path / "model", other) == {"Evander"}


def test_a_fine_tuned_model_knows_the_people_of_both(tmp_path):
    first = write_small(tmp_path / "first")
    second = write_small(tmp_path / "second", {"Dorothea": "train", "Annabel": "validation"})
    train(first, tmp_path / "base", SETTINGS)
    tuned = train(second, tmp_path / "tuned", Settings(steps=3, base=tmp_path / "base"))
    assert tuned.validation.held_out == 0  # its only held-out person is the base's
    assert_nameless(tmp_path / "tuned", *PEOPLE, "Dorothea")
    assert seen_in(tmp_path / "tuned", first) == {"Annabel", "Borislav"}
    assert seen_in(tmp_path / "tuned", second) == {"Annabel", "Dorothea"}


def test_format_1_tells_its_people_by_name_and_passes_no_name_on(tmp_path):
    old = shutil.copytree(RELEASED, tmp_path / "old")
    described = json.loads((old / "model.json").read_text())
    described["training"] |= {
        "performers": ["annabel", "Borislav"],
        "validation": {"performers": ["Cyprian"], "clips": 4},
    }
    (old / "model.json").write_text(json.dumps(described))
    people = {"Annabel": "test", "Cyprian": "test", "Dorothea": "train"}
    data = write_small(tmp_path / "data", people)
    assert seen_in(old, data) == {"Annabel"}

    save_model(modiffae.load(old).trained, tmp_path / "saved")
    train(data, tmp_path / "tuned", Settings(steps=3, base=old))
    assert seen_in(tmp_path / "tuned", data) == {"Annabel", "Dorothea"}
    for folder in (tmp_path / "saved", tmp_path / "tuned"):
        assert_nameless(folder, *PEOPLE, "Dorothea")
        notes = choose_cohorts(read_labels(data), modiffae.load(folder).trained.seen, None).notes
        assert any("training clips are not known" in note for note in notes)


def test_the_packaged_model_names_nobody():
    assert not re.search(r'"s\d\d"|performers', (model_folder(None) / "model.json").read_text())


def test_the_packaged_model_knows_its_people(shared):
    for name in ("rehab", "kinect"):
        assert len(seen_in(model_folder(None), shared / name)) == 8

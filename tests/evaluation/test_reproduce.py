import json
import shutil

import pytest
from kyokushin_fixture import build_kyokushin
from small_data import contents

from modiffae.errors import ModiffaeError
from modiffae.evaluation.stages import Stage

SIZES = {
    "default": ["components=16", "width=32", "latent=8", "blocks=1", "batch=64"],
    "paper": ["width=16", "layers=1", "diffusion_steps=4", "batch=4"],
}


@pytest.fixture(scope="module")
def source(data, tmp_path_factory):
    return build_kyokushin(data, tmp_path_factory.mktemp("source"), athletes=3, repetitions=2)


def test_both_recipes_run_from_the_layout_to_the_report(cli, source, tmp_path):
    def run(recipe, steps, *more):
        sizes = [word for size in SIZES[recipe] for word in ("--size", size)]
        toy = ["--steps", steps, "--edits", 4, "--generated", 2, "--pca", "--test-athlete", "B0388"]
        return cli("reproduce", source, "-o", tmp_path, "--recipe", recipe, *sizes, *toy, *more)

    def reproduce(recipe, steps=8, *more):
        outcome = run(recipe, steps, *more)
        assert outcome.code == 0, outcome.err
        assert outcome.out.splitlines()[-1] == str(tmp_path / f"report-{recipe}" / "report.html")
        report = json.loads((tmp_path / f"report-{recipe}" / "report.json").read_text())
        assert (report["model"]["recipe"], report["model"]["steps"]) == (recipe, steps)
        assert report["cohorts"]["unseen"]["people"] == 1 and report["reading"]["seen"]
        assert sum(one["edits"] for one in report["edits"].values()) == 4
        assert set(report["reading"]["unseen"]["attributes"]) == {"technique", "grade"}
        return outcome.err.count("is up to date")

    assert [reproduce("default"), reproduce("paper"), reproduce("default")] == [0, 2, 4]
    before = contents(tmp_path)
    for outcome in (run("default", 9), run("default", 8, "--seed=1")):
        [line] = outcome.err.splitlines()
        assert outcome.code == 1 and "--overwrite" in line and contents(tmp_path) == before
    assert reproduce("default", 9, "--overwrite") == 2


def test_folders_that_are_not_its_own_stay_untouched(cli, source, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "labels.csv").write_text("mine")
    for _ in range(2):
        assert "already exists" in cli("reproduce", source, "-o", tmp_path).err
    assert (tmp_path / "data" / "labels.csv").read_text() == "mine"
    assert "inside the source" in cli("reproduce", source, "-o", source / "out").err
    assert not (source / "out").exists()


def test_a_stage_is_redone_unless_it_finished_on_the_same_input(tmp_path):
    def ran(folder, setting, fails=False):
        stage, calls = Stage(folder / "out", "result", [folder / "input"], setting), []

        def work():
            calls.append(stage.folder.mkdir(exist_ok=True))
            (stage.folder / "result").touch()
            if fails:
                raise KeyboardInterrupt

        stage.run(work, print)
        return bool(calls)

    first = tmp_path / "first"
    first.mkdir()
    (first / "input").write_text("8 kyu")
    assert ran(first, 1) and not ran(first, 1)
    assert not ran(shutil.copytree(first, tmp_path / "copy"), 1)
    (first / "input").write_text("7 kyu")
    assert ran(first, 1)
    with pytest.raises(KeyboardInterrupt):
        ran(first, 2, fails=True)
    assert ran(first, 1)
    (first / "out" / "result").unlink()
    assert ran(first, 1)
    (first / "stages.json").write_text('{"format_version": 2}')
    with pytest.raises(ModiffaeError, match="stages.json: has format version 2"):
        ran(first, 1)

"""That the benchmark runs and reports what ran. Times depend on the computer: none is judged."""

import json
import tempfile
from dataclasses import replace

import pytest
import typer
from typer.testing import CliRunner

import modiffae
from benchmarks.__main__ import command
from benchmarks.cases import READERS, WARM_EDIT, choose
from benchmarks.report import Report
from benchmarks.run import Result
from benchmarks.timing import Timing, typical
from modiffae.formats import READABLE


@pytest.fixture
def empty(tmp_path, monkeypatch):
    """The working, temporary and cache folder of a run."""
    folder = tmp_path / "empty"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("MODIFFAE_CACHE", str(folder))
    return folder


def run(*arguments):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_a_case_runs_both_ways_at_both_sizes_and_leaves_nothing(empty):
    outcome = run("--quick", "--json", "--only", "write-c3d", "--only", "baseline")
    assert outcome.exit_code == 0, outcome.stderr
    report = json.loads(outcome.stdout)
    baseline, *written = report["results"]
    assert "extrapolated to 2,000 calls" in baseline["note"]
    assert [(one["case"], one["way"], one["amount"]) for one in written] == [
        ("write-c3d", way, amount) for way in ("command", "python") for amount in (6, 60)
    ]
    assert all(one["seconds"] and not one["error"] for one in report["results"])
    assert all(one["runs"] >= 3 for one in written)
    assert report["speed_up"] is None and "cores" in report["hardware"]
    assert not list(empty.iterdir())


def test_a_failed_case_has_no_time(empty, tmp_path):
    clip = modiffae.load().example()
    strange = replace(clip, names=[f"point{at}" for at in range(len(clip.names))])
    for name in "ab":
        modiffae.write(strange, tmp_path / "data" / f"{name}.c3d")
    (tmp_path / "data" / "labels.csv").write_text(
        "file,performer,mood\na.c3d,A,calm\nb.c3d,B,wild\n"
    )
    outcome = run("--quick", "--only", "edit-many", "--data", tmp_path / "data")
    assert outcome.exit_code == 1
    assert "| edit-many | 4; 40 clips |" + " **failed** |" * 4 in outcome.stdout
    assert "edit-many (Python) failed: code 1, last saying: many" in outcome.stderr
    assert not list(empty.iterdir())


def test_the_table_states_the_speed_up_the_parts_and_what_was_not_measured():
    timings = {
        "baseline": Timing(80.0, peak_mb=400),
        "train-fresh": Timing(9.0, {"step": 0.012}),
        "train-paper": Timing(note="no GPU"),
        WARM_EDIT: Timing(0.02, runs=9, spread=0.001),
    }
    results = [Result(name, "python", 1, 1, "clips", one) for name, one in timings.items()]
    report = Report("A computer", "generated clips", False, results)
    expected = (
        "80.0 s, 400 MB",
        "step |  |  |  | 12 ms",
        "not measured",
        "20 ms ±5%",
        "4,000 times as fast",
    )
    assert [text for text in expected if text not in report.as_markdown()] == []
    assert not report.failures


def test_cases_are_chosen_by_name_or_family():
    assert [case.name for case in choose(["read"])] == [f"read-{name}" for name in READERS]
    outcome = run("--only", "reed")
    assert outcome.exit_code == 1 and "read-c3d" in outcome.stderr


def test_a_time_is_a_median_with_its_spread():
    times = iter([0.9, 0.1, 0.2, 0.4, 0.3])
    assert typical(times.__next__) == Timing(0.3, runs=5, spread=pytest.approx(0.1))


def test_every_reader_is_timed():
    assert set(READABLE) - set(READERS.values()) == {".txt", ".gltf"}  # as .tsv and .glb

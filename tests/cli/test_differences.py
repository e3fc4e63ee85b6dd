"""`compare`, and the same account in `edit` and `score`."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import generated as g
import pytest

import modiffae

ANN = g.person("ann")


@pytest.fixture
def sets():
    for form in ("incorrect", "correct"):
        take = g.perform_set(ANN, "deep_squat", form)
        modiffae.write(g.MARKER_SETS["Plug-in Gait"](take), f"{form}.c3d")
    return "incorrect.c3d", "correct.c3d"


def test_compare_speaks_and_draws(cli, sets):
    heading, first, *_ = cli("compare", *sets, "--view", "both.png").out.splitlines()
    assert heading == "incorrect.c3d (3 repetitions) against correct.c3d (3 repetitions)"
    assert first.startswith("  At the lowest point the ")
    assert Path("both.png").read_bytes().startswith(b"\x89PNG")
    record = json.loads(cli("compare", *sets, "--json", "--reference-to", 3).out)
    knees = next(one for one in record["differences"] if one["measure"] == "knee width")
    assert knees["difference"] < -knees["tolerance"] and "closer together" in knees["text"]
    assert record["repetitions"] == [3, 1]


def test_compare_needs_no_pytorch(sets):
    script = "import sys, modiffae.cli as c\ntry: c.main(sys.argv[1:])\n"
    script += "finally: print('torch' in sys.modules)"
    command = [sys.executable, "-c", script, "compare", *sets]
    assert subprocess.run(command, capture_output=True, check=True).stdout.split()[-1] == b"False"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("compare", "correct.c3d", "absent.c3d"), "absent.c3d"),
        (("compare", "correct.c3d", "correct.c3d", "--from", 99), "correct.c3d: --from"),
        (("compare", "correct.c3d", "correct.c3d", "--view", "mine.html"), "--overwrite"),
        (("score", "correct.c3d", "--csv", "mine.csv"), "--overwrite"),
        (("score", "--csv", "incorrect.c3d", "correct.c3d", "--overwrite"), "must end in .csv"),
    ],
)
def test_refusals_are_one_line(cli, sets, arguments, words):
    mine = Path("mine.html"), Path("mine.csv")
    for path in mine:
        path.write_text("my notes")
    outcome = cli(*arguments)
    assert outcome.code == 1 and words in outcome.err and outcome.err.count("\n") == 1
    assert all(path.read_text() == "my notes" for path in mine)


def test_edit_tells_postures_as_well_as_ranges(cli, squat, packaged, example):
    assert "At the lowest point the " in cli("edit", squat, "--set", "form=correct", "-o", "a").out
    changes = packaged.edit_and_report(example, {"exercise": "shoulder_abduction"}).changes
    wrist = next(one for one in changes if (one.side, one.measure) == ("left", "wrist height"))
    assert wrist.after < wrist.before - 0.3


def test_score_says_why(cli, squat):
    assert "\n  against form=correct: At the lowest point " in cli("score", squat).out
    [record] = json.loads(cli("score", squat, "--json").out)
    [reason] = record["reasons"]
    assert (reason["attribute"], reason["value"], reason["rival"]) == (
        "form",
        "incorrect",
        "correct",
    )
    assert (
        next(one for one in reason["differences"] if one["measure"] == "hip height")["difference"]
        > 0
    )


def test_score_writes_a_row_a_repetition(cli, example):
    modiffae.write(example, "=1+1.c3d")
    take, walk = g.perform_set(ANN, "deep_squat"), g.walk(ANN, speed=1.2)
    for name, each in (("set", take), ("walk", walk)):
        modiffae.write(g.MARKER_SETS["Plug-in Gait"](each), f"{name}.c3d")
    outcome = cli("score", "=1+1.c3d", "absent.c3d", "set.c3d", "walk.c3d", "--csv", "all.csv")
    assert outcome.code == 1
    first, *rows = csv.DictReader(Path("all.csv").read_text().splitlines())
    assert (first["file"], first["form"], first["speed (m/s)"]) == ("'=1+1.c3d", "incorrect", "")
    assert float(first["form confidence"]) > 0.5
    assert [row["repetition"] for row in rows if row["file"] == "set.c3d"] == ["1", "2", "3"]
    lowest = take.joints["left hip"][: take.borders[1], 2].min() - ANN.ankle_height
    assert float(rows[0]["hip height, turn (m)"]) == pytest.approx(lowest, abs=0.04)
    assert float(rows[-2]["speed (m/s)"]) == pytest.approx(1.2, rel=0.1)

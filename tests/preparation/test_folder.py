import json
import subprocess
import sys
from pathlib import Path

import pytest
from small_data import contents

from modiffae import formats
from modiffae.data.labels import read_labels
from modiffae.errors import ModiffaeError
from modiffae.preparation import Settings, prepare

FIRST, SECOND = (f"s01/deep_squat_correct_0{number}.c3d" for number in (2, 3))
HEADER = "file,action,mirror,first frame,last frame\n"


@pytest.fixture
def small(folder):
    return folder.fill("deep_squat", people=("s01", "s05"))


def test_the_command_leaves_the_source_and_strangers_alone(small, cli):
    before = contents(small.path)
    small.clean.mkdir()
    (small.clean / "thesis.txt").write_text("mine")
    outcome = cli("prepare", small.path, "-o", small.clean)
    assert outcome.code == 0
    assert "Clips: 4, from 4 recordings" in outcome.out
    assert contents(small.path) == before
    assert (small.clean / "thesis.txt").read_text() == "mine"
    assert json.loads((small.clean / "prepared.json").read_text())["format"] == 1


def test_an_unchanged_table_replays_to_the_same_bytes(faulty, tmp_path):
    prepare(faulty.path, tmp_path / "again", decisions=faulty.outcome.table)
    assert contents(tmp_path / "again") == contents(faulty.clean)


def test_an_edited_table_is_replayed_and_never_overwritten(small):
    table = small.prepare().table
    edited = f"{HEADER}{SECOND},keep,YES,51,100\n{FIRST},Drop,,,\n{SECOND},keep,no,,40\n"
    table.write_text(edited.replace(",", ";"))
    with pytest.raises(ModiffaeError, match="--decisions"):
        small.prepare()
    outcome = small.prepare(decisions=table)
    assert table.read_text() == edited.replace(",", ";")
    assert outcome.table.name == "decisions-2.csv"
    rows = read_labels(small.clean).rows
    assert [formats.read(row.path).frames for row in rows[:2]] == [20, 25]
    assert {name for name in contents(small.clean) if "/" in name} == {row.file for row in rows}
    assert len(rows) == 4
    with pytest.raises(ModiffaeError, match="--decisions"):
        small.prepare()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{FIRST},maybe,no,,", "row 2: the action is 'maybe'"),
        (f"{FIRST},keep,perhaps,,", "write yes or no"),
        (f"{FIRST},keep,no,1.5,", "whole number"),
        (f"{FIRST},keep,no,30,20", "comes before"),
        (f"{FIRST},keep,no,1,9000", "has only"),
        (f"{FIRST},keep,no,,\n{FIRST},drop,no,,", "row 3: decides otherwise"),
        ("other.c3d,keep,no,,", "no file 'other.c3d'"),
        ("left.c3d,keep,yes,,", "kind=left false"),
    ],
)
def test_a_wrong_decision_is_named_and_nothing_is_written(small, tmp_path, line, message):
    small.add("left.c3d", small.clip("s07/leg_raise_correct_02"), "left")
    (tmp_path / "mine.csv").write_text(HEADER + line)
    with pytest.raises(ModiffaeError, match=message):
        small.prepare(decisions=tmp_path / "mine.csv")
    assert not small.clean.exists()


@pytest.mark.parametrize("output", ["data", "data/clean", "link"])
def test_an_output_in_the_source_is_refused(small, tmp_path, output):
    (tmp_path / "link").symlink_to(small.path)
    before = contents(small.path)
    with pytest.raises(ModiffaeError, match="would change the source"):
        prepare(small.path, tmp_path / output)
    assert contents(small.path) == before


def test_a_clip_may_not_land_in_a_source_inside_the_output(small, tmp_path):
    small.add("data/clip.c3d", small.clip("s01/deep_squat_correct_04"), "deep_squat")
    before = contents(tmp_path)
    with pytest.raises(ModiffaeError, match="would change the source"):
        prepare(small.path, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", [FIRST, "labels.csv", "report.html", "prepared.json"])
def test_a_file_that_the_user_changed_stops_the_run_unharmed(small, name):
    small.prepare()
    (small.clean / name).write_text("mine")
    before = contents(small.clean)
    with pytest.raises(ModiffaeError, match=name):
        small.prepare()
    assert contents(small.clean) == before


def test_an_interrupted_run_leaves_no_labels_and_can_be_repeated(small, monkeypatch):
    small.prepare()
    move = Path.replace

    def interrupted(path, target):
        if target == small.clean / SECOND:
            raise KeyboardInterrupt
        return move(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupted)
        small.prepare(Settings(to_rate=30))
    assert not (small.clean / "labels.csv").exists()
    assert {formats.read(row.path).rate for row in small.prepare(Settings(20)).rows} == {20}


def test_another_format_is_not_overwritten(small):
    small.clean.mkdir()
    (small.clean / "prepared.json").write_text('{"format": 2}')
    with pytest.raises(ModiffaeError, match="format 2"):
        small.prepare()


def test_orders_splits_and_clashing_names_survive(small):
    motion = small.clip("s06/deep_squat_correct_02")
    small.add("same.c3d", motion, "shallow", "s06", "test")
    small.add("same.trc", motion, "shallow", "s06", "test")
    (small.path / "labels.order.txt").write_text("kind=shallow,deep_squat\n")
    small.prepare()
    table = read_labels(small.clean)
    assert table.attributes == read_labels(small.path).attributes
    assert [row.file for row in table.rows if row.split == "test"] == ["same.c3d", "same-2.c3d"]


def test_names_are_neither_markup_nor_formulas(small):
    motion = small.with_fall(small.clip("s01/deep_squat_correct_04"))
    small.fill("deep_squat", ["s08"]).add("=<img src=x>.c3d", motion, "deep_squat")
    outcome = small.prepare()
    page = outcome.report.read_text()
    assert "<img src=x>" not in page
    assert "=&lt;img src=x&gt;.c3d" in page
    assert page.count("data:image/jpeg") == 1
    assert "\n'=<img" in outcome.table.read_text()


def test_it_is_an_error_if_no_clip_is_left(small, tmp_path):
    lines = [f"{row.file},drop,,," for row in read_labels(small.path).rows]
    (tmp_path / "mine.csv").write_text(HEADER + "\n".join(lines))
    with pytest.raises(ModiffaeError, match="no clip is left"):
        small.prepare(decisions=tmp_path / "mine.csv")
    assert not small.clean.exists()


def test_torch_is_not_needed():
    code = "import sys, modiffae.preparation; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

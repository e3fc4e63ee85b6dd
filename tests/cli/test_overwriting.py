"""Only pictures, reports and synthetic recordings are replaced without --overwrite."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from small_data import SIZE_OPTIONS, contents, write_small, write_uiprmd

import modiffae
from modiffae.viewer.page import notebook_html

CORRECT = ("--set", "form=correct")
HERE = Path()


@pytest.fixture
def recorded(example):
    motion = replace(example, provenance="")
    for path in ("mon/squat.c3d", "tue/squat.c3d"):
        modiffae.write(motion, path)
    return motion


@pytest.fixture
def refuses(cli):
    def run(*arguments, cause="--overwrite"):
        before, outcome = contents(HERE), cli(*arguments)
        [line] = outcome.err.splitlines()
        assert outcome.code == 1 and cause in line and not outcome.out
        assert contents(HERE) == before
        return line

    return run


@pytest.mark.parametrize(
    "command",
    ["edit", "convert", "generate", "view", "demo", "train", "prepare", "import", "evaluate"]
    + ["reproduce"],
)
def test_every_command_that_writes_has_the_option(cli, command):
    assert "--overwrite" in cli(command, "--help").out


def test_an_edit_spares_a_recording_and_checks_every_output_first(cli, refuses, recorded):
    modiffae.write(recorded, "mon/first.c3d")
    edit = ("edit", "mon/first.c3d", "mon/squat.c3d", *CORRECT, "-o", "tue/")
    assert str(Path("tue/squat.c3d")) in refuses(*edit)
    assert cli(*edit, "--overwrite").code == 0
    assert modiffae.read("tue/squat.c3d").provenance
    assert cli(*edit).code == 0


@pytest.mark.parametrize("suffix", [".c3d", ".trc", ".csv", ".tsv", ".txt", ".glb", ".TRC"])
def test_a_synthetic_recording_is_replaced_and_a_real_one_is_not(
    cli, refuses, recorded, example, suffix
):
    convert = ("convert", "mon/squat.c3d", f"out{suffix}")
    modiffae.write(example, convert[2])
    assert cli(*convert).code == 0
    assert Path(convert[2]).read_bytes() == modiffae.formats.to_bytes(
        modiffae.read("mon/squat.c3d"), suffix
    )
    refuses(*convert)
    assert cli(*convert, "--overwrite").code == 0


@pytest.mark.parametrize("content", [b"file,performer\nsquat.c3d,ann\n", b"", b"\xff\0" * 600])
@pytest.mark.parametrize("name", ["labels.csv", "a.c3d", "a.glb", "a.txt"])
def test_other_files_are_not_converted_over(refuses, squat, name, content):
    Path(name).write_bytes(content)
    refuses("convert", squat, name)


@pytest.mark.parametrize("suffix", [".png", ".gif", ".svg", ".pdf", ".html"])
def test_a_picture_is_told_by_its_content(cli, refuses, squat, suffix):
    picture = Path(f"picture{suffix}")
    assert cli("view", squat, "-o", picture).code == 0
    first = picture.read_bytes()
    assert cli("view", squat, "-o", picture, "--title", "Again").code == 0
    assert picture.read_bytes() != first
    picture.write_text('%PDF-1.4 <!doctype html><html lang="en"><title>Thesis</title><svg/>')
    refuses("view", squat, "-o", picture)
    refuses("edit", squat, *CORRECT, "-o", "better.c3d", "--view", picture)
    assert cli("view", squat, "-o", picture, "--overwrite").code == 0


def test_a_page_that_only_embeds_the_player_is_the_users(refuses, squat, example):
    page = f'<!doctype html><html lang="en"><h1>Notes</h1>{notebook_html(example)}'
    Path("notes.html").write_text(page, encoding="utf-8")
    refuses("view", squat, "-o", "notes.html")


def test_links_are_judged_by_what_they_lead_to(refuses, recorded):
    Path("link.c3d").symlink_to("tue/squat.c3d")
    Path("dangling.c3d").symlink_to("unplugged/squat.c3d")
    Path("linked").symlink_to("tue")
    for output in ("link.c3d", "dangling.c3d", "linked/squat.c3d"):
        refuses("convert", "mon/squat.c3d", output)
    assert Path("dangling.c3d").is_symlink()


def test_overwrite_never_replaces_an_input_or_a_folder(refuses, squat):
    os.link(squat, "hard.c3d")
    for output in (squat, "hard.c3d"):
        refuses("convert", squat, output, "--overwrite", cause="also an input")
    body = shutil.copy(squat, "generated_0001.c3d")
    refuses("generate", "--body", body, "-o", ".", "--overwrite", cause="also an input")
    Path("folder.png").mkdir()
    refuses("view", squat, "-o", "folder.png", "--overwrite", cause="is a folder")


@pytest.mark.parametrize("names", [("a", "A"), ("\u00e9", "e\u0301")])
def test_names_that_a_file_system_may_take_for_one_are_refused(refuses, example, names):
    clips = [f"{number}/{name}.c3d" for number, name in enumerate(names)]
    for clip in clips:
        modiffae.write(example, clip)
    refuses("edit", *clips, *CORRECT, "-o", "out", "--overwrite", cause="would both be written")


@pytest.mark.parametrize(
    ("command", "name"), [("generate", "generated_0001.c3d"), ("demo", "before.c3d")]
)
def test_names_that_a_command_chooses_are_numbered_unless_overwritten(cli, command, name):
    Path(name).write_text("mine")
    assert cli(command, "-o", ".").code == 0 and Path(name).read_text() == "mine"
    assert cli(command, "-o", ".", "--overwrite").code == 0 and modiffae.read(name).provenance


def test_python_replaces_as_libraries_do(recorded):
    modiffae.write(replace(recorded, rate=25), "tue/squat.c3d")
    assert modiffae.read("tue/squat.c3d").rate == 25


def test_a_model_and_its_report(cli, refuses):
    write_small(Path("data"))
    train = ("train", "data", "-o", "model", "--steps=3", *SIZE_OPTIONS)
    assert cli(*train).code == 0
    refuses(*train)
    refuses(*train, "--resume")
    assert cli(*train, "--steps=4", "--overwrite").code == 0
    assert modiffae.load("model").training["steps"] == 4

    evaluate = ("evaluate", "data", "--model=model", "-o", "out", "--edits=0", "--generated=0")
    for seed in (1, 2):
        assert cli(*evaluate, "--pca", "--seed", seed).code == 0
        assert json.loads(Path("out/report.json").read_text())["seed"] == seed
    for name, content in {"report.json": '{"format_version": 1}', "report.html": "<p>"}.items():
        Path("out", name).write_text(content)
        assert name in refuses(*evaluate)
        assert cli(*evaluate, "--pca", "--overwrite").code == 0


def test_prepare_replaces_only_its_own_work_on_the_same_recordings(cli, refuses):
    write_small(Path("ours"), {"Annabel": "train"})
    write_small(Path("theirs"), {"Borislav": "train"})
    assert [cli("prepare", "ours", "-o", "clean").code for _ in range(2)] == [0, 0]
    refuses("prepare", "theirs", "-o", "clean")
    for name in ("Annabel/Annabel_deep_squat_1.c3d", "decisions.csv", "prepared.json"):
        Path("clean", name).write_text("mine")
        assert Path(name).name in refuses("prepare", "ours", "-o", "clean")
        assert cli("prepare", "ours", "-o", "clean", "--overwrite").code == 0
        assert Path("clean", name).read_bytes() != b"mine"
    assert cli("prepare", "theirs", "-o", "clean", "--overwrite").code == 0
    assert [path.name for path in Path("clean").iterdir() if path.is_dir()] == ["Borislav"]


def test_an_import_replaces_its_report_but_not_the_users_text(cli, refuses):
    command = ("import", "uiprmd", write_uiprmd(Path("set")), "-o", "data")
    assert cli(*command).code == 0
    report = Path("data/import-report.txt")
    report.write_bytes(report.read_bytes() + b"Note (1): of an earlier import\n")
    Path("data/labels.csv").unlink()
    assert cli(*command).code == 0 and b"earlier" not in report.read_bytes()
    Path("data/labels.csv").unlink()
    report.write_text("mine")
    refuses(*command)

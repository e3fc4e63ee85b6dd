"""Each fault gets one clear line and a non-zero exit."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import recordings as r

import modiffae
from modiffae.model.description import model_folder

pytestmark = pytest.mark.filterwarnings("error")
CORRECT = ("--set", "form=correct")
EDIT = ("edit", *CORRECT, "-o", "out")


def assert_refused(outcome, *words):
    assert outcome.code == 1
    [line] = outcome.err.splitlines()
    assert all(word in line for word in words), line
    assert not outcome.out and not Path("out").exists()


def spiked(positions):
    positions = positions.copy()
    positions[7, 8] = 1e30  # RBAK, which has no rigid neighbours to be mended by
    return positions


UNREADABLE = {
    "is empty": lambda path, squat: path.touch(),
    "cut off": lambda path, squat: path.write_bytes(squat.read_bytes()[:9000]),
    "folder": lambda path, squat: path.mkdir(),
    "C3D": lambda path, squat: path.write_text("Dear reader, " * 100),
    "no such file": lambda path, squat: None,
}
UNUSABLE = {
    "only 1 of the 10 frames": lambda m: replace(m, positions=m.positions[:1]),
    "are gaps": lambda m: replace(
        m, positions=np.where(np.arange(m.frames)[:, None, None] < 3, m.positions, np.nan)
    ),
    "do not form a body": lambda m: replace(m, positions=np.ones_like(m.positions)),
    "do not form a body at 0.14 s": lambda m: replace(m, positions=spiked(m.positions)),
    "not 0.01": lambda m: replace(m, rate=0.01),
    "not 900000": lambda m: replace(m, rate=9e5),
    "no name tells its left hip": lambda m: r.without(m, f"{r.FEET} {r.PELVIS}"),
}
USERS = [("score",), (*EDIT, "--force"), ("generate", "-o", "out", "--body")]


@pytest.mark.parametrize("command", [("info",), *USERS], ids=lambda command: command[0])
@pytest.mark.parametrize("cause", UNREADABLE)
def test_unreadable_files(cli, squat, command, cause):
    UNREADABLE[cause](Path("bad.c3d"), squat)
    assert_refused(cli(*command, "bad.c3d"), "bad.c3d", cause)


@pytest.mark.parametrize("command", USERS, ids=lambda command: command[0])
@pytest.mark.parametrize("cause", UNUSABLE)
def test_unusable_recordings(cli, example, command, cause):
    modiffae.write(UNUSABLE[cause](example), "bad.c3d")
    assert_refused(cli(*command, "bad.c3d"), "bad.c3d", cause)
    assert cli("info", "bad.c3d").code == 0


@pytest.mark.parametrize("seed", range(24))
def test_mangled_recordings_are_edited_or_refused(packaged, example, seed):
    random = np.random.default_rng(seed)
    positions = r.stretched(example.positions, random.choice([10, 11, 40, 300]))
    positions = positions * random.choice([1e-6, 1, 1e12]) + random.choice([0, 1e5])
    positions += random.normal(0, random.choice([0, 0.3]) * positions.std(), positions.shape)
    positions[random.random(positions.shape[:2]) < random.choice([0, 0.3])] = np.nan
    rate = random.choice([5, 50, 5000])
    events = tuple(modiffae.Event("Event", time) for time in random.normal(1, 2, seed % 4))
    mangled = replace(example, positions=positions, rate=rate, events=events)
    [edit] = packaged.edit_many([mangled], {"exercise": "leg_raise"}, 3, force=True)
    if not isinstance(edit, modiffae.ModiffaeError):
        for one in edit.after.repetitions:
            edited = edit.motion.positions[round(one.start * rate) : round(one.end * rate)]
            assert np.isfinite(edited).all()
        assert np.isfinite([change.after for change in edit.changes]).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ((), "exercise, form"),
        (("--set", "form"), "NAME=VALUE"),
        (("--set", "from=correct"), "exercise, form"),
        (("--set", "form=corect"), "correct, incorrect"),
        (("--set", "form="), "correct, incorrect"),
        ((*CORRECT, "--set", "Form=incorrect"), "set twice"),
        ((*CORRECT, "--strength", "nan"), "from 0 to 3"),
        ((*CORRECT, "--strength", "-1"), "from 0 to 3"),
        ((*CORRECT, "--from", "nan"), "--from"),
        ((*CORRECT, "--from", "inf"), "--from"),
        ((*CORRECT, "--rate", "0"), "rate"),
        ((*CORRECT, "--only", "feet"), "legs, trunk, arms, head"),
        ((*CORRECT, "--mapping", "absent.csv"), "absent.csv"),
        ((*CORRECT, "--view", "picture.doc"), ".png"),
    ],
)
def test_bad_options(cli, squat, options, words):
    assert_refused(cli("edit", squat, "-o", "out", *options), words)


@pytest.mark.parametrize(
    ("table", "words"),
    [("yours,ours\na,b", "no column called 'model'"), ("yours,model\na,C7\na,T10", "already")],
)
def test_bad_mapping_files(cli, squat, table, words):
    Path("names.csv").write_text(table)
    outcome = cli("score", squat, "--mapping", "names.csv")
    assert outcome.code == 1 and words in outcome.err


def describe_as(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


DAMAGE = {
    "is not a model": shutil.rmtree,
    "is damaged (JSON": lambda folder: (folder / "model.json").write_text("{"),
    "is damaged (": lambda folder: describe_as(folder, body=3),
    "upgrade": lambda folder: describe_as(folder, format_version=99),
    "are missing": lambda folder: next(folder.glob("weights*")).unlink(),
    "checksum": lambda folder: next(folder.glob("weights*")).write_bytes(b"0" * 99),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_damaged_models(cli, squat, cause):
    DAMAGE[cause](shutil.copytree(model_folder(None), Path("model")))
    for command in [("info",), *USERS]:
        assert_refused(cli(*command, squat, "--model", "model"), cause)


def test_unwritable_targets(cli, squat):
    for command in (("edit", squat, *CORRECT), ("generate",), ("demo",)):
        assert_refused(cli(*command, "-o", squat / "below"), "cannot be written")
    assert_refused(cli("edit", squat, *CORRECT, "-o", "out.doc"), ".c3d")
    assert_refused(cli("edit", squat, *CORRECT, "-o", "out.bvh"), "out.bvh")


def test_no_input_is_overwritten(cli, squat):
    content = squat.read_bytes()
    Path("link.c3d").symlink_to(squat)
    for output in (squat, ".", "link.c3d"):
        assert_refused(cli("edit", squat, *CORRECT, "-o", output), "also an input")
    assert squat.read_bytes() == content


def test_two_inputs_never_share_an_output(cli, squat, example):
    modiffae.write(example, "other/squat.c3d")
    assert_refused(cli(*EDIT, squat, "other/squat.c3d"), "would both be written")
    assert_refused(cli("edit", squat, "other/squat.c3d", *CORRECT, "-o", "a.c3d"), "give a folder")


def test_a_refused_edit_is_not_written(cli, example):
    modiffae.write(r.standing(example, 0, 3), "still.c3d")
    assert_refused(cli(*EDIT, "still.c3d"), "unfamiliar", "--force")
    assert cli(*EDIT, "still.c3d", "--force").code == 0
    assert Path("out/still.c3d").exists()


@pytest.mark.parametrize("command", [("score",), EDIT], ids=lambda command: command[0])
def test_a_batch_goes_on_and_reports_in_order(cli, example, command):
    names = ["first.c3d", "absent.c3d", "short.c3d", "last.c3d", "gone.c3d"]
    modiffae.write(example, "first.c3d")
    modiffae.write(example, "last.c3d")
    modiffae.write(replace(example, positions=example.positions[:1]), "short.c3d")
    outcome = cli(*command, *names, "--json")
    records = json.loads(outcome.out)
    assert outcome.code == 1
    assert [record["file"] for record in records] == names
    assert ["error" in record for record in records] == [False, True, True, False, True]
    assert len(outcome.err.splitlines()) == 3

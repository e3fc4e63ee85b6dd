"""`train` says which labels can be read on new people, and the saved model remembers it."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import product

import generated
import numpy as np
import pytest
from small_data import PEOPLE, SIZE_OPTIONS, SIZES, write_small

import modiffae
from modiffae.training.run import Settings, train
from modiffae.training.validation.report import validation_lines

SPLITS = dict.fromkeys(("ann", "bo", "cy", "di"), "train") | {"ed": "validation", "flo": "test"}
MOVES = ("deep_squat", "leg_raise")


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """`move` and `drop` show in the motion. The other labels do not, or name the person."""
    folder, random = tmp_path_factory.mktemp("clips"), np.random.default_rng(0)
    lines = ["file,performer,split,move,drop,pain,badge,coin,lot"]
    for (at, who), move, number in product(enumerate(SPLITS), MOVES, range(1, 11)):
        take = generated.perform(generated.person(who), move, number=number)
        motion, file = generated.SYSTEMS["Plug-in Gait"](take), f"{who}_{move}_{number}.c3d"
        modiffae.write(motion, folder / file)
        pain = "yes" if number == 4 and who != "ed" else "no"
        height = np.ptp(motion.positions[:, motion.names.index("LASI"), 2])
        coin, lot = random.choice(["heads", "tails"]), random.uniform()
        lines.append(f"{file},{who},{SPLITS[who]},{move},{height:.0f},{pain},b{at},{coin},{lot}")
    (folder / "labels.csv").write_text("\n".join(lines))
    return folder


@pytest.fixture(scope="module")
def folder(clips, tmp_path_factory):
    train(clips, folder := tmp_path_factory.mktemp("model"), Settings(steps=300, sizes=SIZES))
    return folder


@pytest.fixture(scope="module")
def found(folder):
    return modiffae.load(folder).trained.validation


def test_labels_that_show_in_the_motion_raise_no_doubt(found):
    assert (found.cross_validated, found.held_out) == (4, 1)
    for move in MOVES:
        finding = found.finding("move", move)
        assert min(finding.stand_in.figure, finding.heads.figure) > 0.9
        assert (finding.stand_in.chance, finding.stand_in.clips) == (0.5, 40)
    drop = found.finding("drop")
    assert drop.stand_in.figure < drop.stand_in.chance / 2
    assert not found.doubts({"move": MOVES, "drop": ()})


def test_a_rare_value_counts_though_the_held_out_person_lacks_it(found):
    rare = found.finding("pain", "yes")
    assert rare.stand_in.figure < 0.2 and rare.stand_in.clips == 8
    assert found.finding("pain").stand_in.figure < 0.6
    assert found.finding("pain").heads is None  # reading only "no" proves nothing
    [doubt] = found.doubts({"pain": ["no"]})
    assert "cannot be read reliably" in doubt and "yes is never found" in doubt


def test_a_label_that_names_the_person_gets_no_figure(found):
    badge = found.finding("badge")
    assert badge.stand_in is None and badge.heads is None
    assert "could not be validated" in badge.doubt and "merely name the person" in badge.doubt


def test_random_labels_are_called_chance(found):
    assert "no better than chance" in found.finding("coin").doubt
    assert "always guessing the mean" in found.finding("lot").doubt


def test_every_value_is_printed_beside_chance(folder):
    text = "\n".join(validation_lines(modiffae.load(folder).trained))
    assert "stands in for the model" in text and "the model itself on 1 held-out performer" in text
    assert any("yes" in line and "chance 0.50" in line for line in text.splitlines())
    for name in ("pain", "badge", "coin", "lot"):
        assert f"warning: {name} c" in text
    assert "warning: move" not in text and "cut short, at 300 of the recipe's 2500 steps" in text


def test_score_says_what_cannot_be_relied_on(cli, clips, folder):
    arguments = "score", clips / "flo_deep_squat_1.c3d", "--model", folder
    [record] = json.loads(cli(*arguments, "--json").out)
    assert [doubt.split()[0] for doubt in record["doubts"]] == ["pain", "badge", "coin", "lot"]
    assert record["reliable"] is False
    assert "warning: coin cannot be read reliably" in cli(*arguments).out


@pytest.mark.parametrize("strength", [0, 1])
def test_an_edit_of_an_unreliable_label_is_no_plain_success(cli, clips, folder, tmp_path, strength):
    def edit(target, *options):
        given = "--model", folder, "--set", target, f"--strength={strength}", "--force"
        options += ("--overwrite",)
        return cli("edit", clips / "ann_deep_squat_1.c3d", "-o", tmp_path, *given, *options)

    said, [record] = edit("COIN=heads"), json.loads(edit("coin=heads", "--json").out)
    [doubt] = record["doubts"]
    assert "no better than chance" in doubt and doubt in record["notes"] and not record["reliable"]
    assert doubt in said.err and "unconfirmed" in said.out
    [record] = json.loads(edit("move=leg_raise", "--json").out)
    assert record["reliable"] and not record["doubts"]


def test_the_packaged_model_has_no_doubts(packaged, example):
    assert packaged.score(example).doubts == ()


def test_scoring_does_not_pay_for_the_stand_in():
    script = "import sys, modiffae; modiffae.load(); print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_heads_that_have_learnt_nothing_overrule_the_stand_in(clips, tmp_path):
    found = train(clips, tmp_path, Settings(steps=1, sizes=SIZES, use_all=True)).validation
    assert found.finding("drop").stand_in.figure < found.finding("drop").stand_in.chance / 2
    assert "even in training" in found.finding("drop").doubt


@pytest.mark.parametrize("options", [(), ("--all",)])
@pytest.mark.parametrize(
    ("people", "reason"),
    [({"Annabel": "train"}, "are of one performer"), (PEOPLE, "has no performer column")],
)
def test_it_says_when_nothing_could_be_validated(cli, tmp_path, people, reason, options):
    data, lines = write_small(tmp_path / "data", people), ["file,move"]
    for path in sorted(data.glob("*/*.c3d")):
        if len(people) > 1:
            path = path.rename(data / path.name)
        lines.append(f"{path.relative_to(data)},{path.stem.split('_')[1]}")
    (data / "labels.csv").write_text("\n".join(lines))
    said = cli("train", data, "-o", tmp_path / "m", "--steps=3", *SIZE_OPTIONS, *options).out
    assert "nothing could be validated" in said and reason in said and "recall" not in said
    assert reason in modiffae.load(tmp_path / "m").score(modiffae.read(path)).doubts[0]


def test_minutes_that_cut_training_short_are_remembered(cli, clips, tmp_path):
    said = cli("train", clips, "-o", tmp_path, "--minutes=0.001", *SIZE_OPTIONS).out
    score = modiffae.load(tmp_path).score(modiffae.read(clips / "ann_deep_squat_1.c3d"))
    assert "warning: training was cut short" in said and "cut short" in score.doubts[-1]


def test_test_rows_are_never_read(tmp_path):
    found = train(write_small(tmp_path), tmp_path / "m", Settings(steps=3, sizes=SIZES)).validation
    assert (found.cross_validated, found.held_out) == (2, 0)


def test_fine_tuning_keeps_the_doubts_that_it_cannot_test(folder, found, tmp_path):
    data = write_small(tmp_path / "data", {"Annabel": "train"})
    table = data / "labels.csv"
    table.write_text(table.read_text().replace("train,leg_raise", "train,kick"))
    tuned = train(data, tmp_path / "tuned", Settings(steps=3, base=folder)).validation
    assert tuned.finding("coin") == replace(found.finding("coin"), stand_in=None, heads=None)
    assert not tuned.finding("move", "leg_raise").doubt
    assert "could not be validated" in tuned.finding("move", "kick").doubt

import csv
import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr

import modiffae
from modiffae.data.labels import read_labels
from modiffae.training.run import Settings, train

SIZES = {"width": 128, "components": 96, "latent": 48, "batch": 64}
PELVIS = ("LASI", "RASI", "LPSI", "RPSI")


def trained(data, labels, folder, steps=400, **settings):
    messages = []
    train(data, folder, Settings(labels, steps=steps, sizes=SIZES, **settings), messages.append)
    return modiffae.load(folder), messages


def people_of(model, data):
    return model.trained.seen.people_among(read_labels(data / "rehab").rows, None)


def drop_of(motion, names=PELVIS):
    heights = np.nanmean(motion.positions[:, [motion.names.index(n) for n in names], 2], 1)
    return np.ptp(heights)


def rise_of(motion, name):
    return np.ptp(motion.positions[:, motion.names.index(name), 2])


@pytest.fixture(scope="module")
def model(data, small, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    return trained(data / "rehab", small, folder)[0], folder


def test_validation_rows_only_validate(model, data):
    training, validation = model[0].training, model[0].trained.validation
    assert people_of(model[0], data) == {"s01", "s05", "s07", "s08"}
    assert (validation.cross_validated, validation.held_out) == (4, 1)
    assert validation.finding("exercise").heads.figure > 0.9
    assert training["chain_error_mm"] < 10


def test_all_rows_are_used_when_asked(data, small, tmp_path):
    model, _ = trained(data / "rehab", small, tmp_path, steps=2, use_all=True)
    assert "s06" in people_of(model, data)
    assert (model.trained.validation.cross_validated, model.trained.validation.held_out) == (5, 0)


@pytest.mark.parametrize(("person", "working", "idle"), [("s06", "R", "L"), ("s10", "L", "R")])
def test_an_unseen_person_raises_the_arm_of_their_own_side(model, data, person, working, idle):
    lunge = modiffae.read(data / f"rehab/{person}/side_lunge_correct_04.c3d")
    raised = model[0].edit(lunge, {"exercise": "shoulder_abduction"}, force=True)
    assert rise_of(raised, f"{working}FIN") > 800 > 200 > rise_of(raised, f"{idle}FIN")
    assert drop_of(raised) < 80 < drop_of(lunge)


def test_unusable_clips_are_listed_and_blank_labels_still_train(data, tmp_path):
    names = [f"deep_squat_{form}_0{n}.c3d" for form in ("correct", "incorrect") for n in (2, 3, 4)]
    for name in names:
        shutil.copyfile(data / "rehab/s01" / name, tmp_path / name)
    shutil.copyfile(data / "rehab/s05/shoulder_scaption_incorrect_09.c3d", tmp_path / "one.c3d")
    (tmp_path / "empty.c3d").touch()
    labels = ["good", "good", "", "poor", "poor", "", "poor", "poor"]
    rows = zip([*names, "one.c3d", "empty.c3d"], labels, strict=True)
    lines = [f"{name},ann,{label}" for name, label in rows]
    (tmp_path / "labels.csv").write_text("\n".join(["file,performer,form", *lines]))
    model, messages = trained(tmp_path, None, tmp_path / "model", steps=5)
    assert model.training["clips"] == 6
    assert any("one.c3d: has only 1" in message for message in messages)
    assert any("empty.c3d: is empty" in message for message in messages)


def test_measured_depth_follows_the_request_on_unseen_people(data, table, tmp_path):
    def with_depth(row):
        squat = row["exercise"] == "deep_squat"
        depth = round(drop_of(modiffae.read(data / "rehab" / row["file"]))) if squat else ""
        return {key: value for key, value in row.items() if key != "form"} | {"depth": depth}

    labels = table("rehab", lambda row: row["exercise"] in ("deep_squat", "side_lunge"), with_depth)
    model, _ = trained(data / "rehab", labels, tmp_path, steps=800)
    asked, measured = [], []
    for path in sorted((data / "rehab").glob("s0[36]/deep_squat_*_0[37].c3d")):
        for depth in (250, 350, 450, 550, 650):
            edit = model.edit_and_report(modiffae.read(path), {"depth": depth})
            assert edit.after["exercise"] == "deep_squat"
            asked.append(depth)
            measured.append(drop_of(edit.motion))
    assert spearmanr(asked, measured)[0] >= 0.9
    squat = modiffae.read(path)
    deeper, shallower = (drop_of(model.edit(squat, {"depth": step})) for step in ("up", "down"))
    assert shallower + 50 < drop_of(squat) < deeper - 50


def test_renamed_and_thinned_markers_need_no_configuration(data, small, tmp_path):
    kept = np.random.default_rng(1).permutation(39)[:26]
    with small.open(newline="") as file:
        for row in csv.DictReader(file):
            motion = modiffae.read(data / "rehab" / row["file"])
            names, positions = [f"M{at}" for at in range(26)], motion.positions[:, kept]
            renamed = replace(motion, names=names, positions=positions, extras={})
            modiffae.write(renamed, tmp_path / row["file"])
    real = [motion.names[at] for at in kept]
    model, _ = trained(tmp_path, small, tmp_path / "model")
    body = model.trained.body
    pairs = {frozenset((real[left], real[right])) for left, right in body.pairs}
    assert {frozenset((f"L{name}", f"R{name}")) for name in ("SHO", "KNE", "HEE")} <= pairs
    assert real[body.chain.parents[real.index("LKNE")]] == "LTHI"
    assert {real[at] for at in body.feet} == {"LHEE", "RHEE", "LANK"}
    squat = modiffae.read(tmp_path / "s06/deep_squat_correct_05.c3d")
    raised = model.edit(squat, {"exercise": "shoulder_abduction"}, force=True)
    assert rise_of(raised, f"M{real.index('RFIN')}") > 700
    assert drop_of(raised, [f"M{real.index('LASI')}"]) < 80
    # The left ankle has no partner, and must not be tied to the other foot in its stead.
    lunge = model.edit(squat, {"exercise": "side_lunge"}, force=True)
    heels = [real.index("LHEE"), real.index("RHEE")]
    before, after = (np.linalg.norm(np.diff(m.positions[0, heels], axis=0)) for m in (squat, lunge))
    assert after > before + 200


def test_a_block_becomes_a_kick_on_the_labelled_side(data, table, tmp_path):
    labels = table("karate", lambda row: row["technique"] in ("age_uke", "mae_geri"))
    model, _ = trained(data / "karate", labels, tmp_path)
    block = modiffae.read(data / "karate/k2/age_uke_left_05.bvh")
    for targets, kicking, standing in (({}, "Left", "Right"), ({"side": "right"}, "Right", "Left")):
        kick = model.edit(block, {"technique": "mae_geri", **targets}, force=True)
        rises = dict(zip(kick.names, np.ptp(kick.positions[..., 1], axis=0), strict=True))
        assert rises[f"{kicking}Foot"] > 45 > 25 > rises[f"{standing}Foot"]
        assert kick.rig.joints == block.rig.joints


def test_fine_tuning_learns_a_movement_and_keeps_the_old(model, data, table, tmp_path):
    labels = table(
        "rehab",
        lambda row: row["exercise"] == "leg_raise" and row["performer"] in ("s02", "s05"),
        lambda row: row | {"form": row["form"].upper()},
    )
    train(data / "rehab", tmp_path, Settings(labels, steps=400, base=model[1]))
    tuned = modiffae.load(tmp_path)
    assert tuned.attributes[0].values == (*model[0].attributes[0].values, "leg_raise")
    assert tuned.attributes[1] == model[0].attributes[1]
    assert people_of(tuned, data) == {"s01", "s02", "s05", "s07", "s08"}
    squat = modiffae.read(data / "rehab/s06/deep_squat_correct_05.c3d")
    assert tuned.score(squat)["exercise"] == "deep_squat"
    assert rise_of(tuned.edit(squat, {"exercise": "leg_raise"}), "RTOE") > 400
    assert rise_of(tuned.edit(squat, {"exercise": "shoulder_abduction"}), "RFIN") > 800


def test_fine_tuning_never_replaces_its_base(model, data, small):
    with pytest.raises(modiffae.ModiffaeError, match="also the model to start from"):
        train(data / "rehab", model[1], Settings(small, base=model[1]))


def test_bad_training_requests_get_one_line(cli, data, small, tmp_path):
    (tmp_path / "file").touch()
    given = (data / "rehab", "--labels", small)
    for arguments, cause in (
        ((*given, "-o", tmp_path / "file" / "model"), "cannot be written"),
        ((*given, "-o", tmp_path / "m", "--size", "depth=3"), "no size 'depth'"),
        ((*given, "-o", tmp_path / "m", "--from", tmp_path / "none"), "is not a model"),
        ((tmp_path, "-o", tmp_path / "m"), "labels.csv"),
    ):
        outcome = cli("train", *arguments)
        assert outcome.code == 1 and cause in outcome.err and outcome.err.count("\n") == 1

"""Refusals, embeddings and generation."""

from dataclasses import replace

import numpy as np
import pytest
import recordings as r

import modiffae
from modiffae.editing import generating
from modiffae.editing.linear_editor import LinearEditor
from modiffae.errors import EditFailed, UnfamiliarMotion

CORRECT, LUNGE = {"form": "correct"}, {"exercise": "side_lunge"}


@pytest.mark.parametrize(
    "name",
    [
        "c3d/cmu_02_05_punch.c3d",
        "c3d/cmu_135_02_karate.c3d",
        "c3d/vicon_nexus2_pig_model_outputs.c3d",
        "csv/vicon_nexus1_pig35_static.csv",
    ],
)
def test_unfamiliar_recordings_are_refused_with_advice(packaged, shared, name):
    motion = modiffae.read(shared / "formats" / name)
    score = packaged.score(motion)
    assert (score.familiar, score["form"], score.values) == (False, "unfamiliar", {})
    with pytest.raises(UnfamiliarMotion, match="Train a model on such motion.*--force"):
        packaged.edit(motion, CORRECT)


def test_standing_is_unfamiliar_unless_forced(packaged, example):
    still = r.standing(example, 0, 3)
    with pytest.raises(UnfamiliarMotion, match="hardly moves"):
        packaged.edit(still, LUNGE)
    assert r.apart(packaged.edit(still, LUNGE, force=True).positions, still.positions) > 50


def test_an_edit_that_misses_is_a_failure(packaged, example, monkeypatch, cli, tmp_path):
    monkeypatch.setattr(LinearEditor, "edit", lambda _, model, clips, *rest: [clips[0].clip])
    with pytest.raises(EditFailed, match="reads as exercise=deep_squat"):
        packaged.edit(example, LUNGE)
    modiffae.write(example, source := tmp_path / "squat.c3d")
    outcome = cli("edit", source, "--set", "exercise=side_lunge", "-o", tmp_path / "lunge.c3d")
    assert outcome.code == 1 and list(tmp_path.iterdir()) == [source]
    forced = packaged.edit_and_report(example, LUNGE, force=True)
    assert (forced.reached, forced.notes) == (False, ("the target was not reached",))


def test_a_sample_that_is_not_finite_is_a_gap(packaged, example):
    positions = example.positions.copy()
    positions[20, 4, 1], positions[40, 9, 2] = np.nan, np.inf
    edit = packaged.edit(replace(example, positions=positions), CORRECT)
    assert r.apart(edit.positions, packaged.edit(example, CORRECT).positions) < 1


def test_decoding_both_embeddings_gives_the_clip_back(packaged, example):
    placed = r.moved(example, 40, (500, 0, 0))
    decoded = packaged.decode(packaged.encode(placed))
    assert decoded.frames == pytest.approx(placed.frames, rel=0.05)
    assert r.apart(decoded.positions, placed.positions) < 30
    assert "decoded" in decoded.provenance


def test_only_the_chosen_seconds_are_encoded(packaged, example):
    whole, borders = r.joined([r.standing(example, 0, 4), example])
    embedded = packaged.encode(whole, start=4)
    alone = packaged.encode(example).semantic
    assert np.linalg.norm(embedded.semantic - alone) < 0.1 * np.linalg.norm(alone)
    decoded = packaged.decode(embedded)
    np.testing.assert_array_equal(decoded.positions[: borders[1]], whole.positions[: borders[1]])


def test_interpolation_goes_from_one_clip_to_the_other(packaged, example):
    lunge = packaged.edit(example, LUNGE)
    clips = [packaged.interpolate(example, lunge, share) for share in (0, 0.5, 1)]
    assert [packaged.score(clips[at])["exercise"] for at in (0, 2)] == ["deep_squat", "side_lunge"]
    assert np.diff([r.apart(example.positions, clip.positions) for clip in clips]).min() > 30
    with pytest.raises(modiffae.ModiffaeError, match="share must be"):
        packaged.interpolate(example, lunge, float("nan"))


def test_generated_clips_read_as_asked_and_differ(packaged):
    for exercise in packaged.attributes[0].values:
        first, second = packaged.generate({"exercise": exercise}, 2, seed=3)
        assert packaged.score(first)["exercise"] == packaged.score(second)["exercise"] == exercise
        assert r.apart(first.positions, second.positions) > 10


def test_the_seed_decides(packaged):
    first, again, other = (packaged.generate(LUNGE, seed=seed)[0] for seed in (5, 5, 6))
    np.testing.assert_array_equal(first.positions, again.positions)
    assert r.apart(first.positions, other.positions) > 10


def test_generating_on_a_given_body(rehab_model, data):
    person = r.in_metres_with_y_up(r.clip(data, person="s05"))
    [clip] = rehab_model.generate(LUNGE, body=person, seed=0)
    assert (clip.names, clip.units, clip.rate) == (person.names, "m", person.rate)
    assert rehab_model.score(clip)["exercise"] == "side_lunge"
    for pair in map(str.split, ["LKNE LANK", "LASI RASI", "RHEE RTOE"]):
        own = r.distance(person, *pair)[0]
        assert r.distance(clip, *pair).mean() == pytest.approx(own, rel=0.06)


def test_a_shortfall_keeps_the_good_samples(packaged, cli, tmp_path, monkeypatch):
    def pass_only_two():
        verdicts = iter([False, False])
        monkeypatch.setattr(generating, "misses", lambda *codes: next(verdicts, True))

    pass_only_two()
    with pytest.raises(modiffae.ModiffaeError, match="only 2 of 3") as failure:
        packaged.generate(LUNGE, 3, seed=0)
    assert len(failure.value.motions) == 2
    pass_only_two()
    outcome = cli("generate", "-n", 3, "-o", tmp_path)
    assert outcome.code == 1
    assert "only 2 of 3" in outcome.err and str(tmp_path) in outcome.err
    assert len(list(tmp_path.iterdir())) == 2

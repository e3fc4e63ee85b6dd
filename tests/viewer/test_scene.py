"""What a picture says, and whom it is about."""

import io
from dataclasses import replace

import numpy as np
import pytest
from generated import RIGS, perform, person
from PIL import Image

import modiffae
from modiffae.body.names import pairs_by_name
from modiffae.body.placement import other_side
from modiffae.differences.account import Difference
from modiffae.differences.advice import main_advice
from modiffae.differences.measures import measures
from modiffae.motion import Motion
from modiffae.viewer import render_scene, scene_of, scene_of_comparison, scene_of_edit, style
from modiffae.viewer.spot_film import SpotFilm
from modiffae.viewer.strip import strip

CORRECT = {"form": "correct"}


def difference(measure, value, reference, side="", moment="turn"):
    unit = measures()[f"left {measure}" if side else measure].unit
    return Difference(measure, side, moment, unit, value, reference, 0, True, "down")


def advice(*told):
    return [str(one) for one in main_advice(told)]


def test_every_measure_that_is_told_can_be_advised():
    for row in (row for row in measures().values() if row.told):
        for side in [row.side, "both"] if row.side else [""]:
            up, down = (advice(difference(row.name, to, 2, side, ""))[0] for to in (3, 1))
            assert up != down and not set("?#~@{") & set(up + down), row.name


def test_advice_leads_to_upright_and_not_backwards():
    assert advice(difference("trunk lean", 25, 47)) == [
        "At the lowest point, keep your upper body 22° more upright."
    ]
    assert "lean 22° further back" in advice(difference("trunk lean", -20, 2))[0]


def test_advice_says_nothing_twice_and_no_more_than_three_things():
    knees, hips = difference("knee flexion", 110, 60, "both"), difference("hip height", 0.4, 0.52)
    wide, knock = difference("stance width", 0.4, 0.3), difference("knee width", 0.2, 0.3)
    assert advice(knees, hips)[1] == "At the lowest point, bend your knees 50° more."
    assert advice(knees, hips, wide, knock, difference("trunk twist", 9, 0)) == [
        "At the lowest point, bring your hips 12 cm lower.",
        "At the lowest point, keep your feet 10 cm further apart.",
        "At the lowest point, keep your knees 10 cm closer together.",
    ]


def test_a_scene_opens_on_the_repetition_that_is_as_its_words_say(example):
    narrow = example.positions.copy()
    left, right = (example.names.index(name) for name in ("LKNE", "RKNE"))
    inwards = 0.3 * (narrow[:, right] - narrow[:, left])
    depth = narrow[0, example.names.index("C7"), 2] - narrow[:, example.names.index("C7"), 2]
    inwards *= (depth / depth.max())[:, None]
    parts = []
    for share in (0.85, 1, 1.15):
        parts.append(narrow.copy())
        parts[-1][:, left] += share * inwards
        parts[-1][:, right] -= share * inwards
    motion = replace(example, positions=np.concatenate(parts))
    scene = scene_of_comparison(modiffae.compare(motion, example), motion, example)
    assert scene.to_copy is scene.actors[1]
    assert "keep your knees" in scene.changes[0] and "further apart" in scene.changes[0]
    cue = scene.data()["cues"][0]
    assert cue["azimuth"] == 0
    assert [halo["joints"] for halo in cue["halos"]] == [("left knee",), ("right knee",)]
    assert cue["time"] == pytest.approx(example.seconds + depth.argmax() / example.rate, abs=0.15)


def test_a_reference_on_the_other_side_is_shown_mirrored(packaged):
    [lunge] = packaged.generate({"exercise": "side_lunge", "form": "correct"}, seed=0)
    swapped = other_side(len(lunge.names), pairs_by_name(lunge.names))
    image = replace(lunge, positions=lunge.positions[:, swapped] * [-1, 1, 1])
    scene = scene_of_comparison(modiffae.compare(lunge, image), lunge, image)
    ours, theirs = scene.actors
    assert any("mirror image" in each for each in scene.warnings)
    for joint in ("left knee", "right ankle"):
        own, other = (each.body.points[:, each.body.joints[joint]] for each in (ours, theirs))
        np.testing.assert_allclose(own, other, atol=0.02)
    np.testing.assert_allclose(ours.angles["left knee"], theirs.angles["left knee"], atol=0.5)


def test_an_edit_that_missed_its_target_says_so(packaged, example):
    def scene(**options):
        edit = packaged.edit_and_report(example, {"exercise": "side_lunge"}, **options)
        return scene_of_edit(edit)

    assert not scene().warnings
    assert "The target was not reached." in scene(keep=["legs"]).warnings
    forced = scene(keep=["legs"], force=True)
    assert forced.to_copy is None and any("was forced" in each for each in forced.warnings)


def test_an_impossible_edit_is_not_to_be_copied(packaged, example):
    edit = packaged.edit_and_report(example, CORRECT, force=True)
    failed = replace(edit, checks=(replace(edit.checks[0], value=1e9), *edit.checks[1:]))
    assert scene_of_edit(edit).to_copy and not scene_of_edit(failed).to_copy
    page = render_scene(scene_of_edit(failed), ".html").decode()
    assert "Do not copy this edit" in page and "Copy the" not in page and "--force" not in page


def test_missing_markers_are_told_by_their_part_and_not_their_name(example):
    positions = example.positions.copy()
    positions[:, example.names.index("RHEE")] = np.nan
    positions[5 : 5 + round(0.6 * example.rate), example.names.index("LELB")] = np.nan
    positions[5:7, example.names.index("LKNE")] = np.nan
    assert scene_of([replace(example, positions=positions)]).warnings == (
        "Markers are missing on the left arm and the right foot, so the figure may be wrong there.",
    )


def in_company(example, spelling):
    """Ann stands still beside Bob, who squats."""
    still = np.repeat(example.positions[:1], example.frames, 0) + [
        1.2 / example.metres_per_unit,
        0,
        0,
    ]
    names = [spelling.format(who, name) for who in ("Ann", "Bob") for name in example.names]
    return Motion(names, np.concatenate([still, example.positions], 1), example.rate, example.units)


@pytest.mark.parametrize("spelling", ["{}:{}", "{}_{}"])
def test_of_two_people_the_edited_one_is_measured_and_coloured(packaged, example, spelling):
    edit = packaged.edit_and_report(in_company(example, spelling), CORRECT, subject="bob")
    scene = scene_of_edit(edit)
    before, after = scene.actors
    alone = scene_of([example]).actors[0]
    np.testing.assert_allclose(before.angles["left knee"], alone.angles["left knee"], atol=0.01)
    assert np.abs(after.angles["left knee"] - before.angles["left knee"]).max() > 5
    moving = np.ptp(after.body.points[:, after.body.balls], axis=0).max((1, 2)) > 1e-6
    np.testing.assert_array_equal(np.equal(after.body.sides, "other"), ~moving)
    for drawing in (strip(scene.actors), SpotFilm(scene.actors, 25).drawing(0)):
        assert style.OTHER_NOTE in [text.words for text in drawing.texts]


def test_a_mapping_gives_a_picture_its_limbs(example):
    names = [f"P{at}" for at in range(len(example.names))]
    mapping = dict(zip(names, example.names, strict=True))
    (mapped,) = scene_of([replace(example, names=names)], mapping=mapping).actors
    np.testing.assert_allclose(mapped.body.points, scene_of([example]).actors[0].body.points)


def test_a_rig_whose_names_say_nothing_has_angles_and_a_front():
    named = RIGS["Mixamo"](perform(person("ann"), "deep_squat"))
    joints = tuple(replace(one, name=f"bone{at}") for at, one in enumerate(named.rig.joints))
    rig = replace(named.rig, joints=joints)
    unnamed = replace(named, names=[one.name for one in joints], rig=rig)
    ours, theirs = (scene_of([each]).actors[0] for each in (unnamed, named))
    np.testing.assert_allclose(ours.angles["left knee"], theirs.angles["left knee"], atol=1)
    np.testing.assert_allclose(ours.placement.matrix, theirs.placement.matrix, atol=1e-3)


@pytest.mark.parametrize("suffix", [".png", ".gif"])
def test_a_heading_and_a_note_go_above_a_picture(example, suffix):
    scene = scene_of([replace(example, positions=example.positions[:2])])
    plain, headed = (
        np.array(Image.open(io.BytesIO(render_scene(scene, suffix, *words))).convert("L"), int)
        for words in ((), ("Week 3 " * 20, "Slowly. " * 30))
    )
    added = len(headed) - len(plain)
    assert added > 60 and headed[:added].min() < 80
    assert np.abs(headed[added:] - plain).mean() < 1


def test_the_commands_put_the_users_words_on_the_page(cli, example, tmp_path):
    clip, page, words = tmp_path / "Jane Roe.c3d", tmp_path / "page.html", ["--note", "Go <slow>"]
    modiffae.write(in_company(example, "Roe{}:{}"), clip)
    shown, whom = ["--view", page, "--title", "Week 3", *words], ["--subject", "RoeBob"]
    for arguments in (
        ["edit", clip, "--set", "form=correct", "-o", tmp_path / "after.c3d", *shown],
        ["compare", clip, tmp_path / "after.c3d", "--reference-subject", "RoeBob", *shown],
        ["view", clip, "-o", page, "--title", "Monday", "--heading", "Week 3", *words],
    ):
        assert cli(*arguments, *whom).code == 0
        html = page.read_text("utf-8")
        assert ">Week 3</h1>" in html and "Go &lt;slow&gt;" in html and '"side": "other"' in html
        assert "RoeBob" not in html and "Jane Roe" not in html
        page.unlink()
    assert "name one with --view" in cli("compare", clip, clip, *words).err

"""However a recording is saved, its edit is the same movement of the same person."""

from dataclasses import replace

import numpy as np
import pytest
import recordings as r

import modiffae

CORRECT, LUNGE = {"form": "correct"}, {"exercise": "side_lunge"}
both_edits = pytest.mark.parametrize("targets", [CORRECT, LUNGE], ids=["form", "exercise"])


@pytest.fixture(params=["sampled", "recorded"])
def origin(request):
    return request.param


@pytest.fixture
def model(origin, request):
    return request.getfixturevalue("packaged" if origin == "sampled" else "rehab_model")


@pytest.fixture
def squat(origin, request):
    if origin == "sampled":
        return request.getfixturevalue("example")
    return r.clip(request.getfixturevalue("data"))


def test_strength_0_changes_nothing(model, squat):
    positions = squat.positions.copy()
    positions[5:9, 3] = np.nan
    edit = model.edit_and_report(replace(squat, positions=positions), LUNGE, 0)
    np.testing.assert_array_equal(edit.motion.positions, positions)
    assert edit.motion.provenance == squat.provenance
    assert not any(change.size for change in edit.changes)


@both_edits
def test_the_change_grows_with_the_strength(model, squat, targets):
    edits = (model.edit(squat, targets, strength) for strength in (0.01, 0.5, 1))
    faint, half, whole = (r.apart(squat.positions, edit.positions) for edit in edits)
    assert 0 < faint < 0.04 * whole
    assert 0.3 * whole < half < 0.8 * whole


def test_the_source_is_not_written_to(model, squat):
    before = squat.positions.copy()
    model.edit(squat, LUNGE)
    np.testing.assert_array_equal(squat.positions, before)


@both_edits
@pytest.mark.parametrize(
    "vary",
    [
        lambda motion: r.moved(motion, shift=(4000, -2500, 300)),
        lambda motion: r.moved(motion, 137),
        r.in_metres_with_y_up,
        lambda motion: replace(motion, positions=motion.positions * [1, -1, -1], units=None),
        lambda motion: replace(
            motion, names=motion.names[::-1], positions=motion.positions[:, ::-1]
        ),
    ],
    ids=["moved", "turned", "metres", "upside down", "reordered"],
)
def test_a_varied_clip_gives_the_edit_varied_alike(model, squat, targets, vary):
    edit, expected = model.edit(vary(squat), targets), vary(model.edit(squat, targets))
    assert (edit.names, edit.rate, edit.units) == (expected.names, expected.rate, expected.units)
    millimetre = 0.001 if edit.units == "m" else 1
    np.testing.assert_allclose(edit.positions, expected.positions, atol=0.1 * millimetre)


@both_edits
def test_the_side_is_kept(rehab_model, data, targets):
    step = r.clip(data, "hurdle_step_incorrect_04", "s05")
    edit, expected = rehab_model.edit(r.mirrored(step), targets), rehab_model.edit(step, targets)
    assert r.apart(edit.positions, r.mirrored(expected).positions) < 3


@both_edits
def test_trc_in_metres_with_y_up(model, squat, targets, tmp_path):
    modiffae.write(r.in_metres_with_y_up(squat), tmp_path / "squat.trc")
    edit = model.edit(modiffae.read(tmp_path / "squat.trc"), targets)
    assert r.apart(1000 * edit.positions @ r.Y_UP.T, model.edit(squat, targets).positions) < 1


@both_edits
def test_100_hz_with_other_names_a_prefix_and_35_markers(model, squat, targets):
    def as_cmu(motion):
        fewer = r.without(motion, "LUPA RUPA LFRM RFRM")
        renamed = {"ASI": "FWT", "PSI": "BWT", "TIB": "SHN", "BAK": "BAC"}
        names = [f"Ann:{name[0]}{renamed.get(name[1:], name[1:])}" for name in fewer.names]
        doubled = r.stretched(fewer.positions, 2 * motion.frames - 1)
        return replace(fewer, names=names, positions=doubled, rate=2 * motion.rate)

    edit, expected = model.edit(as_cmu(squat), targets), as_cmu(model.edit(squat, targets))
    assert (edit.names, edit.rate) == (expected.names, 100)
    assert edit.seconds == pytest.approx(expected.seconds, rel=0.02)
    assert r.apart(edit.positions, expected.positions) < 10


@both_edits
def test_place_and_heading_are_kept(model, squat, targets):
    def stance(motion):
        left, right = r.tracks(motion, "LASI RASI")[0] @ [1, 1j, 0]
        return (left + right) / 2, left - right

    squat = r.moved(squat, 70, (900, 2000, 0))
    (place, across), (new_place, new_across) = map(stance, (squat, model.edit(squat, targets)))
    assert abs(new_place - place) < 150
    assert abs(np.angle(new_across / across, deg=True)) < 20


@both_edits
def test_centred_markers_sit_where_they_sat(model, squat, targets):
    edit = model.edit(squat, targets)
    pairs = ["LUPA LELB", "RUPA RELB", "LFRM LWRA", "LTHI LKNE", "RTIB RANK", "RBAK C7"]
    for pair in map(str.split, pairs):
        assert r.distance(edit, *pair).mean() == pytest.approx(
            r.distance(squat, *pair).mean(), abs=15
        )
    before, after = (r.in_frame_of(m, "LANK LKNE LTOE", "LTIB").mean(0) for m in (squat, edit))
    assert np.linalg.norm(after - before) < 20


@pytest.mark.parametrize("person", ["s01", "s02", "s05"])
def test_an_arm_that_comes_down_leaves_the_shoulder_as_it_really_does(packaged, shared, person):
    squat, lunge = (
        r.clip(shared, f"{name}_incorrect_03", person) for name in ("deep_squat", "side_lunge")
    )
    real, edited = (
        r.distance(each, "RUPA", "RSHO").mean() for each in (lunge, packaged.edit(squat, LUNGE))
    )
    assert edited == pytest.approx(real, abs=10)


def test_several_attributes_at_once(model, squat):
    edit = model.edit_and_report(squat, LUNGE | CORRECT)
    assert edit.reached
    assert edit.before["exercise"] == "deep_squat"
    assert model.score(edit.motion).values == edit.after.values == LUNGE | CORRECT


def test_a_batch_gives_each_clip_its_own_edit(packaged, example):
    clips = [example, r.without(example, r.FEET + " " + r.PELVIS), r.moved(example, 90)]
    first, refused, last = packaged.edit_many(clips, LUNGE)
    assert isinstance(refused, modiffae.ModiffaeError)
    for edit, source in ((first, clips[0]), (last, clips[2])):
        assert r.apart(edit.motion.positions, packaged.edit(source, LUNGE).positions) < 0.1

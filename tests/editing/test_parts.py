import numpy as np
import pytest
import recordings as r

import modiffae

LEGS = "LKNE LTIB LANK LHEE LTOE LTHI RKNE RTIB RANK RHEE RTOE RTHI"
ARMS = "LSHO LUPA LELB LFRM LWRA LWRB LFIN RSHO RUPA RELB RFRM RWRA RWRB RFIN"
CHEST, HEAD = "C7 T10 CLAV", "LFHD RFHD LBHD RBHD"
HANGS_ON = {
    "legs": ("LASI RASI LPSI", LEGS),
    "trunk": ("LASI RASI LPSI", f"{CHEST} STRN RBAK"),
    "arms": (CHEST, ARMS),
    "head": (CHEST, HEAD),
}
STEP = {"exercise": "hurdle_step"}


def change_of(part, source, edit):
    before, after = (r.in_frame_of(motion, *HANGS_ON[part]) for motion in (source, edit))
    return np.linalg.norm(after - before, axis=-1).max()


@pytest.mark.parametrize("option", ["only", "keep"])
@pytest.mark.parametrize("part", HANGS_ON)
def test_what_is_kept_is_exact_on_its_parent(packaged, example, option, part):
    edit = packaged.edit(example, STEP, **{option: [part]})
    for each in HANGS_ON:
        if (each == part) == (option == "keep"):
            assert change_of(each, example, edit) < 1e-3, each
        else:
            assert change_of(each, example, edit) > 5, each


@pytest.mark.parametrize("options", [{"only": "legs"}, {"keep": "arms,head"}, {"keep": "legs"}])
def test_feet_stay_planted(rehab_model, data, options):
    squat = r.clip(data)
    edit = rehab_model.edit(squat, {"form": "correct"}, **options)
    assert r.foot_slide(edit) < r.foot_slide(squat) + 3
    lowest, floor = (r.tracks(motion, r.FEET)[..., 2].min(0) for motion in (edit, squat))
    assert (lowest > floor - 10).all()


def test_timing_can_be_kept(packaged, example):
    assert packaged.edit(example, STEP).frames != example.frames
    edit = packaged.edit_and_report(example, STEP, keep=["timing"])
    assert edit.motion.frames == example.frames
    assert edit.reached


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": ["leg"]}, "no part 'leg'; use legs, trunk, arms, head$"),
        ({"keep": ["time"]}, "head, timing$"),
        ({"only": ["legs"], "keep": ["legs"]}, "both kept and changed"),
        ({"keep": ["legs,trunk", "arms,head"]}, "nothing to edit"),
    ],
)
def test_impossible_parts_are_refused(packaged, example, options, message):
    with pytest.raises(modiffae.ModiffaeError, match=message):
        packaged.edit(example, STEP, **options)

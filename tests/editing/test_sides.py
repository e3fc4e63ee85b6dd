import numpy as np
import pytest
import recordings as r

import modiffae

STEP = {"exercise": "hurdle_step"}


def working_side(motion, marker, span=(0, None)):
    heights = r.tracks(motion, f"L{marker} R{marker}")[slice(*span), :, 2]
    left, right = np.nanmax(heights, 0) - np.nanmin(heights, 0)
    return "left" if left > 2 * right else "right" if right > 2 * left else "both"


def stepping_legs(edit):
    spans = (np.multiply([one.start, one.end], 50).astype(int) for one in edit.after.repetitions)
    return [working_side(edit.motion, "TOE", span) for span in spans]


@pytest.mark.parametrize("number", [1, 2, 6])
def test_a_change_of_form_stays_on_its_arm(rehab_model, data, number):
    source = r.clip(data, f"shoulder_scaption_incorrect_0{number}", "s10")
    assert working_side(rehab_model.edit(source, {"form": "correct"}), "FIN") == "left"


@pytest.mark.parametrize("person", ["s01", "s03", "s06", "s07"])
@pytest.mark.parametrize("form", ["correct", "incorrect"])
def test_squats_become_steps_of_one_leg(rehab_model, data, person, form):
    whole, _ = r.joined(r.repetitions(data, f"deep_squat_{form}", person))
    assert stepping_legs(rehab_model.edit_and_report(whole, STEP)) == ["right"] * 10


def test_sides_that_alternate_go_on_doing_so(rehab_model, data):
    raises = r.repetitions(data, "shoulder_abduction_correct", "s08")[2:6]
    left, right = r.tracks(raises[0], "LASI RASI")[0]
    turn = -np.degrees(np.arctan2(*(left - right)[1::-1]))
    ahead = [r.moved(r.moved(each, shift=-(left + right) / 2 * [1, 1, 0]), turn) for each in raises]
    whole, _ = r.joined([r.mirrored(each) if at % 2 else each for at, each in enumerate(ahead)])
    assert stepping_legs(rehab_model.edit_and_report(whole, STEP)) == ["right", "left"] * 2


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("person", ["s08", "s10"])
def test_a_side_can_be_asked_for(rehab_model, data, person, side):
    squat = r.clip(data, "deep_squat_correct_03", person)
    assert stepping_legs(rehab_model.edit_and_report(squat, STEP | {"side": side})) == [side]
    source = r.clip(data, "shoulder_abduction_correct_03", person)
    edit = rehab_model.edit(source, {"Side": side.upper()})
    assert working_side(edit, "FIN") == side
    assert (edit is source) == (working_side(source, "FIN") == side)


def test_the_command_takes_a_side(cli, example, tmp_path):
    modiffae.write(example, tmp_path / "squat.c3d")
    command = "edit", tmp_path / "squat.c3d", "-o", tmp_path / "step.c3d"
    assert cli(*command, "--set", "exercise=hurdle_step", "--side", "left").code == 0
    assert working_side(modiffae.read(tmp_path / "step.c3d"), "TOE") == "left"
    assert "no side to set" in cli(*command, "--side", "left").err
    assert "side is left or right, not up" in cli(*command, "--set", "side=up").err

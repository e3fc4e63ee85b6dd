"""The packaged model on generated people, whom it has never seen, as other systems save them."""

from dataclasses import replace

import generated
import numpy as np
import pytest
import recordings as r

import modiffae
from modiffae.body.human.anatomy import INDEX
from modiffae.body.human.binding import bind_human
from modiffae.errors import UnfamiliarMotion

ANN = generated.person("ann")
CORRECT, LUNGE = {"form": "correct"}, {"exercise": "side_lunge"}
SQUAT = generated.perform(ANN, "deep_squat", "incorrect")
MARKERS = generated.MARKER_SETS["Plug-in Gait"]
ARMS = "LUPA LELB LFRM LWRA LWRB LFIN RUPA RELB RFRM RWRA RWRB RFIN"
HEAD, TRUNK = "LFHD RFHD LBHD RBHD", "C7 T10 CLAV STRN RBAK LSHO RSHO"
SQUATS = ("deep_squat", "sit_to_stand")


def joints(motion, *names):
    return bind_human(motion).points[:, [INDEX[name] for name in names]].swapaxes(0, 1)


def bone(motion, start, end):
    binding = bind_human(motion)
    link = binding.points[:, INDEX[end]] - binding.points[:, INDEX[start]]
    return np.linalg.norm(link, axis=1) / binding.world.scale


@pytest.mark.parametrize("system", generated.SYSTEMS)
def test_a_squat_becomes_a_lunge_with_the_same_bones(packaged, system):
    source = generated.SYSTEMS[system](SQUAT)
    edit = packaged.edit_and_report(source, LUNGE)
    assert edit.before["exercise"] in SQUATS and edit.reached
    assert (edit.motion.names, edit.motion.units) == (source.names, source.units)
    assert packaged.score(edit.motion)["exercise"] == "side_lunge"
    before, after = (
        np.linalg.norm(np.subtract(*joints(each, "left ankle", "right ankle")), axis=1)
        for each in (source, edit.motion)
    )
    assert after.max() > before.max() + 0.2
    for ends in (("left hip", "left knee"), ("right knee", "right ankle")):
        tolerance = 0.03 if system in generated.MARKER_SETS else 0.01
        assert bone(edit.motion, *ends) == pytest.approx(bone(source, *ends).mean(), rel=tolerance)
    if source.rig:
        assert edit.motion.rig.joints == source.rig.joints


def test_every_system_gives_about_the_same_edit(packaged):
    def drop(system):
        [pelvis] = joints(packaged.edit(generated.SYSTEMS[system](SQUAT), CORRECT), "pelvis")
        return np.ptp(pelvis[:, 2])

    drops = [drop(name) for name in ("Plug-in Gait", "OpenCap", "COCO-17", "MediaPipe", "Mixamo")]
    assert np.ptp(drops) < 0.1


@pytest.mark.parametrize(
    "absent", [HEAD, ARMS, f"{HEAD} {ARMS} {TRUNK}"], ids=["head", "arms", "legs only"]
)
def test_a_file_without_some_limbs_is_edited_as_far_as_it_goes(packaged, absent):
    source = r.without(MARKERS(SQUAT), absent)
    edit = packaged.edit_and_report(source, LUNGE)
    assert edit.before["exercise"] in SQUATS and edit.reached
    assert edit.motion.names == source.names
    whole = r.without(packaged.edit(MARKERS(SQUAT), LUNGE), absent)
    assert r.apart(edit.motion.positions, whole.positions) < 60


def test_an_arm_exercise_is_not_guessed_without_arms(packaged):
    with pytest.raises(UnfamiliarMotion):
        packaged.edit(
            r.without(MARKERS(generated.perform(ANN, "shoulder_abduction")), ARMS), CORRECT
        )


@pytest.mark.parametrize("arms", generated.SQUAT_ARMS)
def test_a_squat_is_a_squat_whatever_the_arms_do(packaged, arms):
    take = generated.perform(ANN, "deep_squat", "incorrect", arms=arms)
    assert packaged.score(MARKERS(take))["exercise"] in SQUATS


@pytest.mark.parametrize("system", ["Plug-in Gait", "Xsens", "Halpe-26"])
def test_hands_on_hips_stay_on_the_hips(packaged, system):
    source = generated.SYSTEMS[system](
        generated.perform(ANN, "deep_squat", "incorrect", arms="hips")
    )
    edit = packaged.edit_and_report(source, CORRECT, keep="timing")
    assert any(note.startswith("left the arms as recorded") for note in edit.notes)
    for side in ("left", "right"):
        before, after = (
            np.linalg.norm(np.subtract(*joints(each, f"{side} wrist", f"{side} hip")), axis=1)
            for each in (source, edit.motion)
        )
        assert np.abs(after - before).max() < 0.02
    assert (
        np.abs(np.subtract(*(joints(each, "neck") for each in (source, edit.motion)))).max() > 0.05
    )


def test_a_recording_may_start_seated(packaged):
    take = generated.perform_set(
        generated.person("bo"), "sit_to_stand", "incorrect", range(1, 5), seated=True
    )
    source = MARKERS(take)
    edit = packaged.edit_and_report(source, CORRECT)
    middles = [(one.start + one.end) / 2 * source.rate for one in edit.before.repetitions]
    assert np.digitize(middles, take.borders).tolist() == [1, 2, 3, 4]
    assert edit.before["exercise"] in SQUATS and edit.reached
    before, after = (joints(each, "pelvis")[0][:, 2] for each in (source, edit.motion))
    assert after[[0, -1]] == pytest.approx(before[[0, -1]], abs=0.02)  # on the same chair
    assert after.max() == pytest.approx(before.max(), abs=0.03)


@pytest.mark.parametrize("targets", [CORRECT, LUNGE], ids=["form", "exercise"])
@pytest.mark.parametrize("velocity", [(200, 0, 0), (-100, 400, 0)], ids=["slow", "fast"])
def test_the_route_is_kept(packaged, targets, velocity):
    still = MARKERS(SQUAT)
    way = np.arange(still.frames)[:, None, None] / still.rate * velocity
    edit = packaged.edit(replace(still, positions=still.positions + way), targets)
    expected = packaged.edit(still, targets)
    travel = [
        np.diff(r.tracks(each, r.PELVIS).mean(1)[[0, -1]], axis=0) for each in (edit, expected)
    ]
    assert np.linalg.norm(travel[0] - travel[1] - way[-1]) < 0.1 * np.linalg.norm(way[-1])


@pytest.mark.parametrize("seed", range(3))
def test_a_noisy_camera_is_read_as_well(packaged, seed):
    who = generated.person(f"seen by camera {seed}")
    for exercise in ("hurdle_step", "side_lunge", "leg_raise"):
        motion = generated.KEYPOINTS["OpenPose BODY_25"](
            generated.perform(who, exercise, rate=30.0), noise=0.01
        )
        assert packaged.score(motion)["exercise"] == exercise


def test_the_linear_editor_needs_no_decoder(packaged, monkeypatch):
    monkeypatch.setattr(packaged.trained.network, "denoise", None)
    edit = packaged.edit_and_report(MARKERS(SQUAT), LUNGE, editor="linear")
    assert edit.reached and edit.motion.provenance.endswith("linear editor")
    with pytest.raises(modiffae.ModiffaeError, match="no editor 'paper'; use default or linear"):
        packaged.edit(MARKERS(SQUAT), LUNGE, editor="paper")

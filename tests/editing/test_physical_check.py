"""Each check passes a recording, and fails one that is spoiled in its own way."""

import json
from dataclasses import replace

import mishaps
import numpy as np
import pytest
import recordings as r

import modiffae
from modiffae.body.human.binding import bind_human
from modiffae.cleanup import checks
from modiffae.errors import EditFailed

ARM, FOOT = "RELB RFRM RWRA RWRB RFIN", "RANK RHEE RTOE"


def shifted(motion, names, shift):
    positions = motion.positions.copy()
    moved = [motion.names.index(name) for name in names.split()] if names else slice(None)
    positions[:, moved] += shift
    return replace(motion, positions=positions)


def bump(motion):
    return np.hanning(motion.frames)[:, None, None]


def hand_in_the_belly(motion):
    belly = r.tracks(motion, f"{r.PELVIS} T10 STRN").mean(1, keepdims=True)
    return shifted(motion, ARM, bump(motion) * (belly - r.tracks(motion, "RWRA")))


def knee_backwards(motion):
    ahead = r.tracks(motion, "RTOE") - r.tracks(motion, "RHEE")
    return shifted(motion, "RKNE", -0.9 * bump(motion) * ahead)


def jolted(motion, names, millimetres):
    return shifted(
        motion, names, (np.arange(motion.frames) > 40)[:, None, None] * [millimetres, 0, 0]
    )


def twice(motion):
    return replace(motion, positions=np.concatenate([motion.positions, motion.positions[::-1]]))


SPOILERS = {
    "under the floor": lambda m: shifted(m, "", -60 * bump(m) * [0, 0, 1]),
    "foot skating": lambda m: shifted(m, FOOT, np.sin(12 * bump(m)) * [25, 0, 0]),
    "change of a bone's length": lambda m: shifted(m, "RWRA RWRB RFIN", bump(m) * [0, 0, 90]),
    "change of size": lambda m: replace(m, positions=1.05 * m.positions),
    "past a joint's limit": knee_backwards,
    "limb in the trunk": hand_in_the_belly,
    "peak acceleration": lambda m: jolted(m, "LFIN", 90),
    "peak acceleration of the whole body": lambda m: jolted(m, "", 10),
    "repetitions lost or doubled": twice,
    "repetitions on the wrong side": r.mirrored,
}


def failed(model, source, written):
    intent = checks.Intent([checks.Replacement((0, source.frames), (0, written.frames), True)])
    made = checks.physical_checks(model.trained.body, bind_human(source), written, intent)
    return {check.name: check.passed for check in made}


@pytest.fixture(scope="module")
def arm_raise(data):
    return r.clip(data, "shoulder_abduction_correct_04", "s08")


def test_a_recording_passes_every_check(packaged, arm_raise):
    assert failed(packaged, arm_raise, arm_raise) == dict.fromkeys(SPOILERS, True)


@pytest.mark.parametrize("name", SPOILERS)
def test_each_fault_fails_its_check(packaged, arm_raise, name):
    assert not failed(packaged, arm_raise, SPOILERS[name](arm_raise))[name]


@pytest.fixture
def sunk(monkeypatch):
    """Every edit comes out half a metre too low, whatever is tried."""
    apply = checks.Binding.apply
    lowered = lambda *given: shifted(apply(*given), "", [0, 0, -500])  # noqa: E731
    monkeypatch.setattr(checks.Binding, "apply", lowered)


def test_an_impossible_edit_is_written_only_with_force(cli, example, sunk, tmp_path):
    source, out = tmp_path / "squat.c3d", tmp_path / "out.c3d"
    modiffae.write(example, source)
    with pytest.raises(EditFailed, match="physical check .under the floor"):
        modiffae.load().edit(example, {"form": "correct"})
    command = "edit", source, "--set", "form=correct", "-o", out, "--json"
    refused = cli(*command)
    assert refused.code == 1 and not out.exists()
    forced = cli(*command, "--force")
    assert forced.code == 0 and out.exists() and "fails the physical check" in forced.err
    assert json.loads(forced.out)[0]["possible"] is False
    for outcome in (refused, forced):
        [floor] = [one for one in json.loads(outcome.out)[0]["checks"] if not one["passed"]]
        assert floor["name"] == "under the floor" and floor["value"] > 400 > floor["limit"]


@pytest.mark.parametrize("strength", [1.5, 3])
@pytest.mark.parametrize("target", ["inline_lunge", "sit_to_stand", "deep_squat"])
@pytest.mark.parametrize("name", ["shoulder_abduction_correct_03", "leg_raise_incorrect_03"])
def test_no_exaggeration_goes_through_the_floor(rehab_model, data, name, target, strength):
    source = r.clip(data, name, "s08")
    edit = rehab_model.edit_and_report(source, {"exercise": target}, strength)
    assert edit.possible
    assert np.nanmin(edit.motion.positions[..., 2]) > np.nanmin(source.positions[..., 2]) - 25
    lowered = f"strength {strength:g}" not in edit.motion.provenance
    assert lowered == any("lowered the strength" in note for note in edit.notes)


@pytest.mark.parametrize("person", ["s03", "s06"])
@pytest.mark.parametrize("name", ["shoulder_abduction", "shoulder_scaption", "sit_to_stand"])
@pytest.mark.parametrize("forms", [("correct", "incorrect"), ("incorrect", "correct")])
def test_a_change_of_form_adds_no_jerk(rehab_model, data, person, name, forms):
    whole, _ = r.joined(r.repetitions(data, f"{name}_{forms[0]}", person, 5))
    edit = rehab_model.edit(whole, {"form": forms[1]})
    assert r.acceleration(edit).max() < 1.4 * r.acceleration(whole).max()


@pytest.mark.parametrize("seed", range(4))
def test_a_chain_of_edits_keeps_the_body(rehab_model, data, seed):
    random = np.random.default_rng(seed)
    name = ["deep_squat", "side_lunge", "hurdle_step", "shoulder_abduction"][seed]
    source = motion = r.clip(data, f"{name}_correct_03", "s05")
    steps = [{"form": form} for form in ("incorrect", "correct") * 10]
    if seed % 2:
        others = random.choice(rehab_model.attributes[0].values, 5)
        steps = [{"exercise": str(each)} for each in (*others, name)] + steps[:6]
    for targets in steps:
        motion = rehab_model.edit(motion, targets)
    for bone in ("LKNE LANK", "RKNE RANK", "RELB RWRA", "LASI RASI"):
        before, after = (r.distance(each, *bone.split())[0] for each in (source, motion))
        assert after == pytest.approx(before, abs=12), bone


@pytest.mark.parametrize("targets", [{"form": "correct"}, {"exercise": "side_lunge"}])
@pytest.mark.parametrize(
    ("spoil", "named", "most"),
    [
        (lambda m: mishaps.fallen(m, "LANK"), "LANK has fallen off", 8),
        (lambda m: mishaps.swapped(m, "LHEE RHEE"), "LHEE and RHEE are swapped", 0.01),
        (lambda m: mishaps.drifting(m, "RKNE", [0, 0, -180]), "RKNE drifts", 20),
    ],
    ids=["fallen", "swapped", "drifting"],
)
def test_a_marker_fault_does_not_spread(rehab_model, data, targets, spoil, named, most):
    sound = r.clip(data)
    edit = rehab_model.edit_and_report(spoil(sound), targets)
    assert any(note.startswith(named) for note in edit.notes)
    assert r.apart(rehab_model.edit(sound, targets).positions, edit.motion.positions) < most


def test_a_marker_that_is_wrong_throughout_stays_in_the_file(rehab_model, data):
    source = shifted(mishaps.fallen(r.clip(data), "LANK", 0, rolled=400), "RFIN", [0, 0, 110])
    edit = rehab_model.edit_and_report(source, {"exercise": "side_lunge"})
    assert sum("throughout, and is ignored" in note for note in edit.notes) == 2
    assert np.isfinite(edit.motion.positions).all()
    assert np.abs(r.track(edit.motion, "LANK") - r.track(source, "LANK")[0]).max() < 0.01
    assert r.distance(edit.motion, "RFIN", "RWRA").max() < 250


@pytest.mark.parametrize("side", "LR")
def test_a_hidden_leg_cannot_show_a_lunge(rehab_model, data, side):
    leg = " ".join(side + name for name in ("THI", "KNE", "TIB", "ANK", "HEE", "TOE"))
    lunge = mishaps.hidden(r.clip(data, "side_lunge_correct_03"), leg, (0.15, 0.84))
    with pytest.raises(modiffae.ModiffaeError, match=r"(knee|ankle) is hidden for (68|69|70)%"):
        rehab_model.edit(lunge, {"form": "incorrect"})
    arm_raise = mishaps.hidden(r.clip(data, "shoulder_abduction_correct_03"), leg, (0.3, 0.7))
    assert rehab_model.score(arm_raise)["exercise"] == "shoulder_abduction"


def test_info_names_a_marker_fault(cli, example, tmp_path):
    modiffae.write(mishaps.swapped(example, "LHEE RHEE"), tmp_path / "a.c3d")
    said = "LHEE and RHEE are swapped throughout, and are put back"
    assert said in cli("info", tmp_path / "a.c3d").out
    assert json.loads(cli("info", tmp_path / "a.c3d", "--json").out)[0]["marker_faults"] == [said]

"""Gaps, other people, extra points, events and provenance."""

from dataclasses import replace

import numpy as np
import pytest
import recordings as r

import modiffae
from modiffae.errors import SubjectNeeded

CORRECT, LUNGE = {"form": "correct"}, {"exercise": "side_lunge"}


def test_gaps_are_filled(packaged, example):
    positions = example.positions.copy()
    for name in ("LASI", "RKNE", "LTHI"):
        positions[30:55, example.names.index(name)] = np.nan
    edit = packaged.edit(replace(example, positions=positions), CORRECT)
    assert np.isfinite(edit.positions).all()
    assert r.apart(edit.positions, packaged.edit(example, CORRECT).positions) < 8


def test_absent_markers_change_little_and_stay_absent(packaged, example):
    edit = packaged.edit_and_report(r.without(example, "STRN LFIN RBHD"), CORRECT)
    expected = r.without(packaged.edit(example, CORRECT), "STRN LFIN RBHD")
    assert edit.motion.names == expected.names
    assert r.apart(edit.motion.positions, expected.positions) < 10


def test_joints_that_no_marker_shows_are_named(packaged, example):
    with pytest.raises(modiffae.ModiffaeError, match="left hip, right hip.*--mapping"):
        packaged.edit(r.without(example, f"{r.FEET} {r.PELVIS}"), CORRECT)


def test_the_other_person_is_untouched(packaged, example):
    other = r.prefixed(r.moved(example, 180, (700, 0, 0)), "Bob")
    both = r.with_points(
        r.prefixed(example, "Ann"), **{name: r.track(other, name) for name in other.names}
    )
    with pytest.raises(SubjectNeeded, match="Ann and Bob.*--subject"):
        packaged.edit(both, LUNGE)
    with pytest.raises(modiffae.ModiffaeError, match="no subject 'Cy'.*Ann, Bob"):
        packaged.edit(both, LUNGE, subject="Cy")
    edit = packaged.edit(both, LUNGE, subject="ann")
    np.testing.assert_allclose(edit.positions[:, 39:], other.positions, atol=1e-9)
    assert packaged.score(edit, subject="Ann")["exercise"] == "side_lunge"


def on_segment(motion, start, end, towards):
    first, second, third = r.tracks(motion, f"{start} {end} {towards}").swapaxes(0, 1)
    aside = np.cross(second - first, third - first)
    return (first + second) / 2 + 40 * aside / np.linalg.norm(aside, axis=1, keepdims=True)


@pytest.mark.parametrize("source", ["deep_squat_correct_03", "shoulder_abduction_correct_03"])
def test_extra_markers_follow_their_segment_and_props_stay(rehab_model, data, source):
    """In the second source, the legs are still."""
    clip = r.clip(data, source)
    segments = {"SHANK": "RANK RKNE RTOE", "FOOT": "RTOE RHEE RANK", "BACK": "C7 T10 CLAV"}
    extras = {name: on_segment(clip, *markers.split()) for name, markers in segments.items()}
    props = {"CHAIR": [1500, 900, 450], "MAT": r.track(clip, "RTOE")[0] * [1, 1, 0] + [90, 0, 5]}
    edit = rehab_model.edit(r.with_points(clip, **extras, **props), {"exercise": "hurdle_step"})
    for name, markers in segments.items():
        off = np.linalg.norm(r.track(edit, name) - on_segment(edit, *markers.split()), axis=1)
        assert off.max() < 30, name
    for name, place in props.items():
        np.testing.assert_allclose(r.track(edit, name) - place, 0, atol=1e-6, err_msg=name)


def test_forces_and_model_outputs_are_dropped_and_said(packaged, shared, tmp_path):
    source = modiffae.read(shared / "formats/c3d/vicon_nexus2_pig_model_outputs.c3d")
    assert source.analog and source.outputs
    edit = packaged.edit_and_report(source, CORRECT, force=True)
    modiffae.write(edit.motion, tmp_path / "edit.c3d")
    written = modiffae.read(tmp_path / "edit.c3d")
    assert written.names == [name for name in source.names if name not in source.outputs]
    assert not written.analog and not written.outputs
    assert f"dropped {len(source.analog)} analog" in edit.notes[0]
    assert f"dropped {len(source.outputs)} model outputs" in edit.notes[1]


def test_events_follow_the_new_timing(packaged, example):
    last = (example.frames - 1) / example.rate
    events = tuple(modiffae.Event("Foot Strike", last * share, "Left") for share in (0, 0.4, 1))
    edit = packaged.edit(replace(example, events=events), LUNGE)
    assert edit.frames != example.frames
    shares = [event.time * edit.rate / (edit.frames - 1) for event in edit.events]
    assert shares == pytest.approx([0, 0.4, 1])
    assert {(event.label, event.context) for event in edit.events} == {("Foot Strike", "Left")}


@pytest.mark.parametrize("suffix", [".c3d", ".trc"])
def test_a_written_edit_says_how_it_was_made_and_names_nobody(packaged, example, tmp_path, suffix):
    source = replace(r.prefixed(example, "Ann"), provenance="", source="Ann/squat.c3d")
    edit = packaged.edit(source, CORRECT, 1.2, subject="Ann", keep=["timing"])
    modiffae.write(edit, tmp_path / f"edit{suffix}")
    said = modiffae.read(tmp_path / f"edit{suffix}").provenance
    assert said.startswith("synthetic: edited by modiffae")
    assert said.endswith("form=correct, strength 1.2, keeping timing")
    assert "Ann" not in said


def test_a_second_edit_adds_to_the_history(packaged, example):
    said = packaged.edit(example, CORRECT).provenance
    assert said.index("generated") < said.index("edited")

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from modiffae import formats
from modiffae.body.timing import sample_at
from modiffae.data.labels import read_labels
from modiffae.preparation import Settings, prepare
from modiffae.preparation.resampling import frames_at, low_pass
from modiffae.training.corpus import find_own_body, survey

OTHER = {"Left": "Right", "Right": "Left"}


def tracks(path):
    clip = formats.read(path)
    return dict(zip(clip.names, clip.positions.swapaxes(0, 1), strict=True))


def distances(positions):
    return np.linalg.norm(positions[:, :, None] - positions[:, None], axis=-1)


@pytest.mark.parametrize("rate", [50, 59.94, 120, 250])
@pytest.mark.parametrize(("hertz", "gain"), [(1, 1), (7, 1), (13, 0), (24, 0)])
def test_slow_waves_pass_without_delay_and_fast_ones_leave_no_alias(rate, hertz, gain):
    wave = np.sin(2 * np.pi * hertz * np.arange(round(4 * rate)) / rate)[:, None]
    frames = frames_at(len(wave), rate, 25)
    result = sample_at(low_pass(wave, rate, 25), frames)[:, 0]
    expected = gain * np.sin(2 * np.pi * hertz * np.arange(len(frames)) / 25)
    assert np.abs(result - expected)[10:-10].max() < 0.015


def test_clips_start_at_the_origin_facing_minus_y_with_centred_markers(faulty):
    for row in faulty.outcome.rows:
        clip, at = formats.read(row.path), tracks(row.path)
        assert (clip.rate, len(clip.names)) == (25, 39)
        assert np.abs(at["STRN"][0, :2]).max() < 1e-3
        ahead = (at["LASI"] + at["RASI"] - at["LPSI"] - at["RPSI"])[0, :2]
        assert -ahead[1] > 0.95 * np.linalg.norm(ahead)
        assert at["LASI"][0, 0] > at["RASI"][0, 0]
        np.testing.assert_allclose(at["LUPA"], (at["LSHO"] + at["LELB"]) / 2, atol=1e-3)


def test_sizes_heights_and_units_are_kept(faulty):
    source, clean = tracks(faulty.path / "sound.c3d"), tracks(faulty.clean / "sound.c3d")
    names = ["LFHD", "RFIN", "LTOE", "RKNE"]
    before, after = (np.stack([each[name] for name in names], 1) for each in (source, clean))
    assert np.abs(distances(before[::2]) - distances(after)).max() < 2
    assert np.abs(before[::2, :, 2] - after[..., 2]).max() < 2
    assert formats.read(faulty.clean / "y_up.c3d").units == "m"
    in_metres = tracks(faulty.clean / "y_up.c3d")["RFIN"]
    np.testing.assert_allclose(1000 * (in_metres - [0, 0, 2]), clean["RFIN"], atol=0.5)


def test_gaps_stay_gaps_and_do_not_spread(faulty):
    knee = tracks(faulty.clean / "gappy.c3d")["LKNE"]
    assert np.flatnonzero(np.isnan(knee[:, 0])).tolist() == list(range(10, 20))


def test_training_reads_the_result(faulty):
    table = read_labels(faulty.clean)
    assert [row.file for row in table.rows] == [row.file for row in faulty.outcome.rows]
    assert find_own_body(survey(table.rows, None)).symmetric


def test_another_rate(folder):
    clip = formats.read(folder.fill("deep_squat", ["s01"]).prepare(Settings(30)).rows[0].path)
    source = folder.clip("s01/deep_squat_correct_02")
    assert clip.rate == 30
    assert clip.seconds == pytest.approx(source.seconds, abs=1 / 30)


def test_an_asymmetric_marker_set_is_not_mirrored_and_says_so(folder):
    def unknown(motion):
        return replace(motion, names=[f"{name}_m" for name in motion.names])

    outcome = folder.fill("shoulder_abduction", ("s01", "s05", "s07"), change=unknown).prepare()
    assert len(outcome.rows) == 6
    assert not any(each.mirror for each in outcome.decisions)
    assert "no partner" in " ".join(outcome.notes)
    assert "No markers were centred" in " ".join(outcome.notes)


def test_of_two_people_the_performer_is_taken(folder):
    one = folder.clip("s01/deep_squat_correct_02")
    names = [f"{person}:{name}" for person in ("Ann", "Bo") for name in one.names]
    both = replace(one, names=names, positions=np.hstack([one.positions, 0.5 * one.positions]))
    folder.add("bo.c3d", both, "deep_squat", "bo")
    folder.add("cy.c3d", both, "deep_squat", "cy")
    folder.prepare()
    assert tracks(folder.clean / "bo.c3d")["C7"][0, 2] < 1000
    assert "Ann and Bo" in folder.decided["cy.c3d"].reasons[0]


def test_a_skeleton_stays_a_skeleton_and_is_mirrored_without_a_side_label(data, tmp_path):
    kicks = tmp_path / "data"
    kicks.mkdir()
    paths = sorted((data / "karate" / "k1").glob("mae_geri_*_0[123].bvh"))
    for path in paths:
        shutil.copy(path, kicks)
    lines = [f"{path.name},k1,train,kick" for path in paths]
    (kicks / "labels.csv").write_text("\n".join(["file,performer,split,kind", *lines]))
    outcome = prepare(kicks, tmp_path / "clean")
    assert [each.mirror for each in outcome.decisions] == [True] * 3 + [False] * 3
    assert "skeleton" in outcome.notes[0]
    prepare(kicks, tmp_path / "plain", Settings(mirror=False))
    for row, decision in zip(outcome.rows, outcome.decisions, strict=True):
        source, clip = formats.read(decision.row.path), formats.read(row.path)
        assert (clip.rig.joints, clip.rate) == (source.rig.joints, 25)
        at = tracks(row.path)
        assert np.ptp(at["RightFoot"][:, 1]) > 2 * np.ptp(at["LeftFoot"][:, 1])
        assert at["LeftThigh"][0, 0] > at["RightThigh"][0, 0]
        plain = formats.read(tmp_path / "plain" / row.file).positions
        assert np.abs(distances(source.positions[::4]) - distances(plain)).mean() < 1  # cm
        if decision.mirror:
            twins = [re.sub("Left|Right", lambda side: OTHER[side[0]], name) for name in at]
            reflected = np.stack([at[name] for name in twins], 1) * [-1, 1, 1]
            np.testing.assert_allclose(reflected, plain, atol=0.05)  # cm

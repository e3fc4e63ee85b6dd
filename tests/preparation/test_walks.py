"""A folder of walks is cut by its strides."""

from dataclasses import replace

import generated
import numpy as np
import pytest

from modiffae import formats
from modiffae.body.human.binding import bind_human
from modiffae.data.labels import read_labels
from modiffae.features.gait import gait_of
from modiffae.features.route import facing
from modiffae.preparation import Settings, prepare
from modiffae.training.corpus import find_human, shows_walks, strides_in, survey

ANN = generated.person("ann")
SETTINGS = Settings(cut_over=7)


def recorded(take):
    return take.truth.marked(generated.MARKER_SETS["Plug-in Gait"](take))


def walk(gait="normal", who=ANN, **options):
    return recorded(generated.walk(who, gait, rate=50.0, **options))


def write_folder(folder, motions):
    suffix = ".bvh" if next(iter(motions.values())).rig else ".c3d"
    for name, motion in motions.items():
        formats.write(motion, folder / f"{name}{suffix}")
    rows = [f"{name}{suffix},ann,train,{'limp' if 'limp' in name else 'even'}" for name in motions]
    (folder / "labels.csv").write_text("\n".join(["file,performer,split,gait", *rows]) + "\n")
    return folder


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    unseen, posed = walk(strides=9), walk(strides=1.7, phase=0.2)
    unseen.positions[: unseen.frames // 2] = np.nan
    arms = [at for at, name in enumerate(posed.names) if name[1:] in ("WRA", "WRB", "FIN", "ELB")]
    posed.positions[0, arms, 2] += 400
    motions = {
        "return": recorded(generated.walk_and_return(ANN, rate=50.0)),
        "treadmill": walk(seconds=20, treadmill=True),
        "trial": walk(strides=1.5, phase=0.3),
        "unseen": unseen,
        "posed": posed,
        "left_limp": walk("limp", side="left"),
        "right_limp": walk("limp", side="right"),
        "stooped": walk("stooped", speed=1.1),
        "run": walk("run"),
        "squat": generated.MARKER_SETS["Plug-in Gait"](generated.perform(ANN, "deep_squat")),
    }
    return write_folder(tmp_path_factory.mktemp("walks") / "data", motions)


@pytest.fixture(scope="module")
def outcome(source):
    return prepare(source, source.with_name("clean"), SETTINGS)


@pytest.fixture(scope="module")
def human(outcome):
    return find_human(survey(outcome.rows[:3], None))


def decisions(outcome, name):
    return [each for each in outcome.decisions if each.row.path.stem == name]


def clips(outcome, name):
    return [formats.read(row.path) for row in outcome.rows if row.file.startswith(name)]


def gait(human, motion):
    return gait_of(human, strides_in(human, motion, whole=True), np.ones(1))


def test_training_takes_every_clip_as_a_walk(outcome, human):
    sample = survey(read_labels(outcome.table.parent).rows, None)
    assert len(sample) == len(outcome.rows) and shows_walks(human, sample)
    assert all(strides_in(human, motion) for _, motion in sample)


def test_standing_and_turning_are_left_out(outcome):
    there, back = clips(outcome, "return")
    for clip in (there, back):
        points = bind_human(clip).points
        speed = np.linalg.norm(np.diff(points[:, 0], axis=0), axis=1) * clip.rate
        assert speed.min() > 0.4 * np.median(speed)
        assert np.ptp(np.unwrap(np.angle(facing(points)))) < np.radians(20)


def test_a_long_bout_is_cut_into_pieces_of_whole_strides(source, outcome, human):
    pieces = decisions(outcome, "treadmill")
    assert [each.stop for each in pieces[:-1]] == [each.first for each in pieces[1:]]
    seconds = np.array([each.stop - each.first for each in pieces]) / 50
    strides = seconds * gait(human, formats.read(source / "treadmill.c3d")).cadence / 120
    assert len(pieces) == 3 and seconds.max() <= SETTINGS.cut_over
    assert strides == pytest.approx(strides.round(), abs=0.1)


def test_a_laboratory_trial_stays_whole(source, outcome, human):
    [decision], [clip] = decisions(outcome, "trial"), clips(outcome, "trial")
    original = formats.read(source / "trial.c3d")
    assert (decision.first, decision.stop, decision.reasons) == (0, original.frames, ())
    assert gait(human, clip).speed == pytest.approx(gait(human, original).speed, rel=0.01)


def test_a_posed_first_frame_and_frames_out_of_view_are_left_out(outcome):
    [posed], [unseen] = decisions(outcome, "posed"), clips(outcome, "unseen")
    assert posed.keep and posed.first == 1
    assert np.isfinite(unseen.positions).all()


def test_gait_events_stay_with_their_clips(source, outcome):
    events = formats.read(source / "return.c3d").events
    for decision, clip in zip(decisions(outcome, "return"), clips(outcome, "return"), strict=True):
        own = [each for each in events if decision.first <= round(50 * each.time) < decision.stop]
        assert len(own) >= 12
        assert [replace(each, time=0) for each in clip.events] == [
            replace(each, time=0, subject="") for each in own
        ]
        times = [each.time + decision.first / 50 for each in clip.events]
        assert times == pytest.approx([each.time for each in own], abs=0.011)


def test_a_recording_without_a_stride_is_reported_and_left_out(outcome):
    assert [each.row.file for each in outcome.decisions if not each.keep] == ["squat.c3d"]
    assert "Dropped: 1 no stride." in outcome.summary()
    assert "Dropped: squat.c3d" in outcome.report.read_text(encoding="utf-8")


def test_only_odd_gaits_are_flagged(outcome):
    flagged = {
        (each.row.path.stem, reason.partition(":")[0])
        for each in outcome.decisions
        for reason in each.reasons
        if each.keep and not reason.startswith(("cut", "markers"))
    }
    assert flagged == {("run", "fast"), ("run", "odd stride"), ("stooped", "odd stride")}


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_limp_keeps_its_side(outcome, human, side):
    left, right = gait(human, *clips(outcome, f"{side}_limp")).stance_share
    assert (left < right) == (side == "left")


def test_decisions_are_replayed_and_mirrored_events_change_sides(tmp_path):
    source = write_folder(tmp_path / "data", {"limp": walk("limp"), "even": walk(strides=4.4)})
    first = prepare(source, tmp_path / "clean")
    [before] = clips(first, "limp")
    table = "file,action,mirror,first frame,last frame\n{},keep,yes,{},{}\neven.c3d,keep,no,1,25\n"
    [limp] = decisions(first, "limp")
    (tmp_path / "own.csv").write_text(table.format("limp.c3d", limp.first + 1, limp.stop))
    again = prepare(source, tmp_path / "clean", decisions=tmp_path / "own.csv")
    [after] = clips(again, "limp")
    other = {"Left": "Right", "Right": "Left"}
    assert [each.context for each in after.events] == [other[e.context] for e in before.events]
    assert "no whole stride" in decisions(again, "even")[0].reasons[0]
    assert not (tmp_path / "clean" / "even.c3d").exists()


def test_without_cutting_a_skeleton_keeps_all_its_steps(tmp_path):
    take = generated.walk_and_return(ANN, rate=30.0)
    source = write_folder(tmp_path / "data", {"return": generated.RIGS["CMU BVH"](take)})
    [decision] = prepare(source, tmp_path / "clean", Settings(cut=False)).decisions
    assert decision.keep and 30 < decision.first < 90 < take.frames - 90 < decision.stop

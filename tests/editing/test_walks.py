"""Edits of walks and runs, by generated people whose steps are known."""

from dataclasses import replace
from itertools import product

import generated as g
import numpy as np
import pytest

import modiffae
from modiffae.body.human.anatomy import FEET, INDEX
from modiffae.body.human.binding import bind_human
from modiffae.errors import ModiffaeError, UnfamiliarMotion
from modiffae.training.run import Settings, train

ANN = g.person("ann")
SIZES = {"components": 48, "width": 96, "latent": 24, "blocks": 1, "batch": 64}
markers = g.MARKER_SETS["Plug-in Gait"]


@pytest.fixture(scope="module")
def walking():
    return modiffae.load("walking")


@pytest.fixture(scope="module")
def gaits(tmp_path_factory):
    """A model of five gaits, from four people, of whom one limps on the left."""
    folder = tmp_path_factory.mktemp("gaits")
    g.write_walks(folder)
    lines = []
    for name in ("w1", "w2", "w4", "w5"):
        for speed in (2.6, 3.0):
            take = g.walk(g.person(name), "run", speed, rate=50.0)
            modiffae.write(markers(take), folder / f"{name}/run_{speed}.c3d")
            lines.append(f"{name}/run_{speed}.c3d,{name},train,run\n")
    with (folder / "labels.csv").open("a") as table:
        table.writelines(lines)
    train(folder, folder / "model", Settings(steps=600, sizes=SIZES))
    return modiffae.load(folder / "model")


def walk(*arguments, system="Plug-in Gait", **options):
    return g.SYSTEMS[system](g.walk(ANN, *arguments, **{"rate": 50.0} | options))


def joints(motion, like=None):
    """(frames, points, 3) in real metres, in the room of the motion that it is `like`."""
    own, room = (bind_human(each, mending=False) for each in (motion, like or motion))
    points = room.world.apply(own.world.inverse(own.points))
    return points * (ANN_LEG / 0.82)


_STANDING = g.walk(ANN).joints
ANN_LEG = sum(
    np.linalg.norm(_STANDING[f"left {top}"][0] - _STANDING[f"left {end}"][0])
    for top, end in (("hip", "knee"), ("knee", "ankle"))
)


def route(motion, like=None):
    return joints(motion, like)[:, 0, :2]


def speed(motion):
    path = route(motion)
    return np.linalg.norm(path[-1] - path[0]) * motion.rate / (len(path) - 1)


def apart(first, second):
    """Metres that one path strays from the other."""
    distances = np.linalg.norm(first[:, None] - second, axis=-1)
    return max(distances.min(0).max(), distances.min(1).max())


def foot_speeds(motion):
    """(frames - 1, 2) of each foot's slowest point."""
    feet = joints(motion)[:, list(FEET), :2].reshape(motion.frames, 2, 3, 2)
    return np.linalg.norm(np.diff(feet, axis=0), axis=-1).min(-1) * motion.rate


def skating(motion, share=0.4):
    return np.quantile(foot_speeds(motion), share, axis=0).max()


def steps(motion):
    """How often the ankles pass each other."""
    points = joints(motion)
    left = points[:, INDEX["left hip"]] - points[:, INDEX["right hip"]]
    lead = np.cross(points[:, INDEX["left ankle"]] - points[:, INDEX["right ankle"]], left)[:, 2]
    return np.count_nonzero(np.diff(np.sign(lead[np.abs(lead) > 0.01])))


def elbow_bend(motion):
    """Radians, on average."""
    arm = joints(motion)[:, [INDEX[f"left {name}"] for name in ("shoulder", "elbow", "wrist")]]
    upper, lower = np.diff(arm, axis=1).swapaxes(0, 1)
    return np.arctan2(np.linalg.norm(np.cross(upper, lower), axis=1), (upper * lower).sum(1)).mean()


def jerk(motion):
    return np.linalg.norm(np.diff(joints(motion), 2, axis=0), axis=-1).max() * motion.rate**2


@pytest.mark.parametrize("gait", ["normal", "limp", "run"])
@pytest.mark.parametrize("system", ["Plug-in Gait", "Mixamo"])
def test_scores_are_the_true_gait_measures(gaits, gait, system):
    take = g.walk(ANN, gait, strides=6, heading=70, rate=100.0)
    score, truth = gaits.score(g.SYSTEMS[system](take)), take.truth
    assert score["gait"] == gait and len(score.repetitions) in (6, 7)
    assert score.gait.speed == pytest.approx(truth.speed, rel=0.02)
    assert score.gait.cadence == pytest.approx(truth.cadence, rel=0.02)
    assert score.gait.stride_length == pytest.approx(truth.left.stride_length, rel=0.02)
    assert score.gait.step_width == pytest.approx(truth.left.step_width, abs=0.03)
    sides = truth.left, truth.right
    assert score.gait.step_length == pytest.approx([one.step_length for one in sides], abs=0.04)
    assert score.gait.stance_share == pytest.approx([one.stance_share for one in sides], abs=0.05)


@pytest.mark.parametrize("system", g.SYSTEMS)
def test_the_speed_asked_is_the_speed_of_the_result(walking, system):
    source = walk(speed=1.05, strides=5, system=system)
    edit = walking.edit_and_report(source, {"speed": 1.6})
    # A rig states no unit, so its speeds are those of its guessed size.
    scale = edit.before["speed"] / 1.05 if source.rig else 1
    # MediaPipe holds the hips at the origin, so only the legs show a speed.
    measured = walking.score(edit.motion)["speed"] if system == "MediaPipe" else speed(edit.motion)
    assert scale * measured == pytest.approx(1.6, rel=0.03)
    assert edit.reached and edit.possible and edit.motion.names == source.names
    assert edit.after.gait.cadence / edit.before.gait.cadence == pytest.approx(1.25, abs=0.07)
    assert steps(edit.motion) < steps(source) or system == "MediaPipe"


@pytest.mark.parametrize("seed", range(8))
def test_any_route_is_kept_with_planted_feet(walking, seed):
    random = np.random.default_rng(seed)
    source = walk(
        speed=random.uniform(0.8, 1.5),
        strides=random.uniform(3, 9),
        phase=random.random(),
        heading=random.uniform(-180, 180),
        radius=random.choice([-1, 1]) * random.uniform(1.5, 6),
        rate=random.choice([30.0, 60.0, 100.0]),
    )
    edited = walking.edit(source, {"speed": round(random.uniform(0.8, 1.8), 2)})
    before, after = route(source), route(edited, source)
    assert (
        np.abs(after - before[np.linspace(0, len(before) - 1, len(after)).astype(int)])[
            [0, -1]
        ].max()
        < 0.02
    )
    assert apart(before, after) < 0.1
    assert skating(edited) < 0.03


@pytest.mark.parametrize("phase", [0, 0.15, 0.3, 0.45, 0.7])
@pytest.mark.parametrize("wanted", [0.8, 1.9])
def test_a_stride_and_a_half_is_enough(walking, phase, wanted):
    edit = walking.edit_and_report(walk(speed=1.1, strides=1.5, phase=phase), {"speed": wanted})
    assert edit.reached and speed(edit.motion) == pytest.approx(wanted, rel=0.03)


def test_less_than_a_stride_is_refused(walking):
    with pytest.raises(UnfamiliarMotion, match="no whole stride"):
        walking.edit(walk(strides=0.7), {"speed": 1.5})


def test_keeping_the_steps_or_the_timing_lets_the_route_give(walking):
    source = walk(speed=1.0, strides=6, phase=0.1)
    same_steps, same_time, both = (
        walking.edit_and_report(source, {"speed": 1.5}, keep=keep)
        for keep in (["steps"], ["timing"], ["steps,timing"])
    )
    assert steps(same_steps.motion) == steps(source) and same_steps.motion.frames < source.frames
    assert same_time.motion.frames == source.frames and steps(same_time.motion) > steps(source)
    assert (steps(both.motion), both.motion.frames) == (steps(source), source.frames)
    for edit in (same_steps, same_time, both):
        path = route(edit.motion, source)
        assert speed(edit.motion) == pytest.approx(1.5, rel=0.03)
        assert np.abs(path[0] - route(source)[0]).max() < 0.02 and skating(edit.motion) < 0.03
        length = np.linalg.norm(path[-1] - path[0])
        [said] = [note.split("route is ")[1] for note in edit.notes if "ends elsewhere" in note]
        assert float(said.split()[0]) == pytest.approx(length, abs=0.15)


def test_kept_parts_stay_in_step(gaits):
    source = walk(strides=5)
    arms, legs = (
        gaits.edit(source, {"gait": "marching"}, keep=[part]) for part in ("arms", "legs")
    )
    assert elbow_bend(arms) == pytest.approx(elbow_bend(source), abs=0.02)
    assert elbow_bend(legs) > elbow_bend(source) + 0.1
    assert apart(route(source), route(arms, source)) < 0.1
    assert np.abs(joints(legs, source) - joints(source))[:, list(FEET)].max() < 0.003


@pytest.mark.parametrize(
    "targets", [{"speed": 1.6}, {"speed": 0.8}, {"gait": "stooped"}, {"gait": "run"}]
)
def test_standing_and_turning_on_the_spot_are_blended_into(walking, gaits, targets):
    source = markers(g.walk_and_return(ANN, speed=1.1, metres=9, rate=50.0))
    edit = (walking if "speed" in targets else gaits).edit_and_report(source, targets)
    assert edit.reached and len(edit.left_alone) == 3
    for frames in (slice(60), slice(-60, None)):
        assert np.array_equal(edit.motion.positions[frames], source.positions[frames])
    assert apart(route(source), route(edit.motion, source)) < 0.12
    assert skating(edit.motion, 0.25) < 0.04
    steady = (walking if "speed" in targets else gaits).edit(walk(speed=1.1, strides=6), targets)
    assert jerk(edit.motion) < 1.5 * max(jerk(steady), jerk(source))
    if "speed" in targets:
        assert edit.after["speed"] == pytest.approx(targets["speed"], rel=0.03)


def test_what_follows_a_longer_route_moves_with_it(walking):
    source = markers(g.walk_and_return(ANN, speed=1.1, rate=50.0))
    edited = walking.edit(source, {"speed": 1.5}, keep=["timing"])
    assert edited.frames == source.frames and jerk(edited) < 3 * jerk(source)
    assert np.ptp(route(edited), axis=0).max() > 1.15 * np.ptp(route(source), axis=0).max()


def test_only_a_chosen_stretch_changes(walking):
    source = walk(speed=1.0, seconds=14)
    edited = walking.edit(source, {"speed": 1.5}, start=4, end=11)
    assert np.array_equal(edited.positions[:200], source.positions[:200])
    assert np.array_equal(edited.positions[-145:], source.positions[-145:])
    assert edited.seconds < source.seconds - 1 and skating(edited) < 0.03


@pytest.mark.parametrize("system", ["Plug-in Gait", "Mixamo"])
def test_a_treadmill_walk_stays_in_place_on_an_even_belt(walking, system):
    source = walk(speed=1.0, seconds=12, treadmill=True, heading=30, system=system)
    edit = walking.edit_and_report(source, {"speed": 1.5})
    assert edit.motion.frames == source.frames and steps(edit.motion) > steps(source)
    assert np.abs(route(edit.motion, source) - route(source)).max() < 0.08
    feet = joints(edit.motion)[:, [INDEX["left toe"], INDEX["right toe"]], :2]
    back = -(np.diff(feet, axis=0) @ np.linalg.svd(np.diff(feet[:, 0], axis=0))[2][0]) * source.rate
    back *= np.sign(np.median(back))
    belt = 1.5 / edit.before["speed"]
    assert np.quantile(back, [0.6, 0.9]) == pytest.approx([belt, belt], rel=0.05)


@pytest.mark.parametrize("treadmill", [True, False])
@pytest.mark.parametrize("strides", [1, 2, 6])
@pytest.mark.parametrize("repeats_its_first", [False, True])
def test_a_loop_still_loops(gaits, treadmill, strides, repeats_its_first):
    source = walk(
        strides=strides, loop=True, treadmill=treadmill, phase=0.2, system="Mixamo", rate=30.0
    )
    if repeats_its_first:
        values = source.rig.values
        last = values[0] + np.pad(
            (values[-1] - values[0])[:3] * (not treadmill), (0, len(values[0]) - 3)
        ) * len(values) / (len(values) - 1) * (np.arange(len(values[0])) != 1)
        rig = replace(source.rig, values=np.vstack([values, last]))
        source = replace(source, rig=rig, positions=rig.world_pose()[0])
    edit = gaits.edit_and_report(source, {"gait": "marching"})
    pose = joints(edit.motion)
    pose = (pose - pose[:, :1] * [1, 1, 0] * (not treadmill))[: len(pose) - repeats_its_first]
    bends = np.linalg.norm(np.diff(np.concatenate([pose, pose[:2]]), 2, axis=0), axis=-1).mean(1)
    assert edit.after["gait"] == "marching" and bends[-2:].max() < 1.2 * bends[:-2].max()


def test_stride_to_stride_variation_survives(walking, gaits):
    def variation(motion):
        """Of the stride time, in seconds."""
        heights = joints(motion)[:, INDEX["left heel"], 2]
        level = heights.max() / 2
        rising = np.flatnonzero((heights[:-1] < level) & (heights[1:] >= level))
        times = rising + (level - heights[rising]) / np.diff(heights)[rising]
        return np.diff(times).std() / np.diff(times).mean()

    even, uneven = (walk(speed=1.1, strides=24, variation=each) for each in (0, 0.04))
    for model, targets in ((walking, {"speed": 1.5}), (gaits, {"gait": "stooped"})):
        assert variation(model.edit(uneven, targets)) > 0.3 * variation(uneven)
        assert variation(model.edit(even, targets)) < 0.1 * variation(uneven)


def lame_side(model, motion):
    left, right = model.score(motion).gait.stance_share
    return None if abs(left - right) < 0.025 else "left" if left < right else "right"


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_limp_keeps_its_side_and_can_be_taken_away(walking, gaits, side):
    limp = walk("limp", 0.9, side=side, strides=5)
    assert gaits.score(limp)["gait"] == "limp" and lame_side(gaits, limp) == side
    assert lame_side(gaits, walking.edit(limp, {"speed": 1.2})) == side
    assert lame_side(gaits, gaits.edit(limp, {"gait": "limp"}, force=True)) == side
    assert lame_side(gaits, gaits.edit(limp, {"gait": "normal"})) is None
    assert lame_side(gaits, gaits.edit(walk(strides=5), {"gait": "limp", "side": side})) == side


def test_a_limp_that_comes_and_goes_is_edited_where_it_is(gaits):
    source = walk("limp", seconds=24, between=(8, 16))
    edit = gaits.edit_and_report(source, {"gait": "normal"})
    limping = [one for one in edit.before.repetitions if one.values["gait"] == "limp"]
    assert (limping[0].start, limping[-1].end) == pytest.approx((8, 16), abs=1.5)
    assert {one.values["gait"] for one in gaits.score(edit.motion).repetitions} == {"normal"}
    assert skating(edit.motion) < 0.03


@pytest.mark.parametrize("radius", [None, 3.0])
def test_a_run_has_flight_and_planted_feet(gaits, radius):
    source = walk(strides=9, radius=radius, rate=100.0)
    run = gaits.edit(source, {"gait": "run"})
    assert 0.1 < (foot_speeds(run).min(1) > 1).mean() < 0.5 and skating(run, 0.2) < 0.06
    assert apart(route(source), route(run, source)) < 0.1
    assert (foot_speeds(gaits.edit(run, {"gait": "normal"})).min(1) < 0.2).all()


def test_gait_events_follow_the_new_steps(walking):
    take = g.walk(ANN, speed=1.0, strides=8, phase=0.2, rate=100.0)
    source = take.truth.marked(markers(take))
    source = replace(source, events=(*source.events, modiffae.Event("Turn on", source.seconds / 2)))
    edited = walking.edit(source, {"speed": 1.7})
    [other] = [one for one in edited.events if one.label == "Turn on"]
    assert other.time == pytest.approx(edited.seconds / 2, abs=0.1)
    for at, side in enumerate(("Left", "Right")):
        landing = np.flatnonzero(np.diff((foot_speeds(edited)[:, at] < 0.5).astype(int)) > 0) + 1
        strikes = [
            one.time for one in edited.events if (one.label, one.context) == ("Foot Strike", side)
        ]
        assert strikes == pytest.approx(landing / edited.rate, abs=0.04)
        assert len(strikes) < 8


def test_a_ramp_is_climbed_with_the_feet_on_it(walking):
    level = walk(speed=1.0, strides=8)
    along = np.linalg.svd(np.diff(level.positions[[0, -1]].mean(1), axis=0))[2][0]
    ramp = replace(
        level, positions=level.positions + 0.08 * (level.positions @ along)[..., None] * [0, 0, 1]
    )
    edited = walking.edit(ramp, {"speed": 1.5}).positions
    flat = replace(level, positions=edited - 0.08 * (edited @ along)[..., None] * [0, 0, 1])
    lowest = joints(flat, level)[:, list(FEET), 2].min(1)
    assert np.abs(lowest).max() < 0.025


def test_a_rigs_toes_stay_out_of_the_floor(gaits, shared):
    def lowest_tip(motion):
        (places, turns), rig = motion.rig.world_pose(), motion.rig
        toes = [at for at, joint in enumerate(rig.joints) if "Toe" in joint.name and joint.end_site]
        return min(
            (places[:, at] + turns[:, at] @ rig.joints[at].end_site)[:, 1].min() for at in toes
        )

    source = modiffae.read(shared / "walks" / "sfu_0007.bvh")
    for gait in ("run", "marching", "stooped"):
        sunk = lowest_tip(source) - lowest_tip(gaits.edit(source, {"gait": gait}))
        assert sunk * bind_human(source).world.scale < 0.01


@pytest.mark.parametrize("wanted", [0.8, 1.7])
@pytest.mark.parametrize(
    "name",
    [
        "formats/c3d/codamotion_gait_wands.c3d",
        "formats/c3d/motion_analysis_mips_int16.c3d",
        "formats/c3d/vicon_lower_body_events_dec_int16.c3d",
        "formats/trc/motion_analysis_gait_blank_cells.trc",
        "formats/trc/opensim_walk_padded_header.trc",
        "formats/bvh/cmu_12_01_walk_mixed_line_ends.bvh",
        "walks/opencap.trc",
        "walks/xia_neutral_01_000.bvh",
    ],
)
def test_other_laboratories_walks_get_the_speed_asked(walking, shared, name, wanted):
    edited = walking.edit(modiffae.read(shared / name), {"speed": wanted})
    assert walking.score(edited)["speed"] == pytest.approx(wanted, rel=0.03)


def test_a_faint_edit_changes_little(walking, gaits):
    source = walk(strides=4.4)
    assert walking.edit(source, {"speed": 1.6}, 0) is source
    for model, targets in ((walking, {"speed": 1.6}), (gaits, {"gait": "stooped"})):
        faint = model.edit(source, targets, 0.002)
        assert np.abs(faint.positions - source.positions).max() < 5


def test_a_speed_beyond_training_is_said_to_be(walking):
    notes = [walking.edit_and_report(walk(), {"speed": each}).notes for each in (1.5, 2.1, 0.6)]
    assert [any("seen in training" in note for note in own) for own in notes] == [False, True, True]
    with pytest.raises(ModiffaeError, match="too far outside"):
        walking.edit(walk(), {"speed": 3})


def test_a_pair_of_labels_that_no_clip_has_is_a_guess(tmp_path):
    lines = ["file,performer,posture,pace"]
    kinds = ("normal", "upright,walk"), ("stooped", "stooped,walk"), ("run", "upright,run")
    for name, (gait, labels) in product(("w1", "w2", "w3"), kinds):
        take = g.walk(g.person(name), gait, rate=50.0)
        modiffae.write(markers(take), tmp_path / f"{name}{gait}.c3d")
        lines.append(f"{name}{gait}.c3d,{name},{labels}")
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    train(tmp_path, tmp_path / "model", Settings(steps=200, sizes=SIZES, use_all=True))
    source = walk("run", strides=6)
    edit = modiffae.load(tmp_path / "model").edit_and_report(source, {"posture": "stooped"})
    neck = [joints(each)[:, INDEX["neck"], 2].mean() for each in (source, edit.motion)]
    assert neck[1] < neck[0] - 0.03 and edit.possible
    assert max(edit.after.gait.stance_share) < 0.5  # it still has flight
    assert any("posture=stooped with pace=run" in note for note in edit.notes)


def test_each_model_refuses_what_it_does_not_know(walking, packaged):
    with pytest.raises(UnfamiliarMotion, match="knows only walks"):
        walking.edit(walk("run"), {"speed": 1.5})
    with pytest.raises(UnfamiliarMotion, match="it is a walk or run"):
        packaged.edit(walk(), {"form": "correct"})


@pytest.mark.parametrize("exercise", g.EXERCISES)
def test_no_exercise_is_taken_for_a_walk(walking, exercise):
    score = walking.score(markers(g.perform_set(ANN, exercise)))
    assert not score.familiar and not score.repetitions and score.gait is None


def test_commands_choose_the_packaged_model(cli, tmp_path, example):
    modiffae.write(walk(speed=1.1), tmp_path / "walk.c3d")
    modiffae.write(example, tmp_path / "squat.c3d")
    scored = cli("score", tmp_path / "walk.c3d", tmp_path / "squat.c3d")
    assert "speed=1.1" in scored.out and "steps/min" in scored.out and "deep_squat" in scored.out
    edited = cli("edit", tmp_path / "walk.c3d", "--set", "speed=1.6", "-o", tmp_path / "fast.c3d")
    assert edited.code == 0 and "cadence: " in edited.out and "left stance share: " in edited.out
    assert speed(modiffae.read(tmp_path / "fast.c3d")) == pytest.approx(1.6, rel=0.03)
    unknown = cli("edit", tmp_path / "walk.c3d", "--set", "style=old", "-o", tmp_path / "old.c3d")
    assert unknown.code and "speed (walking)" in unknown.err

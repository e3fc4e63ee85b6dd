"""Edits like an example, across bodies and systems, with no model of the movement."""

from dataclasses import replace

import generated as g
import numpy as np
import pytest

import modiffae
from modiffae.body.human.anatomy import INDEX
from modiffae.body.human.binding import bind_human
from modiffae.body.timing import sample_at
from modiffae.errors import DifferentMovements, ModiffaeError
from modiffae.features.alignment import align
from modiffae.segments.performance import find_performance

ANN, BEN, CAT = map(g.person, ("ann", "ben", "cat"))
markers = g.MARKER_SETS["Plug-in Gait"]


def joints(motion, *names):
    points = bind_human(motion).points
    return points[:, [INDEX[name] for name in names]].swapaxes(0, 1) if names else points


def depth(motion):
    return np.ptp(joints(motion, "pelvis")[0, :, 2])


def lean(motion):
    """Degrees forwards of a walker's trunk, on average."""
    pelvis, neck = joints(motion, "pelvis", "neck")
    trunk, ahead = neck - pelvis, pelvis[-1] - pelvis[0]
    return np.degrees(np.arctan2(trunk @ ahead / np.linalg.norm(ahead), trunk[:, 2])).mean()


def lift(motion, side):
    return np.ptp(joints(motion, f"{side} ankle")[0, :, 2])


def performance(model, motion):
    binding = bind_human(motion)
    return find_performance(model.trained.body, binding, binding.in_view)


def walk(who, *arguments, system="Plug-in Gait", **options):
    return g.SYSTEMS[system](g.walk(who, *arguments, **{"rate": 50.0} | options))


@pytest.fixture(scope="module")
def poor():
    return markers(g.perform(ANN, "deep_squat", "incorrect"))


@pytest.fixture(scope="module")
def good():
    return markers(g.perform(BEN, "deep_squat", "correct"))


@pytest.mark.parametrize("system", g.SYSTEMS)
def test_a_squat_gets_the_depth_of_an_example_from_any_system(packaged, poor, good, system):
    example = g.SYSTEMS[system](g.perform(BEN, "deep_squat", "correct"))
    edit = packaged.edit_and_report(poor, like=[example])
    assert abs(depth(good) - depth(poor)) > 0.08
    assert abs(depth(edit.motion) - depth(good)) < 0.45 * abs(depth(good) - depth(poor))
    assert (
        edit.possible and edit.motion.names == poor.names and "by example" in edit.motion.provenance
    )
    # The person's own place and resting posture.
    assert np.linalg.norm(edit.motion.positions[0] - poor.positions[0], axis=-1).mean() < 20


def test_strength_scales_the_change(packaged, poor, good):
    assert packaged.edit(poor, like=good, strength=0) is poor
    half, whole = (
        depth(packaged.edit(poor, like=good, strength=s)) - depth(poor) for s in (0.5, 1)
    )
    assert half / whole == pytest.approx(0.5, abs=0.15)


def test_a_clip_like_itself_stays(packaged, poor):
    edited = packaged.edit(poor, like=poor)
    assert np.linalg.norm(edited.positions - poor.positions, axis=-1).mean() < 3


@pytest.mark.parametrize("seed", range(4))
def test_phases_are_aligned(packaged, good, seed):
    [clip] = performance(packaged, good).clips
    shares = np.linspace(0, 1, len(clip.points))
    bend = np.random.default_rng(seed).uniform(-0.12, 0.12, 2) / [1, 2.5]
    true = (shares + bend @ np.sin(np.pi * np.outer([1, 2], shares))) * (len(shares) - 1)
    warped = replace(clip, points=sample_at(clip.points, true))
    found = sample_at(clip.points, align(packaged.trained.body, clip, warped))
    assert np.abs(found - warped.points).mean() < 0.5 * np.abs(clip.points - warped.points).mean()


def test_a_set_keeps_its_count_and_an_example_may_be_a_set(packaged):
    source = markers(g.perform_set(ANN, "deep_squat", "incorrect", numbers=(1, 2, 3, 4)))
    example = g.SYSTEMS["Mixamo"](g.perform_set(BEN, "deep_squat", "correct"))
    edit = packaged.edit_and_report(source, like=example)
    assert len(performance(packaged, edit.motion).clips) == 4
    assert depth(edit.motion) == pytest.approx(depth(example), abs=0.05)


@pytest.mark.parametrize("own", ["left", "right"])
@pytest.mark.parametrize("shown", ["left", "right"])
def test_the_side_is_the_persons_own(packaged, own, shown):
    source = markers(g.perform(ANN, "hurdle_step", "incorrect", side=own))
    edited = packaged.edit(source, like=markers(g.perform(BEN, "hurdle_step", side=shown)))
    other = "left" if own == "right" else "right"
    assert lift(edited, own) > 0.15 and lift(edited, other) < 0.03


def test_a_movement_that_no_model_knows(packaged):
    def kick(who, height):
        take = g.perform(who, "yoko_geri")
        motion = markers(take)
        # The same movement, less far out and back.
        away = np.linalg.norm(motion.positions - motion.positions[0], axis=-1).mean(1)
        peak = away.argmax()
        last = np.flatnonzero(away[:peak] < height * away.max())[-1]
        frames = last * np.sin(np.linspace(0, np.pi, motion.frames)) ** 2
        return replace(motion, positions=sample_at(motion.positions, frames))

    low, high = kick(ANN, 0.45), kick(BEN, 1)
    highest = [
        max(lift(each, side) for side in ("left", "right"))
        for each in (low, packaged.edit(low, like=high), high)
    ]
    assert highest[1] - highest[0] > 0.6 * (highest[2] - highest[0]) > 0.05


def test_several_examples_are_averaged(packaged, poor, good):
    shallow = markers(g.perform(CAT, "deep_squat", "incorrect"))
    both, *each = (depth(packaged.edit(poor, like=own)) for own in ([good, shallow], good, shallow))
    assert both == pytest.approx(np.mean(each), abs=0.2 * np.ptp(each))


def test_unlike_adds_only_the_change(packaged):
    normal, stooped = walk(BEN), walk(BEN, "stooped")
    source = walk(ANN, "marching", strides=6, system="Mixamo")
    added, like = (packaged.edit(source, like=stooped, unlike=own) for own in ([normal], []))
    assert lean(added) - lean(source) == pytest.approx(lean(stooped) - lean(normal), abs=4)
    assert lift(added, "left") > lift(like, "left") + 0.05  # it still marches


def test_unlike_works_for_repetitions(packaged, poor, good):
    changed = packaged.edit(
        poor, like=good, unlike=markers(g.perform(BEN, "deep_squat", "incorrect"))
    )
    expected = depth(good) - depth(markers(g.perform(BEN, "deep_squat", "incorrect")))
    assert depth(changed) - depth(poor) == pytest.approx(expected, rel=0.3)


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_rig_limps_like_markers_on_its_own_route(side):
    walking, limp = modiffae.load("walking"), walk(BEN, "limp", side=side)
    hero = walk(ANN, strides=7, radius=4, system="Unreal")
    edit = walking.edit_and_report(hero, like=limp)
    gap, wanted = (
        np.subtract(*each.gait.stance_share) for each in (edit.after, walking.score(limp))
    )
    assert gap / wanted > 0.5
    assert {check.name for check in edit.checks} >= {"off the route's ends", "foot skating"}


def test_a_limp_keeps_its_own_side():
    walking, source = modiffae.load("walking"), walk(ANN, "limp", side="left", strides=6)
    left, right = walking.edit_and_report(source, like=walk(BEN, "limp")).after.gait.stance_share
    assert left < right - 0.02


def test_parts_and_timing_can_be_kept(packaged, poor, good):
    edited = packaged.edit(poor, like=good, only=["arms"])
    assert edited.frames == poor.frames and depth(edited) == pytest.approx(depth(poor), abs=0.002)
    assert packaged.edit(poor, like=good, keep=["timing"]).frames == poor.frames


def test_different_movements_are_said_to_be(packaged, poor, good):
    arm = markers(g.perform(BEN, "shoulder_abduction"))
    for source, like, reason in (
        (poor, [arm], "another movement than the example"),
        (poor, [good, arm], "another movement than the example"),
        (poor, [walk(BEN)], "no whole stride"),
        (walk(ANN), [good], "is a walk or run"),
    ):
        with pytest.raises(DifferentMovements, match=reason):
            packaged.edit(source, like=like)
    assert depth(packaged.edit(poor, like=arm, force=True)) < 0.5 * depth(poor)


def test_bad_requests(packaged, poor, good):
    still = replace(good, positions=good.positions[[0] * 60])
    for options, reason in (
        ({"unlike": good}, "give the other with --like"),
        ({"like": good, "targets": {"form": "correct"}}, "takes no --set"),
        ({"like": still}, "hardly moves"),
    ):
        with pytest.raises(ModiffaeError, match=reason):
            packaged.edit(poor, **options)


def test_the_command(cli, tmp_path, poor, good):
    modiffae.write(poor, patient := tmp_path / "patient.trc")
    modiffae.write(good, demo := tmp_path / "demo.c3d")
    done = cli("edit", patient, "--like", demo, "-o", tmp_path / "goal.trc")
    assert done.code == 0 and depth(modiffae.read(tmp_path / "goal.trc")) > depth(poor) + 0.05
    kept = demo.read_bytes()
    refused = cli("edit", patient, "--like", demo, "-o", demo, "--overwrite")
    assert refused.code and demo.read_bytes() == kept
    missing = cli("edit", patient, "--like", tmp_path / "none.c3d", "-o", tmp_path / "other.trc")
    assert missing.code and "none.c3d" in missing.err and missing.err.count("\n") == 1

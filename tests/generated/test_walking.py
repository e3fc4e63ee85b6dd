"""Walks are the ground truth for editing gait, so they are checked against plain geometry."""

import csv

import numpy as np
import pytest

import generated as g
import modiffae
from generated.anatomy import JOINTS
from modiffae.body.human.anatomy import INDEX
from modiffae.body.human.binding import bind_human

PEOPLE = [g.person(number) for number in range(4)]
ANN = g.person("ann")
SIDES = ("left", "right")
KINDS = {
    **{gait: (g.walk, {"gait": gait}) for gait in g.GAITS},
    "slow": (g.walk, {"speed": 0.5}),
    "fast": (g.walk, {"speed": 1.7}),
    "circle": (g.walk, {"radius": -1.5, "strides": 8}),
    "passing limp": (g.walk, {"gait": "limp", "seconds": 9, "between": (3, 6), "side": "left"}),
    "return": (g.walk_and_return, {}),
    "limping return": (g.walk_and_return, {"gait": "limp"}),
    "stooped return": (g.walk_and_return, {"gait": "stooped", "metres": 4}),
}


@pytest.fixture(scope="module", params=KINDS)
def takes(request):
    make, options = KINDS[request.param]
    return [make(who, **options) for who in PEOPLE]


def knee_bend(take, side):
    """Degrees, and negative if it bends backwards."""
    shank = take.joints[f"{side} ankle"] - take.joints[f"{side} knee"]
    ahead, _, up = np.einsum("fij,fi->jf", take.turns[f"{side} hip"], shank)
    return np.degrees(np.arctan2(-ahead, -up))


def moves(track):
    return np.linalg.norm(np.diff(track, axis=0), axis=-1)


def stacked(take):
    return np.stack(list(take.joints.values()), 1)


def test_feet_are_planted_from_strike_to_off_and_clear_the_floor_between(takes):
    for take in takes:
        for side in SIDES:
            heel, tip = (take.track(f"{side} {site}") for site in ("sole_heel", "toe_tip"))
            flat, down = take.truth.flat[side], take.truth.down[side]
            assert np.maximum(moves(heel), moves(tip))[flat[1:] & flat[:-1]].max() < 1e-9
            assert np.minimum(moves(heel), moves(tip))[down[1:] & down[:-1]].max() < 1e-9
            lowest = np.minimum(*(track[:, 2] - track[flat, 2][0] for track in (heel, tip)))
            assert lowest.min() > -0.0005, take.label
            assert np.median(lowest[~down]) > 0.005, take.label


def test_strikes_and_offs_are_where_the_feet_are(takes):
    for take in takes:
        ways = {"sole_heel": (take.truth.strikes, np.ceil), "toe_tip": (take.truth.offs, np.floor)}
        for site, (contacts, nearest) in ways.items():
            assert len(contacts) >= 7
            for contact in contacts[:-1]:
                frame = int(nearest(contact.time * take.rate))
                place = take.track(f"{contact.side} {site}")[frame]
                np.testing.assert_allclose(place, contact.place, atol=1e-9)


def test_bones_keep_their_lengths_and_knees_never_lock(takes):
    for take in takes:
        for joint, (parent, _) in JOINTS.items():
            lengths = np.linalg.norm(take.joints[joint] - take.joints[parent], axis=1)
            np.testing.assert_allclose(lengths, np.linalg.norm(take.person.bone(joint)))
        assert min(knee_bend(take, side).min() for side in SIDES) > 3, take.label


def test_nothing_jerks(takes):
    for take in takes:
        most = {"pelvis": 12, "left knee": 70, "right knee": 70, "left ankle": 60}  # m/s²
        for joint, limit in most.items():
            peak = moves(np.diff(take.joints[joint], axis=0)).max() * take.rate**2
            assert peak < limit * (2 if "run" in take.label else 1), (take.label, joint)


@pytest.mark.parametrize("gait", g.GAITS)
def test_the_stated_measures_are_those_of_the_joints(gait):
    take = g.walk(ANN, gait, strides=20, heading=0, phase=0.3, rate=200.0)
    truth, pelvis = take.truth, take.joints["pelvis"]
    assert truth.speed == pytest.approx(np.diff(pelvis[:, 0]).mean() * take.rate, rel=0.005)
    heels = {side: take.track(f"{side} sole_heel")[truth.flat[side]] for side in SIDES}
    width = heels["left"][:, 1].mean() - heels["right"][:, 1].mean()
    for side in SIDES:
        own, prints = getattr(truth, side), np.unique(heels[side][:, 0].round(6))
        assert own.stride_length == pytest.approx(np.diff(prints).mean(), rel=0.005)
        assert own.cadence == pytest.approx(120 * 20 * take.rate / take.frames, rel=0.005)
        assert own.step_width == pytest.approx(width, abs=0.003)
        assert own.stance_share == pytest.approx(truth.down[side].mean(), abs=0.005)
    assert (truth.down["left"] | truth.down["right"]).all() == (gait != "run")


def test_speed_sets_the_time_of_a_stride():
    slow, fast = (g.walk(ANN, speed=speed, variation=0).truth for speed in (0.8, 1.6))
    assert (slow.speed, fast.speed) == pytest.approx((0.8, 1.6))
    assert fast.left.seconds / slow.left.seconds == pytest.approx(2**-0.53)
    assert fast.left.stance_share < slow.left.stance_share


@pytest.mark.parametrize("variation", [0, 0.03])
def test_strides_vary_as_much_as_asked(variation):
    strides = g.walk(ANN, seconds=300, variation=variation, rate=10.0).truth.strides["left"]
    values = np.array([(stride.seconds, stride.stride_length) for stride in strides])
    np.testing.assert_allclose(values.std(0) / values.mean(0), variation, rtol=0.2, atol=1e-9)


def test_arms_swing_against_the_legs():
    joints = g.walk(ANN, heading=0, treadmill=True).joints
    assert np.corrcoef(joints["left wrist"][:, 0], joints["right ankle"][:, 0])[0, 1] > 0.8


@pytest.mark.parametrize(("lame", "sound"), [SIDES, SIDES[::-1]])
def test_a_limp_spares_its_side(lame, sound):
    take = g.walk(ANN, "limp", side=lame, heading=0)
    bad, good = getattr(take.truth, lame), getattr(take.truth, sound)
    assert bad.stance_share < good.stance_share - 0.05
    assert bad.step_length < 0.9 * good.step_length
    assert knee_bend(take, lame).max() < knee_bend(take, sound).max() - 10
    leftwards = (take.joints["neck"] - take.joints["pelvis"])[:, 1].mean()
    assert leftwards * (1 if lame == "left" else -1) > 0.02


def test_a_limp_comes_and_goes():
    take = g.walk(ANN, "limp", seconds=15, between=(5, 10), variation=0)
    starts, shares = np.transpose([(s.start, s.stance_share) for s in take.truth.strides["right"]])
    outside = shares[(starts < 3.5) | (starts > 10)]
    assert np.ptp(outside) < 1e-9
    assert shares[(starts > 5.5) & (starts < 8)].max() < outside[0] - 0.03


def test_a_route_has_its_start_heading_and_radius():
    pelvis = g.walk(ANN, heading=90, start=(2, -1)).joints["pelvis"][:, :2]
    np.testing.assert_allclose(pelvis[0], (2, -1))
    assert np.ptp(pelvis[:, 0]) < 0.06 and pelvis[-1, 1] > 3
    pelvis = g.walk(ANN, heading=0, start=(0, 0), radius=3, seconds=20).joints["pelvis"][:, :2]
    np.testing.assert_allclose(np.linalg.norm(pelvis - (0, 3), axis=1), 3, atol=0.12)


def test_a_return_stands_at_both_ends_and_comes_back_turned():
    take = g.walk_and_return(ANN, metres=5, heading=0, start=(0, 0))
    joints, pelvis = stacked(take), take.joints["pelvis"]
    assert max(moves(joints[:50]).max(), moves(joints[-50:]).max()) < 1e-6
    assert pelvis[:, 0].max() == pytest.approx(5, abs=0.06)
    assert np.linalg.norm(pelvis[-1, :2]) < 0.06
    assert take.turns["pelvis"][-1, 0, 0] < -0.99
    assert (
        np.linalg.norm(take.joints["left ankle"] - take.joints["right ankle"], axis=1).min() > 0.08
    )


def test_a_treadmill_carries_the_feet_back():
    take = g.walk(ANN, speed=1.2, seconds=60, treadmill=True, heading=0, rate=50.0)
    flat = take.truth.flat["left"]
    carried = np.diff(take.joints["left toe"][:, 0])[flat[1:] & flat[:-1]] * take.rate
    np.testing.assert_allclose(carried, -1.2)
    assert np.ptp(take.joints["pelvis"], axis=0).max() < 0.2


@pytest.mark.parametrize("gait", g.GAITS)
@pytest.mark.parametrize("treadmill", [False, True])
def test_a_loop_closes(gait, treadmill):
    speed = 2.5 if gait == "run" else 1.0
    take = g.walk(
        ANN,
        gait,
        speed,
        strides=3,
        loop=True,
        phase=0.2,
        treadmill=treadmill,
        heading=0,
        rate=1000.0,
    )
    joints = stacked(take)
    following = 3 * joints[-1] - 3 * joints[-2] + joints[-3]
    way = 0 if treadmill else speed * take.frames / take.rate
    np.testing.assert_allclose(following, joints[0] + (way, 0, 0), atol=2e-5)
    assert len(take.truth.strikes) == len(take.truth.offs) == 6


def test_the_rate_only_samples_the_walk_and_the_number_varies_it():
    coarse, fine = (stacked(g.walk(ANN, seconds=3, rate=rate)) for rate in (30.0, 120.0))
    np.testing.assert_allclose(coarse, fine[::4], atol=1e-6)
    assert np.abs(coarse - stacked(g.walk(ANN, seconds=3, rate=30.0, number=2))).max() > 0.01


@pytest.mark.parametrize("phase", [0, 0.3, 0.55, 0.99])
def test_a_short_cut_knows_both_sides(phase):
    truth = g.walk(ANN, speed=1.2, strides=1.5, phase=phase, variation=0).truth
    first = next(strike.time for strike in truth.strikes if strike.side == "left")
    assert first == pytest.approx(-phase % 1 * truth.left.seconds)
    assert (truth.left.speed, truth.right.speed) == pytest.approx((1.2, 1.2))


@pytest.mark.parametrize("name", g.SYSTEMS)
@pytest.mark.parametrize("gait", ["normal", "run"])
def test_the_body_is_found_in_every_system(name, gait):
    system, take = g.SYSTEMS[name], g.walk(ANN, gait, radius=4, rate=50.0)
    binding, truth = bind_human(system(take)), system.truth(take)
    shift = 0 if binding.grounding is None else binding.grounding
    for joint in ("left knee", "right knee", "left ankle", "right hip"):
        error = binding.points[:, INDEX[joint]] - binding.world.apply(truth[joint]) - shift
        assert np.linalg.norm(error, axis=1).mean() < 0.04, joint


def test_the_folders_hold_what_their_labels_say(tmp_path):
    rows = {}
    for name, write in {"walks": g.write_walks, "speeds": g.write_speeds}.items():
        write(tmp_path / name)
        rows[name] = list(csv.DictReader((tmp_path / name / "labels.csv").read_text().splitlines()))
        assert {row["split"] for row in rows[name]} == {"train", "test"}
        assert all((tmp_path / name / row["file"]).exists() for row in rows[name])
    assert {row["gait"] for row in rows["walks"]} == g.GAITS.keys() - {"run"}
    for row in rows["speeds"]:
        motion = modiffae.read(tmp_path / "speeds" / row["file"])
        speed = np.linalg.norm(motion.positions[-1] - motion.positions[0], axis=1).mean() / 1000
        assert speed / motion.seconds == pytest.approx(float(row["speed"]), rel=0.03)
        kinds = {(event.label, event.context) for event in motion.events}
        assert kinds == {
            (f"Foot {what}", side.title()) for what in ("Strike", "Off") for side in SIDES
        }


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"treadmill": True, "radius": 2}, "straight"),
        ({"loop": True, "strides": 1.5}, "whole strides"),
        ({"between": (1, 2)}, "only a limp"),
        ({"speed": 0}, "positive"),
        ({"speed": 9}, "do not reach"),
    ],
)
def test_what_cannot_be_walked_is_refused(options, why):
    with pytest.raises(ValueError, match=why):
        g.walk(ANN, **options)

"""BVH edits, with small models trained here."""

import csv
from dataclasses import replace

import generated
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import modiffae
from modiffae.body.bind import bind
from modiffae.body.binding import Posed
from modiffae.body.human.anatomy import INDEX
from modiffae.body.human.binding import bind_human
from modiffae.body.landmarks import joint_landmarks
from modiffae.motion import Rig
from modiffae.training.run import Settings, train

RIGS = ["Bandai Namco", "Mixamo", "Unreal"]
FILES = [
    "bandai_namco_kick_six_channels",
    "mixed_rotation_orders_fingers",
    "vicon_six_channels_dummy_roots",
]
SIZES = {"width": 128, "components": 48, "latent": 32, "batch": 64}
TECHNIQUES = ("empi", "hiza_geri", "yoko_geri")


@pytest.fixture(scope="module", params=["human", "own"])
def body(request):
    return request.param


def trained_on(data, rows, folder, steps, body):
    with (folder / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("file", "performer", "split", "move"), *rows])
    settings = Settings(folder / "labels.csv", steps=steps, sizes=SIZES, body=body)
    train(data, folder / "model", settings)
    return modiffae.load(folder / "model")


def performing(motion, joint, random):
    """The first pose of `motion`, with one landmark's joint swung out and back, all wobbling."""
    frames, turns = random.integers(50, 70), motion.rig.columns("rotation")
    values = np.tile(motion.rig.values[0], (frames, 1))
    for channels in turns[joint_landmarks(motion.rig.joints)["left hip"][0] :]:
        for column, _ in channels:
            values[:, column] += random.normal(0, 1.5) * np.hanning(frames)
    for column, _ in turns[joint_landmarks(motion.rig.joints)[joint][0]]:
        values[:, column] += random.uniform(30, 40) * np.hanning(frames)
    rig = Rig(motion.rig.joints, values)
    return replace(motion, rig=rig, positions=rig.world_pose()[0], rate=30.0)


def turn_between(first, second):
    """Degrees between rotation matrices (..., 3, 3)."""
    relative = (first.swapaxes(-1, -2) @ second).reshape(-1, 3, 3)
    return np.degrees(Rotation.from_matrix(relative).magnitude()).reshape(first.shape[:-2])


def fastest_turn(motion):
    rotations = motion.rig.local_pose()[1]
    return turn_between(rotations[1:], rotations[:-1]).max()


def standing(rig):
    return generated.RIGS[rig](generated.perform(generated.person("ann"), "shoulder_extension"))


@pytest.fixture(scope="module", params=RIGS + FILES)
def posed(request):
    if request.param in RIGS:
        return standing(request.param)
    return modiffae.read(request.getfixturevalue("shared") / f"formats/bvh/{request.param}.bvh")


@pytest.fixture(scope="module")
def puppet(posed, body, tmp_path_factory):
    """A model of a skeleton raising an arm or a leg, and a clip of the arm."""
    folder, random = tmp_path_factory.mktemp("puppet"), np.random.default_rng(0)
    rows = []
    for move, joint in {"arm": "left shoulder", "leg": "left hip"}.items():
        for number in range(8):
            modiffae.write(performing(posed, joint, random), folder / f"{move}{number}.bvh")
            rows.append((f"{move}{number}.bvh", f"p{number % 2}", "train", move))
    return trained_on(folder, rows, folder, 60, body), modiffae.read(folder / "arm0.bvh")


def swing_of(motion, landmark):
    rotations = motion.rig.local_pose()[1][:, joint_landmarks(motion.rig.joints)[landmark][0]]
    return turn_between(rotations, rotations[:1]).max()


def test_an_edit_keeps_the_skeleton_and_the_fingers(puppet, tmp_path):
    model, clip = puppet
    modiffae.write(model.edit(clip, {"move": "leg"}, keep="timing", force=True), tmp_path / "e.bvh")
    edit = modiffae.read(tmp_path / "e.bvh")
    assert edit.rig.joints == clip.rig.joints
    assert swing_of(edit, "left hip") > 20 > swing_of(clip, "left hip")
    assert np.abs(np.diff(edit.rig.values, axis=0)).max() < 45
    assert fastest_turn(edit) < 3 * fastest_turn(clip)
    assert swing_of(edit, "right knee") < 15
    modelled = sorted(bind(model.trained.body, clip).driven)
    (offsets, turns), (new_offsets, new_turns) = clip.rig.local_pose(), edit.rig.local_pose()
    assert np.delete(turn_between(turns, new_turns), modelled, 1).max(initial=0) < 0.01
    np.testing.assert_allclose(np.delete(new_offsets - offsets, modelled[0], 1), 0, atol=1e-3)


def test_a_rig_is_posed_to_reach_given_points(puppet):
    model, clip = puppet
    kick = performing(clip, "left hip", np.random.default_rng(1))
    ours, theirs = (bind(model.trained.body, each) for each in (clip, kick))
    times, points = (
        np.linspace(0, clip.frames - 1, kick.frames),
        theirs.world.inverse(theirs.points),
    )
    posed = ours.apply(Posed.throughout(ours.world.apply(points), times, 1))
    joints = list(ours.driven)
    off = np.linalg.norm(posed.positions - kick.positions, axis=-1)[:, joints] * ours.world.scale
    if model.trained.body.is_human:  # it has fewer joints in the spine than the rig
        assert off.max() < 0.03
    else:
        assert off.max() < 1e-4
        assert (
            turn_between(posed.rig.local_pose()[1], kick.rig.local_pose()[1])[:, joints].max()
            < 0.01
        )


def test_a_faint_edit_leaves_the_channels_nearly_alone(puppet):
    model, clip = puppet
    edit = model.edit(clip, {"move": "leg"}, 1e-5, force=True)
    np.testing.assert_allclose(edit.rig.values, clip.rig.values, atol=0.02)


@pytest.fixture(scope="module")
def fighter(data, body, tmp_path_factory):
    rows = [
        (f"{person}/{technique}_left_{number:02}.bvh", person, "train", technique)
        for person in ("k1", "k3")
        for technique in TECHNIQUES
        for number in range(1, 5)
    ]
    return trained_on(data / "karate", rows, tmp_path_factory.mktemp("fighter"), 150, body)


def strike(data, technique):
    return modiffae.read(data / f"karate/k1/{technique}_left_02.bvh")


@pytest.mark.parametrize("source", TECHNIQUES)
def test_no_joint_twists_suddenly(fighter, data, source):
    clip = strike(data, source)
    for target in TECHNIQUES:
        edit = fighter.edit(clip, {"move": target}, force=True)
        assert fastest_turn(edit) < 1.05 * max(fastest_turn(clip), 1800 / clip.rate), target


@pytest.mark.parametrize(
    ("part", "joints"),
    [
        ("legs", "LeftThigh LeftLeg LeftFoot RightThigh RightLeg RightFoot"),
        ("trunk", "SpineLow SpineMid Chest"),
        ("arms", "LeftArm LeftForearm LeftHand RightArm RightForearm RightHand"),
        ("head", "Head"),
    ],
)
def test_a_kept_part_keeps_its_joints_rotations(fighter, data, part, joints):
    clip = strike(data, "empi")
    edit = fighter.edit(clip, {"move": "yoko_geri"}, keep=[part])
    turned = turn_between(clip.rig.local_pose()[1], edit.rig.local_pose()[1]).max(0)
    assert turned[[clip.names.index(name) for name in joints.split()]].max() < 0.01
    assert turned.max() > 20


def test_a_model_takes_other_files_only_through_the_human_body(fighter, body, example):
    if body == "own":
        with pytest.raises(modiffae.ModiffaeError, match="the model is for a BVH skeleton"):
            fighter.score(example)
        with pytest.raises(modiffae.ModiffaeError, match="lacks the model's joints"):
            fighter.score(standing("Bandai Namco"))
        return
    take = generated.perform(generated.person("ann"), "empi", side="left", rate=100.0)
    for system in ("Bandai Namco", "Unreal", "Motive", "COCO-17"):
        source = generated.SYSTEMS[system](take)
        edit = fighter.edit(source, {"move": "yoko_geri"}, force=True)
        before, after = (bind_human(each).points[..., 2] for each in (source, edit))
        kicking, planted = (INDEX[f"{side} ankle"] for side in ("left", "right"))
        assert after[:, kicking].max() > 0.5 > 0.2 > before[:, kicking].max(), system
        assert after[:, planted].max() < 0.2, system

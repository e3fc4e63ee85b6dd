"""One model from several folders, each with its own system, rate and spelling."""

import generated
import numpy as np
import pytest

import modiffae
from modiffae.errors import MappingNeeded
from modiffae.training.run import Settings, train

SIZES = {"width": 96, "components": 48, "latent": 24, "batch": 64}
MOVES = ("deep_squat", "leg_raise", "shoulder_abduction")
# A folder's system, suffix, rate, people and header.
LABORATORIES = {
    "gait": ("Qualisys sports", ".c3d", 100.0, ("ann", "bo"), "file,performer,move"),
    "phone": ("Halpe-26", ".trc", 30.0, ("Bo", "cy"), "File,Subject,Move"),
    "game": ("Mixamo", ".bvh", 60.0, ("di",), "file,actor,MOVE"),
}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("laboratories")
    for name, (system, suffix, rate, people, header) in LABORATORIES.items():
        lines = [header]
        # The animator has no leg raise.
        for move in MOVES[:: 2 if name == "game" else 1]:
            for who, number in ((who, number) for who in people for number in (1, 2, 3)):
                take = generated.perform(
                    generated.person(who.lower()), move, number=number, rate=rate
                )
                file = f"{who}_{move}_{number}{suffix}"
                modiffae.write(generated.SYSTEMS[system](take), root / name / file)
                lines.append(f"{file},{who},{move}")
        (root / name / "labels.csv").write_text("\n".join(lines))
    return [root / name for name in LABORATORIES]


def test_the_command_trains_one_model_that_edits_on_any_system(cli, folders, tmp_path):
    sizes = [word for name, size in SIZES.items() for word in ("--size", f"{name}={size}")]
    outcome = cli("train", *folders, "-o", tmp_path, "--steps", 300, "--all", *sizes)
    assert outcome.code == 0 and "42 clips of 4 performers" in outcome.err
    model = modiffae.load(tmp_path)
    assert [one.name for one in model.attributes] == ["move"]
    assert [each.sensor for each in model.trained.statistics] == ["markers", "rig", "keypoints"]
    take = generated.perform(generated.person("ed"), "deep_squat")
    for system in ("Helen Hayes", "Mixamo", "Daz", "Halpe-26", "Kinect v2"):
        edit = model.edit_and_report(generated.SYSTEMS[system](take), {"move": "leg_raise"})
        assert (edit.before["move"], edit.after["move"]) == ("deep_squat", "leg_raise"), system
        hips = [each for each in edit.changes if each.name.endswith("hip range")]
        assert np.ptp([each.after for each in hips]) > 30, system


def test_points_that_are_no_human_get_a_body_of_their_own(tmp_path):
    random, lines = np.random.default_rng(0), ["file,performer,sign"]
    hand = random.normal(0, 40, (8, 3))
    for number in range(12):
        bent = np.hanning(40)[:, None, None] * (np.arange(8) == number % 2)[:, None] * [0, 30, 0]
        motion = modiffae.Motion(
            [f"F{at}" for at in range(8)],
            hand + bent + random.normal(0, 0.3, (40, 8, 3)),
            30.0,
            "mm",
        )
        modiffae.write(motion, tmp_path / f"{number}.c3d")
        lines.append(f"{number}.c3d,p{number % 3},{'ab'[number % 2]}")
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    model = train(tmp_path, tmp_path / "model", Settings(steps=5, sizes=SIZES))
    assert model.body.names == tuple(f"F{at}" for at in range(8))
    with pytest.raises(MappingNeeded):
        train(tmp_path, tmp_path / "other", Settings(steps=5, body="human"))


def test_one_label_table_does_not_serve_several_folders(cli, folders, tmp_path):
    outcome = cli("train", *folders, "--labels", folders[0] / "labels.csv", "-o", tmp_path)
    assert outcome.code == 1 and "is for one folder" in outcome.err

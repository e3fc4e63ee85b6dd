"""Generating, decoding and fine-tuning with a model of strides."""

import generated
import numpy as np
import pytest

import modiffae
from modiffae.body.bind import bind
from modiffae.body.human.anatomy import INDEX
from modiffae.data.labels import read_labels
from modiffae.features.stance import feet_of
from modiffae.training.fine_tuning import check_same_kind
from modiffae.training.run import Settings, train

SIZES = {"components": 32, "width": 64, "latent": 16, "blocks": 1, "batch": 64}
ANN = generated.person("ann")
markers = generated.MARKER_SETS["Plug-in Gait"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A model of speeds, and the same after it has learnt some gaits."""
    folder = tmp_path_factory.mktemp("walks")
    generated.write_speeds(folder / "speeds")
    generated.write_walks(folder / "gaits")
    train(folder / "speeds", folder / "base", Settings(steps=150, sizes=SIZES))
    train(folder / "gaits", folder / "tuned", Settings(steps=300, base=folder / "base"))
    return folder


@pytest.fixture(scope="module")
def speeds(folder):
    return modiffae.load(folder / "base")


@pytest.fixture(scope="module")
def gaits(folder):
    return modiffae.load(folder / "tuned")


def points_of(model, motion):
    return bind(model.trained.body, motion).points


def assert_planted(model, motion):
    """At nearly every moment, some point of a foot stands still."""
    feet = points_of(model, motion)[:, feet_of(model.trained.body), :2]
    slowest = np.linalg.norm(np.diff(feet, axis=0), axis=-1).min((1, 2)) * motion.rate
    assert np.quantile(slowest, 0.8) < 0.06


@pytest.mark.parametrize("speed", [0.95, 1.6])
def test_a_generated_walk_goes_straight_at_the_speed_asked(speeds, speed):
    [motion] = speeds.generate({"speed": speed}, seed=0)
    score, pelvis = speeds.score(motion), points_of(speeds, motion)[:, 0]
    assert score["speed"] == pytest.approx(speed, rel=0.02)
    assert len(score.repetitions) == 4
    assert np.linalg.norm(pelvis[-1] - pelvis[0]) == pytest.approx(speed * motion.seconds, rel=0.05)
    assert_planted(speeds, motion)


@pytest.mark.parametrize("walking", [False, True], ids=["standing", "walking"])
@pytest.mark.parametrize("system", ["Helen Hayes", next(iter(generated.RIGS))])
def test_a_walk_is_generated_on_a_given_person(speeds, system, walking):
    take = generated.walk(ANN, phase=0.3) if walking else generated.perform(ANN, "deep_squat")
    person = generated.SYSTEMS[system](take)
    [motion] = speeds.generate({"speed": 1.2}, body=person, seed=0)
    assert motion.names == person.names and motion.rate == person.rate
    assert speeds.score(motion)["speed"] == pytest.approx(1.2, rel=0.03)
    assert_planted(speeds, motion)
    # The heels come down to the floor that the person stood on.
    binding, heels = bind(speeds.trained.body, person), [INDEX["left heel"], INDEX["right heel"]]
    made = bind(speeds.trained.body, motion)
    lowest = [each.points[:, heels, 2].min() for each in (binding, made)]
    assert lowest[1] == pytest.approx(lowest[0], abs=0.02)
    assert made.world.floor == pytest.approx(binding.world.floor, abs=0.02 / binding.world.scale)


def test_the_command_writes_walks(folder, speeds, cli, tmp_path):
    done = cli("generate", "-o", tmp_path, "--model", folder / "base", "--set", "speed=1.3")
    assert done.code == 0
    written = modiffae.read(tmp_path / "generated_0001.c3d")
    assert speeds.score(written)["speed"] == pytest.approx(1.3, rel=0.02)


def test_decoding_gives_back_the_whole_walk_on_its_route(speeds):
    take = generated.walk_and_return(ANN, rate=50.0)
    source = take.truth.marked(markers(take))
    decoded = speeds.decode(speeds.encode(source))
    assert decoded.seconds == pytest.approx(source.seconds, rel=0.05)
    assert np.allclose(decoded.positions[[0, -1]], source.positions[[0, -1]], atol=1)
    assert speeds.score(decoded)["speed"] == pytest.approx(speeds.score(source)["speed"], rel=0.07)
    assert abs(len(decoded.events) - len(source.events)) <= 4


def test_interpolating_passes_through_the_speeds_between(speeds):
    slow, fast = (markers(generated.walk(ANN, speed=each, strides=4.3)) for each in (1.1, 1.6))
    walks = [speeds.interpolate(slow, fast, share) for share in (0, 0.5, 1)]
    read = [speeds.score(each)["speed"] for each in walks]
    assert read[0] == pytest.approx(1.1, abs=0.1) and (np.diff(read) > 0.08).all()
    ends = [points_of(speeds, each)[-1, 0, :2] for each in (slow, walks[-1])]
    assert np.linalg.norm(ends[0] - ends[1]) < 0.05
    assert_planted(speeds, walks[1])


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_limp_keeps_its_side(gaits, side):
    normal = markers(generated.walk(ANN, rate=50.0))
    limp = markers(generated.walk(ANN, "limp", side=side, rate=50.0))
    for made in (gaits.decode(gaits.encode(limp)), gaits.interpolate(normal, limp, 1)):
        left, right = gaits.score(made).gait.stance_share
        assert (left < right) == (side == "left")


def test_a_recording_without_strides_cannot_be_encoded(speeds):
    with pytest.raises(modiffae.ModiffaeError, match="no whole stride"):
        speeds.encode(markers(generated.perform(ANN, "deep_squat")))


def test_fine_tuning_adds_gaits_and_keeps_the_speed(gaits):
    assert gaits.score(markers(generated.walk(ANN, "stooped")))["gait"] == "stooped"
    assert gaits.score(gaits.example())["gait"] == gaits.attributes[1].values[0]
    [motion] = gaits.generate({"speed": 1.5}, seed=0)
    assert gaits.score(motion).values == {"speed": pytest.approx(1.5, rel=0.02), "gait": "normal"}


def test_fine_tuning_refuses_clips_of_the_other_kind(folder, speeds, packaged, data):
    walks, exercises = read_labels(folder / "speeds"), read_labels(data / "rehab")
    check_same_kind(speeds.trained, walks.path, walks.rows[:4], None)
    with pytest.raises(modiffae.ModiffaeError, match="are walks or runs.*knows repetitions"):
        check_same_kind(packaged.trained, walks.path, walks.rows[:4], None)
    with pytest.raises(modiffae.ModiffaeError, match="are not walks or runs.*only strides"):
        check_same_kind(speeds.trained, exercises.path, exercises.rows[:4], None)

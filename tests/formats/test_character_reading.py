"""Reading glTF characters, however they are stored, against a plain player of the standard."""

import json

import numpy as np
import pytest
from generated.characters import RATE, Gltf, character, character_motions
from gltf_player import channels, played, posed
from scipy.spatial.transform import Rotation

from modiffae import formats
from modiffae.errors import AnimationNeeded, ModiffaeError


def read(file, animation="Walk", **options):
    return formats.from_bytes(file.glb(), "hero.glb", animation=animation, **options)


def assert_plays(motion, file, start=0.0, tolerance=2e-5):
    poses = played(file, 0, start + np.arange(motion.frames) / motion.rate)
    wanted = np.stack([poses[file.node(name)][:, :3, 3] for name in motion.names], 1)
    np.testing.assert_allclose(motion.positions, wanted, atol=tolerance)


@pytest.mark.parametrize("animation", ["Walk", "Squat"])
def test_it_is_the_rig_that_it_was_made_of(animation):
    motion, rig = read(character(), animation), character_motions()[animation]
    assert (motion.rate, motion.units, motion.provenance) == (RATE, "m", "")
    np.testing.assert_allclose(motion.positions, rig.world_pose()[0] / 100, atol=1e-5)
    np.testing.assert_allclose(motion.rig.world_pose()[1], rig.world_pose()[1], atol=1e-5)


def test_the_last_bones_end_at_a_node_or_else_with_their_skin():
    file, joints = character(), character_motions()["Walk"].joints
    left, right = file.node("LeftToeBase"), file.node("RightToeBase")
    file.json["nodes"][right]["children"] = [file.add("nodes", name="End", translation=[0, 3, 4])]
    found = read(file).rig.joints
    np.testing.assert_allclose(
        found[left].end_site, np.divide(joints[left].end_site, 100), atol=1e-4
    )
    assert np.linalg.norm(found[right].end_site) == pytest.approx(0.05)
    file.json["nodes"][-1]["translation"] = [0, 300, 400]
    skin = read(character()).rig.joints[right].end_site
    assert read(file).rig.joints[right].end_site == skin


@pytest.mark.parametrize("interpolation", ["LINEAR", "STEP", "CUBICSPLINE"])
def test_channels_with_few_keys_of_their_own(interpolation):
    file, chance = character(), np.random.default_rng(0)
    for (node, path), (times, values, _) in channels(file, 0).items():
        kept = np.unique([0, len(times) - 1, *chance.integers(len(times), size=4)])
        values = values[kept] * (
            chance.choice([-1, 1], (len(kept), 1)) if path == "rotation" else 1
        )
        if interpolation == "CUBICSPLINE":
            slopes = chance.normal(0, 0.5, (2, *values.shape))
            values = np.stack([slopes[0], values, slopes[1]], 1).reshape(-1, values.shape[1])
        file.animate(0, node, path, times[kept] + 2.5, values, interpolation)
    motion = read(file)
    assert (motion.rate, motion.frames) == (RATE, read(character()).frames)
    assert_plays(motion, file, start=2.5, tolerance=1e-4)


@pytest.mark.parametrize(
    ("times", "rate", "frames"),
    [
        (np.arange(1, 49) / 24, 24, 48),
        (np.round(np.arange(40) / 30, 3), 30, 40),
        (np.arange(300) / 29.97, 29.97, 300),
        (np.arange(100) / 120, 120, 100),
        ([0, 1], 30, 31),
        ([0, 5 / 24, 13 / 24], 24, 14),
        (np.arange(8) / 7, 21, 22),
        ([0, 0.0713, 0.3391, 1], 60, 61),
        ([3.0], 30, 1),
    ],
)
def test_frames_fall_on_the_keys(times, rate, frames):
    file = character()
    file.json["animations"][0].update(channels=[], samplers=[])
    file.animate(0, 0, "translation", times, np.outer(times, [1, 0, 0]))
    motion = read(file)
    assert (motion.rate, motion.frames) == (pytest.approx(rate), frames)
    assert read(file, rate=50).rate == 50


def test_integer_strided_and_sparse_accessors():
    file = character()
    for number, ((node, path), (times, values, _)) in enumerate(channels(file, 0).items()):
        if path == "rotation" and number % 3 == 0:
            output = file.accessor(np.round(values * 32767), "int16", normalized=True)
        elif number % 3 == 1:
            output, padded = file.accessor(values), np.pad(values, [(0, 0), (1, 2)]).astype("f4")
            view = file.view(padded.tobytes(), byteStride=padded[0].nbytes)
            file.json["accessors"][output].update(bufferView=view, byteOffset=4)
        else:
            odd = np.arange(1, len(values), 2, dtype="u1")
            output = file.accessor(values * (np.arange(len(values)) % 2 == 0)[:, None])
            file.json["accessors"][output]["sparse"] = {
                "count": len(odd),
                "indices": {"bufferView": file.view(odd.tobytes()), "componentType": 5121},
                "values": {"bufferView": file.view(values[odd].astype("f4").tobytes())},
            }
        file.animate(0, node, path, times, output)
    np.testing.assert_allclose(read(file).positions, read(character()).positions, atol=2e-4)


def test_animations_without_a_name_or_with_the_same_one():
    file = character()
    walk, squat = file.json["animations"]
    file.json["animations"] += [
        walk | {"name": ""},
        squat | {"name": "Walk"},
        walk | {"name": "Rig|Jog"},
    ]
    with pytest.raises(
        AnimationNeeded, match="^hero.glb: .* Walk, Squat, .*; choose one"
    ) as caught:
        read(file, None)
    assert caught.value.animations == ("Walk", "Squat", "animation_2", "Walk_2", "Rig|Jog")
    assert read(file, "Walk_2").frames == read(file, "squat").frames != read(file).frames
    assert formats.character_of(read(file, "jog")).animation == "Rig|Jog"
    with pytest.raises(AnimationNeeded, match="no animation 'Run', only Walk, "):
        read(file, "Run")


def test_joints_without_a_name_or_with_the_same_one():
    file = character()
    for node, name in zip(file.json["nodes"], ["Bone", "Bone", "a{b}\nc", None], strict=False):
        node["name"] = name
    motion = read(file)
    assert motion.names[:4] == ["Bone", "Bone_2", "a b c", "node3"]
    assert formats.from_bytes(formats.to_bytes(motion, ".bvh"), "a.bvh").names == motion.names


def test_a_file_of_animations_alone_needs_no_skin():
    file = character()
    del file.json["skins"], file.json["nodes"][file.node("Body")]["skin"]
    assert_plays(read(file), file)
    assert "mixamorig:LeftFoot" in read(file).names


def test_a_giant_is_measured_as_a_person():
    file = character()
    file.json["nodes"][file.node("Armature")]["scale"] = [1, 1, 1]
    assert read(file).units is None and "assume a person's size" in read(file).remarks[0]


@pytest.mark.parametrize("suffix", [".bvh", ".c3d", ".trc"])
def test_other_formats_get_the_joints(suffix, again, assert_same):
    motion = read(character())
    assert_same(again(motion, suffix), motion, 1e-5)
    assert any(
        "meshes" in loss and "1 other animation" in loss for loss in formats.losses(motion, suffix)
    )
    assert not formats.losses(motion, ".glb") + formats.losses(motion, ".gltf")


def separate(buffer="my%20data/hero.bin"):
    """The JSON of a .gltf, and its two files."""
    file = character()
    file.json["buffers"][0] = {"byteLength": len(file.binary), "uri": buffer}
    file.json["images"][0] = {"uri": "./skin.png"}
    return json.dumps(file.json).encode(), {
        "my data/hero.bin": bytes(file.binary),
        "skin.png": b"\x89PNG",
    }


def test_a_gltf_gets_the_files_beside_it(tmp_path):
    content, beside = separate()
    for name, own in (beside | {"hero.gltf": content}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(own)
    picked = {name.rpartition("/")[2]: own for name, own in beside.items()}
    for motion in (
        formats.read(tmp_path / "hero.gltf", animation="Walk"),
        formats.from_bytes(content, "hero.gltf", animation="Walk", beside=beside),
        formats.from_bytes(content, "hero.gltf", animation="Walk", beside=picked),
    ):
        whole = Gltf.of(formats.character_of(motion).glb())
        assert_plays(motion, whole)
        assert "uri" not in json.dumps(whole.json) and whole.binary.endswith(b"\x89PNG")
    with pytest.raises(ModiffaeError, match="needs the file 'my data/hero.bin' beside it"):
        formats.from_bytes(content, str(tmp_path / "hero.gltf"), animation="Walk")


@pytest.mark.parametrize(
    "uri",
    [
        "../a.bin",
        "%2e%2e/a.bin",
        "x\\..\\..\\a.bin",
        "{}",
        "file://{}",
        "C:\\a.bin",
        "link",
        "up/a.bin",
    ],
)
def test_a_gltf_gets_no_file_from_elsewhere(tmp_path, uri):
    content, beside = separate(uri.format(tmp_path / "a.bin"))
    folder = tmp_path / "hero"
    folder.mkdir()
    (tmp_path / "a.bin").write_bytes(beside["my data/hero.bin"])
    (folder / "link").symlink_to(tmp_path / "a.bin")
    (folder / "up").symlink_to(tmp_path)
    (folder / "hero.gltf").write_bytes(content)
    with pytest.raises(ModiffaeError, match="only to files in its own folder"):
        formats.read(folder / "hero.gltf", animation="Walk")


def first_output(file):
    return file.json["accessors"][file.json["animations"][0]["samplers"][0]["output"]]


def compress(file):
    view = file.json["bufferViews"][first_output(file)["bufferView"]]
    view.update(extensions={"EXT_meshopt_compression": dict(view)}, byteOffset=0)
    view["buffer"] = file.add("buffers", byteLength=view["byteLength"])


FAULTS = {
    "has no animation": lambda file: file.json.pop("animations"),
    "moves no joint": lambda file: file.json["animations"][0].update(channels=[]),
    "compressed with EXT_meshopt_compression": compress,
    "only glTF 2": lambda file: file.json["asset"].update(version="1.0"),
    "more than the limit": lambda file: first_output(file).update(count=2**40, bufferView=None),
    "more elements than its buffer view": lambda file: first_output(file).update(count=9999),
    "do not match its key times": lambda file: first_output(file).update(count=3),
    "limit for a file of its size": lambda file: file.animate(
        0, 0, "scale", [0, 1e6], np.ones((2, 3))
    ),
    "do not rise": lambda file: file.animate(0, 0, "scale", [1, 0], np.ones((2, 3))),
    "not numbers": lambda file: file.animate(0, 0, "scale", [0], [[np.nan] * 3]),
    "impossibly large": lambda file: file.json["nodes"][3].update(scale=[1e30] * 3),
    "in a circle": lambda file: file.json["nodes"][5].update(children=[file.node("Armature")]),
    "two parents": lambda file: file.json["nodes"][5].update(children=[1]),
    "refers to node 99": lambda file: file.json["skins"][0]["joints"].append(99),
    "past the end of its buffer": lambda file: file.json["bufferViews"][0].update(byteLength=2**30),
    "$.nodes[0].children": lambda file: file.json["nodes"][0].update(children="all"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_faults_are_named(cause, refusal):
    file = character()
    del file.json["animations"][1]
    FAULTS[cause](file)
    assert cause in refusal(file.glb(), "hero.glb")


def test_other_refusals(refusal, markers):
    assert "is cut off" in refusal(character().glb()[:-9], "hero.glb")
    assert "has no skeleton" in refusal(formats.to_bytes(markers, ".glb"), "markers.glb")
    assert "Blender" in refusal(b"Kaydara FBX Binary", "hero.FBX")


def test_a_knee_in_gimbal_lock(again):
    file = character()
    knee, times = file.node("LeftLeg"), channels(file, 0)[0, "translation"][0]
    axes = Rotation.from_matrix(posed(file, {}, 1)[knee][0, :3, :3] * 100)
    bends = Rotation.from_rotvec(
        np.outer(np.clip(4 * times, 0, np.pi / 2), axes.inv().apply([1, 0, 0]))
    )
    rest = Rotation.from_quat(file.json["nodes"][knee]["rotation"])
    file.animate(0, knee, "rotation", times, (rest * bends).as_quat())
    motion = read(file)
    assert np.abs(
        motion.rig.values[-1, motion.rig.columns("rotation")[knee][1][0]]
    ) == pytest.approx(90)
    assert_plays(motion, file)
    assert_plays(again(motion, ".bvh"), file)

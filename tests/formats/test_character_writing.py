"""Edited glTF characters: the animation plays as the edit says, and all else is as it was."""

import json
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from generated.characters import Gltf, character
from gltf_player import channels, complaints, played, posed, sampled, view_bytes
from scipy.spatial.transform import Rotation

import modiffae
from modiffae import formats
from modiffae.body.human.binding import bind_human
from modiffae.errors import ModiffaeError
from modiffae.segments.bouts import find_bouts


@pytest.fixture(scope="module")
def faster():
    """The Walk of a file's content, edited."""
    walking = modiffae.load("walking")

    def edit(content, speed=1.6, **options):
        motion = formats.from_bytes(content, "hero.glb", animation="Walk")
        return walking.edit(motion, {"speed": speed}, **options)

    return edit


def written(motion, suffix=".glb"):
    return Gltf.of(formats.to_bytes(motion, suffix))


def seconds_of(motion, start=0.0):
    return start + np.arange(motion.frames) / motion.rate


def walk_times(file):
    return channels(file, 0)[0, "translation"][0]


def rehang(file, name, parent):
    """Put a joint on another node, with keys that leave it where it was in the Walk."""
    node, nodes, times = file.node(name), file.json["nodes"], walk_times(file)
    rest, poses = posed(file, {}, 1), played(file, 0, times)
    for each in nodes:
        if node in each.get("children", ()):
            each["children"] = [at for at in each.pop("children") if at != node]
            each["children"] or each.pop("children")
    nodes[parent].setdefault("children", []).append(node)
    for own in (poses, rest):
        local = np.linalg.inv(own[parent]) @ own[node]
        parts = {
            "translation": local[:, :3, 3],
            "rotation": Rotation.from_matrix(local[:, :3, :3]).as_quat(),
        }
        for path, values in parts.items():
            nodes[node][path] = values[0].tolist()
            if own is poses:
                file.animate(0, node, path, times, values)


def mirrored(file):
    file.json["nodes"][file.node("Armature")]["scale"] = [-0.01, 0.01, 0.01]


def unevenly_scaled(file):
    file.json["nodes"][file.node("Armature")]["scale"] = [0.0105, 0.01, 0.0095]
    file.animate(0, file.node("LeftHand"), "scale", [0, 0.5, 1], [[1] * 3, [1.3] * 3, [1] * 3])


def matrices(file):
    """Also for a joint that has no channel, and that the edit moves."""
    for animation in file.json["animations"]:
        animation["channels"] = [
            one
            for one in animation["channels"]
            if one["target"]["node"] != file.node("LeftForeArm")
        ]
    rest = posed(file, {}, 1)
    elbow = np.linalg.inv(rest[file.node("LeftArm")]) @ rest[file.node("LeftForeArm")]
    for name, matrix in (("Armature", rest[file.node("Armature")]), ("LeftForeArm", elbow)):
        node = file.json["nodes"][file.node(name)]
        for path in ("translation", "rotation", "scale"):
            node.pop(path, None)
        node["matrix"] = matrix[0].T.ravel().round(9).tolist()


def carried_by_its_armature(file):
    end = walk_times(file)[-1]
    file.animate(0, file.node("Armature"), "translation", [0, end], [[0, 0, 0], [0, 0, 1.2 * end]])


def feet_on_the_root(file):
    root = file.add("nodes", name="Root", children=[0])
    file.json["nodes"][file.node("Armature")]["children"] = [root]
    skin = file.json["skins"][0]
    skin["joints"].append(root)
    del skin["inverseBindMatrices"]
    for name in ("LeftFoot", "RightFoot", "LeftArm"):
        rehang(file, name, root)


def nameless(file):
    for number, node in enumerate(file.json["nodes"][: file.node("Armature")]):
        node["name"] = f"bone{number:02}"


def sharing(file):
    """Accessors between two animations, and a sampler between two channels."""
    walk = file.json["animations"][0]
    sampler = next(
        one["sampler"] for one in walk["channels"] if one["target"]["path"] == "rotation"
    )
    prop = file.add("nodes", name="Prop")
    file.json["scenes"][0]["nodes"].append(prop)
    walk["channels"].append({"sampler": sampler, "target": {"node": prop, "path": "rotation"}})
    file.json["animations"].append(deepcopy(walk) | {"name": "Twin"})


def extended(file):
    """With a buffer view that only an unknown extension knows, after the Walk's in the buffer."""
    own = {"extensions": {"ACME_hats": {"data": file.view(b"hat!" * 5)}}, "extras": {"é": [1.5]}}
    for part in (file.json, file.json["asset"], file.json["nodes"][2], file.json["animations"][0]):
        part.update(deepcopy(own))
    file.json["extensionsUsed"] = ["ACME_hats"]


def plain(file):
    pass


KINDS = [plain, mirrored, unevenly_scaled, matrices, carried_by_its_armature, feet_on_the_root]
KINDS += [nameless, sharing, extended]


@pytest.fixture(scope="module")
def edits(faster):
    """By kind: the file, and its edited Walk."""
    files = {kind: character() for kind in KINDS}
    for kind, file in files.items():
        kind(file)
    return {kind: (file, faster(file.glb())) for kind, file in files.items()}


@pytest.mark.parametrize("kind", KINDS)
def test_a_player_shows_the_edit(edits, kind):
    source, motion = edits[kind]
    file, tracks = written(motion), formats.character_of(motion).tracks(motion)
    assert motion.frames < len(walk_times(source))
    ends = [times[-1] for times, _, _ in channels(file, 0).values()]
    assert ends == pytest.approx([seconds_of(motion)[-1]] * len(ends))
    tracks = {(node, path): own for node, paths in tracks.items() for path, own in paths.items()}
    for poses in (played(file, 0, seconds_of(motion)), posed(file, tracks, motion.frames)):
        places = np.stack([poses[file.node(name)][:, :3, 3] for name in motion.names], 1)
        np.testing.assert_allclose(places, motion.positions, atol=3e-4)


@pytest.mark.parametrize("kind", [mirrored, matrices, feet_on_the_root, nameless])
def test_the_legs_move_as_those_of_the_plain_file(edits, kind):
    toe = character().node("LeftToeBase")
    own, wanted = (
        played(written(edits[each][1]), 0, np.linspace(0, 0.9, 9))[toe] for each in (kind, plain)
    )
    np.testing.assert_allclose(own[:, 1:3, 3], wanted[:, 1:3, 3], atol=0.015)
    np.testing.assert_allclose(100 * own[:, 1:3, :3], 100 * wanted[:, 1:3, :3], atol=0.1)


def contents(file, part):
    """Its JSON with each accessor in a sampler replaced by its description and bytes."""

    def stored(index):
        accessor = file.json["accessors"][index]
        return accessor, view_bytes(file, accessor["bufferView"])

    return part, [stored(one[end]) for one in part["samplers"] for end in ("input", "output")]


def assert_only_one_animation_changed(before, after, animation):
    for key in before.json.keys() - {"asset", "animations", "accessors", "bufferViews", "buffers"}:
        assert after.json[key] == before.json[key]
    samplers = before.json["animations"][animation]["samplers"]
    own = {one[end] for one in samplers for end in ("input", "output")}
    own_views = {before.json["accessors"][at]["bufferView"] for at in own}
    for at in set(range(len(before.json["accessors"]))) - own:
        assert after.json["accessors"][at] == before.json["accessors"][at]
    for at in set(range(len(before.json["bufferViews"]))) - own_views:
        assert view_bytes(after, at) == view_bytes(before, at)
    for at, (old, new) in enumerate(
        zip(before.json["animations"], after.json["animations"], strict=True)
    ):
        assert (contents(before, old) == contents(after, new)) == (at != animation)


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
@pytest.mark.parametrize("kind", [plain, sharing, extended])
def test_all_else_is_untouched(edits, kind, suffix):
    source, motion = edits[kind]
    file = written(motion, suffix)
    assert_only_one_animation_changed(source, file, 0)
    for old, new in (
        (source.json["asset"], file.json["asset"]),
        (source.json["animations"][0], file.json["animations"][0]),
    ):
        assert new.get("extensions") == old.get("extensions")
        assert new["extras"].items() > old.get("extras", {}).items()


def test_the_khronos_validator_passes(edits, markers, tmp_path):
    motions = {kind.__name__: motion for kind, (_, motion) in edits.items()} | {"markers": markers}
    for name, motion in motions.items():
        for suffix in (".glb", ".gltf"):
            formats.write(motion, tmp_path / f"{name}{suffix}")
    assert not complaints(list(tmp_path.iterdir()))


def test_an_unedited_character_goes_back_as_it_was_with_its_unknown_chunks():
    content = bytearray(character().glb() + b"\4\0\0\0ACMEhats")
    content[8:12] = len(content).to_bytes(4, "little")
    again = formats.to_bytes(formats.from_bytes(bytes(content), "a.glb", animation="Walk"), ".glb")
    assert vars(Gltf.of(again)) == vars(Gltf.of(content))


def test_a_loop_in_place_stays_one(edits):
    motion = edits[plain][1]
    poses = played(written(motion), 0, seconds_of(motion))
    for pose in poses.values():
        np.testing.assert_allclose(pose[-1], pose[0], atol=2e-5)
    assert np.ptp(poses[0][:, :3, 3], axis=0).max() < 0.1


@pytest.mark.parametrize("shift", range(0, 32, 4))
@pytest.mark.parametrize("repeats_its_first", [False, True])
def test_one_stride_is_a_walk_wherever_it_begins(shift, repeats_its_first):
    motion = formats.from_bytes(character().glb(), "hero.glb", animation="Walk")
    frames = (shift + np.arange(motion.frames - 1 + repeats_its_first)) % (motion.frames - 1)
    rig = replace(motion.rig, values=motion.rig.values[frames])
    binding = bind_human(replace(motion, rig=rig, positions=motion.positions[frames]))
    [bout] = find_bouts(binding, (0, len(frames)))
    assert (bout.loop, bout.in_place) == (motion.frames - 1, True)
    assert np.ptp(bout.phase) == pytest.approx(1, abs=0.005)


def test_only_the_edited_animation_is_marked_as_synthetic(edits):
    motion = edits[plain][1]
    for suffix in (".glb", ".gltf"):
        content = formats.to_bytes(motion, suffix)
        walk, squat = (
            formats.from_bytes(content, f"a{suffix}", animation=own) for own in ("Walk", "Squat")
        )
        assert (walk.provenance, squat.provenance) == (motion.provenance, "")
        assert "speed" in walk.provenance and (walk.rate, walk.frames) == (30, motion.frames)


def test_edits_of_edits_leave_no_dead_data(faster):
    files = [character()]
    for speed in (1.6, 1.2, 1.6, 1.2):
        files.append(written(faster(files[-1].glb(), speed, keep=["timing"])))
    for file in files:
        used = {one["bufferView"] for one in file.json["accessors"] + file.json["images"]}
        assert len(file.binary) < sum(len(view_bytes(file, at)) for at in used) + 8
    unplayed = [
        len(file.json["accessors"])
        - len(
            {
                one[end]
                for each in file.json["animations"]
                for one in each["samplers"]
                for end in ("input", "output")
            }
        )
        for file in files
    ]
    assert len(set(unplayed)) == 1


@pytest.mark.parametrize("interpolation", ["LINEAR", "STEP", "CUBICSPLINE"])
def test_morphs_and_props_follow_the_new_timing(faster, interpolation):
    file = character()
    for (node, path), (times, values, _) in channels(file, 0).items():
        file.animate(0, node, path, times + 2, values)
    primitive, end = file.json["meshes"][0]["primitives"][0], walk_times(file)[-1] - 2
    primitive["targets"] = [{"POSITION": primitive["attributes"]["POSITION"]}] * 2
    shares, weights = (
        np.array([0, 0.5, 0.505, 0.51, 1]),
        np.array([[0, 0], [0, 0.5], [1, 0.5], [0, 0.5], [0, 1]]),
    )
    if interpolation == "CUBICSPLINE":
        weights = np.stack([0 * weights, weights, 0 * weights], 1)
    target = file.node("Body"), "weights"
    file.animate(0, *target, 2 + end * shares, weights.ravel(), interpolation)
    motion = faster(file.glb())
    times, values, how = channels(written(motion), 0)[target]
    assert (times[0], times[-1]) == pytest.approx(seconds_of(motion, 2)[[0, -1]])
    values = values.reshape(-1, 2)
    assert values[:, 0].max() == pytest.approx(1, abs=0.02), "the blink is shorter than a frame"
    blink = times[values[:, 0].argmax()]
    assert (blink - 2) / (times[-1] - 2) == pytest.approx(0.505, abs=0.02)
    assert sampled(times, values, how, times[-1:])[0] == pytest.approx([0, 1])
    assert (how == "STEP") == (interpolation == "STEP")


def test_of_two_characters_one_is_edited(faster):
    file = character()
    for (node, path), (times, values, _) in channels(file, 0).items():
        six = np.arange(6 * (len(times) - 1) + 1)
        file.animate(0, node, path, six / 30, values[six % (len(times) - 1)])
    count, walk = len(file.json["nodes"]), file.json["animations"][0]
    for node in deepcopy(file.json["nodes"]):
        file.add("nodes", **node | {"children": [at + count for at in node.get("children", ())]})
    file.json["nodes"][-2].update(name="Other", translation=[1, 0, 0])
    file.json["scenes"][0]["nodes"].append(2 * count - 2)
    file.add("skins", joints=[at + count for at in file.json["skins"][0]["joints"]])
    for channel in deepcopy(walk["channels"]):
        channel["target"]["node"] += count
        walk["channels"].append(channel)
    with pytest.raises(ModiffaeError, match="holds Armature and Other"):
        faster(file.glb())
    before, after = (
        channels(file, 0),
        channels(written(faster(file.glb(), 1.7, subject="Armature")), 0),
    )
    changed = [
        node
        for (node, path), own in after.items()
        if not np.array_equal(own[1], before.get((node, path), "ab")[1])
    ]
    assert file.node("LeftLeg") in changed and max(changed) < count


def test_positions_alone_cannot_be_written_into_a_character(edits):
    motion = edits[plain][1]
    with pytest.raises(ModiffaeError, match="no longer agree"):
        formats.to_bytes(replace(motion, positions=2 * motion.positions), ".glb")


@pytest.mark.parametrize(
    ("name", "animation", "example"),
    [("Soldier", "Walk", "walk"), ("Soldier", "Run", "run"), ("CesiumMan", None, "walk")],
)
def test_real_characters(shared, tmp_path, name, animation, example):
    path = shared / "characters" / f"{name}.glb"
    motion, walking = formats.read(path, animation=animation), modiffae.load("walking")
    edits = [
        walking.edit(motion, like=[formats.read(shared / "styles" / f"{example}_elderly_001.bvh")])
    ]
    edits += [walking.edit(motion, {"speed": 1.2})] if example == "walk" else []
    own, outputs = (
        formats.character_of(motion),
        [tmp_path / f"{at}.glb" for at in range(len(edits))],
    )
    for edit, output in zip(edits, outputs, strict=True):
        formats.write(edit, output)
        files = (Gltf.of(each.read_bytes()) for each in (path, output))
        assert_only_one_animation_changed(*files, own.animations.index(own.animation))
        places = formats.read(output, animation=animation).positions
        np.testing.assert_allclose(places, edit.positions, atol=1e-4)
        moves = np.abs(np.diff(places, axis=0, append=places[:1])).max((1, 2))
        assert len(places) != motion.frames and moves[-1] < np.median(moves)
    found = complaints([path, *outputs])
    known = {json.dumps(each) for each in found[path.name]}
    assert all({json.dumps(each) for each in own} <= known for own in found.values())

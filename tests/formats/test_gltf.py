import json
from dataclasses import replace
from pathlib import Path

import gltf_player
import numpy as np
import pytest
from generated.characters import Gltf

from modiffae import formats


def opened(motion):
    return Gltf.of(formats.to_bytes(motion, ".glb"))


def played(motion, frame):
    """Each node's name and 4 x 4 world transform, as a player would pose it."""
    file = opened(motion)
    tracks = {target: own[1][[frame]] for target, own in gltf_player.channels(file, 0).items()}
    poses = gltf_player.posed(file, tracks, 1)
    return [(file.json["nodes"][node]["name"], pose[0]) for node, pose in poses.items()]


def test_the_khronos_validator_passes(real, markers, tmp_path):
    chosen = (
        "bandai",
        "mixamo",
        "dummy_roots",
        "lower_body",
        "two_people",
        "motive",
        "blank_cells",
    )
    motions = [motion for name, motion in real.items() if any(part in name for part in chosen)]
    motions += [
        replace(markers, provenance="generated"),
        replace(markers, positions=markers.positions[:1]),
    ]
    paths = [tmp_path / f"{index}.glb" for index in range(len(motions))]
    for motion, path in zip(motions, paths, strict=True):
        formats.write(motion, path)
    assert not gltf_player.complaints(paths)


def test_markers_stand_y_up_in_metres_with_sticks_between_them(real):
    motion = real["c3d/hdm05_unlabelled_points_first.c3d"]
    nodes = played(motion, 101)
    x, y, z = motion.positions[101, motion.names.index("Daniel:LWRA")] / 1000
    np.testing.assert_allclose(dict(nodes)["LWRA"][:3, 3], [x, z, -y], atol=1e-5)
    knee = dict(nodes)["LKNE"][:3, 3]
    for end in ([0, 0, 0, 1], [0, 1, 0, 1]):  # the shin starts there, and the thigh ends there
        ends = np.array([(pose @ end)[:3] for name, pose in nodes if name == "bone"])
        assert np.linalg.norm(ends - knee, axis=1).min() < 1e-4


def point_names(motion):
    return [node["name"] for node in opened(motion).json["nodes"][1:] if node["name"] != "bone"]


@pytest.mark.parametrize(
    ("prefixes", "wanted"),
    [
        (["LT_", "RT_"], ["LT_", "RT_"]),
        (["LI_", "RE_"], ["LI_", "RE_"]),
        (["L:", "R:"], ["L:", "R:"]),
        (["Thigh_", "Shank_"], ["Thigh_", "Shank_"]),
        (["Ann:LT_", "Ann:RT_"], ["LT_", "RT_"]),
        (["Ann_LT_", "Ann_RT_"], ["LT_", "RT_"]),
        (["Ann:", "Bob:"], ["person1_", "person2_"]),
        (["Ann_", "Bob_"], ["person1_", "person2_"]),
    ],
)
def test_names_stay_distinct(markers, prefixes, wanted):
    def named(starts):
        return [start + place for start in starts for place in ("KNE", "ANK", "TOE")]

    motion = replace(
        markers, names=named(prefixes), positions=np.tile(markers.positions, (1, 2, 1))
    )
    assert point_names(motion) == named(wanted)


def test_a_repeated_name_is_numbered(markers):
    assert point_names(replace(markers, names=["A", "A", "A_2"])) == ["A", "A_3", "A_2"]


def test_left_and_right_knees_keep_their_names(shared):
    motion = formats.read(shared / "faults" / "lt_rt.c3d")
    assert point_names(motion) == motion.names


def test_a_marker_vanishes_in_its_gap(markers):
    assert not dict(played(markers, 2))["r asis"][:3, :3].any()
    assert dict(played(markers, 3))["r asis"][:3, :3].any()


def test_a_rig_becomes_a_hierarchy_that_gives_its_positions(real):
    motion = real["bvh/mixamo_prefixed_names.bvh"]
    nodes = dict(played(motion, 34))
    found = [nodes[name.removeprefix("mixamorig:")][:3, 3] for name in motion.names]
    np.testing.assert_allclose(found, motion.positions[34] / 100, atol=1e-4)
    scene = opened(motion).json
    assert len(scene["skins"][0]["joints"]) == len(motion.names)


@pytest.mark.parametrize(
    ("name", "subjects"),
    [
        ("c3d/ezc3d_pig39_two_people.c3d", ["Viktor", "Derrick"]),
        ("c3d/optitrack_early_36_markers.c3d", ["Skeleton_"]),
        ("bvh/vicon_six_channels_dummy_roots.bvh", ["daito"]),
    ],
)
def test_it_names_nobody_but_says_that_it_is_synthetic(real, name, subjects):
    scene = opened(replace(real[name], provenance="edited: form=correct")).json
    assert scene["asset"]["extras"] == {"synthetic": True, "provenance": "edited: form=correct"}
    for private in [*subjects, Path(name).stem]:
        assert private not in json.dumps(scene)

"""Rigged characters in every command."""

import json
from pathlib import Path

import pytest
from generated import character

from modiffae import formats


@pytest.fixture(autouse=True)
def hero(in_a_folder_of_its_own):
    Path("hero.glb").write_bytes(character().glb())


def test_info_lists_the_animations(cli):
    assert "animation Walk; also Squat" in cli("info", "hero.glb").out
    [facts] = json.loads(cli("info", "hero.glb", "--animation", "Squat", "--json").out)
    assert (facts["animation"], facts["animations"]) == ("Squat", ["Walk", "Squat"])


@pytest.mark.parametrize(
    "words",
    [
        "score hero.glb",
        "convert hero.glb a.bvh",
        "view hero.glb -o a.html",
        "compare hero.glb hero.glb",
        "edit hero.glb --set form=correct -o a.gltf",
        "generate --body hero.glb --seed 1 -o made",
    ],
)
def test_an_animation_must_be_chosen(cli, words):
    outcome = cli(*words.split())
    said = "hero.glb: has the animations Walk, Squat; choose one with --animation\n"
    assert (outcome.code, outcome.err) == (1, said)
    assert cli(*words.split(), "--animation", "Squat").code == 0
    for path in [*Path().glob("a.gltf"), *Path().glob("made/*")]:
        made = formats.read(path, animation="Squat")
        assert made.provenance and formats.character_of(made).animations == ("Walk", "Squat")


def test_an_example_has_an_animation_of_its_own(cli):
    assert cli("convert", "hero.glb", "walk.bvh", "--animation", "Walk").code == 0
    edit = ["edit", "walk.bvh", "--like", "hero.glb", "-o", "a.glb"]
    assert cli(*edit).err.endswith("choose one with --like-animation\n")
    assert cli(*edit, "--like-animation", "Walk").code == 0
    outcome = cli(
        "compare", "walk.bvh", "hero.glb", "--animation", "Squat", "--reference-animation", "Walk"
    )
    assert "hero.glb (1 stride)" in outcome.out


def test_a_gltf_goes_whole_to_another_folder_and_replaces_nothing(cli):
    file = character()
    file.json["buffers"][0] = {"byteLength": len(file.binary), "uri": "hero.bin"}
    file.json["images"][0] = {"uri": "skin.png"}
    Path("hero.gltf").write_text(json.dumps(file.json))
    Path("hero.bin").write_bytes(file.binary)
    Path("skin.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    edit = ["edit", "hero.gltf", "--animation", "Walk", "--set", "speed=1.5", "-o"]
    assert cli(*edit, "out/").code == cli(*edit, "out/").code == 0
    assert list(Path("out").iterdir()) == [Path("out/hero.gltf")]
    assert formats.read("out/hero.gltf", animation="Walk").provenance
    assert "already exists" in cli(*edit, "hero.glb").err
    assert "skin.png: is also an input" in cli(*edit, "a.glb", "--view", "skin.png").err


def test_another_up_axis_keeps_the_character(cli):
    outcome = cli("convert", "hero.glb", "a.glb", "--animation", "Walk", "--up", "Z")
    assert "not turned" in outcome.err and formats.read("a.glb", animation="Squat").rig

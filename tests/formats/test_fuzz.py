"""Damaged files are read or refused, and never crash. MODIFFAE_FUZZ_ROUNDS runs it for longer."""

import os
import random
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from generated import character

from modiffae import formats
from modiffae.errors import ModiffaeError
from modiffae.motion import Event

ROUNDS = int(os.environ.get("MODIFFAE_FUZZ_ROUNDS", "100"))
WORDS = [
    b"",
    b"0",
    b"-1",
    b"nan",
    b"inf",
    b"1e308",
    b"9" * 30,
    b'"',
    b"{",
    b"}",
    b"\n",
    b"\t",
    b",",
]


def damaged(content, chance):
    content = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 8])):
        # Headers are where damage changes the parser's path.
        at = chance.randrange(min(len(content), chance.choice([24, 600, 4000, 20_000])) or 1)
        match chance.randrange(7):
            case 0:
                del content[at:]
            case 1:
                del content[at : at + chance.randrange(1, 200)]
            case 2:
                content[at:at] = content[at : at + chance.randrange(200)]
            case 3:
                word = re.compile(rb"[\w.-]*").match(bytes(content[at : at + 40]))
                content[at : at + word.end()] = chance.choice(WORDS)
            case _:
                content[at : at + 1] = [chance.choice([0, 1, 127, 128, 255, chance.randrange(256)])]
    return bytes(content)


def survive(content, suffix):
    """How many damaged copies were read; whatever is read can also be written, or refused."""
    chance, accepted = random.Random(len(content)), 0
    for _ in range(ROUNDS):
        with suppress(ModiffaeError):
            try:
                motion = formats.from_bytes(damaged(content, chance), f"a{suffix}")
            except ModiffaeError as error:
                assert len(str(error).splitlines()) == 1
                continue
            accepted += 1
            assert motion.positions.shape == (motion.frames, len(motion.names), 3)
            formats.to_bytes(motion, suffix)
            formats.to_bytes(replace(motion, provenance="edited"), chance.choice([".c3d", ".trc"]))
    return accepted


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", [".c3d", ".trc", ".csv", ".bvh"])
def test_damaged_small_files(markers, skeleton, suffix):
    motion = replace(markers, events=(Event("Off", 0.1),), provenance="generated")
    content = skeleton if suffix == ".bvh" else formats.to_bytes(motion, suffix)
    assert 0 < survive(content, suffix) < ROUNDS


@pytest.mark.parametrize(
    "name",
    [
        "c3d/vicon_lower_body_events_dec_int16.c3d",
        "c3d/motion_analysis_mips_int16.c3d",
        "c3d/qualisys_running_analog.c3d",
        "csv/motive_rigid_body_and_markers.csv",
        "csv/qualisys_qtm_3d.tsv",
        "csv/vicon_nexus1_pig35_static.csv",
        "csv/vicon_nexus2_trajectories.csv",
        "trc/kaydara_spaces_in_names.trc",
    ],
)
def test_damaged_real_files(real, name):
    motion, suffix = real[name], Path(name).suffix
    content = Path(motion.source).read_bytes()
    if suffix != ".c3d":  # a few rows in the same layout keep this quick
        content = formats.to_bytes(replace(motion, positions=motion.positions[:4]), suffix)
    assert 0 < survive(content, suffix) < ROUNDS


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["C3DRotationExample.c3d", "latin1.c3d", "nine.bvh", "qtm2.tsv"])
def test_damaged_rarer_files(shared, name):
    assert 0 < survive((shared / "faults" / name).read_bytes(), Path(name).suffix) < ROUNDS


@pytest.mark.parametrize("suffix", [".c3d", ".trc", ".csv", ".bvh"])
def test_a_file_cut_anywhere_is_never_silently_read_as_a_shorter_clip(markers, skeleton, suffix):
    motion = replace(markers, first_frame=1)
    content = skeleton if suffix == ".bvh" else formats.to_bytes(motion, suffix)
    frames = formats.from_bytes(content, f"a{suffix}").frames
    for length in range(len(content)):
        with suppress(ModiffaeError):
            cut = formats.from_bytes(content[:length], f"a{suffix}")
            # A BVH that lacks just its last row cannot be told from one that was miscounted.
            miscounted = suffix == ".bvh" and cut.frames == frames - 1 and cut.remarks
            assert cut.frames == frames or miscounted


@pytest.mark.filterwarnings("error")
def test_characters_with_damaged_json():
    chance, accepted = random.Random(0), 0
    for _ in range(ROUNDS):
        file = character()
        holder = chance.choice(
            [each for each in file.json.values() if isinstance(each, list | dict)]
        )
        while True:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if (
                not isinstance(holder[key], list | dict)
                or not holder[key]
                or chance.random() < 0.15
            ):
                break
            holder = holder[key]
        holder[key] = chance.choice([None, -1, 0, 1, 7, 2**62, 1e308, 0.5, "", "x", [], {}, True])
        with suppress(ModiffaeError):
            content = file.glb() if file.json["buffers"] == [{}] else b"{}"
            motion = formats.from_bytes(content, "hero.glb", animation="Walk", rate=25)
            formats.to_bytes(motion, chance.choice([".glb", ".gltf"]))
            accepted += 1
    assert 0 < accepted < ROUNDS

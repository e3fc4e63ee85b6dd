"""Swapped, fallen and drifting markers."""

import generated
import mishaps
import numpy as np
import pytest
import recordings as r

from modiffae.body.human.binding import bind_human

SOURCES = [("s01", "deep_squat"), ("s05", "side_lunge"), ("s08", "shoulder_abduction")]
PAIRED = ["HEE", "TOE", "ANK", "KNE", "ASI", "PSI", "SHO", "ELB", "WRA"]


def joints(motion):
    binding = bind_human(motion)
    return binding.world.inverse(binding.points), binding.faults


@pytest.fixture(params=range(6))
def case(request, data):
    """A seeded random source, a sound clip and its joints."""
    random = np.random.default_rng(request.param)
    person, name = SOURCES[request.param % 3]
    clip = r.clip(data, f"{name}_correct_0{random.integers(2, 8)}", person)
    sound, faults = joints(clip)
    assert not faults
    return random, clip, sound


@pytest.mark.parametrize("shares", [(0, 1), (0.3, 1), (0.4, 0.6), (0, 0.7)])
def test_swapped_sides_are_put_back(case, shares):
    random, clip, sound = case
    name = random.choice(PAIRED)
    mended, [fault] = joints(mishaps.swapped(clip, f"L{name} R{name}", shares))
    assert f"L{name} and R{name} are swapped" in fault
    assert ("throughout" in fault) == (shares == (0, 1))
    np.testing.assert_allclose(mended, sound, atol=1e-6)


@pytest.mark.parametrize("shares", [(0, 1), (0.5, 1)])
def test_a_heel_swapped_with_its_toe_is_put_back(case, shares):
    _, clip, sound = case
    mended, [fault] = joints(mishaps.swapped(clip, "RHEE RTOE", shares))
    assert fault.startswith("RHEE and RTOE are swapped")
    np.testing.assert_allclose(mended, sound, atol=1e-6)


def test_a_marker_that_falls_off_follows_its_neighbours(case):
    random, clip, sound = case
    name = random.choice(["LANK", "RANK", "LASI", "RPSI", "C7", "LWRA", "RFHD"])
    share = random.uniform(0.3, 0.8)
    mended, [fault] = joints(mishaps.fallen(clip, name, share))
    assert fault.startswith(f"{name} has fallen off between")
    assert float(fault.split()[5]) == pytest.approx(share * clip.seconds, abs=0.3)
    assert np.linalg.norm(mended - sound, axis=-1).mean(0).max() < 20


@pytest.mark.parametrize("name", ["LANK", "RSHO"])
def test_a_marker_that_fell_before_the_start_is_ignored(case, name):
    _, clip, _ = case
    ignored, faults = joints(mishaps.fallen(clip, name, 0, rolled=0))
    assert faults == (f"{name} has fallen off throughout, and is ignored",)
    np.testing.assert_allclose(ignored, joints(r.without(clip, name))[0], atol=1e-6)


def test_a_drifting_marker_is_found(case):
    random, clip, _ = case
    name = random.choice(["LKNE", "RANK", "RELB", "LASI"])
    [fault] = joints(mishaps.drifting(clip, name, [0, 0, 200]))[1]
    assert fault.startswith(f"{name} drifts")


def test_one_wild_sample_is_mended(example):
    spiked = mishaps.drifting(example, "C7", [0, 0, 0])
    spiked.positions[7, example.names.index("C7")] = 1e30
    mended, [fault] = joints(spiked)
    assert fault.startswith("C7") and np.abs(mended - joints(example)[0]).max() < 5


@pytest.mark.parametrize("system", generated.MARKER_SETS)
@pytest.mark.parametrize("movement", ["deep_squat", "shoulder_abduction", "hurdle_step"])
def test_sound_markers_of_any_set_have_no_fault(system, movement):
    take = generated.perform(generated.person("ann"), movement, "incorrect")
    assert bind_human(generated.MARKER_SETS[system](take)).faults == ()


def test_skin_is_seldom_taken_for_a_fault(shared):
    files = sorted((shared / "rehab").glob("s0[36]/*_0[27].c3d"))
    faulty = [file.name for file in files if bind_human(r.modiffae.read(file)).faults]
    assert len(files) > 70 and len(faulty) <= 2, faulty

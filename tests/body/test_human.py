"""The human body is found in what any system saves, against people whose joints are known."""

from dataclasses import replace

import generated
import numpy as np
import pytest
import recordings as r
from scipy.spatial.transform import Rotation

import modiffae
from modiffae.body.binding import Posed
from modiffae.body.human.anatomy import INDEX, both_sides
from modiffae.body.human.binding import bind_human
from modiffae.body.sites import site_of
from modiffae.errors import MappingNeeded, SubjectNeeded
from modiffae.motion import Rig

ANN = generated.person("ann")
SQUAT = generated.perform(ANN, "deep_squat", "incorrect")
RAISE = generated.perform(ANN, "shoulder_abduction")
MARKERS, COCO = generated.SYSTEMS["Plug-in Gait"], generated.SYSTEMS["COCO-17"]
LEGS = both_sides("? hip, ? knee, ? ankle")
every_system = pytest.mark.parametrize("system", generated.SYSTEMS)


def in_file(binding):
    shifts = 0 if binding.grounding is None else binding.grounding[:, None]
    return binding.world.inverse(binding.points - shifts)


def millimetres_off(binding, truth, joints):
    found = in_file(binding)
    off = [np.linalg.norm(found[:, INDEX[name]] - truth[name], axis=1).mean() for name in joints]
    return 1000 * binding.world.scale * max(off)


@every_system
def test_joint_centres_are_found(system):
    saves = generated.SYSTEMS[system]
    binding, truth = bind_human(saves(SQUAT)), saves.truth(SQUAT)
    on_skin = system in generated.MARKER_SETS
    assert millimetres_off(binding, truth, LEGS) < (30 if on_skin else 0.5)
    if system != "Rizzoli":  # it has no arms
        arms = both_sides("? shoulder, ? elbow, ? wrist")
        assert millimetres_off(binding, truth, arms) < (60 if on_skin else 0.5)
    assert not binding.notes


@every_system
def test_no_change_gives_the_files_own_points_back(system):
    motion = generated.SYSTEMS[system](SQUAT)
    binding = bind_human(motion)
    same = binding.apply(Posed.throughout(binding.points, np.arange(motion.frames), 0))
    assert (
        np.abs(same.positions - motion.positions).max() * binding.world.scale < 2e-4
    )  # rigs are rounded


@every_system
def test_a_squats_points_are_carried_onto_another_movement(system):
    saves = generated.SYSTEMS[system]
    ours, wanted = bind_human(saves(SQUAT)), saves(RAISE)
    times = np.linspace(0, SQUAT.frames - 1, RAISE.frames)
    posed = ours.apply(Posed.throughout(ours.world.apply(in_file(bind_human(wanted))), times, 1))
    off = np.linalg.norm(posed.positions - wanted.positions, axis=-1) * ours.world.scale
    assert off.mean() < 0.015
    if wanted.rig:
        assert posed.rig.joints == wanted.rig.joints


@pytest.mark.parametrize("rig", generated.RIGS)
def test_a_rig_whose_names_say_nothing_is_found_by_its_hierarchy(rig):
    motion = generated.RIGS[rig](SQUAT)
    joints = tuple(replace(each, name=f"n{at}") for at, each in enumerate(motion.rig.joints))
    blank = replace(
        motion, names=[each.name for each in joints], rig=Rig(joints, motion.rig.values)
    )
    limbs = both_sides("? hip, ? knee, ? ankle, ? shoulder, ? elbow, ? wrist")
    assert millimetres_off(bind_human(blank), generated.RIGS[rig].truth(SQUAT), limbs) < 0.5


@pytest.mark.parametrize(
    ("name", "site"),
    [
        *[(name, "left knee") for name in ("LKNE", "L.Knee", "knee_l", "KNEE_LEFT", "LT_KNE")],
        ("r_mknee_study", "right knee medial"),
        ("WaistLFront", "left asis"),
        ("ASISr", "right asis"),
        ("V.Sacral", "sacrum"),
        ("LowerBack", "spine"),
        ("L5", "spine"),
        ("thigh_twist_01_l", None),
        ("Root", None),
    ],
)
def test_names(name, site):
    assert getattr(site_of(name), "name", None) == site


@pytest.mark.parametrize("system", ["Plug-in Gait", "Kinect v2"])
@pytest.mark.parametrize("seed", range(6))
def test_axes_units_order_prefix_and_case_do_not_matter(system, seed):
    motion, random = generated.SYSTEMS[system](SQUAT), np.random.default_rng(seed)
    order = random.permutation(len(motion.names))
    axes = np.eye(3)[random.permutation(3)] * random.choice([-1, 1], 3)  # left-handed too
    spell = [str.upper, str.lower, "Ann:{}".format, "Skeleton_{}".format][seed % 4]
    varied = replace(
        motion,
        names=[spell(motion.names[at]) for at in order],
        positions=motion.positions[:, order] @ axes * 10 ** random.uniform(-3, 3),
        units=None,
    )
    plain, other = (bind_human(each).points for each in (motion, varied))
    np.testing.assert_allclose(other[..., 2], plain[..., 2], atol=1e-5)
    turns = [
        np.cross(each[0, INDEX["left hip"]] - each[0, 0], each[0, INDEX["left toe"]] - each[0, 0])[
            2
        ]
        for each in (plain, other)
    ]
    assert turns[1] == pytest.approx(turns[0], abs=1e-5)


def test_a_tilted_camera_is_levelled():
    level = COCO(RAISE)
    up = bind_human(level).world.axes[2]
    tilt = Rotation.from_rotvec(np.radians(18) * np.roll(up, 1)).as_matrix()
    found = bind_human(replace(level, positions=level.positions @ tilt.T)).world.axes[2]
    assert np.degrees(np.arccos(found @ tilt @ up)) < 4


def test_a_body_that_is_held_at_its_hips_is_stood_on_its_feet():
    held, free = (bind_human(generated.SYSTEMS[name](SQUAT)) for name in ("MediaPipe", "Halpe-26"))
    assert np.ptp(held.points[:, 0, 2]) == pytest.approx(np.ptp(free.points[:, 0, 2]), abs=0.02)
    assert np.ptp(held.points[:, INDEX["left ankle"]], axis=0).max() < 0.02


def test_a_gap_is_filled_from_the_markers_around_it():
    motion = MARKERS(SQUAT)
    gappy = motion.positions.copy()
    gappy[20:-20, motion.names.index("LASI")] = np.nan
    whole, filled = (
        bind_human(replace(motion, positions=each)).points for each in (motion.positions, gappy)
    )
    assert np.abs(filled - whole).max() < 0.008


@pytest.mark.parametrize("absent", ["LASI", "LPSI RPSI", "LKNE", "LANK", "LHEE LTOE RHEE RTOE"])
def test_legs_are_found_without_some_markers(absent):
    assert (
        millimetres_off(bind_human(r.without(MARKERS(SQUAT), absent)), MARKERS.truth(SQUAT), LEGS)
        < 90
    )


def test_someone_who_comes_into_view_is_bound_from_then_on():
    motion = MARKERS(SQUAT)
    late = np.concatenate([np.full((200, 39, 3), np.nan), motion.positions])
    assert bind_human(replace(motion, positions=late)).in_view == (200, len(late))


def renamed(motion, **names):
    return replace(motion, names=[names.get(name, name) for name in motion.names])


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ({"left_knee": "right_knee", "right_knee": "left_knee"}, "left and right are exchanged"),
        ({"left_knee": "left_wrist", "left_wrist": "left_knee"}, "the left knee"),
    ],
)
def test_names_that_anatomy_contradicts_are_refused(names, cause):
    with pytest.raises(MappingNeeded, match=cause):
        bind_human(renamed(COCO(SQUAT), **names))


def test_an_arm_that_anatomy_contradicts_is_set_aside():
    motion = COCO(SQUAT)
    positions = motion.positions.copy()
    positions[:, motion.names.index("left_wrist")] = positions[0, motion.names.index("left_ankle")]
    binding = bind_human(replace(motion, positions=positions))
    assert not binding.seen[INDEX["left wrist"]] and binding.seen[INDEX["right wrist"]]
    assert "the left wrist" in binding.notes[0]


def test_the_message_shows_the_table_that_binds_unknown_names():
    motion = COCO(SQUAT)
    blank = replace(motion, names=[f"p{at}" for at in range(len(motion.names))])
    with pytest.raises(MappingNeeded, match=r"yours,model / \?,left hip / \?,left knee") as asked:
        bind_human(blank)
    rows = [joint for joint in asked.value.joints if joint.replace(" ", "_") in motion.names]
    mapping = {f"p{motion.names.index(joint.replace(' ', '_'))}": joint for joint in rows}
    assert millimetres_off(bind_human(blank, mapping=mapping), COCO.truth(SQUAT), LEGS) < 0.1
    with pytest.raises(modiffae.ModiffaeError, match="'left nee' is no known place"):
        bind_human(blank, mapping={"p1": "left nee"})


def test_two_people_with_underscores_are_not_mixed_up():
    ann, bo = MARKERS(SQUAT), r.moved(MARKERS(SQUAT), 90, (1500, 0, 0))
    names = [f"{who}_{name}" for who in ("Ann", "Bo") for name in ann.names]
    both = replace(ann, names=names, positions=np.concatenate([ann.positions, bo.positions], 1))
    with pytest.raises(SubjectNeeded, match="Ann and Bo"):
        bind_human(both)
    np.testing.assert_allclose(bind_human(both, "bo").points, bind_human(bo).points)

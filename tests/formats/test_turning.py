from dataclasses import replace

import numpy as np
import pytest

from modiffae import formats
from modiffae.errors import ModiffaeError
from modiffae.motion import Joint, Motion, Rig

AXES = {"X": (1, 0, 0), "Y": (0, 1, 0), "Z": (0, 0, 1)}
AXES |= {f"-{name}": -np.array(axis) for name, axis in AXES.items()}


def y_up(points):
    return points[..., [0, 2, 1]] * [1, 1, -1]


def test_z_up_becomes_y_up_as_opensim_expects(example, again):
    turned = formats.with_up_axis(example, "y")
    np.testing.assert_allclose(again(turned, ".trc").positions, y_up(example.positions), atol=1e-5)
    assert turned.remarks == ("turned from Z up to Y up",)
    np.testing.assert_array_equal(formats.with_up_axis(turned, "Y").positions, turned.positions)
    np.testing.assert_array_equal(formats.with_up_axis(turned, "Z").positions, example.positions)


@pytest.mark.parametrize("current", AXES)
@pytest.mark.parametrize("up", AXES)
def test_every_turn_is_a_rotation_and_a_rig_turns_as_its_joints_do(current, up, again):
    corners = Motion(list("abc"), np.eye(3)[None], 50)
    turn = formats.with_up_axis(corners, up, current=current).positions[0].T
    assert np.linalg.det(turn) == pytest.approx(1)
    np.testing.assert_array_equal(turn @ AXES[current], AXES[up])

    moves, scales = (tuple(f"{axis}{kind}" for axis in "XYZ") for kind in ("position", "scale"))
    joints = (
        Joint("a", -1, (0, 0, 0), (*moves, "Zrotation", "Xrotation", "Yrotation", *scales)),
        Joint("b", 0, (1, 2, 3), ("Yposition", "Xrotation")),
        Joint("c", 1, (4, 5, 6), (), (7, 8, 9)),
    )
    rig = Rig(joints, np.random.default_rng(0).uniform(1, 50, (4, 11)).round(2))
    motion = Motion(list("abc"), rig.world_pose()[0], 50, rig=rig)
    back = again(formats.with_up_axis(motion, up, current=current), ".bvh")
    np.testing.assert_allclose(back.positions, motion.positions @ turn.T, atol=1e-6)
    assert back.rig.joints[0].channels[:3] == moves
    np.testing.assert_array_equal(back.rig.joints[2].end_site, turn @ (7, 8, 9))


def test_model_outputs_are_not_turned_and_that_is_said(markers):
    turned = formats.with_up_axis(replace(markers, outputs=frozenset({"Zeh.1"})), "Y", current="Z")
    np.testing.assert_array_equal(turned.positions[:, 2], markers.positions[:, 2])
    assert turned.remarks[1] == "1 model output stayed in the old axes"


def test_an_unknown_axis_is_refused(markers):
    with pytest.raises(ModiffaeError, match="must be X, Y, Z"):
        formats.with_up_axis(markers, "W")


def test_force_plates_and_screen_axes_turn_too(real, tmp_path):
    ezc3d = pytest.importorskip("ezc3d")
    motion = real["c3d/vicon_lower_body_events_dec_int16.c3d"]
    formats.write(formats.with_up_axis(motion, "Y"), tmp_path / "out.c3d")
    before, after = (
        ezc3d.c3d(str(path), extract_forceplat_data=True)
        for path in (motion.source, tmp_path / "out.c3d")
    )
    for old, new in zip(before["data"]["platform"], after["data"]["platform"], strict=True):
        for name in ("corners", "force", "center_of_pressure"):
            np.testing.assert_allclose(new[name].T, y_up(old[name].T), atol=0.01)
    screen = [after["parameters"]["POINT"][f"{axis}_SCREEN"]["value"] for axis in "XY"]
    assert screen == [["+X"], ["+Y"]]
    assert motion.extras["c3d"].groups["POINT"].text("Y_SCREEN") == "+Z"

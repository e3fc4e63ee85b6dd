import io
import json
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import modiffae
from modiffae.errors import ModiffaeError
from modiffae.motion import Motion, about_axis
from modiffae.viewer import VIEWABLE, render, style
from modiffae.viewer.actor import cast
from modiffae.viewer.camera import camera_for
from modiffae.viewer.strip import KEYFRAMES, keyframes, strip
from modiffae.viewer.tracks import bridge

SIGNATURES = {
    ".png": b"\x89PNG",
    ".svg": b"<?xml",
    ".pdf": b"%PDF",
    ".gif": b"GIF89a",
    ".html": b"<!doctype html>",
}


def words(drawing):
    return [text.words for text in drawing.texts]


def colours(drawing):
    return {colour for _, colour in drawing.polygons}


@pytest.mark.parametrize("suffix", VIEWABLE)
def test_the_command_writes_every_kind_without_names(cli, squat, tmp_path, suffix):
    named = replace(squat, names=[f"Jane Roe:{name}" for name in squat.names], extras={})
    modiffae.write(named, tmp_path / "Jane Roe.c3d")
    assert cli("view", tmp_path / "Jane Roe.c3d", "-o", tmp_path / f"out{suffix}").code == 0
    content = (tmp_path / f"out{suffix}").read_bytes()
    assert content.startswith(SIGNATURES[suffix])
    assert b"Jane Roe" not in content and b"LKNE" not in content


def test_bad_requests_are_refused_and_write_nothing(cli, squat_path, tmp_path):
    (tmp_path / "link.png").symlink_to(squat_path)
    for arguments, cause in (
        (["-o", tmp_path / "a.jpg"], "a.jpg: a picture can only be one of .png"),
        (["-o", tmp_path / "link.png"], "is also an input"),
        ([squat_path, "--title", "one", "-o", tmp_path / "a.png"], "one title for each"),
        ([tmp_path / "lost.c3d", "-o", tmp_path / "a.png"], "lost.c3d: no such file"),
    ):
        outcome = cli("view", squat_path, *arguments)
        assert outcome.code == 1 and cause in outcome.err
    assert [path.name for path in tmp_path.iterdir()] == ["link.png"]


def test_a_strip_loads_neither_torch_nor_matplotlib(squat_path, tmp_path):
    script = (
        "import sys, modiffae, modiffae.viewer as viewer;"
        "viewer.view([modiffae.read(sys.argv[1])], sys.argv[2]);"
        "assert not {'torch', 'matplotlib', 'viser'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, squat_path, tmp_path / "a.png"], check=True)


def test_every_real_file_is_drawn_inside_its_picture(shared):
    paths = [*shared.glob("formats/*/*"), *sorted(shared.glob("karate/*/*.bvh"))[::60]]
    for path in paths:
        motion = modiffae.read(path)
        drawing = strip(cast([motion]))
        corners = np.concatenate([outline for outline, _ in drawing.polygons])
        assert (corners > 0).all() and (corners < [drawing.width, drawing.height]).all(), path
        assert colours(drawing) & {shades[0] for shades in style.SHADES.values()}, path
        assert len(render([motion], ".html")) < 5e6, path
    assert len(paths) > 36


def test_axes_units_and_heading_do_not_change_the_picture(squat):
    y_up = about_axis(0, np.array(-np.pi / 2)) @ about_axis(2, np.array(2.0))
    other = replace(squat, positions=squat.positions @ y_up.T / 1000 + [3, 0, 1], units="m")
    first, second = cast([squat, other])
    np.testing.assert_allclose(first.body.points, second.body.points, atol=1e-4)


def test_the_body_stands_on_the_floor_with_its_left_towards_y(squat):
    (actor,) = cast([squat])
    feet = {side: actor.body.points[0, point] for point, side in actor.body.tips}
    assert feet["left"][1] > 0 > feet["right"][1]
    assert 0 < feet["left"][2] < 0.08


def test_the_camera_looks_across_the_movement(data):
    def degrees_from_the_front(name):
        motion = modiffae.read(data / f"rehab/s01/{name}_correct_03.c3d")
        return abs(np.degrees(camera_for(cast([motion])).azimuth))

    assert degrees_from_the_front("side_lunge") < 45 < degrees_from_the_front("leg_raise")


def test_keyframes_hold_the_bottom_of_a_squat_and_their_times(squat):
    actors = cast([squat])
    frames = keyframes(actors[0])
    deepest = squat.positions[:, squat.names.index("C7"), 2].argmin()
    assert len(frames) == KEYFRAMES and np.abs(frames - deepest).min() <= 3
    assert {f"{frame / squat.rate:.2f} s" for frame in frames} <= set(words(strip(actors)))


def test_a_synthetic_motion_is_marked_and_shown_over_its_original(squat):
    made = replace(squat, positions=squat.positions + 20, provenance="edited for Jane Roe")
    plain, compared = strip(cast([squat])), strip(cast([squat, made]))
    assert "synthetic" not in words(plain) and style.GHOST not in colours(plain)
    assert words(compared).count("synthetic") == 1 and style.GHOST in colours(compared)
    assert b"Jane Roe" not in render([squat, made], ".html")


def test_titles_are_plain_text_in_a_vector_strip(squat):
    content = render([squat], ".svg", ["--> <script>$\\broken{$ 空手\n"])
    assert not [node for node in ElementTree.fromstring(content).iter() if "script" in node.tag]


def test_a_gif_plays_in_real_time(squat):
    with Image.open(io.BytesIO(render([squat], ".gif"))) as gif:
        lasts = sum(gif.seek(at) or gif.info["duration"] for at in range(gif.n_frames))
    assert lasts / 1000 == pytest.approx(squat.seconds, abs=0.06)


def test_an_hour_long_page_is_small_enough_to_mail(squat):
    hour = replace(squat, positions=np.tile(squat.positions.astype("f4"), (1650, 1, 1)))
    page = render([hour], ".html").decode()
    (actor,) = json.loads(page.partition('id="scene">')[2].partition("</script>")[0])["actors"]
    assert len(page) < 8e6
    assert actor["frames"] / actor["rate"] == pytest.approx(hour.seconds, abs=1)


@pytest.mark.parametrize("suffix", [".png", ".gif", ".html"])
def test_one_frame_is_drawn(squat, suffix):
    still = replace(squat, positions=squat.positions[:1])
    assert render([still], suffix).startswith(SIGNATURES[suffix])


def test_a_lone_point_is_refused():
    lone = Motion(["a"], np.ones((5, 1, 3)), 50, source="lone.c3d")
    with pytest.raises(ModiffaeError, match="lone.c3d: too few points"):
        render([lone], ".png")
    assert "too few points" in lone._repr_html_()


def test_only_short_gaps_are_bridged():
    line = np.arange(12.0)[:, None, None] * np.ones((1, 1, 3))
    gappy = line.copy()
    gappy[[1, 2, 5, 6, 7, 8]] = np.nan
    line[5:9] = np.nan
    np.testing.assert_array_equal(bridge(gappy, 2), line)

"""Motions in step pass the same moments together. The moments are read off the raw points."""

from dataclasses import replace

import generated
import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

import modiffae
from modiffae.body.timing import resample
from modiffae.viewer import scene_of, scene_of_comparison, scene_of_edit

MARKERS = generated.MARKER_SETS["Plug-in Gait"]


def squats(example, paces, skew=1.0):
    """`example` again and again, at those `paces`. With a `skew`, its lowest point comes later."""
    shares = np.linspace(0, 1, example.frames) ** skew
    skewed = example.positions[np.round(shares * (example.frames - 1)).astype(int)]
    parts = [resample(skewed, round(example.frames * pace)) for pace in paces]
    return replace(example, positions=np.concatenate(parts))


def walk(speed):
    return MARKERS(generated.walk(generated.person("ann"), "normal", speed, seconds=6))


def lowest_points(actor):
    hips = actor.body.points[:, actor.body.joints["left hip"], 2]
    return find_peaks(gaussian_filter1d(-hips, 0.06 * actor.rate), prominence=0.05)[0] / actor.rate


def left_steps(actor):
    left, right = (actor.body.joints[f"{side} ankle"] for side in ("left", "right"))
    lead = actor.body.points[:, left, 0] - actor.body.points[:, right, 0]
    return find_peaks(lead, prominence=0.2)[0] / actor.rate


def shown_at(scene, events):
    """For each actor, the player's times at which it shows its `events`."""
    data = scene.data()
    times = np.arange(0, data["clock"][-1], 0.002)
    for actor, sent in zip(scene.actors, data["actors"], strict=True):
        own = np.interp(times, data["clock"], sent["inStep"])
        passed = np.searchsorted(events(actor), own)
        yield times[1:][np.diff(passed) == 1]


def test_an_edit_of_many_repetitions_is_in_step_in_each(packaged, example):
    edit = packaged.edit_and_report(squats(example, [1, 1.4, 0.8, 1.2]), {"form": "correct"})
    before, after = shown_at(scene_of_edit(edit), lowest_points)
    assert len(before) == 4
    np.testing.assert_allclose(before, after, atol=0.1)


def test_sets_of_uneven_repetitions_are_in_step_in_each(example):
    motions = squats(example, [1, 1, 1.5, 1.5]), squats(example, [1.5, 1.5, 1, 1], skew=1.5)
    for scene in (scene_of(motions), scene_of([*motions, motions[1]])):
        first, *others = shown_at(scene, lowest_points)
        np.testing.assert_allclose(first, lowest_points(scene.actors[0]), atol=0.01)
        np.testing.assert_allclose(others, [first] * len(others), atol=0.08)


def test_a_shorter_reference_begins_again(example):
    motion, reference = squats(example, [1, 1.3, 1, 1.3, 1]), squats(example, [1.2, 1.2])
    scene = scene_of_comparison(modiffae.compare(motion, reference), motion, reference)
    ours, theirs = shown_at(scene, lowest_points)
    assert len(ours) == 5
    np.testing.assert_allclose(ours, theirs, atol=0.08)


@pytest.mark.parametrize("edited", [True, False], ids=["edit", "view"])
def test_walks_with_other_numbers_of_steps_keep_step(edited):
    slow = walk(0.9)
    if edited:
        scene = scene_of_edit(modiffae.load("walking").edit_and_report(slow, {"speed": 1.7}))
    else:
        scene = scene_of([slow, walk(1.7)])
    first, second = shown_at(scene, left_steps)
    fewer, more = sorted([first, second], key=len)
    assert 2 < len(fewer) < len(more)
    assert np.abs(fewer[:, None] - more).min(1).max() < 0.08
    ends = [sent["inStep"][-1] for sent in scene.data()["actors"]]
    np.testing.assert_allclose(ends, [actor.seconds for actor in scene.actors], atol=0.1)


def test_motions_without_a_known_body_are_stretched_as_a_whole(example):
    nameless = replace(example, names=[f"P{at}" for at in range(len(example.names))])
    scene = scene_of([nameless, squats(nameless, [2])])
    data = scene.data()
    assert data["clock"] == pytest.approx([0, scene.actors[0].seconds], abs=1e-3)
    assert data["actors"][1]["inStep"] == pytest.approx([0, scene.actors[1].seconds], abs=1e-3)

"""Labelled folders with the names, splits and quirks of the real `rehab` and `karate`."""

from dataclasses import replace
from itertools import product

import numpy as np

from generated.marker_sets import MARKER_SETS
from generated.movements import EXERCISES, TECHNIQUES
from generated.people import person
from generated.performing import perform
from generated.product import write
from generated.rigs import RIGS

_NUMBERS = range(1, 11)
_TESTED = ("s03", "s06", "k2")
PATIENTS = [
    person(name, side="left" if name in ("s07", "s10") else "right")
    for name in ("s01", "s02", "s03", "s05", "s06", "s07", "s08", "s10")
]
ATHLETES = [person(name, heading=0) for name in ("k1", "k2", "k3")]
_GRADES = ("8 kyu", "6 kyu", "4 kyu", "3 kyu", "1 kyu", "1 dan", "3 dan")
_ONE_FRAME = "s05/shoulder_scaption_incorrect_09.c3d"
_GAPS = {
    "s02/leg_raise_correct_08.c3d": ("RTOE", slice(30, 45)),
    "s03/side_lunge_incorrect_08.c3d": ("STRN", slice(None)),
    "s10/deep_squat_correct_08.c3d": ("LASI", slice(40, 70)),
}


def write_rehab(folder):
    lines = ["file,performer,split,exercise,form"]
    forms = ("correct", "incorrect")
    for who, exercise, form, number in product(PATIENTS, sorted(EXERCISES), forms, _NUMBERS):
        if (who.name, exercise) == ("s03", "inline_lunge"):
            continue
        file = f"{who.name}/{exercise}_{form}_{number:02}.c3d"
        motion = MARKER_SETS["Plug-in Gait"](perform(who, exercise, form, number))
        write(_spoiled(motion, file), folder / file)
        lines.append(_line(file, who, exercise, form))
    (folder / "labels.csv").write_text("\n".join(lines) + "\n")


def write_karate(folder):
    lines = ["file,performer,split,technique,side"]
    for who, technique, side, number in product(ATHLETES, TECHNIQUES, ("left", "right"), _NUMBERS):
        file = f"{who.name}/{technique}_{side}_{number:02}.bvh"
        take = perform(who, technique, number=number, side=side, rate=100.0)
        write(RIGS["karate"](_held_in_place(take)), folder / file)
        lines.append(_line(file, who, technique, side))
    (folder / "labels.csv").write_text("\n".join(lines) + "\n")


def write_participants(path):
    """Made-up athletes, with the codes and columns of the Kyokushin data set's table."""
    lines = ["Code,Age,Gender,Weight,Height,Experience,Grade", ",years,F/M,kg,cm,years,"]
    for number in range(367, 406):
        grade = _GRADES[number % len(_GRADES)]
        lines.append(f"B{number:04},{number - 350},{'FM'[number % 2]},70,175,5,{grade}")
    path.write_text("\n".join(lines) + "\n")


def _line(file, who, *labels):
    return ",".join([file, who.name, "test" if who.name in _TESTED else "train", *labels])


def _spoiled(motion, file):
    if file in _GAPS:
        marker, frames = _GAPS[file]
        motion.positions[frames, motion.names.index(marker)] = np.nan
    return replace(motion, positions=motion.positions[:1]) if file == _ONE_FRAME else motion


def _held_in_place(take):
    """As an inertial suit sees it, which knows how segments turn but not where they are."""
    root = take.joints["pelvis"]
    return replace(take, joints={joint: track - root for joint, track in take.joints.items()})

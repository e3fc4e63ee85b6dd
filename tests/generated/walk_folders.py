"""Labelled folders of walks: several gaits, and one gait at two speeds."""

from itertools import product

from generated.chance import seeded
from generated.gaits import GAITS, usual_speed
from generated.marker_sets import MARKER_SETS
from generated.people import person
from generated.product import write
from generated.walking import walk

WALKERS = [person(f"w{number}") for number in range(1, 7)]
_TESTED = ("w3", "w6")
_LAME_ON_THE_LEFT = "w4"
_GAITS = ("normal", "limp", "stooped", "marching")
_PACES = {"preferred": 0.9, "fast": 1.2}  # of the person's usual speed


def write_walks(folder):
    """Three clips of each gait by each person. The third is curved, to either side."""
    lines = ["file,performer,split,gait"]
    for who, gait, number in product(WALKERS, _GAITS, (1, 2, 3)):
        file = f"{who.name}/{gait}_{number:02}.c3d"
        random = seeded(file)
        take = walk(
            who,
            gait,
            usual_speed(who, GAITS[gait]) * random.uniform(0.95, 1.05),
            strides=random.uniform(3.7, 4.3),
            phase=random.random(),
            heading=random.uniform(-180, 180),
            radius=random.choice([-1, 1]) * random.uniform(3, 5) if number == 3 else None,
            side="left" if who.name == _LAME_ON_THE_LEFT else "right",
            number=number,
            rate=50.0,
        )
        write(MARKER_SETS["Plug-in Gait"](take), folder / file)
        lines.append(_line(file, who, gait))
    (folder / "labels.csv").write_text("\n".join(lines) + "\n")


def write_speeds(folder):
    """Two straight clips at each pace by each person, with their events."""
    lines = ["file,performer,split,speed"]
    for who, pace, number in product(WALKERS, _PACES, (1, 2)):
        file = f"{who.name}/{pace}_{number:02}.c3d"
        speed = _PACES[pace] * usual_speed(who, GAITS["normal"])
        take = walk(who, speed=speed, phase=seeded(file).random(), number=number, rate=50.0)
        write(take.truth.marked(MARKER_SETS["Plug-in Gait"](take)), folder / file)
        lines.append(_line(file, who, f"{take.truth.speed:.2f}"))
    (folder / "labels.csv").write_text("\n".join(lines) + "\n")


def _line(file, who, label):
    return ",".join([file, who.name, "test" if who.name in _TESTED else "train", label])

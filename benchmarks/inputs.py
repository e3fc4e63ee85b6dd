"""The files that the cases work on."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from generated import MARKER_SETS, RIGS, perform_set, person, walk

from benchmarks.cases import CLIP, DATA, LONG, MANY, READERS, RECORDING, TRIAL, WALK
from benchmarks.clips import generated_clips, real_clips
from modiffae.api import load
from modiffae.body.binding import FEWEST_FRAMES
from modiffae.data.labels import Row, write_labels
from modiffae.errors import ModiffaeError
from modiffae.formats import read, write
from modiffae.formats.tables.motive import Motive
from modiffae.formats.tables.qualisys import Qualisys
from modiffae.formats.tables.vicon import Vicon
from modiffae.motion import Motion

_FEWEST_CLIPS = 20  # enough for two kinds of clip, one of which is there to be edited


def make(orders: Sequence[tuple[str, str, int]], data: Path | None) -> str:
    """Make each (folder, input, amount), and return the NAME=VALUE to edit the clips to."""
    model = load()
    attribute = model.attributes[-1]
    value = attribute.label(0)
    most = max([_FEWEST_CLIPS, *(amount for _, name, amount in orders if name == DATA.name)])
    table = real_clips(data) if data else generated_clips(model, most, Path("generated"))
    # An edit to what a clip already shows could be cheaper than a real one.
    others = (row for row in table.rows if row.labels.get(attribute.name) != value)
    editable = [row for row in others if read(row.path).frames >= FEWEST_FRAMES]
    if not editable:
        raise ModiffaeError(f"{table.path}: has no clip to edit to {attribute.name}={value}")
    for place, name, amount in orders:
        folder = Path(place)
        folder.mkdir(exist_ok=True)
        if name == CLIP.name:
            write(_joined(list(islice(_repetitions(editable), amount))), folder / "clip.c3d")
            shutil.copyfile(_example(table.rows, editable[0]), folder / "example.c3d")
            for suffix in (".bvh", ".glb"):
                write(_rig(amount), folder / f"rig{suffix}")
        elif name in (TRIAL.name, WALK.name):
            write(_walk("ann", "normal", amount), folder / f"{name}.c3d")
            write(_walk("bob", "limp", 4), folder / "limp.c3d")
        elif name == LONG.name:
            write(_lasting(amount, _repetitions(editable)), folder / "long.c3d")
        elif name == RECORDING.name:
            _write_every_format(_lasting(amount, _repetitions(editable)), folder)
        elif name == MANY.name:
            _copy(editable, amount, folder / name)
        elif name == DATA.name:
            rows = _copy(table.rows, amount, folder / name)
            write_labels(folder / name, table.attributes, rows)
            for row in rows if data else ():
                _disguise(row.path)
    return f"{attribute.name}={value}"


def _example(rows: Sequence[Row], of: Row) -> Path:
    """Someone else, with the first label the same and the others not."""
    first, *_ = of.labels.items()
    alike = [row for row in rows if first in row.labels.items()]
    return max(alike, key=lambda row: (row.labels != of.labels, row.performer != of.performer)).path


def _copy(rows: Sequence[Row], count: int, folder: Path) -> list[Row]:
    """Where there are too few clips, they are used again under other names."""
    folder.mkdir()
    copies = []
    for number, row in enumerate(islice(cycle(rows), count)):
        path = shutil.copyfile(row.path, folder / f"{number:04}{row.path.suffix}")
        copies.append(replace(row, file=path.name, path=path))
    return copies


def _disguise(path: Path) -> None:
    """`evaluate` refuses the very clips that the packaged model was trained on."""
    if not (motion := read(path)).rig:
        write(replace(motion, positions=1.01 * motion.positions), path)


def _repetitions(rows: Sequence[Row]) -> Iterator[Motion]:
    """One person doing one thing, without end."""
    kind = rows[0].performer, rows[0].labels
    return cycle(read(row.path) for row in rows if (row.performer, row.labels) == kind)


def _joined(motions: Sequence[Motion]) -> Motion:
    first = motions[0]
    positions = np.concatenate([motion.positions for motion in motions])
    return Motion(first.names, positions, first.rate, first.units)


def _lasting(seconds: int, repetitions: Iterator[Motion]) -> Motion:
    """Whole repetitions, so up to one of them longer."""
    motions, lasted = [], 0.0
    while lasted < seconds:
        motions.append(next(repetitions))
        lasted += motions[-1].seconds
    return _joined(motions)


def _write_every_format(motion: Motion, folder: Path) -> None:
    units = motion.units
    motive = {"format version": ("Format Version", "1.23")}
    layouts = {
        "vicon": Vicon(units, title=[], sub_frames=True, point_units={}),
        "motive": Motive(units, motive, identifiers={}, time_heading="Time", labelled=True),
        "qualisys": Qualisys(units, settings={}, headings=True, clocks=True),
    }
    versions = {name: replace(motion, extras={"table": one}) for name, one in layouts.items()}
    versions |= dict.fromkeys(["bvh", "character"], _rig(3, motion.frames))
    for name, suffix in READERS.items():
        write(versions.get(name, motion), folder / f"recording-{name}{suffix}")


def _rig(repetitions: int, frames: int | None = None) -> Motion:
    """Poor squats on a game's skeleton: markers cannot be written as BVH."""
    numbers = range(1, repetitions + 1)
    motion = RIGS["Mixamo"](perform_set(person("ann"), "deep_squat", "incorrect", numbers))
    assert motion.rig
    again = np.arange(frames or motion.frames) % motion.frames
    rig = replace(motion.rig, values=motion.rig.values[again])
    return replace(motion, positions=motion.positions[again], rig=rig)


def _walk(who: str, gait: str, seconds: int) -> Motion:
    take = walk(person(who), gait, 1.1, seconds=seconds, radius=8.0, rate=50.0)
    return MARKER_SETS["Plug-in Gait"](take)

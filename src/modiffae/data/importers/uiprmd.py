"""UI-PRMD (Vakanski, Jun, Paul and Baker, 2018): ten exercises, done correctly and incorrectly."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from modiffae.data.attributes import Attribute
from modiffae.data.importers.filling import finish, importing, nothing_imported, put_aside
from modiffae.data.importers.markers import MARKERS
from modiffae.data.importers.report import Report
from modiffae.data.importers.source import SourceFile, check_source, source_files
from modiffae.data.labels import Row
from modiffae.data.licence_files import Licence
from modiffae.data.sheet import decode
from modiffae.errors import ModiffaeError
from modiffae.motion import Array

LICENCE = Licence("PDDL", "UI-PRMD", "Vakanski, Jun, Paul and Baker, 2018")
EXERCISES = {
    "01": "deep_squat",
    "02": "hurdle_step",
    "03": "inline_lunge",
    "04": "side_lunge",
    "05": "sit_to_stand",
    "06": "leg_raise",
    "07": "shoulder_abduction",
    "08": "shoulder_extension",
    "09": "shoulder_rotation",
    "10": "shoulder_scaption",
}
# The packaged model's training people. Everyone else is kept for testing.
TRAINING_PEOPLE = frozenset({"s01", "s02", "s05", "s07", "s08", "s10"})
PUBLISHED_RATE = 100.0
FRAME_STEP = 2  # to 50 Hz
PUBLISHED_CLIPS = 1980

_NAME = re.compile(r"m(0[1-9]|10)_(s\d\d)_e(\d\d)_positions(_inc)?\.txt")


def import_uiprmd(
    source: Path,
    data: Path,
    *,
    overwrite: bool = False,
    progress: Callable[[str], None] = lambda message: None,
) -> Report:
    """Convert the segmented Vicon positions in `source`, a folder or zip, into `data`."""
    check_source(source)
    report = Report()
    rows: dict[str, Row] = {}
    with importing(source, data, overwrite) as destination:
        for file in source_files(source, destination.scratch, report):
            named = _NAME.fullmatch(file.name.lower())
            folders = file.path.lower().split("/")[:-1]
            if named is None or "kinect" in folders:
                continue
            movement, person, repetition, suffix = named.groups()
            incorrect = suffix or "incorrect segmented movements" in folders
            exercise, form = EXERCISES[movement], "incorrect" if incorrect else "correct"
            name = f"{person}/{exercise}_{form}_{repetition}.c3d"
            if name in rows:
                report.skip(file.path, "another file of this name was imported")
                continue
            try:
                positions = _read_positions(file)
            except ModiffaeError as error:
                report.skip(file.path, str(error))
                continue
            if len(positions) == 1:
                report.note(name, "is one frame long")
            staged = put_aside(destination, positions[::FRAME_STEP], PUBLISHED_RATE / FRAME_STEP)
            labels = {"exercise": exercise, "form": form}
            rows[name] = Row(
                name, staged, person, "train" if person in TRAINING_PEOPLE else "test", labels
            )
            if len(rows) % 200 == 0:
                progress(f"{len(rows)} clips converted")
        if not rows:
            example = "Segmented Movements/Vicon/Positions/m01_s01_e01_positions.txt"
            raise nothing_imported(source, f"files like {example}", report)
        if len(rows) != PUBLISHED_CLIPS:
            report.note(source.name, f"the whole data set has {PUBLISHED_CLIPS} clips")
        attributes = [
            Attribute(name, "categorical", tuple({str(r.labels[name]) for r in rows.values()}))
            for name in ("exercise", "form")
        ]
        finish(destination, attributes, [rows[name] for name in sorted(rows)], report, LICENCE)
    return report


def _read_positions(file: SourceFile) -> Array:
    """(frames, 39, 3) in mm, NaN in gaps."""
    lines = decode(file.read(), file.path).replace(",", " ").splitlines()
    frames = [line.split() for line in lines if line.strip()]
    if not frames:
        raise ModiffaeError("is empty")
    for frame in frames:
        if len(frame) != 3 * len(MARKERS):
            raise ModiffaeError(f"has a row of {len(frame)} numbers, not {3 * len(MARKERS)}")
    try:
        positions = np.array(frames, dtype=float).reshape(len(frames), len(MARKERS), 3)
    except ValueError as error:
        raise ModiffaeError("holds something other than numbers") from error
    seen = positions.any(axis=-1) & np.isfinite(positions).all(axis=-1)  # a dropout is 0,0,0
    if not seen[::FRAME_STEP].any():
        raise ModiffaeError("shows no marker")
    positions[~seen] = np.nan
    return positions

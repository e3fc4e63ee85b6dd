"""Reading the source's recordings, and working out their body."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.body.body import Body
from modiffae.body.recognition import FEWEST_FRAMES, Person, recognise
from modiffae.data.labels import Row
from modiffae.errors import ModiffaeError, SubjectNeeded
from modiffae.formats import read
from modiffae.motion import Array, Motion
from modiffae.training.corpus import evenly, find_body

_SURVEYED = 400  # recordings from which the body is worked out
_SURVEYED_FRAMES = 34  # of each; thinned, unlike in training, as they may last many minutes


def excerpt(motion: Motion, frames: Array, rate: float) -> Motion:
    """Only those `frames`, at `rate`, with nothing of the file's that describes the others."""
    rig = motion.rig and replace(motion.rig, values=motion.rig.values[frames])
    bare = replace(motion, events=(), analog=(), extras={})
    return replace(bare, positions=motion.positions[frames], rate=rate, rig=rig)


def performer_in(body: Body, row: Row, rate: float | None) -> Person:
    """The one person in the row's file or, among several, the one named like its performer."""
    motion = read(row.path, rate=rate)
    try:
        return recognise(body, motion, None, None)
    except SubjectNeeded as error:
        if row.performer.casefold() not in map(str.casefold, error.subjects):
            raise ModiffaeError(
                f"{motion.source}: holds {' and '.join(error.subjects)}; "
                "give one of them as its performer"
            ) from None
        return recognise(body, motion, row.performer, None)


def body_of(rows: Sequence[Row], rate: float | None) -> Body:
    sample = []
    problem = ModiffaeError(f"{rows[0].path}: has fewer than {FEWEST_FRAMES} frames")
    for at in evenly(len(rows), _SURVEYED):
        try:
            motion = read(rows[at].path, rate=rate)
        except ModiffaeError as error:
            problem = error
            continue
        if motion.frames >= FEWEST_FRAMES:
            frames = np.linspace(0, motion.frames - 1, _SURVEYED_FRAMES).astype(int)
            sample.append((rows[at], excerpt(motion, frames, motion.rate)))
    if not sample:
        raise ModiffaeError(f"{problem}; no other recording is usable either")
    return find_body(sample)


def cause(error: ModiffaeError, row: Row) -> str:
    """The message without the file's path, which the table gives already."""
    return str(error).removeprefix(f"{row.path}: ")

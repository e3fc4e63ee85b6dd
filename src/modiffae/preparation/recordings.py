"""Reading the source's recordings, and working out their body."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from modiffae.body.bind import bind
from modiffae.body.binding import FEWEST_FRAMES, Binding
from modiffae.body.body import Body
from modiffae.body.names import subjects_of
from modiffae.data.labels import Row
from modiffae.errors import ModiffaeError, SubjectNeeded
from modiffae.formats import read
from modiffae.motion import Array, Motion
from modiffae.segments.strides import is_locomotion
from modiffae.training.corpus import evenly, find_human, find_own_body

_SURVEYED = 400  # recordings from which the body is worked out
_SURVEYED_FRAMES = 34  # of each; thinned, unlike in training, as they may last many minutes
_VOTING = 25  # recordings that say whether a folder is one of walks


def excerpt(motion: Motion, frames: Array, rate: float) -> Motion:
    """Only those `frames`, at `rate`, with nothing of the file's that describes the others."""
    rig = motion.rig and replace(motion.rig, values=motion.rig.values[frames])
    bare = replace(motion, events=(), analog=(), extras={})
    return replace(bare, positions=motion.positions[frames], rate=rate, rig=rig)


def recording_of(row: Row, rate: float | None) -> Motion:
    """The row's file; of several subjects, only the one named like its performer."""
    motion = read(row.path, rate=rate)
    subjects = {name.casefold(): points for name, points in subjects_of(motion).items()}
    own = subjects.get(row.performer.casefold())
    if motion.rig or not own or len(subjects) == 1:
        return motion
    names = [motion.names[at] for at in own]
    return replace(motion, names=names, positions=motion.positions[:, own], extras={})


def performer_in(body: Body, row: Row, rate: float | None) -> Binding:
    try:
        return bind(body, recording_of(row, rate))
    except SubjectNeeded as error:
        people = " and ".join(error.subjects)
        raise ModiffaeError(f"{row.path}: holds {people}; name one as its performer") from None


def bodies_of(rows: Sequence[Row], rate: float | None) -> tuple[Body, Body | None]:
    """The recordings' own body and, if most of them are walks or runs, the human one too."""
    sample = []
    problem = ModiffaeError(f"{rows[0].path}: has fewer than {FEWEST_FRAMES} frames")
    for at in evenly(len(rows), _SURVEYED):
        try:
            motion = recording_of(rows[at], rate)
        except ModiffaeError as error:
            problem = error
            continue
        if motion.frames >= FEWEST_FRAMES:
            frames = np.linspace(0, motion.frames - 1, _SURVEYED_FRAMES).astype(int)
            sample.append((rows[at], excerpt(motion, frames, motion.rate)))
    if not sample:
        raise ModiffaeError(f"{problem}; no other recording is usable either")
    return find_own_body(sample), _walker(sample, rate)


def _walker(sample: Sequence[tuple[Row, Motion]], rate: float | None) -> Body | None:
    voters, votes = [sample[at] for at in evenly(len(sample), _VOTING)], []
    try:
        human = find_human(voters)
    except ModiffaeError:
        return None
    for row, _ in voters:
        with suppress(ModiffaeError):
            votes.append(is_locomotion(human, performer_in(human, row, rate)))
    return human if 2 * sum(votes) > len(votes) else None


def cause(error: ModiffaeError, row: Row) -> str:
    """The message without the file's path, which the table gives already."""
    return str(error).removeprefix(f"{row.path}: ")

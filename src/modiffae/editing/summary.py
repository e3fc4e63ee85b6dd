"""What is told of an edit. It holds no frames, so that those of a long recording can go."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TypeVar

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.faults.fault import Mended
from modiffae.cleanup.checks import Check
from modiffae.differences.profile import Profile
from modiffae.differences.rhythm import Rhythm
from modiffae.editing.left_alone import Stretch, without_seams
from modiffae.editing.scores import Tally
from modiffae.editing.walk_notes import Routes
from modiffae.motion import Array

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Summary:
    """Of a whole recording, or of a piece from seam to seam. Pairs are before and after."""

    tallies: tuple[Tally, Tally]
    left_alone: tuple[Stretch, ...]
    # These take long, and few callers ask for them. No profiles are made if nothing is edited.
    rhythms: Callable[[], tuple[Rhythm, ...]]
    profiles: Callable[[], tuple[Profile, ...]] = tuple
    edited: int = 0  # repetitions
    already: int = 0  # those that are as asked without an edit
    missed: tuple[int, ...] = ()  # those, from 1, that do not read as asked
    guessed: bool = False  # the target is a gait that the model never saw
    codes: Sequence[Array] = ()  # (attributes,) each: what is read, and what is asked
    kept: frozenset[str] = frozenset()
    unknown_arms: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    strengths: tuple[tuple[Stretch, float], ...] = ()
    routes: Routes = Routes()
    notes: Sequence[str] = ()
    mended: Sequence[Mended] = ()
    set_aside: Sequence[str] = ()  # the notes of the binding
    subject: str | None = None  # if the source holds several people

    def detached(self, firsts: tuple[int, int], own: tuple[Span, Span]) -> "Summary":
        """With times in the whole recording, where the piece begins at the frames `firsts` and
        answers for its frames `own`. Nothing in it keeps the piece in memory."""
        before, after = (one.moved(first) for one, first in zip(self.tallies, firsts, strict=True))
        seconds = firsts[0] / before.rate
        rhythms = [
            _moved(rhythm, first, frames, before.rate)
            for rhythm, first, frames in zip(self.rhythms(), firsts, own, strict=True)
        ]
        profiles = [_with_rows(profile, self.edited) for profile in self.profiles()]
        begins, ends = ((firsts[0] + frame) / before.rate for frame in own[0])
        mended = (one.within(seconds, begins, ends) for one in self.mended)
        return replace(
            self,
            tallies=(before, after),
            left_alone=tuple(one.moved(seconds) for one in self.left_alone),
            rhythms=partial(tuple, rhythms),
            profiles=partial(tuple, profiles),
            strengths=tuple((where.moved(seconds), each) for where, each in self.strengths),
            mended=list(filter(None, mended)),
        )


def combined(parts: Sequence[Summary], seconds: float) -> Summary:
    """Of a recording that lasts those `seconds`, from the `detached` ones of its pieces."""

    def all_of(field: Callable[[Summary], Sequence[T]]) -> tuple[T, ...]:
        return tuple(chain.from_iterable(map(field, parts)))

    before, after = map(Tally.of_all, zip(*(one.tallies for one in parts), strict=True))
    earlier = np.cumsum([0, *(len(one.tallies[0].segments) for one in parts[:-1])]).tolist()
    rhythms = [_one_rhythm(own) for own in zip(*(one.rhythms() for one in parts), strict=True)]
    profiled = filter(None, (one.profiles() for one in parts))
    return Summary(
        (before, after),
        without_seams(all_of(lambda one: one.left_alone)),
        partial(tuple, rhythms),
        partial(tuple, [_one_profile(own) for own in zip(*profiled, strict=True)]),
        sum(one.edited for one in parts),
        sum(one.already for one in parts),
        tuple(count + at for one, count in zip(parts, earlier, strict=True) for at in one.missed),
        any(one.guessed for one in parts),
        all_of(lambda one: one.codes),
        frozenset().union(*(one.kept for one in parts)),
        tuple(sorted(set(all_of(lambda one: one.unknown_arms)))),
        worst_of(all_of(lambda one: one.checks)),
        all_of(lambda one: one.strengths),
        sum((one.routes for one in parts), Routes()),
        list(dict.fromkeys(all_of(lambda one: one.notes))),
        Mended.of_all(all_of(lambda one: one.mended), seconds),
        list(dict.fromkeys(all_of(lambda one: one.set_aside))),
        next(filter(None, (one.subject for one in parts)), None),
    )


def worst_of(checks: Sequence[Check]) -> tuple[Check, ...]:
    """Of each kind, the one that is furthest past its limit, or else nearest to it."""
    return tuple(
        max(
            (one for one in checks if one.name == name),
            key=lambda one: (not one.passed, one.value / (one.limit or 1)),
        )
        for name in dict.fromkeys(one.name for one in checks)
    )


def _moved(rhythm: Rhythm, first: int, frames: Span, rate: float) -> Rhythm:
    begins, ends = ((frame - 0.5) / rate for frame in frames)
    bouts = (bout[(bout[:, 0] > begins) & (bout[:, 0] < ends)] for bout in rhythm.bouts)
    moved = tuple(bout + [first / rate, 0] for bout in bouts if len(bout) > 1)
    return Rhythm(rhythm.repetitions + first / rate, moved)


def _one_rhythm(rhythms: Sequence[Rhythm]) -> Rhythm:
    """A bout that goes on over a seam counts its strides on."""
    bouts: list[Array] = []
    for rhythm in rhythms:
        own = list(rhythm.bouts)
        if own and bouts and own[0][0, 0] - bouts[-1][-1, 0] < 2.5 * np.ptp(own[0][:2, 0]):
            begun = bouts.pop()
            rest = own[0][own[0][:, 0] > begun[-1, 0]] + [0, round(begun[-1, 1] - own[0][0, 1])]
            own[0] = np.concatenate([begun, rest])
            own[0][:, 1] = np.maximum.accumulate(own[0][:, 1])
        bouts += own
    return Rhythm(np.concatenate([one.repetitions for one in rhythms]), tuple(bouts))


def _with_rows(profile: Profile, count: int) -> Profile:
    """Some strides stand for all of a piece's, and must weigh as much as those."""
    columns = {column: np.resize(values, count) for column, values in profile.columns.items()}
    return replace(profile, columns=columns)


def _one_profile(profiles: Sequence[Profile]) -> Profile:
    named = dict.fromkeys(column for one in profiles for column in one.columns)
    unseen = [np.full(len(next(iter(one.columns.values()))), np.nan) for one in profiles]
    columns = {
        column: np.concatenate(
            [one.columns.get(column, gap) for one, gap in zip(profiles, unseen, strict=True)]
        )
        for column in named
    }
    return replace(profiles[0], columns=columns)

"""Editing and scoring a long recording: each piece goes the way of a short one."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from threadpoolctl import threadpool_limits

from modiffae.body.bind import bind
from modiffae.cleanup.checks import Check, Intent, physical_checks
from modiffae.editing import pipeline
from modiffae.editing.changes import spread
from modiffae.editing.direction import Examples
from modiffae.editing.encoding import Recording, Segment
from modiffae.editing.examples import read_like_examples, unlike_examples
from modiffae.editing.outcome import Edit, conclude, summarise, summarise_unseen
from modiffae.editing.pieces import Piece, read_pieces
from modiffae.editing.plan import Plan
from modiffae.editing.reading import read_known
from modiffae.editing.reasons import MOST_CLIPS, measures_in, with_measures, with_reasons
from modiffae.editing.request import Request
from modiffae.editing.scores import Score, Tally
from modiffae.editing.siding import Votes, side_votes
from modiffae.editing.summary import Summary, combined
from modiffae.errors import ModiffaeError, UnfamiliarMotion
from modiffae.model.trained import Trained
from modiffae.motion import Motion
from modiffae.segments.excerpts import excerpt
from modiffae.segments.selection import Selection
from modiffae.segments.splicing import Handover, splice
from modiffae.segments.stitching import Stitching

_BESIDE_FADE = 0.2  # seconds that are checked with a seam


@dataclass(frozen=True, eq=False)
class LongSource:
    """It is read anew for each edit, as what is read of it would fill the memory."""

    motion: Motion
    selection: Selection
    examples: Examples | None = None

    def pieces(self, model: Trained) -> Iterator[Piece]:
        read = partial(read_like_examples if self.examples else read_known, model)
        return _one_ahead(read_pieces(model, self.motion, self.selection, read))


def _one_ahead(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """The next is read on another core while one is worked on, so BLAS must not spin there."""
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, pieces, None)
        while piece := coming.result():
            coming = pool.submit(next, pieces, None)
            yield piece


def score(model: Trained, source: LongSource, measures: bool) -> Score:
    tallies, rows, sample, recording = [], [], list[Segment](), None
    for piece in source.pieces(model):
        if piece.recording:
            recording = piece.recording.within(piece.own)
            tallies.append(Tally.of(recording).moved(piece.first))
            rows += measures_in(model, recording) if measures else []
            whole = [one for one in recording.repetitions if not one.partial]
            sample += [
                Segment(one.span, one.encoded) for one in whole and spread(whole, MOST_CLIPS)
            ]
            sample = list(sample and spread(sample, 4 * MOST_CLIPS))
    assert recording
    found = with_measures(Tally.of_all(tallies).score(model), rows)
    return with_reasons(model, replace(recording, repetitions=sample), found)


def edit(model: Trained, source: LongSource, request: Request) -> Edit:
    motion, votes = source.motion, cache(partial(_side_votes, model, source))
    stitching, shift = Stitching(motion), np.zeros(3)
    parts, refusals, limits = list[Summary](), list[ModiffaeError](), list[Check]()
    for piece in source.pieces(model):
        plan = made = None
        written, times = piece.motion, np.arange(piece.motion.frames, dtype=float)
        if before := piece.recording:
            try:
                plan = _plan(model, piece, before, request, votes)
            except ModiffaeError as error:
                refusals = refusals or [error]
            if plan and plan.repetitions and request.strength:
                handover = Handover(piece.own, shift)
                made = pipeline.best_attempt(model, before, plan, request, handover)
                written, times, shift = made.motion, made.times, made.shift
            else:
                written = before.binding.apply(splice(before.binding, [], shift).posed)
        first, seam = stitching.add(
            written, piece.first + times, piece.first + piece.own[0], piece.fade
        )
        own = seam - first, int(np.searchsorted(times, piece.own[1] - 1e-6))
        if before:
            summary = summarise(model, before, plan, made, (piece.own, own))
        else:
            summary = summarise_unseen(motion.rate, piece.own, piece.window)
        if parts and (limits or summary.checks):
            reach = piece.fade + round(_BESIDE_FADE * motion.rate)
            start, end = max(own[0] - reach, 0), min(own[0] + reach, written.frames)
            joint = stitching.copy_of(slice(first + start, first + end))
            alone = excerpt(written, slice(start, end))
            at_seam = _seam_checks(model, alone, joint, request, [*limits, *summary.checks])
        else:
            at_seam = []
        limits = list(summary.checks)
        summary = replace(summary, checks=(*summary.checks, *at_seam))
        parts.append(summary.detached((piece.first, first), (piece.own, own)))
    whole = combined(parts, motion.seconds)
    if not whole.edited and not whole.already:
        nothing = UnfamiliarMotion(f"{motion.source}: nobody is seen between --from and --to")
        raise [*refusals, nothing][0]
    return conclude(model, motion, stitching.result() if whole.strengths else None, whole, request)


def _plan(
    model: Trained, piece: Piece, before: Recording, request: Request, votes: Votes
) -> Plan | None:
    if not before.repetitions and before.window[0] >= before.window[1]:
        return None
    unlike = unlike_examples(model, before, request.examples) if request.examples else {}
    return pipeline.planned(model, pipeline.Source(piece.motion, before, unlike), request, votes)


def _side_votes(model: Trained, source: LongSource) -> int:
    """It takes a reading of its own, as the first piece needs the answer."""
    owns = (one.recording.within(one.own) for one in source.pieces(model) if one.recording)
    return sum(
        side_votes(
            model, [one.encoded for one in own.repetitions if not one.encoded.rejection_reason]
        )
        for own in owns
    )


def _seam_checks(
    model: Trained, alone: Motion, joint: Motion, request: Request, pieces: list[Check]
) -> list[Check]:
    """The `joint` of two pieces may add no more to the later one `alone` than an edit may add to
    its source. What the checks of those `pieces` allow is allowed here too."""
    if np.allclose(alone.positions, joint.positions, equal_nan=True):
        return []
    whom = request.selection
    try:
        source = bind(model.body, alone, whom.subject, whom.mapping, mending=False)
    except ModiffaeError:
        return []  # nobody is in view
    checks = physical_checks(model.body, source, joint, Intent((), mapping=whom.mapping))
    return [
        replace(one, limit=max(each.limit for each in [one, *pieces] if each.name == one.name))
        for one in checks
    ]

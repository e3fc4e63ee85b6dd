"""Putting edited repetitions back into their recording without a seam."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from modiffae.body.binding import Span
from modiffae.body.blocks import blocks_of
from modiffae.body.body import Body
from modiffae.body.geometry import length, smoothstep
from modiffae.body.timing import gaussian_smooth
from modiffae.motion import Array

_EASE = 2.0  # metres a second squared: the most that closing a jump may add
_SHORTEST_FADE = 0.5  # seconds


@dataclass(frozen=True, eq=False)
class Edited:
    """What takes the place of the source's `span`."""

    span: Span
    points: Array  # (frames, points, 3)
    times: Array  # (frames,): the source's fractional frame for each


@dataclass(frozen=True, eq=False)
class Joined:
    points: Array  # (frames, points, 3)
    times: Array  # (frames,): the source's fractional frame for each
    spans: dict[Span, Span]  # where each edited span of the source now lies

    def moved(self, span: Span) -> Span:
        """Where any `span` of the source now lies."""
        start, end = np.searchsorted(self.times, span).tolist()
        return self.spans.get(span, (start, end))


@dataclass(frozen=True, eq=False)
class _Piece:
    points: Array  # (frames, points, 3)
    times: Array  # (frames,): the source's frame for each
    edited: bool = False
    fixed: bool = False  # too near the edge of the window to change pose in
    added: tuple[int, int] = (0, 0)  # frames before and after a repetition, to change pose in


def join(
    body: Body,
    source: Array,
    rate: float,
    edits: Sequence[Edited],
    window: Span,
    keep_timing: bool,
) -> Joined:
    """`source` (frames, points, 3) with each span replaced by its edited points.

    A new starting pose is reached in the pauses, but never outside the `window` of frames.
    """
    pieces = _cut(body, source, edits, round(_SHORTEST_FADE * rate))
    for outer, inner, room, limited in (
        (0, 1, edits[0].span[0] - window[0], window[0] > 0),
        (-1, -2, window[1] - edits[-1].span[1], window[1] < len(source)),
    ):
        if limited:
            fade = _fade_frames(pieces[outer].points[~outer], pieces[inner].points[outer], rate)
            pieces[outer] = replace(pieces[outer], fixed=room < fade)
            if room < fade and not keep_timing:
                extra = fade - round(rate * _SHORTEST_FADE)
                pieces[inner] = _linger(pieces[inner], outer, extra, rate)
    borders = np.cumsum([0, *(len(piece.points) for piece in pieces)]).tolist()
    spans = [
        (borders[at] + piece.added[0], borders[at + 1] - piece.added[1])
        for at, piece in enumerate(pieces)
        if piece.edited
    ]
    times = np.concatenate([piece.times for piece in pieces]).astype(float)
    joined = np.concatenate([piece.points for piece in pieces])
    if len(pieces) > 1:
        _close_seams(body, joined, pieces, borders, rate)
    return Joined(joined, times, dict(zip((edit.span for edit in edits), spans, strict=True)))


def _cut(body: Body, source: Array, edits: Sequence[Edited], shortest: int) -> list[_Piece]:
    """A pause of fewer than `shortest` frames between two edits goes with the first."""
    pieces: list[_Piece] = []
    done = 0
    for edit in edits:
        start, end = edit.span
        if pieces and 0 < start - done < shortest:
            pieces[-1] = _carried_on(body, pieces[-1], source, (done, start))
        else:
            pieces.append(_Piece(source[done:start], np.arange(done, start)))
        pieces.append(_Piece(edit.points, edit.times, edited=True))
        done = end
    pieces.append(_Piece(source[done:], np.arange(done, len(source))))
    return [piece for piece in pieces if len(piece.points)]


def _carried_on(body: Body, piece: _Piece, source: Array, pause: Span) -> _Piece:
    """`piece`, and from its last pose on whatever the `source` does in the `pause` after it."""
    start, end = pause
    last, recorded = (
        body.pose.links(each) for each in (piece.points[-1:], source[start - 1 : end])
    )
    pose = last + recorded[1:] - recorded[0]
    points = np.concatenate([piece.points, body.pose.linked(pose)])
    times = np.append(piece.times, np.arange(start, end))
    return replace(piece, points=points, times=times, added=(0, end - start))


def _fade_frames(pose: Array, other: Array, rate: float) -> int:
    """How long it takes to get from one pose (points, 3) to the other."""
    return round(rate * max(_SHORTEST_FADE, np.sqrt(6 * length(other - pose).max() / _EASE)))


def _linger(piece: _Piece, end: int, count: int, rate: float) -> _Piece:
    """`piece` with `count` more frames at its `end` (0 or -1), in which it comes to rest."""
    inwards = slice(None, None, -1 if end else 1)
    points, times = piece.points[inwards], piece.times[inwards]
    away = np.arange(count, 0, -1)[:, None, None]
    coasting = points[0] + (points[0] - points[1]) * away * np.exp(-away / (0.1 * rate))
    return replace(
        piece,
        points=np.concatenate([coasting, points])[inwards],
        times=np.pad(times, (count, 0), "edge")[inwards],
        added=(piece.added[0], count) if end else (count, piece.added[1]),
    )


def _close_seams(
    body: Body, joined: Array, pieces: list[_Piece], borders: list[int], rate: float
) -> None:
    pose = body.pose.links(joined)
    correction = np.zeros_like(pose)
    for at, (first, second) in enumerate(pairwise(pieces)):
        border = borders[at + 1]
        before, after = slice(borders[at], border), slice(border, borders[at + 2])
        jump = _edge(pose[after]) - _edge(pose[before][::-1])
        fade = _fade_frames(joined[border - 1], joined[border], rate)
        # Each side is seen from the seam outwards.
        for frames, offset, own, other, outermost in (
            (correction[before][::-1], jump, first, second, at == 0),
            (correction[after], -jump, second, first, at + 2 == len(pieces)),
        ):
            if own.edited and (other.edited or other.fixed):
                _fade(frames, offset / (1 + other.edited), min(fade, len(frames) // 2))
            elif own.edited or own.fixed:
                continue
            elif outermost and len(frames) < fade:
                frames += offset  # too short to move into the new starting pose: begin in it
            else:
                brief = len(frames) < 2 * fade and not outermost
                _fade(frames, offset, len(frames) if brief else fade)
        _match_speed(
            pose, correction, before, after, round(0.2 * rate), first.edited, second.edited
        )
    changed = np.asarray(correction.any((1, 2)))
    pose += correction
    for block in blocks_of(len(pose)):
        np.copyto(joined[block], body.pose.linked(pose[block]), where=changed[block, None, None])
    for border in borders[1:-1]:
        if changed[border - 1] and changed[border]:
            _soften(joined, border, rate)


def _soften(joined: Array, border: int, rate: float) -> None:
    """Smooth the frames around a seam, where marker noise has been cut in two."""
    deviation = max(1.0, 0.03 * rate)
    reach = min(round(8 * deviation), border, len(joined) - border)
    margin = min(reach, border - reach, len(joined) - border - reach)
    around = joined[border - reach - margin : border + reach + margin]
    near = smoothstep(1.2 * (1 - np.abs(np.arange(len(around)) + 0.5 - reach - margin) / reach))
    around += near[:, None, None] * (gaussian_smooth(around, deviation) - around)


def _edge(frames: Array) -> Array:
    """The pose half a frame before `frames` begin."""
    return np.asarray(1.5 * frames[0] - 0.5 * frames[min(1, len(frames) - 1)])


def _fade(frames: Array, offset: Array, count: int) -> None:
    frames[:count] += (1 - smoothstep((np.arange(count) + 0.5) / count))[:, None, None] * offset


def _match_speed(
    pose: Array, correction: Array, before: slice, after: slice, count: int, *edited: bool
) -> None:
    """Bend the edited sides of a seam until they meet at one speed."""
    if min(len(pose[before]), len(pose[after])) < 2:
        return
    border = after.start
    kink = (pose[border + 1] - pose[border]) - (pose[border - 1] - pose[border - 2])
    for frames, bends in zip((correction[before][::-1], correction[after]), edited, strict=True):
        away = np.arange(min(count, len(frames)) * bends) + 0.5
        bump = away * (1 - away / max(len(away), 1)) ** 2
        frames[: len(away)] -= bump[:, None, None] * kink / sum(edited)

"""Putting edited repetitions back into their recording without a seam."""

from collections.abc import Sequence

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import length, smoothstep
from modiffae.body.timing import blur
from modiffae.data.repetitions import Span
from modiffae.motion import Array

_EASE = 2.0  # metres a second squared: the most that closing a jump may add
_SHORTEST_FADE = 0.5  # seconds


def join(
    body: Body, source: Array, rate: float, edits: Sequence[tuple[Span, Array]], window: Span
) -> tuple[Array, Array, list[Span]]:
    """`source` (frames, points, 3) with each span replaced by its edited points.

    A new starting pose is reached in the pauses, but never outside the `window` of frames.
    Also gives the source's fractional frame for each new frame, and the spans' new places.
    """
    pieces: list[tuple[Array, Array, bool]] = []  # points, source frames, whether edited
    done = 0
    for (start, end), points in edits:
        if start > done:
            pieces.append((source[done:start], np.arange(done, start), False))
        pieces.append((points, np.linspace(start, end - 1, len(points)), True))
        done = end
    if done < len(source):
        pieces.append((source[done:], np.arange(done, len(source)), False))
    borders = np.cumsum([0, *(len(points) for points, _, _ in pieces)]).tolist()
    spans = [(borders[at], borders[at + 1]) for at, piece in enumerate(pieces) if piece[2]]
    times = np.concatenate([times for _, times, _ in pieces]).astype(float)
    joined = np.concatenate([points for points, _, _ in pieces])
    if len(pieces) == 1:
        return joined, times, spans

    directions, lengths = body.pose.split(joined)
    pose = np.concatenate([directions, lengths[..., None]], -1)
    correction = np.zeros_like(pose)
    for at, border in enumerate(borders[1:-1]):
        before, after = slice(borders[at], border), slice(border, borders[at + 2])
        jump = _edge(pose[after]) - _edge(pose[before][::-1])
        reach = length(joined[border] - joined[border - 1]).max()
        fade = round(rate * max(_SHORTEST_FADE, np.sqrt(6 * reach / _EASE)))
        # Each side is seen from the seam outwards.
        sides = (
            (correction[before][::-1], jump, pieces[at][2], at == 0),
            (correction[after], -jump, pieces[at + 1][2], at + 2 == len(pieces)),
        )
        both_edited = pieces[at][2] and pieces[at + 1][2]
        seam = times[border]
        hemmed_in = (at == 0 and not pieces[0][2] and window[0] > max(0, seam - fade)) or (
            at + 2 == len(pieces)
            and not pieces[-1][2]
            and window[1] < min(len(source), seam + fade)
        )
        for frames, offset, edited, outermost in sides:
            if hemmed_in:
                _fade(frames, offset, edited * min(fade, len(frames) // 2))
            elif both_edited:
                _fade(frames, offset / 2, min(fade, len(frames) // 2))
            elif not edited and outermost and len(frames) < fade:
                frames += offset  # too short to move into the new starting pose: begin in it
            elif not edited:
                _fade(
                    frames,
                    offset,
                    len(frames) if len(frames) < 2 * fade and not outermost else fade,
                )
        _match_speed(
            pose, correction, before, after, round(0.2 * rate), pieces[at][2], pieces[at + 1][2]
        )
    changed = correction.any((1, 2))
    pose = (pose + correction)[changed]
    joined[changed] = body.pose.join(pose[..., :3], pose[..., 3])
    for border in borders[1:-1]:
        if changed[border - 1] and changed[border]:
            _soften(joined, border, rate)
    return joined, times, spans


def _soften(joined: Array, border: int, rate: float) -> None:
    """Blur the frames around a seam, where marker noise has been cut in two."""
    deviation = max(1.0, 0.03 * rate)
    reach = min(round(8 * deviation), border, len(joined) - border)
    margin = min(reach, border - reach, len(joined) - border - reach)
    around = joined[border - reach - margin : border + reach + margin]
    near = smoothstep(1.2 * (1 - np.abs(np.arange(len(around)) + 0.5 - reach - margin) / reach))
    around += near[:, None, None] * (blur(around, deviation) - around)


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

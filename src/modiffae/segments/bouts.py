"""Where someone walks or runs, and the phase of their stride there.

The *lead* is how far the left ankle is ahead of the right. Each step takes it from one extreme to
the other, and the phase rises by one each time the left ankle passes the right.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter

from modiffae.body.binding import Binding, Span
from modiffae.body.geometry import length
from modiffae.body.human.anatomy import INDEX
from modiffae.body.timing import gaussian_smooth, runs, smooth_trend
from modiffae.features.route import facing, on_floor
from modiffae.motion import Array
from modiffae.segments.gait_events import stride_seconds

_ANKLES = [INDEX["left ankle"], INDEX["right ankle"]]
_SHORTEST_STRIDE = 0.15  # metres that the lead swings by
_STRIDE_SECONDS = (0.35, 3.2)
_FEWEST = (1.4, 1.0)  # strides: beside anything else, and in a recording of no more
_NEIGHBOURS = 7  # steps that say what is usual
_SMALLER, _SLOWER = 0.4, 1.5  # than usual: a step that starts, stops or hesitates
_ADVANCING = 0.2  # of the lead's swing, by which the pelvis gets on; about 0.5 in a walk
_LIFT = 0.005  # metres by which a swinging foot is above the other, on average
_ON_THE_SPOT = np.radians(15)  # the most that a step on a treadmill turns by
_ENOUGH = 200  # frames
_STAIRS = 0.3  # the slope
_ALIKE = 0.25  # of the lead's swing, between one stride and the next
_LOOP = (0.002, 0.012)  # metres between the ends of a clip that loops: always allowed, and never
_JUMP, _JUMP_WITHIN = 3.0, 0.1  # times a recording's fastest usual move, and seconds of its end


@dataclass(frozen=True, eq=False)
class Bout:
    """A stretch of steady steps."""

    span: Span
    phase: Array  # (frames of the span,): strides; a loop's go on to its first frame again
    under_way: tuple[bool, bool]  # as the recording begins, and as it ends
    in_place: bool  # as on a treadmill
    # If the recording loops: the frames after which it repeats, with or without its last one.
    loop: int = 0


@dataclass(frozen=True, eq=False)
class _Steps:
    """All are (steps,), and in frames where they are moments."""

    starts: Array
    ends: Array
    passing: Array  # when the ankles pass each other
    swing: Array  # metres: of the lead, so positive for a left step


def find_bouts(binding: Binding, window: Span) -> list[Bout]:
    """Within the `window` of frames of a bound human."""
    rate = binding.motion.rate
    whole = window == (0, binding.motion.frames) and binding.excerpt_at is None
    at_edge = [ours == theirs for ours, theirs in zip(window, binding.in_view, strict=True)]
    loop = _loop(binding.points, _LOOP[1]) if whole else 0
    if not loop:
        window = _without_jumps(binding.points, window, rate, not binding.motion.rig)
    elif bout := _looping_bout(binding.points, loop, rate):
        return [bout]
    points = binding.points[slice(*window)]
    ahead, lead = _lead(points, rate)
    steps = _steps(lead)
    advancing, steady = _progress(points, lead, ahead, steps, rate)
    bouts = []
    for first, last in runs(steady):
        passing, size = steps.passing[first:last], np.median(np.abs(steps.swing[first:last]))
        if len(passing) < 2:
            continue
        period = 2 * (passing[-1] - passing[0]) / (len(passing) - 1)
        if len(passing) == 2:
            period = stride_seconds(binding.motion.events) * rate or period
        begun = at_edge[0] and _under_way(lead / size, passing[0], period)
        going = at_edge[1] and _under_way(lead[::-1] / size, len(lead) - 1 - passing[-1], period)
        # Beside a long stand, the lead may be at its extreme anywhere in that.
        start = 0 if begun else int(max(steps.starts[first], passing[0] - period))
        end = len(lead) if going else int(min(steps.ends[last - 1], passing[-1] + period)) + 1
        phase = _phase(passing - start, period, end - start) + (steps.swing[first] < 0) / 2
        in_place = 2 * advancing[first:last].sum() < last - first
        # A step out and back swings the lead too, but one foot gets nowhere.
        ankles = np.diff(on_floor(points[start:end, _ANKLES]), axis=0)
        travel = (ankles * ahead[start + 1 : end, None].conj()).real.sum(0).min() / np.ptp(phase)
        goes_on = len(passing) > 2 if in_place else travel > _ADVANCING * size
        if goes_on and np.ptp(phase) >= _FEWEST[begun and going]:
            span = window[0] + start, window[0] + end
            bouts.append(Bout(span, phase, (begun, going), bool(in_place)))
    # Coarse keys or a brisk run hide a rig's seam. One stride that may close is still a stride.
    if whole and binding.motion.rig and not (bouts or loop):
        loop = _loop(binding.points, np.inf)
        bouts = [bout] if loop and (bout := _looping_bout(binding.points, loop, rate)) else []
    return bouts


def _looping_bout(points: Array, loop: int, rate: float) -> Bout | None:
    """If all steps of a loop are steady. It is seen three times over, since game clips often hold
    just one stride, and begin in the middle of a step."""
    rounds = _thrice(points, loop)
    ahead, lead = _lead(rounds, rate)
    steps = _steps(lead)
    advancing, steady = _progress(rounds, lead, ahead, steps, rate)
    own = np.flatnonzero(steps.passing >= loop)
    own = own[steps.passing[own] < steps.passing[own[:1]].sum() + loop - 1]
    if not len(own) or len(own) % 2 or not steady[own].all():
        return None
    passing = (steps.passing[own] + loop * np.arange(-2, 1)[:, None]).ravel()
    phase = _phase(passing, 2 * loop / len(own), loop + 1) - len(own) / 2
    phase += (steps.swing[own[0]] < 0) / 2
    in_place = bool(2 * advancing[own].sum() < len(own))
    return Bout((0, len(points)), phase, (True, True), in_place, loop)


def _thrice(points: Array, loop: int) -> Array:
    """(3 * loop, points, 3): each round of a loop begins where the one before leaves off."""
    following = points[-3] - 3 * points[-2] + 3 * points[-1]
    ends = np.stack([points[0], points[loop] if loop < len(points) else following])
    (start, end), (before, after) = on_floor(ends[:, 0]), facing(ends)
    rounds = [on_floor(points[:loop])]
    for _ in range(2):
        rounds.append(end + (rounds[-1] - start) * np.exp(1j * np.angle(after / before)))
    flat = np.concatenate(rounds)
    return np.stack([flat.real, flat.imag, np.tile(points[:loop, :, 2], (3, 1))], -1)


def _lead(points: Array, rate: float) -> tuple[Array, Array]:
    """(frames,) each: the way ahead as a complex number, and the lead in metres."""
    ahead = np.exp(1j * gaussian_smooth(np.unwrap(np.angle(facing(points))), 0.25 * rate))
    apart = on_floor(points[:, _ANKLES[0]] - points[:, _ANKLES[1]])
    return ahead, gaussian_smooth((apart * ahead.conj()).real, 0.04 * rate)


def _without_jumps(points: Array, window: Span, rate: float, noisy: bool) -> Span:
    """`window` without the T-pose that some programs put into a first or last frame."""
    moves = length(np.diff(points[slice(*window)], axis=0)).max(1)
    near = max(1, round(_JUMP_WITHIN * rate))
    # A camera's noise jumps too, but not only there.
    jumps = moves > max(_JUMP * np.quantile(moves, 0.9), noisy * moves[near:-near].max(initial=0))
    lead, tail = (int(np.flatnonzero(jumps[::way][:near]).max(initial=-1)) + 1 for way in (1, -1))
    return window[0] + lead, window[1] - tail


def _steps(lead: Array) -> _Steps:
    """Those in which the recording shows the ankles pass."""
    extremes = _extremes(lead)
    starts, ends = extremes[:-1], extremes[1:]
    middles, swing = (lead[starts] + lead[ends]) / 2, lead[ends] - lead[starts]
    # The first and the last may be cut off, so their neighbours say where their middles are.
    if len(middles) > 2:
        middles[[0, -1]] = middles[[1, -2]]
        swing[[0, -1]] = -swing[[1, -2]]
    elif len(middles) == 2:
        middles[:] = middles[np.abs(swing).argmax()]
    passing = np.full(len(starts), np.nan)
    for at, (start, end) in enumerate(zip(starts, ends, strict=True)):
        rise = np.maximum.accumulate(np.sign(swing[at]) * (lead[start : end + 1] - middles[at]))
        passing[at] = np.interp(0, rise, np.arange(start, end + 1), np.nan, np.nan)
    shown = np.isfinite(passing)
    return _Steps(starts[shown], ends[shown], passing[shown], swing[shown])


def _extremes(lead: Array) -> Array:
    """The frames of the alternating peaks and troughs that lie a stride apart, or more."""
    turns = np.flatnonzero(np.diff(np.sign(np.diff(lead)))) + 1
    found, rising, low, high = [], None, 0, 0
    for at in [*turns.tolist(), len(lead) - 1]:
        low, high = min(low, at, key=lead.item), max(high, at, key=lead.item)
        if rising is not True and lead[at] - lead[low] > _SHORTEST_STRIDE:
            found.append(low)
            rising, high = True, at
        elif rising is not False and lead[high] - lead[at] > _SHORTEST_STRIDE:
            found.append(high)
            rising, low = False, at
    return np.array([*found, high if rising else low])


def _progress(
    points: Array, lead: Array, ahead: Array, steps: _Steps, rate: float
) -> tuple[Array, Array]:
    """(steps,) each: whether it takes the body forwards on the level, and whether it is a
    regular one that does, or that would if the floor stood still."""
    if len(steps.passing) < 2:
        return np.zeros(0, bool), np.zeros(0, bool)
    pelvis, higher = points[:, 0], points[:, _ANKLES[0], 2] - points[:, _ANKLES[1], 2]

    def over_steps(values: Array) -> Array:
        return np.asarray(values[steps.ends] - values[steps.starts])

    forwards = (np.diff(on_floor(pelvis), prepend=on_floor(pelvis[0])) * ahead.conj()).real
    advance = over_steps(forwards.cumsum())
    swing = np.abs(over_steps(lead))
    level = np.abs(over_steps(pelvis[:, 2])) < _STAIRS * np.maximum(advance, swing / 2) + 0.05
    lift = np.sign(steps.swing) * over_steps(higher.cumsum()) / (steps.ends - steps.starts)
    straight = np.abs(over_steps(np.unwrap(np.angle(ahead)))) < _ON_THE_SPOT
    advancing = advance > _ADVANCING * swing
    treading = (np.abs(advance) < _ADVANCING * swing) & straight & (lift > _LIFT)
    return advancing & level, (advancing | treading) & level & _regular(steps, rate)


def _regular(steps: _Steps, rate: float) -> Array:
    """(steps,): those that are like their neighbours in size and time."""
    size, gaps = np.abs(steps.swing), np.diff(steps.passing) / rate
    # A limp's two steps differ, so each is timed with the one before it or after it.
    seconds = gaps[1:] + gaps[:-1] if len(gaps) > 1 else 2 * gaps
    usual = median_filter(seconds, _NEIGHBOURS, mode="mirror")
    timely = (seconds > _STRIDE_SECONDS[0]) & (
        seconds < np.minimum(_STRIDE_SECONDS[1], _SLOWER * usual)
    )
    in_time = np.convolve(timely, np.ones(3))[: len(size)] > 0
    # A pause between two timely strides parts them.
    in_time[1:-2] &= timely[:-1] | timely[1:]
    large = size > _SMALLER * median_filter(size, _NEIGHBOURS, mode="mirror")
    alternating = np.append(True, steps.swing[1:] * steps.swing[:-1] < 0)
    return np.asarray(in_time & large & alternating)


def _under_way(lead: Array, passing: float, period: float) -> bool:
    """Whether `lead` (frames,), in swings, begins as it goes on a stride later. `passing` and
    `period` are frames."""
    frames = np.arange(round(period / 4))
    frames = frames[frames + period < len(lead)]
    later = np.interp(frames + period, np.arange(len(lead)), lead)
    return bool(
        passing < period and (not len(frames) or np.abs(lead[frames] - later).mean() < _ALIKE)
    )


def _loop(points: Array, never: float) -> int:
    """The frames after which `points` (frames, points, 3) would repeat, or 0. Its seam is `never`
    as many metres off, however unsure."""
    ends = np.concatenate([points[-3:], points[:3]])
    ends = ends - ends[:, :1] * [1, 1, 0]
    flat = on_floor(ends) * facing(ends).conj()[:, None]
    seam = np.stack([flat.real, flat.imag, ends[..., 2]], -1)
    apart = np.array([length(seam[3] - seam[2]).mean(), length(np.diff(seam, 3, axis=0)).mean()])
    # The frames at the seam can be told no better than any other from the three before them.
    unsure = length(np.diff(points[-_ENOUGH:], 3, axis=0)).mean(1).max()
    closes = apart < [_LOOP[0], min(_LOOP[0] / 2 + unsure, never)]
    return len(points) - 1 + int(closes.argmax()) if closes.any() else 0


def _phase(passing: Array, period: float, frames: int) -> Array:
    """(frames,): 0 at about the first of the frames `passing`, and a half more at each.

    It is pinned midway between two of them, so that a limp does not make it speed up and slow down.
    """
    numbers = np.arange(len(passing))
    knots, phases = (passing[1:] + passing[:-1]) / 2, (numbers[1:] + numbers[:-1]) / 4
    before, after = 2 * np.diff(knots)[[0, -1]] if len(knots) > 1 else (period, period)
    knots = np.concatenate([[knots[0] - 4 * before], knots, [knots[-1] + 4 * after]])
    phases = np.concatenate([[phases[0] - 4], phases, [phases[-1] + 4]])
    margin = round(period)
    phase = smooth_trend(np.interp(np.arange(-margin, frames + margin), knots, phases), period / 8)
    return phase[margin:-margin]

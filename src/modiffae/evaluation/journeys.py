"""What only a whole recording of a walk shows: its feet on the floor, and its way across it."""

import math
from collections.abc import Iterable

import numpy as np
from scipy.spatial import KDTree

from modiffae.body.bind import bind
from modiffae.body.body import Body
from modiffae.body.timing import smooth_trend
from modiffae.cleanup.measures import skating_in_steps
from modiffae.features.route import on_floor
from modiffae.motion import Array, Motion
from modiffae.segments.strides import find_walks

_SPACING = 0.005  # metres between the places at which two routes are compared
_SWAY = 0.4  # metres of way over which the pelvis is smoothed


def skating_in(body: Body, motions: Iterable[Motion]) -> Array:
    """(motions,) in mm a second, during their steady steps. NaN for a file that holds its root in
    place, as that has no floor."""

    def skating(motion: Motion) -> float:
        binding = bind(body, motion)
        walks = find_walks(body, binding, binding.in_view)
        if not walks or binding.grounding is not None:
            return math.nan
        belt, spans = np.zeros(len(binding.points), complex), [walk.bout.span for walk in walks]
        for walk, (start, end) in zip(walks, spans, strict=True):
            belt[start:end] = walk.belt[: end - start]
        return 1000 * skating_in_steps(walks[0].body, binding.points, belt, spans, motion.rate)

    return np.array([skating(motion) for motion in motions])


def straying(body: Body, source: Motion, result: Motion) -> float:
    """The most mm by which either route is off the other, so stopping short counts too. NaN if
    the source stays in place."""
    before, after = bind(body, source), bind(body, result)
    if all(walk.in_place for walk in find_walks(body, before, before.in_view)):
        return math.nan
    # Each binding has its own size and floor, so both go into the source's.
    ours, theirs = (
        _route(before.world.apply(each.world.inverse(each.points[slice(*each.in_view), 0])))
        for each in (before, after)
    )
    apart = (KDTree(one).query(other)[0] for one, other in ((ours, theirs), (theirs, ours)))
    return 1000 * float(max(map(np.max, apart)))


def _route(pelvis: Array) -> Array:
    """(places, 2), from `pelvis` (frames, 3). Smoothing over the way, and not over time, cuts a
    run's corners no more than a walk's."""
    track = on_floor(pelvis)
    covered = np.append(0, np.abs(np.diff(track)).cumsum())
    even = np.interp(np.linspace(0, covered[-1], 2 + int(covered[-1] / _SPACING)), covered, track)
    return smooth_trend(np.column_stack([even.real, even.imag]), _SWAY / _SPACING)

"""Two performances of a movement, by any two bodies: their phases, their sides and their kinds.

All is told from the links' directions less their resting ones, so neither build nor posture counts.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import TINY
from modiffae.body.timing import resample, sample_at, smooth_trend, thinned
from modiffae.features.clip import Clip
from modiffae.features.sides import asymmetry
from modiffae.motion import Array

_MOMENTS = 32  # at which phases are matched
_FINER = 2  # times as many are there to be matched with them
_MOST_ADVANCE = 6  # of those, from one moment to the next
_STIFFNESS = 0.004  # the price on leaving the even pace, where a movement's size is 1
_REST = 0.03  # of a repetition, at each end
_OTHER_SIDE = 0.85  # of the distance on the same side, under which the mirror image is taken
_LIMP, _SAME_LIMP = 0.06, 0.4  # metres of asymmetry, and a cosine
_CARRYING, _ALIKE = 0.4, 0.35  # of the liveliest part's movement, and a cosine
_MOST_CLIPS = 12  # that are looked at


def rest_of(directions: Array, cyclic: bool) -> Array:
    """(points, 3) of a clip's `directions` (frames, points, 3): at its ends, or a stride's mean."""
    count = len(directions) if cyclic else max(1, round(_REST * len(directions)))
    return np.asarray((directions[:count].mean(0) + directions[-count:].mean(0)) / 2)


def align(body: Body, clip: Clip, onto: Clip) -> Array:
    """(frames of `onto`,): the fractional frame of `clip` at the same phase, by dynamic time
    warping. Strides are cut by their phase already."""
    shares = np.linspace(0, 1, len(onto.points))
    if not clip.cyclic:
        seen = clip.seen & onto.seen
        ours, theirs = _movement(body, onto, seen), _movement(body, clip, seen, _FINER)
        shares = np.interp(shares, np.linspace(0, 1, _MOMENTS), _warp(ours, theirs))
    return shares * (len(clip.points) - 1)


def is_mirrored(body: Body, clips: Sequence[Clip], like: Sequence[Clip]) -> bool:
    """Whether `clips` are done on the other side than those that they are to be `like`."""
    if not body.symmetric:
        return False
    clips, like = thinned(clips, _MOST_CLIPS), thinned(like, _MOST_CLIPS)
    if clips[0].cyclic:
        ours, theirs = (np.mean([asymmetry(body, one) for one in own], 0) for own in (clips, like))
        sizes = np.linalg.norm([ours, theirs], axis=1)
        return bool(sizes.min() > _LIMP and ours @ theirs < -_SAME_LIMP * sizes.prod())
    images = [one.mirrored(body) for one in clips]
    seen = clips[0].seen & images[0].seen & like[0].seen
    plain, image, wanted = (
        np.mean([_movement(body, one, seen) for one in own], 0) for own in (clips, images, like)
    )
    return bool(np.linalg.norm(image - wanted) < _OTHER_SIDE * np.linalg.norm(plain - wanted))


def difference_in_kind(body: Body, clips: Sequence[Clip], others: Sequence[Clip]) -> str:
    """Why they are plainly different movements; empty if they are not. They are the same if a part
    that carries both moves alike, whatever the rest does."""
    if clips[0].cyclic != others[0].cyclic:
        return "one is a walk or run, and the other is not"
    if clips[0].cyclic:
        return ""
    clip, other = clips[len(clips) // 2], others[len(others) // 2]
    other = other.mirrored(body) if is_mirrored(body, [other], [clip]) else other
    seen = clip.seen & other.seen
    ours, theirs = _movement(body, clip, seen), _movement(body, other, seen, _FINER)
    theirs = sample_at(theirs, _warp(ours, theirs) * (len(theirs) - 1))
    arms = np.isin(range(body.size), body.parts.get("arms", ()))
    parts = {"arms": arms, "legs and trunk": ~arms}
    sizes = np.array(
        [[np.linalg.norm(each[:, own]) for own in parts.values()] for each in (ours, theirs)]
    )
    products = np.array([(ours * theirs)[:, own].sum() for own in parts.values()])
    carrying = (sizes >= _CARRYING * sizes.max(1, keepdims=True)).all(0)
    if (carrying & (products > _ALIKE * sizes.prod(0))).any():
        return ""
    first, second = (list(parts)[at] for at in sizes.argmax(1))
    if first == second or carrying.any():
        return f"the {first} move in another way"
    return f"one is a movement of the {first}, and the other of the {second}"


def mean_performance(body: Body, clips: Sequence[Clip]) -> Clip:
    """Of `clips` by anyone, in the phases and on the side of the one of middle duration. Each link
    is the mean of those that show it."""
    middle = sorted(clips, key=lambda one: one.seconds)[len(clips) // 2]
    if len(clips) == 1:
        return middle
    clips = [one.mirrored(body) if is_mirrored(body, [one], [middle]) else one for one in clips]
    aligned = [sample_at(body.pose.split(one.points)[0], align(body, one, middle)) for one in clips]
    seen = np.array([one.seen for one in clips])
    weights = (seen + TINY) / (seen + TINY).sum(0)
    directions = np.einsum("cfpi,cp->fpi", aligned, weights)
    seconds, travel = np.mean([(one.seconds, one.travel) for one in clips], 0).tolist()
    points = body.pose.join(directions, body.pose.split(middle.points)[1])
    return replace(
        middle, points=points, rate=len(points) / seconds, absent=seen.sum(0) == 0, travel=travel
    )


def _movement(body: Body, clip: Clip, seen: Array, finer: int = 1) -> Array:
    """(moments, points, 3), with a mean square of 1 over the moments."""
    directions = body.pose.split(resample(clip.points, finer * (_MOMENTS - 1) + 1))[0]
    moved = (directions - rest_of(directions, clip.cyclic)) * (body.pose.reach * seen)[:, None]
    return np.asarray(moved / (np.sqrt((moved**2).sum() / len(moved)) + TINY))


def _warp(ours: Array, theirs: Array) -> Array:
    """(moments,): for each of `ours`, the share of `theirs` that has passed."""
    ours, theirs = (each.reshape(len(each), -1) for each in (ours, theirs))
    costs = (theirs**2).sum(1) - 2 * ours @ theirs.T
    advances = np.arange(_MOST_ADVANCE + 1)
    prices = _STIFFNESS * (advances[:, None] - _FINER) ** 2
    origins = _MOST_ADVANCE + np.arange(len(theirs)) - advances[:, None]
    totals, choices = np.full(_MOST_ADVANCE + len(theirs), np.inf), []
    totals[_MOST_ADVANCE] = 0
    for row in costs[1:]:
        options = totals[origins] + prices
        choices.append(options.argmin(0))
        totals[_MOST_ADVANCE:] = options.min(0) + row
    path = [len(theirs) - 1]
    for choice in choices[::-1]:
        path.append(path[-1] - choice[path[-1]])
    return smooth_trend(np.array(path[::-1]) / path[0], 1.5)

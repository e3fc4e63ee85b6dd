"""When each foot of a stride stands, and how fast the floor sweeps back under it.

Strides are (..., phases, points, 3), seen from their route, so a standing foot moves along +Y.
"""

from functools import lru_cache

import numpy as np

from modiffae.body.body import Body
from modiffae.body.geometry import TINY, length, smoothstep
from modiffae.features.clip import Clip
from modiffae.motion import Array

Pair = tuple[float, float]
_LOW = (0.04, 0.09)  # metres above a point's lowest: it may be down, and is surely up
_SLOW = (0.2, 0.55)  # of the body's own speed: surely standing, surely moving
_TOUCHING = (0.5, 1.2)  # the same for a walker's foot that bears any weight, by force plates
_SLOWEST_RUN = 1.1  # seconds a stride
_PLANTED = (0.08, 0.32)
_BOUNCE = 0.005  # metres
_SWEEP_ROUNDS = 4
SHORTEST_STRIDE = 0.05  # metres; a barely trained model's legs may not sweep at all


@lru_cache(maxsize=16)
def feet_of(body: Body) -> Array:
    """(2, points of a foot): the left foot's points, ankle first, and the right's."""
    pairs = np.array([pair for pair in body.pairs if set(pair) <= set(body.feet)])
    return np.asarray(pairs.T)


def sweep_of(body: Body, strides: Array) -> Array:
    """(..., 3): how far the floor moves back in each stride, to judge by the legs alone."""
    feet = strides[..., feet_of(body), :]
    velocity, low = _velocity(feet), _low(feet)
    # All of a rolling foot moves forwards, but for the point that it rolls on.
    pivots = velocity[..., 1].argmax(-1)[..., None]
    velocity = np.take_along_axis(velocity, pivots[..., None], -2)[..., 0, :]
    low = np.take_along_axis(low, pivots, -1)[..., 0]
    weights = low * velocity[..., 1].clip(0)
    for _ in range(_SWEEP_ROUNDS):
        sweep = (weights[..., None] * velocity).sum((-3, -2), keepdims=True) * [1, 1, 0]
        sweep /= weights.sum((-2, -1))[..., None, None, None] + TINY
        apart = length(velocity - sweep) / (_SLOW[0] * length(sweep) + TINY)
        weights = low / (1 + apart**2) ** 3
    return np.asarray(sweep[..., 0, 0, :])


def length_of(body: Body, stride: Array) -> float:
    """Metres, by its sweep."""
    return max(float(sweep_of(body, stride)[1]), SHORTEST_STRIDE)


def planted_in(body: Body, stride: Array) -> Array:
    """(phases, 2, points of a foot): how firmly each stands in a made stride, from 0 to 1. It goes
    by what is slow for each foot: in a mean of many people's strides, none stands quite still."""
    speeds, low = _speeds(body, stride, sweep_of(body, stride)[1])
    usual = np.sort(speeds.min(-1), 0)[len(stride) // 5]
    return _standing(speeds - usual[:, None], low, _PLANTED)


def _speeds(body: Body, stride: Array, travel: float) -> tuple[Array, Array]:
    """Of the feet over the floor, as shares of the body's speed, and how low they are."""
    feet = stride[:, feet_of(body)]
    return length(_velocity(feet) / (travel + TINY) - [0, 1, 0]), _low(feet)


def _standing(speeds: Array, low: Array, slow: Pair) -> Array:
    return np.asarray(low * (1 - smoothstep((speeds - slow[0]) / (slow[1] - slow[0]))))


def is_run(body: Body, clip: Clip) -> bool:
    return _bounces(body, clip, *_speeds(body.showing(clip.seen), clip.points, clip.travel))


def _bounces(body: Body, clip: Clip, speeds: Array, low: Array) -> bool:
    """A runner is lowest over the standing foot, and a walker highest."""
    if not clip.seconds < _SLOWEST_RUN:
        return False
    stride, (middles, shares) = clip.points, _stances(_standing(speeds, low, _SLOW))
    over_a_foot = np.cos(4 * np.pi * (_phases(stride) - middles.mean() + 0.25))
    bounce = -2 * (stride[:, body.chain.root, 2] * over_a_foot).mean()
    return bool(bounce > _BOUNCE and shares.max() < 0.5)


def stances_of(body: Body, clip: Clip) -> tuple[Array, Array]:
    """(2,) each: the phase in the middle of the left foot's stance and of the right's, which are
    near a half and near 1, and the share of the stride that each lasts."""
    feet = _speeds(body.showing(clip.seen), clip.points, clip.travel)
    return _stances(_standing(*feet, _SLOW if _bounces(body, clip, *feet) else _TOUCHING))


def _stances(contacts: Array) -> tuple[Array, Array]:
    down, usual = contacts.max(-1), np.array([0.5, 1])
    turns = (down * np.exp(2j * np.pi * (_phases(down)[:, None] - usual))).sum(0)
    return usual + np.angle(turns) / (2 * np.pi), down.mean(0)


def _phases(stride: Array) -> Array:
    return (np.arange(len(stride)) + 0.5) / len(stride)


def _velocity(feet: Array) -> Array:
    """Metres a stride, of `feet` (..., phases, 2, points, 3)."""
    phases = np.arange(feet.shape[-4])
    later, earlier = (feet.take(phases + way, -4, mode="wrap") for way in (1, -1))
    return np.asarray((later - earlier) * (len(phases) / 2))


def _low(feet: Array) -> Array:
    above = feet[..., 2] - feet[..., 2].min(-3, keepdims=True)
    return np.asarray(1 - smoothstep((above - _LOW[0]) / (_LOW[1] - _LOW[0])))

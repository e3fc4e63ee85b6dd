"""An animation's channels as curves in time."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.formats.gltf.accessors import numbers_in, size_of
from modiffae.formats.gltf.document import Document
from modiffae.formats.gltf.schema import Animation, Target, damaged, item
from modiffae.motion import Array

MAX_KEY_NUMBERS = 50_000_000  # in one animation
POSE_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}
_SAME_MOMENT = 1e-4  # seconds: key times are single floats, and often rounded


@dataclass(frozen=True, eq=False)
class Curve:
    times: Array  # (keys,): seconds
    values: Array  # (keys, ..., width)
    interpolation: str
    rotates: bool  # the values are quaternions x, y, z, w
    tangents: Array | None = None  # (keys, 2, ..., width): into and out of each key, a second

    @property
    def is_constant(self) -> bool:
        bends = self.tangents is not None and self.tangents.any()
        return not (bends or np.ptp(self.values, axis=0).any())

    def at(self, times: Array) -> Array:
        """(times, ..., width). Before the first key and after the last, it holds still."""
        last = len(self.times) - 1
        early = _SAME_MOMENT * (self.interpolation == "STEP")
        before = np.clip(np.searchsorted(self.times, times + early, "right") - 1, 0, last)
        after = np.minimum(before + 1, last)
        start, end = self.values[before], self.values[after]
        column = (-1, *[1] * (start.ndim - 1))
        seconds = (self.times[after] - self.times[before]).reshape(column)
        share = (times - self.times[before]).reshape(column) / np.where(seconds, seconds, np.inf)
        share = np.clip(share, 0, 1) * (self.interpolation != "STEP")
        if self.tangents is not None:
            leaving, arriving = self.tangents[before, 1], self.tangents[after, 0]
            bulge = seconds * share * (1 - share) * ((1 - share) * leaving - share * arriving)
            values = start + share**2 * (3 - 2 * share) * (end - start) + bulge
        elif self.rotates:
            values = _slerp(unit_quaternions(start), unit_quaternions(end), share)
        else:
            values = start + share * (end - start)
        return unit_quaternions(values) if self.rotates else values


def curves_of(document: Document, animation: Animation) -> list[Curve]:
    """One for each channel. Those with the same key times share one array of them."""
    samplers = [item(animation.samplers, each.sampler, "sampler") for each in animation.channels]
    sizes = [size_of(document, at) for each in samplers for at in (each.input, each.output)]
    if sum(count * width for count, width in sizes) > MAX_KEY_NUMBERS:
        raise ModiffaeError(f"its animation has more than the limit of {MAX_KEY_NUMBERS:,} numbers")
    if not all(count for count, _ in sizes):
        raise damaged("a channel has no keys")

    @cache
    def times_in(accessor: int) -> Array:
        times = numbers_in(document, accessor)
        if times.shape[1] != 1 or (np.diff(times[:, 0]) < 0).any():
            raise damaged(f"the key times in accessor {accessor} do not rise")
        return times[:, 0]

    return [
        _curve(times_in(own.input), numbers_in(document, own.output), own.interpolation, one.target)
        for one, own in zip(animation.channels, samplers, strict=True)
    ]


def _curve(times: Array, values: Array, interpolation: str, target: Target) -> Curve:
    """Morph weights have a row of `values` for each of their targets at each key."""
    cubic, path = interpolation == "CUBICSPLINE", pose_target(target)[1]
    rows = len(times) * (3 if cubic else 1)
    if len(values) % rows or (path and values.shape != (rows, POSE_WIDTHS[path])):
        raise damaged(f"a {target.path[:20]} channel's values do not match its key times")
    keys = values.reshape(len(times), rows // len(times), -1)
    tangents = keys[:, ::2] if cubic else None
    return Curve(times, keys[:, int(cubic)], interpolation, path == "rotation", tangents)


def pose_target(target: Target) -> tuple[int, str]:
    """The node that a channel poses and which part of its pose, or else -1 and ""."""
    node, path = target.node, target.path
    match target.extensions:
        case {"KHR_animation_pointer": {"pointer": str(pointer)}}:
            number, _, path = pointer.removeprefix("/nodes/").partition("/")
            node = int(number) if number.isdecimal() and len(number) < 10 else None
    return (node, path) if node is not None and path in POSE_WIDTHS else (-1, "")


def stacked(curves: list[Curve]) -> Curve:
    """Curves of one kind and with the same key times as one, with values (keys, curves, width)."""
    first, tangents = curves[0], [each.tangents for each in curves if each.tangents is not None]
    values = np.stack([each.values for each in curves], 1)
    both = np.stack(tangents, 2) if tangents else None
    return Curve(first.times, values, first.interpolation, first.rotates, both)


def unit_quaternions(quaternions: Array) -> Array:
    """(..., 4). Players take one of no length as no turn."""
    size = np.linalg.norm(quaternions, axis=-1, keepdims=True)
    return np.where(size > 0, quaternions / np.where(size > 0, size, 1), [0, 0, 0, 1])


def continuous(quaternions: Array) -> Array:
    """Unit x, y, z, w (frames, ..., 4), signed so that players take the short way."""
    flips = (quaternions[1:] * quaternions[:-1]).sum(-1, keepdims=True) < 0
    units = unit_quaternions(quaternions)
    units[1:] *= np.cumprod(np.where(flips, -1, 1), axis=0)
    return units


def _slerp(start: Array, end: Array, share: Array) -> Array:
    """Not yet of unit length."""
    cosine = (start * end).sum(-1, keepdims=True)
    half_turns = np.arccos(np.minimum(np.abs(cosine), 1)) / np.pi
    first, second = (own * np.sinc(own * half_turns) for own in (1 - share, share))
    return np.asarray(first * start + np.where(cosine < 0, -second, second) * end)

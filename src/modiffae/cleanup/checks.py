"""The physical check of an edit, on the points that will be written.

The body is found in the result as in any file, so faults of the way back show too. What the source
does is never held against the edit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from modiffae.body.bind import bind
from modiffae.body.binding import Binding, Posed, Span
from modiffae.body.body import Body
from modiffae.body.geometry import TINY
from modiffae.body.rig_binding import RigBinding
from modiffae.body.sites import SIDES
from modiffae.cleanup import measures
from modiffae.cleanup.feet import floor_travel, standing_heights
from modiffae.cleanup.hinges import hinge_ranges
from modiffae.cleanup.jerks import (
    limits_of,
    peaks,
    smooth_peaks,
    with_steady_carriers,
    with_steady_markers,
)
from modiffae.errors import ModiffaeError
from modiffae.features.route import on_floor
from modiffae.features.sides import keyframes, working_side
from modiffae.motion import Array, Motion

_ACCELERATIONS = ("peak acceleration", "peak acceleration of the whole body")
# What an edit may add to the source's own: metres, metres a second and degrees.
_SUNK, _IN_TRUNK, _SKATING, _BENT_BACK = 0.02, 0.02, 0.05, 12.0
_ASTRAY = 0.1  # metres
_FOLDED = 165.0  # degrees, beyond which no knee or elbow bends
# Joint centres that are estimated from one person's markers differ by this many metres between two
# of their real exercises, and all their bones together by this share.
_STRETCH, _GROWTH = 0.045, 0.02


@dataclass(frozen=True)
class Check:
    """Lengths are those on a person of the reference size."""

    name: str
    unit: str
    value: float
    limit: float

    @property
    def passed(self) -> bool:
        return bool(self.value <= self.limit)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"passed": self.passed}

    def __str__(self) -> str:
        unit = f" {self.unit}" if self.unit[:1].isalpha() else self.unit
        return f"{self.name}: {self.value:.4g}{unit}, where {self.limit:.4g} is the limit"


@dataclass(frozen=True)
class Replacement:
    """One edited repetition."""

    before: Span
    after: Span
    same_movement: bool
    whole: bool = True  # the recording does not cut it short


@dataclass(frozen=True, eq=False)
class Walking:
    """Where strides were replaced. Each pair is for before and after."""

    spans: tuple[Sequence[Span], Sequence[Span]]
    windows: tuple[slice, slice]  # all frames, but for a T-pose before or after a walk
    floors: tuple[Array, Array]  # (frames, 3): how far a treadmill or a ramp has moved the floor
    brisker: float  # how many times as hard the new gait accelerates, at least 1
    keeps_route: bool


@dataclass(frozen=True)
class Intent:
    """What an edit was meant to do."""

    replaced: Sequence[Replacement]
    strength: float = 1.0
    side: str | None = None
    mapping: Mapping[str, str] | None = None  # the one that the source was bound with
    walking: Walking | None = None


def checked(
    body: Body, source: Binding, posed: Posed, intent: Intent
) -> tuple[Motion, tuple[Check, ...]]:
    """The motion to write for `posed`, and its checks."""
    written = source.apply(posed)
    checks = physical_checks(body, source, written, intent)
    jerks = [check for check in checks if check.name in _ACCELERATIONS]
    failed = {check.name for check in checks if not check.passed}
    mendable = not written.rig or posed.held or intent.walking
    if not mendable or not failed or failed - set(_ACCELERATIONS):
        return written, checks
    limits = np.array([check.limit for check in jerks])
    if isinstance(source, RigBinding):
        written = with_steady_carriers(source, written, limits, posed)
    else:
        written = with_steady_markers(source, written, limits, posed.touched)
    return written, physical_checks(body, source, written, intent)


def physical_checks(
    body: Body, source: Binding, written: Motion, intent: Intent
) -> tuple[Check, ...]:
    """Of the motion `written` in place of `source`."""
    replaced, strength, side = intent.replaced, intent.strength, intent.side
    if source.ignored:
        ignored = np.isin(written.names, list(source.ignored))[:, None]
        written = replace(written, positions=np.where(ignored, np.nan, written.positions))
    try:
        result = bind(body, written, source.subject or None, intent.mapping, mending=False)
    except ModiffaeError:
        return (Check("results in which no body is found", "", 1, 0),)
    body, rate = body.showing(source.seen & result.seen), source.motion.rate
    result = result.in_room(source.world) if source.grounding is None else result
    before, after = source.points, result.points
    under_the_floor, *accelerations = _on_own_points(source, result, intent)
    # Less than a whole step to another movement is two movements at once.
    replaced = [one for one in replaced if one.same_movement or strength >= 1]
    # A file that holds its root in place has no floor.
    floored = body.feet and source.grounding is None
    checks = [under_the_floor] if floored else []
    if floored and intent.walking:
        checks += _steps(body, before, after, intent.walking, rate)
    elif floored:
        checks.append(_skating(body, before, after, rate))
    checks += [
        *_bones(body, before, after, _found_alike(body, source, result)),
        _joints(body, before, after),
        _millimetres(
            "limb in the trunk",
            measures.depth_in_trunk(body, after).max(),
            measures.depth_in_trunk(body, before).max() + _IN_TRUNK,
        ),
        *accelerations,
    ]
    if whole := [one for one in replaced if one.whole]:
        checks += [
            _repetitions(body, before, after, whole),
            _sides(body, before, after, whole, side),
        ]
    return tuple(checks)


def _found_alike(body: Body, source: Binding, result: Binding) -> Array:
    """(points,): those that both take from the same points of the file. Which joint of a spine
    is the chest, for one, is chosen by the pose."""
    alike = [source.sources.get(name, ()) == result.sources.get(name) for name in body.names]
    return np.asarray(alike | (np.arange(body.size) == body.chain.root))


def _millimetres(name: str, value: float, limit: float, unit: str = "mm") -> Check:
    return Check(name, unit, round(1000 * float(value), 1), round(1000 * float(limit), 1))


def _on_own_points(source: Binding, result: Binding, intent: Intent) -> list[Check]:
    """How far the file's own points are under the floor, and their accelerations."""
    rate, walking = source.motion.rate, intent.walking
    same = all(one.same_movement for one in intent.replaced)
    strength = max(intent.strength, walking.brisker) if walking else intent.strength
    old, new = (each[:, 2:] for each in walking.floors) if walking else (0, 0)
    before, after = walking.windows if walking else (slice(None), slice(None))

    worn = result.worn()
    sunk, reached = max(-np.nanmin(worn[..., 2] - new), 0), peaks(worn[after], rate)
    smooth = None if same else smooth_peaks(worn[after], rate)
    del worn  # as large as the recording
    worn = source.worn()
    was_sunk = max(-np.nanmin(worn[..., 2] - old), 0)
    limits = limits_of(worn[before], rate, strength, smooth)
    return [
        _millimetres("under the floor", sunk, was_sunk + _SUNK),
        *(
            Check(name, "m/s²", round(float(peak), 2), round(float(limit), 2))
            for name, peak, limit in zip(_ACCELERATIONS, reached, limits, strict=True)
        ),
    ]


def _skating(body: Body, before: Array, after: Array, rate: float) -> Check:
    heights = standing_heights(body, before)
    skates, skated = (
        measures.skating(body, each - floor_travel(body, each, rate), heights, rate)
        for each in (after, before)
    )
    return _millimetres("foot skating", skates, 2 * skated + _SKATING, "mm/s")


def _steps(body: Body, before: Array, after: Array, walking: Walking, rate: float) -> list[Check]:
    skated, skates = (
        measures.skating_in_steps(body, points, on_floor(floor), spans, rate)
        for points, floor, spans in zip((before, after), walking.floors, walking.spans, strict=True)
    )
    astray = np.abs(on_floor(after[[0, -1], 0] - before[[0, -1], 0])).max()
    return [
        _millimetres("foot skating", skates, skated + _SKATING * 2 * walking.brisker, "mm/s"),
        *[_millimetres("off the route's ends", astray, _ASTRAY)] * walking.keeps_route,
    ]


def _bones(body: Body, before: Array, after: Array, seen: Array) -> list[Check]:
    old, new = (measures.bone_lengths(body, each, seen) for each in (before, after))
    beyond = np.maximum(new - old.max(0), old.min(0) - new).max(initial=0)
    # Skin shortens a bent limb, so sizes are compared in the poses that come nearest.
    (least, most), (small, large) = (np.sort(each.sum(1))[[0, -1]] + TINY for each in (old, new))
    growth = float(max(small / most - 1, 1 - large / least, 0))
    return [
        _millimetres("change of a bone's length", beyond, _STRETCH),
        Check("change of size", "%", round(100 * growth, 2), 100 * _GROWTH),
    ]


def _joints(body: Body, before: Array, after: Array) -> Check:
    beyond = np.max(hinge_ranges(body, after), 1) - [_BENT_BACK, _FOLDED]
    if beyond.max() > 0:
        beyond -= (np.max(hinge_ranges(body, before), 1) - [_BENT_BACK, _FOLDED]).clip(0)
    return Check("past a joint's limit", "°", round(max(float(beyond.max()), 0), 1), _BENT_BACK)


def _repetitions(body: Body, before: Array, after: Array, replaced: Sequence[Replacement]) -> Check:
    """Each goes as often as it did. Those of a new movement need only all go alike."""
    counts = [measures.excursions(body, after[slice(*one.after)]) for one in replaced]
    wrong = sum(
        count != 1
        and count
        != (
            measures.excursions(body, before[slice(*one.before)])
            if one.same_movement
            else np.median(counts)
        )
        for one, count in zip(replaced, counts, strict=True)
    )
    return Check("repetitions lost or doubled", "", int(wrong), 0)


def _sides(
    body: Body, before: Array, after: Array, replaced: Sequence[Replacement], side: str | None
) -> Check:
    clips = [before[slice(*one.before)] for one in replaced]
    clips += [after[slice(*one.after)] for one in replaced]
    old, new = working_side(body, np.array([keyframes(each) for each in clips])).reshape(2, -1)
    same = np.array([one.same_movement for one in replaced])
    # In a new movement another limb may work, but the same one wherever the source's side is one.
    commoner = np.array([np.sign(new[~same & (old == each)].sum() + 0.5) for each in old])
    wanted = np.where(same, old, 2 * SIDES.index(side) - 1 if side else commoner)
    return Check("repetitions on the wrong side", "", int((new * wanted < 0).sum()), 0)

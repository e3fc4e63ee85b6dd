"""A file's foot strikes and foot offs."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modiffae.motion import Event

_SIDE = r"(?P<side>l|r|left|right|lt|rt)?"
_KINDS = (
    r"(foot|heel)?(strike|contact)|initialcontact|touchdown|footon|[hf]s|ic|td|on",
    r"(foot|toe|lift)off|[tf]o|off",
)
_GAIT_EVENT = re.compile(
    rf"{_SIDE}(?:(?P<strike>{_KINDS[0]})|{_KINDS[1]})(?P<after>l|r|left|right)?"
)


def kind_of(event: Event) -> tuple[int, int] | None:
    """Of a gait event: its side, 0 for left, and 0 for a foot strike or 1 for a foot off."""
    found = _GAIT_EVENT.fullmatch(re.sub(r"[\W_\d]", "", event.label.casefold()))
    side = found and (found["side"] or found["after"] or event.context.strip().casefold())[:1]
    return ("lr".index(side), int(not found["strike"])) if found and side in ("l", "r") else None


def stride_seconds(events: Sequence[Event]) -> float:
    """The usual time between two gait events of one kind; 0 if there are no two."""
    times: dict[tuple[int, int] | None, set[float]] = {}
    for event in events:
        times.setdefault(kind_of(event), set()).add(event.time)
    gaps = [gap for kind, own in times.items() if kind for gap in np.diff(sorted(own))]
    return float(np.median(gaps)) if gaps else 0.0


def repeated(alike: Sequence[Event], times: Sequence[float]) -> list[Event]:
    """Events of the kind of those `alike`, at other `times`. Numbered labels are numbered anew."""
    label = alike[0].label
    stem = label.rstrip("0123456789")
    labels = [
        stem + str(int(label[len(stem) :]) + at) if stem != label else label
        for at in range(len(times))
    ]
    return [
        replace(alike[0], label=own, time=time) for own, time in zip(labels, times, strict=True)
    ]

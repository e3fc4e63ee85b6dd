"""What an edit changed, in a coach's terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.body.angles import joint_angles
from modiffae.body.binding import Span
from modiffae.body.body import Body
from modiffae.body.geometry import length
from modiffae.features.gait import Gait
from modiffae.motion import Array

_UP = np.array([0.0, 0.0, 1.0])
_LOOKS = 25.0  # a second; at more, marker noise would pass for speed
# A difference that counts as much as a doubling, so that unlike units can be ranked.
_LARGE_ANGLE = 60.0


@dataclass(frozen=True)
class Change:
    name: str
    unit: str
    before: float
    after: float

    @property
    def size(self) -> float:
        difference = abs(self.after - self.before)
        return difference / (
            _LARGE_ANGLE if self.unit == "°" else max(self.before, self.after, 1e-9)
        )

    def __str__(self) -> str:
        unit = f" {self.unit}" if self.unit[0].isalpha() else self.unit
        digits = 0 if self.unit in ("°", "%", "steps/min") else 2
        before, after = round(self.before, digits), round(self.after, digits)
        return (
            f"{self.name}: {before:.{digits}f}{unit} to {after:.{digits}f}{unit} "
            f"({after - before:+.{digits}f})"
        )


def measure(
    body: Body,
    points: Array,
    spans: Sequence[Span],
    rate: float,
    metres: float,
    gait: Gait | None = None,
) -> dict[tuple[str, str], float]:
    """Means over the repetitions, by name and unit. `metres` are real ones per reference metre.
    Of strides, their `gait` takes the place of duration and peak speed."""
    stride = max(1, round(rate / _LOOKS))
    looks = points[::stride]
    angles = joint_angles(looks, body.landmarks, _UP)
    real = sorted({at for own in body.landmarks.values() for at in own}) or list(range(body.size))
    speed = length(np.diff(looks[:, real], axis=0)).max(1) * metres * rate / stride
    curves = np.array(list(angles.values())).reshape(len(angles), len(looks))
    rows = []
    for start, end in spans:
        first = start // stride
        last = max(first + 2, end // stride)
        ranges = np.ptp(curves[:, first:last], axis=1)
        rows.append([(end - start) / rate, speed[first : last - 1].max(initial=0), *ranges])
    names = [("duration", "s"), ("peak speed", "m/s"), *((f"{name} range", "°") for name in angles)]
    means = list(zip(names, np.mean(rows, 0).tolist(), strict=True))
    return gait.by_name() | dict(means[2:]) if gait else dict(means)


def compare(
    before: dict[tuple[str, str], float], after: dict[tuple[str, str], float]
) -> tuple[Change, ...]:
    """Largest first."""
    changes = (Change(*key, round(before[key], 3), round(after[key], 3)) for key in before)
    return tuple(sorted(changes, key=lambda change: -change.size))

"""Clips that are unlike the others of their class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiffae.motion import Array

FEWEST_TO_COMPARE = 5  # training clips of a class
_MAD_TO_SD = 1.4826
_LEAST_SPREAD = 0.02  # of the logarithm; copies of one clip have none
_LEAST_VALUE = 1e-4


@dataclass(frozen=True)
class Rule:
    """A z-score alone also finds sound clips, in any large or uniform class. So a clip must be
    some factor away from the class's median too: a little to be flagged, far to be dropped."""

    name: str
    measure: str
    unit: str
    z: float  # negative for a rule about low values
    flagged: float  # times the median
    dropped: float | None = None


RULES = (
    Rule("too long", "duration", "s", 3.0, 1.75, 3.0),
    Rule("too short", "duration", "s", -3.0, 0.55, 0.33),
    Rule("inactive", "activity", "m", -1.8, 0.4, 0.15),
    Rule("low head", "head", "m", -3.0, 0.7, 0.4),
)
# People walk in too many ways for any of these to drop a clip.
WALK_RULES = (
    Rule("fast", "speed", "m/s", 3.0, 1.6),
    Rule("slow", "speed", "m/s", -3.0, 0.55),
    Rule("odd stride", "oddness", "m", 3.0, 2.5),
)


@dataclass(frozen=True)
class Finding:
    clip: int
    reason: str
    drops: bool


def find_outliers(
    measures: Sequence[object], classes: Array, usual: Array, rules: Sequence[Rule] = RULES
) -> list[Finding]:
    """Each clip against the `usual` (clips,) ones among those of its one of `classes` (clips,).

    The z-scores use the median and its absolute deviation, so that faults cannot hide each other.
    """
    findings = []
    for rule in rules:
        values = np.array([getattr(each, rule.measure) for each in measures])
        logs, way = np.log(values.clip(_LEAST_VALUE)), np.sign(rule.z)
        for group in np.flatnonzero(np.bincount(classes[usual]) >= FEWEST_TO_COMPARE):
            peers = logs[usual & (classes == group)]
            median = np.median(peers)
            spread = max(_MAD_TO_SD * np.median(np.abs(peers - median)), _LEAST_SPREAD)
            limit = max(abs(rule.z) * spread, way * np.log(rule.flagged))
            for clip in np.flatnonzero((classes == group) & (way * (logs - median) > limit)):
                apart = logs[clip] - median
                reason = (
                    f"{rule.name}: {values[clip]:.3g} {rule.unit} where its class has "
                    f"{np.exp(median):.3g} {rule.unit} (z = {apart / spread:.1f})"
                )
                drops = bool(rule.dropped and way * apart > way * np.log(rule.dropped))
                findings.append(Finding(int(clip), reason, drops))
    return findings

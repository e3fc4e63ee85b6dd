"""One file of the Kyokushin karate data set: who strikes in it, and when."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from modiffae.data.importers.kyokushin_grades import ATHLETE
from modiffae.data.importers.markers import HANDS_AND_FEET, MARKERS
from modiffae.errors import ModiffaeError
from modiffae.motion import Array, Motion

TECHNIQUES = {
    "S01": "reverse_punch",
    "S02": "front_kick",
    "S03": "low_roundhouse_kick",
    "S04": "high_roundhouse_kick",
    "S05": "spinning_back_kick",
}
AIR, SHIELD, ATTACKER, DEFENDER = "E01", "E02", "E03", "E04"
AT_200_HZ = ("B0367", "B0368", "B0369", "B0370")  # everyone else is at 250 Hz
MAX_ABSENT_MARKERS = 4

Note = Callable[[str], None]  # takes a way in which this file is not as described

_NAME = re.compile(r"(?:.*-)?(B\d{4})-(S\d\d)-(E\d\d)-(T\d\d)\.C3D")


@dataclass(frozen=True)
class Trial:
    """What a file's name says."""

    athlete: str
    technique: str
    condition: str
    take: str

    def __str__(self) -> str:
        return f"{self.athlete}-{self.technique}-{self.condition}-{self.take}"


_MISNAMED = {
    "B0388-S05-E01-T02": (SHIELD, "T01"),
    "B0388-S05-E02-T01": (AIR, "T02"),
    "B0396-S03-E02-T01": (AIR, "T03"),
}


def parse_trial(file_name: str) -> Trial:
    named = _NAME.fullmatch(file_name.upper())
    if named is None:
        raise ModiffaeError("is not named like 2017-01-31-B0367-S01-E01-T01.c3d")
    trial = Trial(*named.groups())
    if trial.technique not in TECHNIQUES:
        raise ModiffaeError(f"{trial.technique} is not one of the five techniques")
    if trial.condition not in (AIR, SHIELD, ATTACKER, DEFENDER):
        raise ModiffaeError(f"{trial.condition} is not one of the four conditions")
    return trial


def true_trial(named: Trial, motion: Motion, note: Note) -> Trial:
    """Put right a name that is known to be wrong, if the presence of the shield bears that out."""
    has_shield = any(name.lower().startswith("tarcza") for name in motion.names)
    agrees = has_shield == (named.condition == SHIELD)
    shield = "a shield" if has_shield else "no shield"
    if str(named) in _MISNAMED and not agrees:
        condition, take = _MISNAMED[str(named)]
        trial = replace(named, condition=condition, take=take)
        note(f"is known to be misnamed, and was imported as {trial}")
        return trial
    if str(named) in _MISNAMED:
        note(f"is said to be misnamed, but has {shield} as its name says; the name was kept")
    elif not agrees:
        note(f"is named {named.condition} but has {shield}")
    return named


def striker(trial: Trial, motion: Motion, note: Note) -> tuple[str, Array]:
    """The athlete who strikes, and their markers: (frames, 39, 3) in mm, NaN where absent."""
    bodies = _bodies(motion)
    subject = _striking_subject(trial, list(bodies), note)
    positions = bodies.pop(subject)
    absent = [MARKERS[i] for i in np.flatnonzero(np.isnan(positions).all(axis=(0, 2)))]
    if len(absent) > MAX_ABSENT_MARKERS:
        raise ModiffaeError(f"the striker lacks {', '.join(absent)}")
    if absent:
        note(f"lacks {', '.join(absent)}, left as a gap")
    if any(_peak_speed(other) > _peak_speed(positions) for other in bodies.values()):
        note("the subject taken for the striker has slower hands and feet than the other")
    _check_recording(trial, motion, positions, note)
    athlete = _athlete(subject) if trial.condition == DEFENDER else None
    return athlete or trial.athlete, positions * (1000 * (motion.metres_per_unit or 0.001))


def repetitions(motion: Motion, note: Note) -> list[slice]:
    """The frames from each event to the next."""
    borders = set()
    for label in sorted({event.label for event in motion.events}):
        if label.strip().lower() != "event":
            note(f"has events labelled '{label}', which were ignored")
            continue
        borders |= {round(e.time * motion.rate) for e in motion.events if e.label == label}
    # Programs differ by one in how they number frames.
    inside = {frame for frame in borders if -1 <= frame <= motion.frames + 1}
    if inside != borders:
        note("has events outside its frames, which were ignored")
    frames = sorted({min(max(frame, 0), motion.frames) for frame in inside})
    if len(frames) < 2:
        raise ModiffaeError("has fewer than two events, so no repetition is marked")
    return [slice(start, stop) for start, stop in pairwise(frames)]


def _bodies(motion: Motion) -> dict[str, Array]:
    """(frames, 39, 3) by label prefix, for each subject that has most of the markers."""
    columns: dict[str, dict[int, int]] = defaultdict(dict)
    for column, name in enumerate(motion.names):
        prefix, _, marker = name.strip().upper().rpartition(":")
        if marker in MARKERS:
            columns[prefix].setdefault(MARKERS.index(marker), column)
    bodies = {}
    for prefix, found in columns.items():
        if len(found) > len(MARKERS) / 2:
            body = np.full((motion.frames, len(MARKERS), 3), np.nan)
            body[:, list(found)] = motion.positions[:, list(found.values())]
            body[~body.any(axis=-1)] = np.nan  # some exports save a gap as 0,0,0
            bodies[prefix] = body
    return bodies


def _athlete(subject: str) -> str | None:
    code = ATHLETE.search(subject)
    return code[0] if code else None


def _striking_subject(trial: Trial, subjects: list[str], note: Note) -> str:
    if not subjects:
        raise ModiffaeError("has no subject with the Plug-in Gait markers")
    if trial.condition == DEFENDER:
        wanted = f"one athlete other than {trial.athlete}"
        candidates = [s for s in subjects if _athlete(s) not in (None, trial.athlete)]
    else:
        wanted = trial.athlete
        candidates = [s for s in subjects if _athlete(s) == trial.athlete]
        candidates = candidates or [s for s in subjects if _athlete(s) is None]
        if not candidates and len(subjects) == 1 and trial.condition != ATTACKER:
            note(f"its only subject is labelled {subjects[0]}, and was taken for {trial.athlete}")
            return subjects[0]
    if len(candidates) != 1:
        found = ", ".join(subject or "one without a name" for subject in subjects)
        raise ModiffaeError(f"the striker should be {wanted}, but the subjects are: {found}")
    return candidates[0]


def _peak_speed(body: Array) -> float:
    """Of the fastest hand or foot, in units a frame; a percentile, to pass over glitches."""
    steps = np.linalg.norm(np.diff(body[:, HANDS_AND_FEET], axis=0), axis=-1)
    return float(np.percentile(np.nan_to_num(steps), 98, axis=0).max()) if len(steps) else 0.0


def _check_recording(trial: Trial, motion: Motion, positions: Array, note: Note) -> None:
    rate = 200 if trial.athlete in AT_200_HZ else 250
    if round(motion.rate) != rate:
        note(f"is at {motion.rate:g} Hz, not {rate}")
    if motion.metres_per_unit is None:
        note("states no known unit of length, and was taken to be in mm")
    elif motion.metres_per_unit != 0.001:
        note(f"is in {motion.units}, and was converted to mm")
    neck_from_heel = positions[:, MARKERS.index("C7")] - positions[:, MARKERS.index("LHEE")]
    upward = np.nansum(neck_from_heel, axis=0)
    if upward[2] < np.abs(upward).max():
        note(f"has the body along {'XYZ'[np.abs(upward).argmax()]} and not up Z; left as it is")

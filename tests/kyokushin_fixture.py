"""A small stand-in for the Kyokushin data set: its layout and quirks, on the rehab recordings."""

from pathlib import Path

import numpy as np
from scipy.interpolate import make_interp_spline

from modiffae import formats
from modiffae.motion import Event, Motion

# Each athlete's code and the rehab person who plays them. Most codes bring a known fault.
CAST = {
    "B0367": "s01",  # at 200 Hz; spars with the next
    "B0372": "s06",  # the paper's test athlete
    "B0388": "s05",  # two S05 files have each other's names
    "B0400": "s08",  # the S05 files lack LTHI
    "B0396": "s03",  # an S03 file in the air is named as at the shield
    "B0380": "s02",  # a stray S06
    "B0370": "s07",  # at 200 Hz; no S05
    "B0404": "s10",
}
EXERCISES = {
    "S01": "shoulder_abduction",
    "S02": "hurdle_step",
    "S03": "side_lunge",
    "S04": "leg_raise",
    "S05": "deep_squat",
}
WRONG_NAMES = {
    "B0388-S05-E01-T01": "B0388-S05-E02-T01",
    "B0388-S05-E02-T01": "B0388-S05-E01-T02",
    "B0396-S03-E01-T01": "B0396-S03-E02-T01",
    "B0396-S03-E02-T01": "B0396-S03-E02-T02",
}
IDLE_FRAMES = 20  # before the first event and after the last


def build_kyokushin(data: Path, target: Path, athletes: int = 4, repetitions: int = 3) -> Path:
    """Write the set, with its participants.csv, into `target` and return that.

    Each of up to 8 athletes does each technique `repetitions` times (up to 5) in the air, and as
    often at the shield. The first two also attack each other with S02, `repetitions` times each.
    """
    codes = list(CAST)[:athletes]
    first = range(1, repetitions + 1)
    for code in codes:
        for technique in EXERCISES:
            if (code, technique) == ("B0370", "S05"):
                continue
            for condition, form in (("E01", "correct"), ("E02", "incorrect")):
                body, borders = perform(data, code, technique, form, first, rate_of(code))
                if (code, technique) == ("B0400", "S05"):
                    del body["LTHI"]
                points = body | _model_outputs(body, 4)
                if condition == "E02":
                    shield = {f"Tarcza{n}": _still(body["C7"]) + [600, 90 * n, 0] for n in (1, 2)}
                    points = _prefixed("Tarcza", shield) | _prefixed(code, points)
                trial = f"{code}-{technique}-{condition}-T01"
                save(target, WRONG_NAMES.get(trial, trial), points, borders)
    if "B0380" in codes:
        save(target, "B0380-S06-E01-T01", *perform(data, "B0380", "S01", "correct", [10], 250))
    if athletes > 1:
        _spar(data, target, *codes[:2], range(6, 6 + repetitions))
    header, units, *rows = (data / "kyokushin_participants.csv").read_text().splitlines()
    table = [header, units, *(row for row in rows if row[:5] in codes)]
    (target / "participants.csv").write_text("\n".join(table) + "\n")
    return target


def rate_of(code):
    return 200 if code <= "B0370" else 250


def perform(data, code, technique, form, numbers, rate):
    """Rehab clips joined into one recording: its markers by name, and the frames between clips."""
    folder = data / "rehab" / CAST[code]
    clips = [formats.read(folder / f"{EXERCISES[technique]}_{form}_{n:02d}.c3d") for n in numbers]
    parts = []
    for clip in clips:
        line = make_interp_spline(np.arange(clip.frames), clip.positions, k=1, check_finite=False)
        parts.append(line(np.arange(0, clip.frames - 1, clip.rate / rate)))
    idle = ((IDLE_FRAMES, IDLE_FRAMES), (0, 0), (0, 0))
    positions = np.pad(np.concatenate(parts), idle, mode="edge")
    borders = IDLE_FRAMES + np.cumsum([0, *map(len, parts)])
    return dict(zip(clips[0].names, positions.swapaxes(0, 1), strict=True)), borders


def save(target, trial, points, borders, rate=None, units="mm"):
    """Write one file of the set. `trial` is like B0367-S01-E01-T01; `borders` are frames."""
    code, technique = trial.split("-")[:2]
    rate = rate or rate_of(code)
    path = target / code / f"2017-01-31-{code}-{technique}" / f"2017-01-31-{trial}.c3d"
    events = tuple(Event("Event", frame / rate, "General") for frame in reversed(borders))
    outputs = frozenset(name for name in points if name.endswith("Angles"))
    positions = np.stack(list(points.values()), axis=1)
    formats.write(Motion(list(points), positions, rate, units, events, outputs=outputs), path)
    return path


def _spar(data, target, one, other, numbers):
    """One attack is in both athletes' files, cut differently; the other only in the defender's."""
    rate = rate_of(one)
    for attacker, defender in ((one, other), (other, one)):
        body, borders = perform(data, attacker, "S02", "correct", numbers, rate)
        waiting = {name: _still(track) + [1500, 0, 0] for name, track in body.items()}
        # With 191 points each, the attacker's later labels are in POINT:LABELS2.
        extras = _model_outputs(body, 152) if attacker == other else {}
        points = _prefixed(defender, waiting | extras) | _prefixed(attacker, extras | body)
        save(target, f"{defender}-S02-E04-T01", points, borders + 3, rate)
        if attacker == one:
            save(target, f"{attacker}-S02-E03-T01", points, borders, rate)


def _still(track):
    return np.broadcast_to(track[0], track.shape)


def _model_outputs(body, count):
    return {f"V{n}" + "Angles" * (n % 2): body["C7"] / 100 + n for n in range(count)}


def _prefixed(subject, points):
    return {f"{subject}:{name}": track for name, track in points.items()}

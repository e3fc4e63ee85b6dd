"""How one person does one movement: with their own posture and habits, never twice alike."""

import numpy as np
from scipy.interpolate import PchipInterpolator

from generated.chance import seeded
from generated.controls import FOOTING, NAMES, SPREAD, STANDING, changed, mirrored
from generated.kinematics import take_of
from generated.movements import EXERCISES, FROM_A_SEAT, SQUAT_ARMS, TECHNIQUES

_LOOSE = SPREAD * ~FOOTING  # what may vary while the feet stay planted
_REST = 0.03  # the share of a repetition spent in the stance, at each end


def perform(person, name, form="correct", number=1, **options):
    """One repetition. Those with consecutive numbers join smoothly."""
    return perform_set(person, name, form, [number], **options)


def perform_set(
    person,
    name,
    form="correct",
    numbers=(1, 2, 3),
    *,
    side=None,
    rate=50.0,
    arms=None,
    seated=False,
):
    """Several repetitions in one take. `arms` is for the squat, and `seated` for sit-to-stand."""
    if form not in ("correct", "incorrect"):
        raise ValueError(f"no form {form!r}")
    if (arms and name != "deep_squat") or (seated and name != "sit_to_stand"):
        raise ValueError(f"{name} has no such variant")
    variant = SQUAT_ARMS[arms] if arms else FROM_A_SEAT if seated else None
    movement, side = variant or (EXERCISES | TECHNIQUES)[name], side or person.side
    pieces = [_repetition(person, name, movement, form, number, rate) for number in numbers]
    poses = np.concatenate(pieces)
    poses = mirrored(poses) if side == "left" else poses
    borders = np.cumsum([0, *map(len, pieces)])
    label = f"{person.name} {name} {form} {side} {numbers[0]}"
    return take_of(person, dict(zip(NAMES, poses.T, strict=True)), rate, borders, label)


def _repetition(person, name, movement, form, number, rate):
    """(frames, controls). The last pose is left to the next repetition, which starts in it."""
    habit, random = seeded(person.name, name), seeded(person.name, name, form, number)
    usual = changed(STANDING, movement.stance)
    stance = usual + _draw(seeded(person.name, "posture"), SPREAD) + _draw(habit, 0.6 * SPREAD)
    stance += _draw(seeded(person.name, name, form), 0.3 * SPREAD)
    first, last = (
        stance + _draw(seeded(person.name, name, form, "border", at), 0.25 * _LOOSE)
        for at in (number - 1, number)
    )

    sound = changed(usual, movement.peak)
    reach = 1 + movement.leeway * (habit.uniform(-1, 1) + random.normal(0, 0.2))
    own_way = _draw(habit, 0.6 * _LOOSE) + _draw(random, 0.4 * _LOOSE)
    severity = habit.uniform(0.6, 1.4, len(NAMES)) * random.uniform(0.8, 1.2)
    fault = (changed(sound, movement.faults) - sound) * severity * (form == "incorrect")
    keys = {0.5: stance + reach * (sound - usual) + own_way + fault}
    if movement.on_the_way:
        passed = stance + reach * (changed(usual, movement.on_the_way) - usual)
        keys |= dict.fromkeys((0.29, 0.71), passed + (own_way + fault) / 2)
    keys |= {0: first, _REST: first, 1 - _REST: last, 1: last}

    seconds = movement.seconds / person.tempo * habit.uniform(0.92, 1.08)
    phase = np.linspace(0, 1, round(seconds * random.uniform(0.92, 1.08) * rate), endpoint=False)
    hurry = habit.normal(0, 0.025) + random.normal(0, 0.02)
    times = sorted(keys)
    poses = PchipInterpolator(times, [keys[at] for at in times])(
        phase + hurry * np.sin(np.pi * phase)
    )
    waves = np.sin(np.pi * np.outer(phase, [2, 3, 4])) * np.sin(np.pi * phase)[:, None]
    return poses + waves @ random.normal(0, 0.12 * _LOOSE, (3, len(NAMES)))


def _draw(random, spread):
    return np.clip(random.normal(size=len(spread)), -2, 2) * spread

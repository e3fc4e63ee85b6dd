"""How large a difference must be before it is told."""

import numpy as np

from modiffae.differences.measures import Column, measures
from modiffae.differences.profile import Profile
from modiffae.features.clip import NOISY_SENSOR

# In standard deviations of one repetition, and standard errors of the difference.
_DEVIATIONS, _ERRORS = 1.0, 2.5
_USUAL = 0.25  # of a measure's floor: the standard deviation that few repetitions are drawn towards
_OTHER_SENSOR = 0.33  # of the way from the floor to a camera's bias, between markers and a rig
_PAIRED = 0.5  # of the floor, between two versions of the same repetitions


def between_recordings(column: Column, ours: Profile, theirs: Profile) -> float:
    """The repetitions' own variation, and no less than one repetition or a sensor may stray."""
    measure = measures()[column.measure]
    floor = measure.floor
    if ours.sensor != theirs.sensor:
        share = 1 if NOISY_SENSOR in (ours.sensor, theirs.sensor) else _OTHER_SENSOR
        floor += share * (measure.bias - floor)
    sets = [each.measured(column) for each in (ours, theirs)]
    squares = sum(len(own) * own.var() for own in sets) + (_USUAL * measure.floor) ** 2
    deviation = np.sqrt(squares / (sum(map(len, sets)) - 1))
    error = deviation * np.sqrt(sum(1 / len(own) for own in sets))
    return max(floor, float(_DEVIATIONS * deviation + _ERRORS * error) * (sum(map(len, sets)) > 2))


def between_versions(column: Column, ours: Profile, theirs: Profile) -> float:
    """An edit's repetitions are its source's, so their variation is no reason for doubt."""
    return _PAIRED * measures()[column.measure].floor

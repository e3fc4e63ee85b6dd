"""How large a difference must be before it is told."""

import numpy as np

from modiffae.differences.measures import Column, measures
from modiffae.differences.moments import HALFWAY
from modiffae.differences.profile import Profile
from modiffae.features.clip import NOISY_SENSOR

# One standard deviation and so many standard errors, up to so many deviations in all. It is more
# than chance alone asks for, as people drift within a set and over a hundred figures are compared.
_ERRORS, _MOST_DEVIATIONS = 6.3, (3.3, 5.5)
_STEADY_TO_ERRATIC = (0.5, 0.7)  # deviations, in floors: it is the erratic sets that drift
# Only these are asked less of in a steady set: each that is adds to the false alarms.
_FIRST = ("trunk lean", "hip height", "stance width", "knee width")
_USUAL = 0.25  # of a measure's floor: the standard deviation that few repetitions are drawn towards
# Of the way from the floor to a camera's bias: for two cameras, and for markers against a rig.
_SOME_BIAS = 0.2
_IN_PASSING = 1.5  # times the tolerance, halfway, where a slip in time passes for another posture
_PAIRED = 0.6  # of the floor, between two versions of the same repetitions


def between_recordings(column: Column, ours: Profile, theirs: Profile) -> float:
    """The repetitions' own variation, and no less than one repetition or a sensor may stray."""
    measure, sensors = measures()[column.measure], {ours.sensor, theirs.sensor}
    share = (0, _SOME_BIAS, 1)[len(sensors) - 1 + (NOISY_SENSOR in sensors)]
    least = measure.floor + share * (measure.bias - measure.floor)
    sets = [each.measured(column) for each in (ours, theirs)]
    counts = np.array([len(own) for own in sets])
    if counts.max() > 1:
        variances = np.array([own.var() for own in sets]) + (_USUAL * measure.floor) ** 2 / counts
        # A geometric mean, so that an erratic set still differs from a steady one.
        deviation = np.exp(np.average(np.log(variances), weights=counts - 1) / 2)
        erratic = np.sqrt(variances.max()) / measure.floor if measure.name in _FIRST else np.inf
        most = np.interp(erratic, _STEADY_TO_ERRATIC, _MOST_DEVIATIONS)
        many = min(most, 1 + _ERRORS * np.sqrt((1 / counts).sum()))
        least = max(least, float(many * deviation))
    return least * _for_the_moment(column)


def between_versions(column: Column, ours: Profile, theirs: Profile) -> float:
    """An edit's repetitions are its source's, so their variation is no reason for doubt."""
    return _PAIRED * measures()[column.measure].floor * _for_the_moment(column)


def _for_the_moment(column: Column) -> float:
    return _IN_PASSING if column.moment in HALFWAY else 1.0

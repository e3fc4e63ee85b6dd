"""How far edited walks are from real ones, in the terms of a gait laboratory."""

from collections.abc import Sequence

import numpy as np

from modiffae.evaluation.results import Results
from modiffae.evaluation.sketches import Sketches
from modiffae.motion import Array


def gait_errors(
    results: Results, real: Sketches, real_targets: Sequence[Array], asked: Array | float
) -> dict[str, Array]:
    """(trials,) each, NaN where unknown. `real_targets` are each trial's clips among `real`, and
    `asked` (trials,) is in metres a second. Errors are shares of what was wanted."""

    def error(made: Array, recorded: Array) -> Array:
        others = (results.others_among(own, number) for number, own in enumerate(real_targets))
        usual = [recorded[own].mean() if len(own) else np.nan for own in others]
        return np.asarray(np.abs(made / usual - 1))

    made = results.sketches
    errors = {
        "speed_error": np.abs(made.speeds / asked - 1),
        "stride_length_error": error(made.lengths, real.lengths),
        "cadence_error": error(1 / made.seconds, 1 / real.seconds),
        "route_mm": results.astray,
        "skating_mm_s": results.skating,
    }
    return {key: each * results.answered for key, each in errors.items()}

from dataclasses import replace
from pathlib import Path

import generated
import numpy as np
import pytest

from modiffae.data.labels import Row
from modiffae.features.clip import Clip
from modiffae.motion import about_axis
from modiffae.training.corpus import find_own_body


@pytest.fixture(scope="session")
def body():
    """Plug-in Gait's markers as a body of their own, which is what the paper works on."""
    takes = [
        generated.perform(generated.person(name), exercise)
        for name in ("ann", "bo", "cy")
        for exercise in generated.EXERCISES
    ]
    row = Row("", Path(), "", "train", {})
    markers = generated.MARKER_SETS["Plug-in Gait"]
    return find_own_body(
        [(replace(row, performer=take.person.name), markers(take)) for take in takes]
    )


@pytest.fixture(scope="session")
def turning(body):
    """turning(seconds): the reference pose, which turns and walks off as one rigid piece."""

    def make(seconds, rate=50.0):
        phase = np.linspace(0, 1, round(seconds * rate))
        way = phase[:, None, None] * [0.4, -0.3, 0.0]
        return Clip(body.reference @ about_axis(2, phase) + way, rate)

    return make

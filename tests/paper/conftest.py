import numpy as np
import pytest

import modiffae
from modiffae.body.placement import Clip
from modiffae.rig import about_axis


@pytest.fixture(scope="session")
def body():
    return modiffae.load().trained.body


@pytest.fixture(scope="session")
def turning(body):
    """turning(seconds): the reference pose, which turns and walks off as one rigid piece."""

    def make(seconds, rate=50.0):
        phase = np.linspace(0, 1, round(seconds * rate))
        way = phase[:, None, None] * [0.4, -0.3, 0.0]
        return Clip(body.reference @ about_axis(2, phase) + way, rate)

    return make

import json

import numpy as np
import pytest

from modiffae import formats
from modiffae.errors import ModiffaeError
from modiffae.motion import Motion

SKELETON = b"""HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Bip01 Spine
  {
    OFFSET 0 160 0
    CHANNELS 3 Yrotation Zrotation Xrotation
    End Site
    {
      OFFSET 0 10.5 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.02
0 0 0 0 0 0 0 0 0
1 2 3 90 0 0 10 20 30
4 5 6.5 0 0 0 0 0 0
"""


@pytest.fixture
def skeleton():
    """The bytes of a BVH file with two joints and three frames."""
    return SKELETON


@pytest.fixture
def markers():
    """Six frames of three markers, with one gap."""
    positions = np.random.default_rng(0).uniform(-900, 900, (6, 3, 3)).round(3)
    positions[2, 1] = np.nan
    return Motion(["Ann:LKNE", "r asis", "Zeh.1"], positions, 59.94, "mm", first_frame=11)


@pytest.fixture(scope="session")
def expected(shared):
    return json.loads((shared / "formats" / "expected.json").read_text())


@pytest.fixture(scope="session")
def real(shared, expected):
    """Every sample of real programs' files, read, by its path under formats/."""
    return {name: formats.read(shared / "formats" / name) for name in expected}


@pytest.fixture
def again():
    """Write a motion as a format and read it back."""
    return lambda motion, end: formats.from_bytes(formats.to_bytes(motion, end), f"again{end}")


@pytest.fixture
def assert_same():
    def check(actual, wanted, tolerance=1e-3):
        assert actual.names == wanted.names, wanted
        assert actual.rate == pytest.approx(wanted.rate), wanted
        np.testing.assert_allclose(
            actual.positions, wanted.positions, rtol=1e-6, atol=tolerance, err_msg=wanted.source
        )

    return check


@pytest.fixture
def refusal():
    """The message with which some bytes are refused: one line that starts with the file's name."""

    def message(content, name):
        with pytest.raises(ModiffaeError) as caught:
            formats.from_bytes(content, name)
        assert str(caught.value).startswith(f"{name}: ")
        assert len(str(caught.value).splitlines()) == 1
        return str(caught.value)

    return message

"""The row of names in a TRC file, however it is spaced."""

import numpy as np
import pytest

from modiffae import formats

AXES = "\t\tX1\tY1\tZ1\tX2\tY2\tZ2\tX3\tY3\tZ3"


def trc(name_row, axes=AXES, markers=3):
    numbers = "\t".join(map(str, range(1, 10)))
    settings = f"DataRate\tNumFrames\tNumMarkers\tUnits\n100\t2\t{markers}\tmm"
    rows = f"1\t0\t{numbers}\n2\t0.01\t{numbers}\n"
    return f"PathFileType\t4\n{settings}\n{name_row}\n{axes}\n\n{rows}".encode()


@pytest.mark.parametrize("clocks", ["Frame#\tTime\t", "Frame#      Time ", "Frame# Time\t"])
@pytest.mark.parametrize(
    ("row", "names"),
    [
        ("A\t\t\tB\t\t\tC\t\t\t", "A,B,C"),
        ("A\tB\tC", "A,B,C"),
        ("A B C", "A,B,C"),
        ("A   B\t\t\tC", "A,B,C"),
        ("A \t \t\t B\t  C ", "A,B,C"),
        ("Left Knee\t\t\tB\t\t\tTime  gate", "Left Knee,B,Time  gate"),
        ("Left Knee    Right Knee\tC", "Left Knee,Right Knee,C"),
        ("A\t\t\t\t\t\tB\t\t\t\t\t\tC", "A,B,C"),
    ],
)
def test_each_name_gets_its_own_columns(clocks, row, names):
    motion = formats.from_bytes(trc(clocks + row), "a.trc")
    assert motion.names == names.split(",")
    assert motion.positions[1].tolist() == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]


@pytest.mark.parametrize("axes", [AXES, ""])
@pytest.mark.parametrize(
    "row", ["A\t\t\tC\t\t\t", "A\tC", "A\t\t\tB\t\t\tC\t\t\tD", "Left Knee Right Knee C"]
)
def test_names_that_do_not_add_up_are_refused(row, axes, refusal):
    message = refusal(trc(f"Frame#\tTime\t{row}", axes), "a.trc")
    assert "line 4: names" in message
    assert "the rows have columns for 3" in message


def test_num_markers_does_not_excuse_a_missing_name(refusal):
    assert "names 2 markers" in refusal(trc("Frame#\tTime\tA\t\t\tC", markers=2), "a.trc")


@pytest.mark.parametrize(
    ("row", "second"), [("A\t\t\t\t\t\tB", [7, 8, 9]), ("A\t\t\tB\t\t\t\t\t", [4, 5, 6])]
)
def test_columns_under_a_blank_name_are_remarked(row, second):
    motion = formats.from_bytes(trc(f"Frame#\tTime\t{row}"), "a.trc")
    assert (motion.names, motion.positions[0, 1].tolist()) == (["A", "B"], second)
    assert motion.remarks == ("the columns of 1 unnamed marker were not read",)


def test_settings_between_spaces():
    content = trc("Frame# Time A B C").replace(b"Rate\tNum", b"Rate  Num")
    motion = formats.from_bytes(content.replace(b"100\t2\t", b"100 2   "), "a.trc")
    assert (motion.rate, motion.units) == (100, "mm")


def test_the_opensim_gui_file(shared):
    motion = formats.read(shared / "faults" / "opensim40_gui.trc")
    assert (len(motion.names), motion.names[0], motion.remarks) == (39, "LFHD", ())
    np.testing.assert_allclose(motion.positions[0, 0], [1286.8, -75.7, 1614.8], atol=1e-3)

"""`--from` and `--to` in the middle of a repetition."""

import generated
import numpy as np
import pytest

from modiffae.errors import UnfamiliarMotion

TAKE = generated.perform_set(generated.person("ann"), "deep_squat", "incorrect", range(1, 7))
SQUATS = generated.MARKER_SETS["Plug-in Gait"](TAKE)


def seconds_at(repetitions):
    return float(np.interp(repetitions, range(len(TAKE.borders)), TAKE.borders)) / TAKE.rate


@pytest.mark.parametrize("first, last", [(1.35, 4.35), (1.5, 4.5), (1.65, 4.65)])
@pytest.mark.parametrize("targets", [{"form": "correct"}, {"exercise": "side_lunge"}])
def test_a_repetition_that_an_edge_cuts_is_left_alone(packaged, targets, first, last):
    start, end = seconds_at(first), seconds_at(last)
    edit = packaged.edit_and_report(SQUATS, targets, start=start, end=end)
    assert edit.possible and edit.reached
    spans = [(one.start, one.end) for one in edit.before.repetitions]
    np.testing.assert_allclose(
        spans, [(seconds_at(n), seconds_at(n + 1)) for n in (2, 3)], atol=0.4
    )
    assert [one.reason for one in edit.left_alone] == ["no whole repetition"] * 2
    before, after = int(start * TAKE.rate), int((SQUATS.seconds - end) * TAKE.rate)
    for frames in slice(before), slice(-after, None):
        np.testing.assert_array_equal(edit.motion.positions[frames], SQUATS.positions[frames])


def test_a_window_without_a_whole_repetition_names_one(packaged):
    with pytest.raises(UnfamiliarMotion, match=r"no whole repetition, such as \d\.\d to \d\.\d s"):
        packaged.edit(SQUATS, {"form": "correct"}, start=seconds_at(1.5), end=seconds_at(2.5))

import json
import math
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modiffae.data.attributes import Attribute, find_attribute
from modiffae.errors import ModiffaeError

MOVE = Attribute("move", "categorical", ("deep_squat", "side_lunge", "up"))
GRADE = Attribute("grade", "ordered", ("3 kyu", "2 kyu", "1 kyu", "1 dan", "2 dan"))
SCORE = Attribute("score", "ordered", ("-1", "0", "+1", "5", "10"))
DEPTH = Attribute("depth", "numeric", low=200, high=600)
LEAN = Attribute("lean", "numeric", low=-10, high=10)
ALL = (MOVE, GRADE, SCORE, DEPTH, LEAN)


@pytest.mark.parametrize(
    ("attribute", "value", "code"),
    [
        (MOVE, " Side-Lunge ", 1),
        (MOVE, "deep squat", 0),
        (MOVE, "up", 2),
        (GRADE, "1DAN", 0.75),
        (GRADE, "0.3", 0.3),
        (GRADE, 1, 1),
        (GRADE, "+1", 0.75),
        (GRADE, "-2", 0),
        (GRADE, "Down", 0.25),
        (GRADE, "up 2", 1),
        (SCORE, "-1", 0),
        (SCORE, 1.0, 0.5),
        (SCORE, "down", 0.25),
        (DEPTH, "300", 0.25),
        (DEPTH, 700, 1.25),
        (DEPTH, "up", 0.75),
        (DEPTH, "+1", 0.75),
        (DEPTH, "down 2", 0.15),
        (LEAN, "-2", 0.4),
        (LEAN, "+2", 0.6),
    ],
)
def test_requests(attribute, value, code):
    assert attribute.request(value, current=0.55) == pytest.approx(code)


@pytest.mark.parametrize(
    ("attribute", "value", "message"),
    [
        (MOVE, "squat", "deep_squat, side_lunge, up"),
        (MOVE, "+1", "no value"),
        (GRADE, "3", "from 0 to 1"),
        (GRADE, "+3", "reads as 1 kyu, and the scale ends at 2 dan"),
        (GRADE, math.nan, "no value"),
        (SCORE, "0.5", "no value"),
        (DEPTH, "701", "200 to 600"),
        (DEPTH, "-1", "write 'down 1'"),
        (DEPTH, "up 4", "too far outside"),
        (DEPTH, "inf", "a number from 200 to 600"),
    ],
)
def test_refused_requests_say_what_is_valid(attribute, value, message):
    with pytest.raises(ModiffaeError, match=message):
        attribute.request(value, current=0.55)


def test_a_step_needs_a_start():
    with pytest.raises(ModiffaeError, match="needs a clip"):
        GRADE.request("up", math.nan)


@pytest.mark.parametrize("attribute", ALL)
def test_codes_and_json_invert(attribute):
    assert Attribute.from_json(json.loads(json.dumps(attribute.to_json()))) == attribute
    assert math.isnan(attribute.code(None)) and math.isnan(attribute.code(" "))
    for label in attribute.values or (attribute.low, 5.0, attribute.high):
        assert attribute.label(attribute.code(label)) == pytest.approx(label)


def test_a_code_off_the_levels_reads_as_the_nearest():
    assert [GRADE.label(code) for code in (-3, 0.7, 9)] == ["3 kyu", "1 dan", "2 dan"]


def test_names_are_found_loosely_or_listed():
    assert find_attribute(ALL, " Grade") is GRADE
    with pytest.raises(ModiffaeError, match="move, grade, score"):
        find_attribute(ALL, "grad")


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(ALL),
    st.text("+-.0123456789e updown", max_size=6) | st.text() | st.floats(),
    st.floats(),
)
def test_any_request_is_on_the_scale_or_refused(attribute, value, current):
    try:
        code = attribute.request(value, min(max(current, -1e6), 1e6))
    except ModiffaeError as error:
        assert attribute.name in str(error)
    else:
        assert code in (0, 1, 2) if attribute is MOVE else -0.2501 <= code <= 1.2501


def test_editing_does_not_pay_for_table_libraries():
    script = "import sys, modiffae.data.attributes; print({'pandas', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"

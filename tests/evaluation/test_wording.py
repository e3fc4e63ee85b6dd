"""No figure says more than was measured."""

import re

import pytest

from modiffae.evaluation.estimate_tables import Column, estimates
from modiffae.shares import fraction, percent


@pytest.mark.parametrize(
    ("share", "as_percent", "as_fraction"),
    [
        (379 / 380, "99.7%", "0.997"),
        (1 / 380, "0.3%", "0.003"),
        (4999 / 5000, "99.98%", "0.9998"),
        (0.8, "80%", "0.80"),
        (1, "100%", "1.00"),
        (0, "0%", "0.00"),
    ],
)
def test_shares(share, as_percent, as_fraction):
    assert (percent(share), fraction(share)) == (as_percent, as_fraction)


def test_only_all_is_all_and_only_none_is_none():
    for total in range(2, 5001):
        assert percent(1 / total).strip("0.%") and not percent(1 - 1 / total).startswith("100")


def test_the_best_of_each_column_is_bold_whoever_has_it():
    def row(*values):
        return {key: {"value": one, "low": None} for key, one in zip("ab", values, strict=True)}

    rows = {"model": row(379 / 380, 70.2), "template": row(1, 69.9), "real": row(1, 30)}
    columns = {
        "a": Column("Reached", percent, lambda share: -share),
        "b": Column("mm", "{:.0f}".format, lambda distance: distance),
    }
    lines = estimates(rows, {name: name for name in rows}, columns).split("<tr>")[2:]
    assert [re.findall("<strong>(.*?)<", line) for line in lines] == [["70"], ["100%", "70"], []]
    assert "99.7%" in lines[0]

import csv

import pytest


@pytest.fixture(scope="session")
def table(data, write_table):
    """Write a label table for some of a data set's clips: table("rehab", keep, change)."""

    def write(name, keep, change=lambda row: row):
        with (data / name / "labels.csv").open(newline="") as file:
            rows = [change(row) for row in csv.DictReader(file) if keep(row)]
        return write_table(rows)

    return write


@pytest.fixture(scope="session")
def small(table):
    """Three movements by four people, one of them left-sided, and a fifth to validate on."""
    return table(
        "rehab",
        lambda row: (
            row["exercise"] in ("deep_squat", "side_lunge", "shoulder_abduction")
            and row["performer"] in ("s01", "s05", "s07", "s08", "s06")
            and row["file"][-6:-4] in ("03", "05", "07")
        ),
        lambda row: row | {"split": row["split"].replace("test", "validation")},
    )

"""TRC and the marker tables."""

import csv
import re
from dataclasses import replace

import numpy as np
import pytest

from modiffae import formats
from modiffae.motion import Event

# Each holds markers A and B for three frames at 100 Hz; B is missing from the second.
ROWS = ["1.5,2,3,4,5,6", "7,8,9,,,", "10,11,12,13,14,15.5"]
POSITIONS = [[[1.5, 2, 3], [4, 5, 6]], [[7, 8, 9], [np.nan] * 3], [[10, 11, 12], [13, 14, 15.5]]]


def table(header, clocks):
    rows = [clocks.format(frame=at + 1, time=at / 100) + row for at, row in enumerate(ROWS)]
    return "\n".join([header, *rows, ""])


TIMED = "{frame},{time},"
QUALISYS = "NO_OF_FRAMES,3\nFREQUENCY,100\nDATA_INCLUDED,3D\nMARKER_NAMES,A,B"
SAMPLES = {
    "plain.csv": table("frame,time,A_x,A_y,A_z,B_x,B_y,B_z", TIMED),
    "nexus1.csv": table("TRAJECTORIES\n100,Hz\n,A,,,B,,\nField #,X,Y,Z,X,Y,Z", "{frame},"),
    "nexus2.csv": table(
        "Trajectories\n100\n,,A,,,B,,\nFrame,Sub Frame,X,Y,Z,X,Y,Z\n,,mm,mm,mm,mm,mm,mm",
        "{frame},0,",
    ),
    "motive.csv": table(
        "Format Version,1.23,Export Frame Rate,100,Total Exported Frames,3,Length Units,Meters\n\n"
        f",Type{',Marker' * 6}\n,Name,A,A,A,B,B,B\n,ID,1,1,1,2,2,2\n,{',Position' * 6}\n"
        "Frame,Time (Seconds),X,Y,Z,X,Y,Z",
        TIMED,
    ),
    "qtm.csv": table(QUALISYS, ""),
    "qtm_timed.csv": table(QUALISYS, TIMED),
    "qtm_headed.csv": table(
        f"{QUALISYS}\nTRAJECTORY_TYPES,Measured,Mixed\nFrame,Time,A X,A Y,A Z,B X,B Y,B Z", TIMED
    ),
    "walk.trc": table(
        "PathFileType,4\nDataRate,NumFrames,Units\n100,3,mm\nFrame#,Time,A,,,B\n,,X1,Y1,Z1,X2,Y2,Z2",
        TIMED,
    ),
}
SAVED_AS = {
    "as is": lambda text: text,
    "tabs": lambda text: text.replace(",", "\t"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "byte-order mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "title": lambda text: f"Session 4, second try\n,,,\n{text}",
    "blank rows": lambda text: text.replace("\n", "\n,,,\n\n"),
    "padded": lambda text: text.replace(",", " , ").replace("\n", ",,\n"),
    "quoted": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
    "upper case": str.upper,
    "named gaps": lambda text: text.replace("9,,,", "9,NaN,#N/A,null"),
    "zeros for gaps": lambda text: text.replace("9,,,", "9,0,0,0"),
    "short rows": lambda text: text.replace("9,,,", "9"),
    "no last line end": str.rstrip,
}
every_sample = pytest.mark.parametrize("name", SAMPLES)


def read(name, text=None):
    return formats.from_bytes((text or SAMPLES[name]).encode(), name)


@every_sample
@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(name, way):
    motion = read(name, SAVED_AS[way](SAMPLES[name]))
    assert (motion.names, motion.rate) == (["A", "B"], 100)
    np.testing.assert_array_equal(motion.positions, POSITIONS)


@every_sample
def test_an_edit_comes_back_in_its_layout_with_no_formulas(name, again, assert_same):
    source = read(name)
    edit = replace(
        source,
        names=['=1+"a",b', "'@x"],
        positions=source.positions[:2],
        provenance='=edit, "form"; strength 0.5',
    )
    suffix = name[-4:]
    back = again(edit, suffix)
    assert_same(back, edit)
    assert (back.units, back.provenance) == (edit.units, edit.provenance)
    assert type(back.extras.get("table")) is type(source.extras.get("table"))
    lines = formats.to_bytes(edit, suffix).decode().splitlines()
    rows = csv.reader(lines, delimiter="\t" if suffix == ".trc" else ",")
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "@"))]


@every_sample
def test_events_are_kept_or_reported(name, again):
    motion = replace(read(name), events=(Event("Foot Strike", 0.01),))
    back, losses = again(motion, name[-4:]), formats.losses(motion, name[-4:])
    if name in ("motive.csv", "walk.trc"):
        assert (back.events, losses) == ((), ["dropped 1 event"])
    else:
        assert (back.events, losses) == (motion.events, [])


@every_sample
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (",14,15.5\n", ",1", "cut off"),
        ("15.5\n", "", "cut off"),
        ("8,9", "8,nine", "'nine' is not a number"),
        ("1.5,2", "#REF!,2", "'#REF!' is not a number"),
        ("11,12,", "11,", "do not match"),
        ("8,9", '8,"9,123"', "both '.' and ','"),
    ],
)
def test_faults_are_named(name, old, new, cause, refusal):
    assert cause in refusal(SAMPLES[name].replace(old, new).encode(), name)


@pytest.mark.parametrize("name", ["motive.csv", "qtm.csv", "walk.trc"])
def test_missing_last_rows_are_noticed_where_the_header_counts_them(name, refusal):
    lines = SAMPLES[name].splitlines(keepends=True)
    assert "promises 3 frames and it holds 2" in refusal("".join(lines[:-1]).encode(), name)


def test_a_missing_row_is_noticed(refusal):
    text = SAMPLES["nexus2.csv"].replace("3,0,10", "4,0,10")
    assert "frame 4 follows frame 2" in refusal(text.encode(), "a.csv")


def test_other_encodings_are_named(refusal):
    text = SAMPLES["nexus2.csv"]
    assert "UTF-8" in refusal(text.encode("utf-16"), "a.csv")
    assert "UTF-8" in refusal(text.replace(",A,", ",Fuß,").encode("cp1252"), "a.csv")


def test_vicon_sections_around_the_trajectories():
    before = "Devices\n1000\n,,IMU\nFrame,Sub Frame,Acc X,Acc Y,Acc Z\n1,0,1,2,3\n\n"
    after = "\nEvents\n100\nSubject,Context,Name,Time (s),Description\n007,Left,Foot Off,0.02,\n"
    motion = read("a.csv", before + SAMPLES["nexus2.csv"] + after)
    np.testing.assert_array_equal(motion.positions, POSITIONS)
    assert motion.events == (Event("Foot Off", 0.02, "Left", "007"),)
    assert formats.losses(motion, ".csv") == ["dropped the Devices section"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".txt"])
def test_the_plain_table_holds_everything(markers, suffix, again, assert_same):
    events = (Event("-Off", -0.5, "Left", "Ann"),)
    motion = replace(markers, events=events, outputs=frozenset({"Zeh.1"}), provenance="generated")
    back = again(motion, suffix)
    assert_same(back, motion, tolerance=0)
    for field in ("rate", "units", "events", "outputs", "first_frame", "provenance"):
        assert getattr(back, field) == getattr(motion, field)


def test_the_rate_comes_from_rounded_times_or_is_asked_for(refusal):
    rows = "".join(f"{frame / 120:.3f},1,2,3\n" for frame in range(50))
    motion = read("a.csv", f"Time,A X (cm),A Y (cm),A Z (cm)\n{rows}")
    assert (motion.rate, motion.units) == (120, "cm")
    assert "look like seconds" in refusal(b"time,A_x,A_y,A_z\n0,1,2,3\n10,1,2,3\n", "a.csv")
    assert "--rate" in refusal(b"A_x,A_y,A_z\n1,2,3\n", "a.csv")


def test_a_vendor_layout_is_left_when_it_cannot_state_the_units(again):
    assert again(replace(read("qtm.csv"), units="m"), ".tsv").units == "m"


def test_columns_that_are_not_markers_are_reported():
    motion = read("a.csv", "# rate,50\nnote,A_x,A_y,A_z\nfine,1,2,3\n")
    assert formats.losses(motion, ".csv") == ["dropped the column 'note'"]


def test_settings_keep_their_commas_when_the_delimiter_changes():
    motion = read("a.csv", "# rate,50\n# units,cm\nA_x;A_y;A_z\n1;2;3\n")
    assert (motion.rate, motion.units) == (50, "cm")


def rows_of(content):
    return list(csv.reader(content.decode().splitlines()))


WITH_PARENT = SAMPLES["motive.csv"].replace("\n,,Pos", "\n,Parent,Hip,Hip,Hip,,,\n,,Pos")
WITH_TYPES = (
    f"{QUALISYS}\nTRAJECTORY_TYPES,Measured,Mixed\n"
    "Frame,Time,A X,A Y,A Z,A Type,B X,B Y,B Z,B Type\n1,0,1,2,3,Measured,4,5,6,Gap-filled\n"
    "2,0.01,1,2,3,Measured,NULL,NULL,NULL,Missing\n3,0.02,1,2,3,Measured,4,5,6,Virtual\n"
)
DESCRIBED = "Events\n100\nSubject,Context,Name,Time (s),Description\nAnn,Left,Off,0.01,Toe\n\n"


@pytest.mark.parametrize(
    ("text", "row", "loss"),
    [
        (WITH_PARENT, ",Parent,Hip,Hip,Hip,,,", "Parent"),
        (WITH_TYPES, "TRAJECTORY_TYPES,Measured,Mixed", "TRAJECTORY_TYPES"),
        ("# shoes,none\n" + SAMPLES["plain.csv"], "# shoes,none", "1 row above"),
        (DESCRIBED + SAMPLES["nexus2.csv"], "Ann,Left,Off,0.01,Toe", "descriptions"),
    ],
)
def test_header_rows_are_kept_or_reported(text, row, loss):
    motion = read("a.csv", text)
    edit = replace(motion, positions=motion.positions[:2], provenance="edited")
    for version in (motion, edit):
        assert row.split(",") in rows_of(formats.to_bytes(version, ".csv"))
    assert formats.losses(motion, ".csv") == []
    for suffix in (".trc", ".c3d", ".glb"):
        assert loss in "".join(formats.losses(motion, suffix))


def test_the_type_of_each_sample_is_kept_until_an_edit_makes_it_false(again, assert_same):
    motion = read("a.csv", WITH_TYPES)
    rows = rows_of(formats.to_bytes(motion, ".csv"))
    assert [row[9] for row in rows[-4:]] == ["B Type", "Gap-filled", "Missing", "Virtual"]
    assert_same(again(motion, ".tsv"), motion)
    edit = replace(motion, provenance="edited")
    assert b"Gap-filled" not in formats.to_bytes(edit, ".csv")
    assert formats.losses(edit, ".csv") == ["dropped the Type column of each marker"]


@pytest.mark.parametrize(
    ("name", "row"),
    [("motive125.csv", b",Parent,,,\n"), ("qtm2.tsv", b"TRAJECTORY_TYPES\tMeasured\tMixed\n")],
)
def test_reported_tables_keep_their_rows(shared, name, row):
    assert row in formats.to_bytes(formats.read(shared / "faults" / name), name[-4:])


def test_trc_keeps_its_clock(real):
    lines = formats.to_bytes(real["trc/opensim_walk_wrong_numframes.trc"], ".trc").splitlines()
    assert lines[6].startswith(b"185\t3.067000\t")


def test_a_wide_header_over_empty_rows_cannot_fill_the_memory(refusal):
    names = ",".join(f"M{index}_{axis}" for index in range(3000) for axis in "xyz")
    assert "damaged" in refusal(f"frame,{names}\n".encode() + b"1\n" * 50_000, "a.csv")

import csv

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modiffae.data.attributes import Attribute
from modiffae.data.labels import Row, read_labels, write_labels
from modiffae.data.orders import parse_orders
from modiffae.errors import ModiffaeError

FILES = ["ann/a.c3d", "ann/b.c3d", "bob/a.c3d", "bob/c.c3d"]
PLAIN = """file,performer,split,move,depth
ann/a.c3d,ann,train,deep squat,1.5
ann/b.c3d,ann,train,deep squat,
bob/a.c3d,bob,test,lunge,-2
bob/c.c3d,bob,test,,1200.25
"""
seeded = settings(derandomize=True, deadline=None, database=None)


def make_folder(folder):
    for file in FILES:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).touch()
    return folder


@pytest.fixture
def data(tmp_path):
    return make_folder(tmp_path / "data")


def read(data, text, **options):
    (data / "labels.csv").write_bytes(text.encode())
    return read_labels(data, **options)


def column(data, cells, header="x", delimiter=",", **options):
    lines = [f'{file}{delimiter}"{cell}"' for file, cell in zip(FILES, cells, strict=False)]
    table = read(data, "\n".join([f"file{delimiter}{header}", *lines]), **options)
    return [row.labels["x"] for row in table.rows]


def meaning(table):
    return table.attributes, [(r.file, r.performer, r.split, r.labels) for r in table.rows]


def test_a_plain_table_reads_and_is_written_back_unchanged(data):
    table = read(data, PLAIN)
    assert table.attributes == (
        Attribute("move", "categorical", ("deep squat", "lunge")),
        Attribute("depth", "numeric", low=-2, high=1200.25),
    )
    labels = {"move": "deep squat", "depth": None}
    assert table.rows[1] == Row("ann/b.c3d", data / "ann/b.c3d", "ann", "train", labels, 3)
    assert write_labels(data, table.attributes, table.rows).read_text() == PLAIN


@pytest.mark.parametrize(
    "typed",
    [
        PLAIN.replace(",", ";").replace("1.5", "1,5").replace("1200.25", "1.200,25"),
        "\ufeff" + PLAIN.replace(",", "\t").replace("\n", "\r\n"),
        "sep=,\nOur clips\nFile,labels.csv\n\n" + PLAIN + ",,,,\n\n# the end\n",
        PLAIN.replace("depth\n", "depth\n,,,,mm\n"),
        "".join(f",{line},,\n" for line in PLAIN.splitlines()),
        "".join(f"{n or ''},{line}\n" for n, line in enumerate(PLAIN.splitlines())),
        PLAIN.replace(",", " , ").replace("file", "File Name").replace("performer", "SUBJECT"),
        PLAIN.replace("ann/b.c3d,ann,train,deep squat", "ANN\\B.C3D,Ann,Training,Deep_Squat"),
        PLAIN.replace("ann/", "C:\\Lab\\data\\ann\\").replace("bob/", "./data/bob/"),
        PLAIN.replace("bob/c.c3d", "c").replace("ann/a.c3d", "ann/a"),
        PLAIN.replace("squat,\n", "squat,-\n").replace(",,", ",#N/A,"),
        PLAIN.replace("depth", "depth,Notes,unused").replace("1.5", "1.5,a marker fell off"),
        PLAIN.replace("train", ""),
        PLAIN + PLAIN,
    ],
)
def test_a_table_means_the_same_however_it_is_typed(data, typed):
    assert meaning(read(data, typed)) == meaning(read(data, PLAIN))


def test_a_workbook_with_a_cover_sheet_and_merged_cells(data):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    sheet.append(["Clips"])
    for row in csv.reader(PLAIN.splitlines()):
        sheet.append([float(cell) if cell[-1:].isdigit() else cell or None for cell in row])
    sheet.merge_cells("D3:D4")
    book.save(data / "labels.xlsx")
    from_workbook = read_labels(data)
    assert from_workbook.rows[0].number == 3
    with pytest.raises(ModiffaeError, match="both labels.csv and labels.xlsx"):
        read(data, PLAIN)
    assert meaning(from_workbook) == meaning(read_labels(data, data / "labels.csv"))
    sheet["E3"] = "=1+1"
    book.save(data / "labels.xlsx")
    with pytest.raises(ModiffaeError, match="row 3: depth is a formula with no result"):
        read_labels(data, data / "labels.xlsx")


def test_all_problems_come_at_once_with_their_rows(data):
    with pytest.raises(ModiffaeError) as caught:
        read(
            data,
            "Title\nfile,performer,split,grade\n"
            "ann/a.c3d,ann,train,low\n\n"
            "ann/z.c3d,ann,train,low\n"
            "ann/b.c3d,,trian,middle\n"
            "ANN/A.c3d,ann,train,high\n"
            ",bob,test,low\n"
            "a.c3d,bob,test,low,stray\n"
            "../data/bob/c.c3d,bob,,low\n",
            orders={"grade": ["low", "high"], "belt": ["white", "black"]},
        )
    for problem in (
        "labels.csv: 11 problems",
        "an order is given for 'belt'",
        "row 5: there is no file 'ann/z.c3d'",
        "row 6: the performer is blank",
        "row 6: the split is 'trian'",
        "row 6: grade has no value 'middle'; use one of low, high",
        "row 7: ann/a.c3d is labelled differently in row 3",
        "row 8: the file is blank",
        "row 9: 'a.c3d' could be",
        "row 9: 'stray' is in column 5",
        "row 10: '../data/bob/c.c3d' leads outside",
        "row 10: the split is blank",
    ):
        assert problem in str(caught.value)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("other.txt", b"", "has no labels.csv"),
        ("labels.csv", b"", "no header row"),
        ("labels.csv", b"file,move\n", "lists no clips"),
        ("labels.csv", b"file,move\n,squat\nann/a.c3d,squat", "row 2: the file is blank"),
        ("labels.csv", b"file,x,X\nann/a.c3d,1,2", "two columns"),
        ("labels.csv", "file\né".encode("cp1252"), "CSV UTF-8"),
        ("labels.xlsx", b"file,move\n", "not a readable .xlsx"),
    ],
)
def test_unusable_tables(data, name, content, cause):
    (data / name).write_bytes(content)
    with pytest.raises(ModiffaeError, match=cause):
        read_labels(data)


def test_numbers_are_never_guessed(data):
    assert column(data, ["1.234", "5"]) == column(data, ["1,234", "5"], delimiter=";") == [1.234, 5]
    assert column(data, ["1,234", "0,5"]) == [1.234, 0.5]
    assert column(data, ["1,234", "0.5"]) == [1234, 0.5]
    assert column(data, ["1", "2"], header="x (category)") == ["1", "2"]
    assert column(data, ["+", "-"]) == ["+", "-"]
    assert column(data, ["12 cm", "3,5cm", "7"]) == [12, 3.5, 7]
    with pytest.raises(ModiffaeError, match="row 3: x is in m here, but in cm above"):
        column(data, ["12 cm", "1 m"])
    with pytest.raises(ModiffaeError, match="row 2: x '1,234' is ambiguous; write 1.2340 or 1234"):
        column(data, ["1,234", "5"])
    with pytest.raises(ModiffaeError, match="row 6: x '5o' is not a number"):
        read(data, "file,x\n" + "".join(f"ann/a.c3d,{n}\n" for n in (1, 2, 3, 4, "5o")))


def test_without_performers_and_splits_a_whole_folder_is_held_out(data):
    table = read(data, "\n".join(["file", *FILES]))
    assert table.attributes == ()
    assert [row.performer for row in table.rows] == ["ann", "ann", "bob", "bob"]
    splits = {(row.performer, row.split) for row in table.rows}
    assert sorted(split for _, split in splits) == ["train", "validation"]
    assert [r.performer for r in read(data / "ann", "file\na\nb").rows] == ["a.c3d", "b.c3d"]


def test_a_declared_order_is_kept_by_writing_and_serves_other_tables(data):
    orders = parse_orders(['X = 9 kyu, "1, or so", 1 dan'])
    assert column(data, ["1DAN", "9-kyu"], orders=orders) == ["1 dan", "9 kyu"]
    table = read_labels(data, orders=orders)
    assert table.attributes == (Attribute("x", "ordered", ("9 kyu", "1, or so", "1 dan")),)
    other = data / "other.csv"
    other.write_text(write_labels(data, table.attributes, table.rows).read_text())
    assert meaning(read_labels(data)) == meaning(read_labels(data, other)) == meaning(table)
    write_labels(data, [], table.rows)
    assert read_labels(data).attributes == ()
    with pytest.raises(ModiffaeError, match="NAME=LOWEST"):
        parse_orders(["x"])


@seeded
@given(
    word=st.text("=+-@'\",;ab1é", min_size=1, max_size=6),
    number=st.floats(allow_nan=False, allow_infinity=False),
)
def test_written_cells_are_no_formulas_and_read_back(tmp_path_factory, word, number):
    data = make_folder(tmp_path_factory.getbasetemp() / "written")
    attributes = (
        Attribute("=word", "categorical", (word,)),
        Attribute("number", "numeric", low=number, high=number),
    )
    rows = (Row(FILES[0], data / FILES[0], word, "test", {"=word": word, "number": number}, 2),)
    for row in csv.reader(write_labels(data, attributes, rows).read_text().splitlines()):
        assert not any(cell[0] in "=@+-" and cell.strip("+-1") for cell in row[:-1])
    table = read_labels(data)
    assert (table.attributes, table.rows) == (attributes, rows)


@seeded
@given(st.integers(0, len(PLAIN)), st.integers(0, 9), st.text(',;"\n\r\t\0./\\#é1:', max_size=5))
def test_a_damaged_table_is_read_or_refused(tmp_path_factory, at, dropped, inserted):
    data = make_folder(tmp_path_factory.getbasetemp() / "damaged")
    try:
        table = read(data, PLAIN[:at] + inserted + PLAIN[at + dropped :])
    except ModiffaeError as error:
        assert "labels.csv" in str(error)
    else:
        assert table.rows and all(row.file in FILES for row in table.rows)


@pytest.mark.parametrize("slip", ["1o", "l2", "1..5", "12 kgs", "x", "3-"])
@pytest.mark.parametrize("numbers", [[7], [7, 8], [7, 7, 7], [1, 2] * 20, list(range(30))])
def test_one_mistyped_number_is_named_in_a_column_of_any_length(tmp_path, numbers, slip):
    cells = [numbers[0], slip, *numbers[1:]]
    for at in range(len(cells)):
        (tmp_path / f"{at}.c3d").touch()
    with pytest.raises(ModiffaeError, match=f"row 3: x '{slip}' is not a number"):
        read(tmp_path, "file,x\n" + "".join(f"{at}.c3d,{cell}\n" for at, cell in enumerate(cells)))


def test_a_slip_that_was_copied_down_is_still_one(data):
    with pytest.raises(ModiffaeError, match="row 5: x '17o' is not a number"):
        column(data, ["165", "165", "17o", "17o"])


@pytest.mark.parametrize("cells", [["1", "2", "none", "none"], ["jab", "hook", "cross", "360"]])
def test_words_that_are_meant_stay_categories(data, cells):
    assert column(data, cells) == cells
    table = read_labels(data)
    write_labels(data, table.attributes, table.rows[:3])
    assert read_labels(data).attributes[0].kind == "categorical"

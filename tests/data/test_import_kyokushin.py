import shutil
import zipfile
from collections import Counter

import numpy as np
import pytest
from kyokushin_fixture import build_kyokushin, perform, save

from modiffae import formats
from modiffae.data.importers.duplicates import find_duplicates, trace
from modiffae.data.importers.kyokushin import import_kyokushin
from modiffae.data.importers.markers import MARKERS
from modiffae.data.labels import read_labels
from modiffae.errors import ModiffaeError


@pytest.fixture(scope="module")
def source(shared, tmp_path_factory):
    return build_kyokushin(shared, tmp_path_factory.mktemp("karate"), athletes=7, repetitions=2)


@pytest.fixture(scope="module")
def imported(source, tmp_path_factory):
    data = tmp_path_factory.mktemp("imported")
    return import_kyokushin(source, data), read_labels(data)


@pytest.fixture
def take(shared):
    return perform(shared, "B0367", "S01", "correct", [1, 2, 3, 4], 200)


@pytest.fixture
def small(tmp_path, take):
    """One athlete's one file, with a table of participants."""
    save(tmp_path / "in", "B0367-S01-E01-T01", *take)
    (tmp_path / "in" / "people.csv").write_text("Code;Grade\n;rank\nb0367;4DAN\n")
    return tmp_path / "in"


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_n_events_give_one_clip_fewer_of_just_the_39_markers(shared, imported):
    body, borders = perform(shared, "B0388", "S03", "incorrect", [1, 2], 250)
    rows = [row for row in imported[1].rows if "B0388-S03-E02" in row.file]
    assert [row.labels["technique"] for row in rows] == ["low_roundhouse_kick"] * 2
    clip = formats.read(rows[1].path)
    assert (clip.names, clip.rate, clip.units) == (list(MARKERS), 250, "mm")
    expected = np.stack([body[name] for name in MARKERS], axis=1)[borders[1] : borders[2]]
    np.testing.assert_allclose(clip.positions, expected, atol=1e-3)


def test_grade_is_ordered_without_any_option(imported):
    technique, grade = imported[1].attributes
    assert len(technique.values) == 5
    assert (grade.kind, len(grade.values)) == ("ordered", 13)
    codes = {row.performer: grade.code(row.labels["grade"]) for row in imported[1].rows}
    assert (codes["B0367"], codes["B0372"], codes["B0400"]) == (1, 9 / 12, 1 / 12)


def test_a_defenders_file_gives_the_attackers_clips_once(shared, imported):
    report, table = imported
    assert len(table.rows) == (7 * 5 - 1) * 2 * 2 + 2 * 2
    assert all("B0372-S02-E04" in pair.split(" = ")[0] for pair in report.skipped["duplicate"])
    assert len(report.skipped["duplicate"]) == 2
    rows = [row for row in table.rows if "-E04-" in row.file]
    assert [(row.performer, row.labels["grade"]) for row in rows] == [("B0372", "1 dan")] * 2
    body, borders = perform(shared, "B0372", "S02", "correct", [6], 200)
    toe = formats.read(rows[0].path).positions[0, MARKERS.index("RTOE")]
    np.testing.assert_allclose(toe, body["RTOE"][borders[0] + 3], atol=1e-3)


def test_known_faults_are_put_right_and_reported(imported):
    report, table = imported
    assert len(report.skipped["S06 is not one of the five techniques"]) == 1
    assert len(report.notes["lacks LTHI, left as a gap"]) == 2
    for trial in ("B0388-S05-E02-T01", "B0388-S05-E01-T02", "B0396-S03-E01-T03"):
        assert f"is known to be misnamed, and was imported as {trial}" in report.notes
        assert sum(trial in row.file for row in table.rows) == 2
    assert (table.folder / "import-report.txt").read_text() == report.text() + "\n"
    assert (table.folder / "data-licence.txt").read_text("utf-8").startswith("licence: CC0\n")


def test_splits_are_the_papers(imported):
    rows = imported[1].rows
    assert all((row.split == "test") == (row.performer == "B0372") for row in rows)
    groups = Counter((r.performer, r.labels["technique"]) for r in rows if r.split == "validation")
    assert (len(groups), set(groups.values())) == (6 * 5 - 1, {2})


def test_the_seed_chooses_the_validation_clips(small, tmp_path):
    def chosen(seed):
        rows = import_kyokushin(small, tmp_path / "out", seed=seed, overwrite=True).rows
        return tuple(row.file for row in rows if row.split == "validation")

    assert chosen(0) == chosen(0)
    assert len({chosen(seed) for seed in range(4)}) > 1


def test_zips_within_a_zip_give_the_same_and_the_source_stays(small, tmp_path, cli):
    before = contents(small)
    inner = shutil.make_archive(tmp_path / "B0367", "zip", small, "B0367")
    with zipfile.ZipFile(tmp_path / "Karate.zip", "w") as outer:
        outer.write(inner, "Karate/B0367.zip")
        outer.write(small / "people.csv", "Karate/people.csv")
        outer.writestr("__MACOSX/._2017-01-31-B0367-S01-E01-T01.c3d", "resource fork")
        outer.writestr("Karate/B0368.zip", "cut off")
    assert cli("import", "kyokushin", small, "-o", tmp_path / "a").code == 0
    zipped = cli("import", "kyokushin", tmp_path / "Karate.zip", "-o", tmp_path / "b")
    assert "Clips: 4 (2 train, 2 validation, 0 test)" in zipped.out
    assert zipped.out.count("Skipped") == 1 and "B0368.zip" in zipped.out
    for folder in "ab":
        (tmp_path / folder / "import-report.txt").unlink()
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert contents(small) == before


def test_what_is_not_as_described_is_said(small, take, tmp_path):
    body, borders = take
    metres = {name: track[:, [0, 2, 1]] / 1000 for name, track in body.items()}
    save(small, "B0371-S01-E02-T01", metres, [*borders[:2], 9000], rate=100, units="m")
    save(small, "B0367-S01-E01-T02", body, borders[:1])
    save(small, "B0367-S01-E04-T01", body, borders)
    save(small, "B0367-S01-E01-T03", dict(list(body.items())[:30]), borders)
    cut = save(small, "B0367-S01-E01-T04", body, borders)
    cut.write_bytes(cut.read_bytes()[:50_000])
    report = import_kyokushin(small, tmp_path / "out")
    assert len(report.rows) == 5
    assert sum(map(len, report.skipped.values())) == 4
    for finding in (
        "is at 100 Hz, not 250",
        "is in m, and was converted to mm",
        "along Y",
        "is named E02 but has no shield",
        "events outside its frames",
        "fewer than two events",
        "should be one athlete other than B0367",
        "the striker lacks LANK, LHEE",
        "has no grade",
        "B0372 and B0401 are absent",
    ):
        assert finding in report.text()
    converted = formats.read(report.rows[-1].path).positions
    np.testing.assert_allclose(converted[0, 0, [0, 2, 1]], body["LFHD"][borders[0]], atol=1e-2)


def test_events_written_by_another_library_cut_at_the_right_frames(small, take, tmp_path):
    ezc3d = pytest.importorskip("ezc3d")
    body, _ = take
    file = ezc3d.c3d()
    file["parameters"]["POINT"]["RATE"]["value"] = [200]
    file["parameters"]["POINT"]["UNITS"]["value"] = ["mm"]
    file["parameters"]["POINT"]["LABELS"]["value"] = list(body)
    file["data"]["points"] = np.stack(list(body.values()), axis=1)[:400].T
    file["header"]["points"]["first_frame"] = 200  # a trial cropped by one second
    for seconds in (1.25, 2.5):
        file.add_event([0, seconds], label="Event")
    file.write(str(next(small.rglob("*.c3d"))))
    (row,) = import_kyokushin(small, tmp_path / "out").rows
    np.testing.assert_allclose(formats.read(row.path).positions[:, 0], body["LFHD"][50:300], 1e-5)


def test_a_missing_or_wrong_table_of_participants_leaves_nothing(small, tmp_path):
    table = (small / "people.csv").rename(tmp_path / "people.csv")
    with pytest.raises(ModiffaeError, match="--participants"):
        import_kyokushin(small, tmp_path / "out")
    with pytest.raises(ModiffaeError, match="the athletes are B0367"):
        import_kyokushin(small, tmp_path / "out", participants=table, test_athlete="B0401")
    table.write_text("Code,Grade\nB0367,black belt\n")
    with pytest.raises(ModiffaeError, match="row 2: grade has no value 'black belt'"):
        import_kyokushin(small, tmp_path / "out", participants=table)
    assert not (tmp_path / "out").exists()


def test_nothing_in_the_output_is_replaced_unasked(small, tmp_path):
    out = tmp_path / "out"
    clip = import_kyokushin(small, out).rows[-1].path
    (out / "B0367" / "mine.txt").write_text("keep")
    clip.write_text("edited")
    with pytest.raises(ModiffaeError, match="labels.csv: already exists"):
        import_kyokushin(small, out)
    for table in out.glob("labels.*"):
        table.unlink()
    before = contents(out)
    with pytest.raises(ModiffaeError, match="04.c3d: already exists"):
        import_kyokushin(small, out)
    assert contents(out) == before
    import_kyokushin(small, out, overwrite=True)
    assert formats.read(clip).frames > 1 and (out / "B0367" / "mine.txt").read_text() == "keep"
    with pytest.raises(ModiffaeError, match="is inside the source"):
        import_kyokushin(small, small / "out", overwrite=True)


def test_repetitions_are_not_duplicates_but_a_recut_noisy_copy_is(shared):
    paths = sorted((shared / "rehab" / "s01").glob("shoulder_*.c3d"))
    traces = [trace(formats.read(path).positions) for path in paths]
    noise = np.random.default_rng(0).uniform(-0.2, 0.2, traces[7][9:].shape)
    assert find_duplicates([*traces, traces[7][9:] + noise]) == {len(traces): 7}

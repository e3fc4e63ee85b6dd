import json
import shutil
from collections import Counter
from itertools import product

import generated
import pytest
from small_data import contents

from modiffae import formats
from modiffae.data.importers.bandai_namco import LICENCE, import_bandai_namco
from modiffae.data.labels import read_labels
from modiffae.data.licence_files import read_licences

ONE, TWO = (f"dataset/Bandai-Namco-Research-Motiondataset-{number}" for number in (1, 2))
MOVEMENTS = ("walk", "walk-turn-left", "walk-turn-right", "run")
NAMES = [
    f"{movement}_{style}_{number:03}.bvh"
    for movement, style, number in product(MOVEMENTS, ("elderly", "normal"), range(1, 6))
]


@pytest.fixture(scope="module")
def bvh():
    take = generated.perform(generated.person("a"), "hurdle_step", rate=30.0)
    return formats.to_bytes(generated.RIGS["CMU BVH"](take), ".bvh")


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def clone(tmp_path, bvh):
    """The repository's layout. Trailing spaces tell the recordings apart."""
    hands = ["wave-left-hand_normal_001.bvh", "raise-up-both-hands_active_001.bvh"]
    stems = [f"{TWO}/data/dataset-2_{name[:-4]}" for name in NAMES + hands]
    stems.append(f"{ONE}/data/dataset-1_walk_normal_001")
    files = {f"{stem}.bvh": bvh + b" " * at for at, stem in enumerate(stems)}
    files |= {f"{stem}.json": json.dumps({"content": 0, "style": 5}).encode() for stem in stems}
    files |= {f"{each}/LICENSE": b"Attribution-NonCommercial 4.0" for each in (ONE, TWO)}
    return put(tmp_path / "clone", files | {"README.md": b"# Motions", ".git/HEAD": b"master"})


def test_a_clone_becomes_a_labelled_folder(cli, clone, tmp_path):
    before, data = contents(clone), tmp_path / "data"
    outcome = cli("import", "bandai-namco", clone, "-o", data)
    assert outcome.code == 0 and contents(clone) == before
    assert [line for line in outcome.out.splitlines() if not line.startswith(" ")] == [
        "Clips: 40 (32 train, 0 validation, 8 test). Performers: unnamed.",
        "Skipped (1): is of dataset 1, which has other styles and few takes of each",
        "Skipped (2): is a hand action, not a walk or a run",
        "Skipped (46): is not a recording",
    ]
    assert (data / "labels.csv").read_text().startswith("file,split,pace,style\n")
    rows = read_labels(data).rows
    assert [row.file for row in rows] == sorted(NAMES)
    for row in rows:
        assert row.path.read_bytes() == before[f"{TWO}/data/dataset-2_{row.file}"]
        pace = "run" if row.file.startswith("run") else "walk"
        assert row.labels == {"pace": pace, "style": row.file.split("_")[1]}
        assert not row.names_performer
    tested = Counter(row.file[:-8] for row in rows if row.split == "test")
    assert list(tested.values()) == [1] * 8
    assert read_licences(data) == [LICENCE] and LICENCE.non_commercial


@pytest.mark.parametrize("part", ["dataset", TWO, f"{TWO}/data", "download", "data.zip"])
def test_any_part_or_zip_of_it_gives_the_same(clone, tmp_path, part):
    import_bandai_namco(clone, tmp_path / "whole")
    source = clone / part
    if part == "data.zip":  # as the first release had it
        shutil.make_archive(clone / TWO / "data", "zip", clone / TWO, "data")
        shutil.rmtree(clone / TWO / "data")
    if not source.is_dir():
        source = tmp_path / shutil.make_archive(tmp_path / "master", "zip", tmp_path, "clone")
    import_bandai_namco(source, tmp_path / "part")
    unlisted = {"import-report.txt": None}
    assert contents(tmp_path / "part") | unlisted == contents(tmp_path / "whole") | unlisted


def test_the_seed_chooses_the_test_clips(cli, clone, tmp_path):
    tested = []
    for seed in "01":
        cli("import", "bandai-namco", clone, "-o", tmp_path / seed, "--seed", seed)
        tested.append({r.file for r in read_labels(tmp_path / seed).rows if r.split == "test"})
    assert tested[0] != tested[1] and len(tested[0]) == len(tested[1])


def test_bad_files_are_listed_and_the_rest_imported(tmp_path, bvh):
    head, _, tail = bvh.partition(b"Frame Time:")
    files = {
        "a/dataset-2_run_normal_001.bvh": b"",
        "b/dataset-2_run_normal_001.bvh": bvh,
        "c/dataset-2_run_normal_001.bvh": bvh,
        "dataset-2_run_normal_001 (1).bvh": bvh,
        "dataset-2_run_normal_002.bvh": bvh[:500],
        "dataset-2_run_normal_003.bvh": head + b"Frame Time: 0.01\n" + tail.partition(b"\n")[2],
    }
    report = import_bandai_namco(put(tmp_path / "in", files), tmp_path / "data")
    assert [(row.file[-7:], row.split) for row in report.rows] == [
        ("001.bvh", "train"),
        ("003.bvh", "train"),
    ]
    assert list(report.skipped.values()) == [[list(files)[at]] for at in (0, 2, 3, 4)]
    assert report.notes == {"is at 100 Hz, not 30": ["run_normal_003.bvh"]}


@pytest.mark.parametrize(("where", "name"), [(ONE, "CC BY-NC 4.0"), (TWO, "CC BY-NC-ND 4.0")])
def test_a_copy_with_stricter_terms_keeps_them(clone, tmp_path, where, name):
    put(clone, {f"{where}/LICENSE": b"Attribution-NonCommercial-NoDerivatives 4.0 International"})
    report = import_bandai_namco(clone, tmp_path / "data")
    [licence] = read_licences(tmp_path / "data")
    assert (licence.name, licence.credit) == (name, LICENCE.credit)
    assert bool(report.notes) == (where == TWO)


def test_a_wrong_source_or_option_writes_nothing(cli, clone, tmp_path):
    for arguments, cause in (
        ([clone / ONE], "Motiondataset-1: holds no usable walks or runs of dataset 2"),
        ([clone / "README.md"], "README.md: is neither a folder nor a whole zip"),
        ([clone, "--download"], "takes only SOURCE"),
    ):
        outcome = cli("import", "bandai-namco", *arguments, "-o", tmp_path / "data")
        assert outcome.code == 1 and cause in outcome.err.splitlines()[0]
        assert not (tmp_path / "data").exists()


def test_the_users_table_and_licence_need_overwrite(cli, clone, tmp_path):
    data = tmp_path / "data"
    command = ("import", "bandai-namco", clone, "-o", data)
    assert cli(*command).code == 0
    assert "labels.csv: already exists" in cli(*command).err
    (data / "labels.csv").unlink()
    (data / "import-report.txt").write_text((data / "import-report.txt").read_text() + "earlier")
    assert cli(*command).code == 0
    (data / "labels.csv").unlink()
    before = contents(put(data, {"data-licence.txt": b"licence: mine"}))
    assert "data-licence.txt: already exists" in cli(*command).err and contents(data) == before
    assert cli(*command, "--overwrite").code == 0 and read_licences(data) == [LICENCE]


def test_the_real_files_get_their_published_labels(shared, tmp_path):
    real = read_labels(shared / "styles").rows
    put(tmp_path / "in", {f"dataset-2_{row.file}": row.path.read_bytes() for row in real})
    report = import_bandai_namco(tmp_path / "in", tmp_path / "data")
    assert not report.skipped and not report.notes
    assert {r.file: r.labels for r in report.rows} == {r.file: r.labels for r in real}

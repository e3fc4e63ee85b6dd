"""Many files are spread over processes, with the results of one."""

import json
import os
from pathlib import Path

import pytest
from generated import MARKER_SETS, perform, person

import modiffae
from modiffae.cli import pool


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    for number in range(1, 6):
        take = perform(person("ann"), "deep_squat", "incorrect", number)
        modiffae.write(MARKER_SETS["Plug-in Gait"](take), folder / f"{number}.c3d")
    (folder / "2.c3d").write_bytes(b"junk")
    return [*sorted(folder.iterdir()), folder / "absent.c3d"]


@pytest.fixture
def spread(monkeypatch):
    """Call it, and even small files go to two processes."""

    def begin():
        monkeypatch.setattr(pool, "_WORTH_A_PROCESS", 1)
        monkeypatch.setattr(pool, "_CHUNK_BYTES", 0)
        monkeypatch.setattr(pool, "cores", lambda: 2)
        monkeypatch.setattr(os, "environ", os.environ.copy())

    return begin


@pytest.mark.parametrize(
    "words", [["edit", "--set=form=correct", "-o", "out"], ["score", "--csv=out/a.csv"], ["info"]]
)
def test_several_processes_say_and_write_what_one_does(
    cli, clips, spread, words, tmp_path, monkeypatch
):
    def run(name):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        outcome = cli(*words, *clips, "--json")
        return outcome, {path.name: path.read_bytes() for path in Path().glob("out/*")}

    alone, written = run("alone")
    spread()
    assert run("spread") == (alone, written)
    assert alone.code == 1 and len(written) == {"edit": 4, "score": 1, "info": 0}[words[0]]
    assert ["error" in each for each in json.loads(alone.out)] == [0, 1, 0, 0, 0, 1]


def test_only_much_work_starts_processes_and_a_killed_one_is_reported(clips, spread):
    assert list(pool.each_file(lambda _: os.getpid(), clips)) == [os.getpid()] * 6
    spread()
    with pytest.raises(modiffae.ModiffaeError, match="a worker was stopped"):
        list(pool.each_file(os._exit, clips))

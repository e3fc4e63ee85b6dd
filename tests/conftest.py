import csv
import os
from dataclasses import dataclass
from pathlib import Path

import pytest

import modiffae
from modiffae.cli import main

os.environ.setdefault("OMP_NUM_THREADS", "1")
SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep every test out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MODIFFAE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of real recordings, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("the real recordings are not in ../shared/data")
    return SHARED


@pytest.fixture(scope="session")
def packaged():
    return modiffae.load()


@pytest.fixture(scope="session")
def example(packaged):
    """A poor squat that the packaged model generated, for tests that need no real recording."""
    return packaged.generate({"exercise": "deep_squat", "form": "incorrect"}, seed=1)[0]


@pytest.fixture(scope="session")
def write_table(tmp_path_factory):
    def write(rows):
        path = tmp_path_factory.mktemp("table") / "labels.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return path

    return write


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run the command in this process: cli("info", path)."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run

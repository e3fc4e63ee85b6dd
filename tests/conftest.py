import csv
import os
from dataclasses import dataclass
from pathlib import Path

import generated
import pytest
import torch
from threadpoolctl import threadpool_limits

import modiffae
from modiffae.cli import main
from modiffae.training.run import Settings, train

# One thread here and in every process that a test starts, so that all get the same numbers.
os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
threadpool_limits(1)
torch.set_num_threads(1)
os.environ["CUDA_VISIBLE_DEVICES"] = ""  # tests of two processes would need two GPUs
SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
GENERATED = os.environ.get("MODIFFAE_TEST_DATA") == "generated" or not SHARED.is_dir()
SMALL = {"width": 192, "components": 128, "latent": 64}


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
def data(tmp_path_factory):
    """A folder with `rehab` and `karate`: the real one, or else one of generated people."""
    if not GENERATED:
        return SHARED
    folder = tmp_path_factory.mktemp("generated")
    generated.write_rehab(folder / "rehab")
    generated.write_karate(folder / "karate")
    generated.write_participants(folder / "kyokushin_participants.csv")
    return folder


@pytest.fixture(scope="session")
def packaged():
    return modiffae.load()


@pytest.fixture(scope="session")
def rehab_model_folder(data, tmp_path_factory):
    """A model that knows the people in `data`. For the real ones, that is the packaged model."""
    if not GENERATED:
        return Path(modiffae.__file__).with_name("packaged") / "exercises"
    folder = tmp_path_factory.mktemp("rehab_model")
    train(data / "rehab", folder, Settings(steps=1500, sizes=SMALL, use_all=True))
    return folder


@pytest.fixture(scope="session")
def rehab_model(rehab_model_folder):
    return modiffae.load(rehab_model_folder)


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

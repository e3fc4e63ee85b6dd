"""Training in a cluster's job, in several processes, on Windows, and over earlier work."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from small_data import SIZE_OPTIONS, SIZES, contents, write_small

import modiffae
from modiffae.cli.progress import training_progress
from modiffae.model.description import model_folder
from modiffae.training import checkpoint
from modiffae.training.run import Settings, train

SETTINGS = Settings(steps=20, sizes=SIZES)
LOOPBACK = {"MASTER_ADDR": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo"}
JOBS = {
    "SLURM": {"SLURM_NTASKS": "4", "SLURM_JOB_NAME": "a", "SLURM_NODELIST": "localhost"}
    | {"SLURM_PROCID": "2", "SLURM_LOCALID": "2", "SLURM_NODEID": "0", "SLURM_JOB_ID": "7"},
    "LSF": {"LSB_JOBID": "7", "LSB_DJOB_RANKFILE": "absent", "JSM_NAMESPACE_SIZE": "4"}
    | {"JSM_NAMESPACE_RANK": "1", "JSM_NAMESPACE_LOCAL_RANK": "1"},
    "MPI": {"OMPI_COMM_WORLD_SIZE": "4", "OMPI_COMM_WORLD_RANK": "1", "PMI_SIZE": "4"},
    "exported": {"WORLD_SIZE": "4", "RANK": "1", "LOCAL_RANK": "1", "NODE_RANK": "1"},
}
# A thread of Gloo's that outlives Python aborts the process only now and then. This fails always.
WATCHED_COMMAND = """
import atexit, os, pathlib
from modiffae.cli import main

@atexit.register
def look():
    if any("gloo" in each.read_text() for each in pathlib.Path("/proc/self/task").glob("*/comm")):
        os._exit(3)

main()
"""


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    return write_small(tmp_path_factory.mktemp("clips"))


def interrupt(clips, folder, settings=SETTINGS):
    def stop(position):
        if position.step > 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(clips, folder, settings, report=stop)


def run_alone(words, variables):
    """Gives the exit code; a run that hangs is ended with all its processes."""
    command, environment = [sys.executable, *map(str, words)], os.environ | LOOPBACK | variables
    with subprocess.Popen(command, env=environment, start_new_session=True) as run:
        try:
            return run.wait(timeout=180)
        except subprocess.TimeoutExpired:
            os.killpg(run.pid, signal.SIGKILL)
            raise


@pytest.mark.parametrize("job", JOBS)
def test_one_process_trains_alone_inside_a_larger_job(clips, tmp_path, monkeypatch, job):
    for name, value in (LOOPBACK | JOBS[job]).items():
        monkeypatch.setenv(name, value)
    assert train(clips, tmp_path, SETTINGS).training["processes"] == 1


def test_two_processes_agree_on_a_time_limit_inside_a_larger_job(clips, tmp_path):
    words = ["-m", "modiffae", "train", clips, "-o", tmp_path, *SIZE_OPTIONS, "--steps=10000000"]
    limited = [*words, "--devices=2", "--minutes=0.25"]
    assert run_alone(limited, JOBS["SLURM"] | JOBS["exported"]) == 0
    training = json.loads((tmp_path / "model.json").read_text())["training"]
    assert training["processes"] == 2 and training["steps"] < 10_000_000
    assert len(list(tmp_path.iterdir())) == 2


def test_bad_input_gets_one_line_with_several_processes_too(clips, tmp_path, capfd):
    words = ["-m", "modiffae", "train", clips, "-o", tmp_path, "--devices=2", "--size=depth=3"]
    assert run_alone(words, {}) == 1
    [line] = capfd.readouterr().err.splitlines()
    assert "no size 'depth'" in line


def test_more_processes_than_gpus_are_refused(cli, clips, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    result = cli("train", clips, "-o", tmp_path, "--devices=2")
    assert result.code == 1 and "this computer has 1" in result.err


def test_the_processes_of_torchrun_share_one_folder_and_end_cleanly(clips, tmp_path):
    launcher = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--local-addr=127.0.0.1"]
    launcher += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    (script := tmp_path / "watched.py").write_text(WATCHED_COMMAND)
    words = [script, "train", clips, "-o", tmp_path / "model", *SIZE_OPTIONS, "--steps=5"]
    assert run_alone([*launcher, *words], {}) == 0
    assert modiffae.load(tmp_path / "model").training["processes"] == 2


@pytest.mark.parametrize("minutes", [None, 5])
def test_a_clock_that_has_not_ticked_divides_nothing(clips, tmp_path, monkeypatch, minutes):
    monkeypatch.setattr(time, "monotonic", lambda: 1000.0)
    with training_progress() as report:
        model = train(clips, tmp_path, replace(SETTINGS, minutes=minutes), report=report)
    assert model.training["steps"] == 20


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists a process's mappings")
def test_no_file_of_the_folder_stays_mapped(clips, tmp_path):
    train(clips, tmp_path, SETTINGS)
    old, mapped = modiffae.load(tmp_path), []
    interrupt(clips, tmp_path, replace(SETTINGS, overwrite=True))

    def look(position):
        mapped.append(str(tmp_path) in Path("/proc/self/maps").read_text())

    train(clips, tmp_path, replace(SETTINGS, resume=True), report=look)
    assert mapped and not any(mapped) and old.training["steps"] == 20


def test_python_keeps_a_model_too(clips, tmp_path):
    before = contents(shutil.copytree(model_folder(None), tmp_path / "model"))
    with pytest.raises(modiffae.ModiffaeError, match="model.json: already exists"):
        train(clips, tmp_path / "model", SETTINGS)
    assert contents(tmp_path / "model") == before


def test_resuming_does_not_replace_a_model_that_came_later(clips, tmp_path):
    interrupt(clips, tmp_path)
    shutil.copytree(model_folder(None), tmp_path, dirs_exist_ok=True)
    with pytest.raises(modiffae.ModiffaeError, match="model.json: already exists"):
        train(clips, tmp_path, replace(SETTINGS, resume=True))


def test_an_unfinished_run_is_continued_or_kept(clips, tmp_path):
    interrupt(clips, tmp_path)
    before, said = contents(tmp_path), []
    with pytest.raises(modiffae.ModiffaeError, match="--overwrite"):
        train(clips, tmp_path, replace(SETTINGS, seed=1))
    assert contents(tmp_path) == before
    interrupt(clips, tmp_path, replace(SETTINGS, seed=1, overwrite=True))
    train(clips, tmp_path, replace(SETTINGS, seed=1), said.append)
    assert "resuming at step 1 of 20" in said and not (tmp_path / checkpoint.FILE_NAME).exists()

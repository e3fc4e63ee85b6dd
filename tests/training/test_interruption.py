import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest
import torch

import modiffae
from modiffae.model.records import unpack
from modiffae.model.validation import Finding, Measure, Validation
from modiffae.training import checkpoint, loop
from modiffae.training.default_recipe import DefaultRecipe
from modiffae.training.run import Settings, train

STEPS = 200
SIZES = {"width": 64, "components": 48, "latent": 32, "batch": 64}


def words(data, labels, folder, *more):
    sizes = [f"--size={name}={size}" for name, size in SIZES.items()]
    start = ["train", data / "rehab", "--labels", labels]
    return [*start, "-o", folder, f"--steps={STEPS}", *sizes, *more]


def command(*arguments):
    return [sys.executable, "-m", "modiffae", *words(*arguments)]


def described(folder):
    return json.loads((folder / "model.json").read_text())


@pytest.fixture(scope="module")
def undisturbed(data, small, tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    train(data / "rehab", folder, Settings(small, steps=STEPS, sizes=SIZES))
    return described(folder)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes_to_the_same_weights(cli, data, small, tmp_path, undisturbed, how):
    with subprocess.Popen(
        command(data, small, tmp_path),
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as run:
        while not (tmp_path / checkpoint.FILE_NAME).exists() and run.poll() is None:
            time.sleep(0.01)
        time.sleep(0.1)
        run.send_signal(how)
        assert "Traceback" not in run.stderr.read()
    assert run.returncode != 0 and not (tmp_path / "model.json").exists()
    again = cli(*words(data, small, tmp_path, "--resume"))
    assert again.code == 0 and "resuming at step" in again.err
    assert described(tmp_path)["weights"] == undisturbed["weights"]  # the name is their checksum
    assert not (tmp_path / checkpoint.FILE_NAME).exists()


def test_two_processes_train_as_well_as_one(data, small, tmp_path, undisturbed):
    loopback = {"MASTER_ADDR": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run(
        command(data, small, tmp_path, "--devices=2"),
        check=True,
        capture_output=True,
        env=os.environ | loopback,
        timeout=240,
    )
    two = described(tmp_path)
    assert two["training"]["processes"] == 2 and two["training"]["steps"] == STEPS
    assert two["training"]["loss"] == pytest.approx(undisturbed["training"]["loss"], rel=0.1)
    found = (
        unpack(each["validation"], {}, (Validation, Finding, Measure))
        for each in (two, undisturbed)
    )
    recalls = (each.finding("exercise").heads.figure for each in found)
    assert next(recalls) >= next(recalls) - 0.06


def test_a_full_disk_leaves_the_old_model_and_can_be_resumed(data, small, tmp_path, monkeypatch):
    train(data / "rehab", tmp_path, Settings(small, steps=3, sizes=SIZES))
    old, settings = described(tmp_path), Settings(small, steps=20, sizes=SIZES, resume=True)
    room = [2]

    def fills_up(descriptor):
        room[0] -= 1
        if room[0] < 0:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(loop, "CHECKPOINT_SECONDS", 1e9)
        patch.setattr(os, "fsync", fills_up)
        with pytest.raises(modiffae.ModiffaeError, match="No space left"):
            train(data / "rehab", tmp_path, replace(settings, overwrite=True))
    assert described(tmp_path) == old and modiffae.load(tmp_path).training["steps"] == 3
    assert train(data / "rehab", tmp_path, settings).training["steps"] == 20
    assert len(list(tmp_path.iterdir())) == 2


def test_a_loss_that_is_not_finite_stops_training(data, small, tmp_path, monkeypatch):
    loss = DefaultRecipe.forward
    monkeypatch.setattr(DefaultRecipe, "forward", lambda *batch: loss(*batch) * torch.inf)
    with pytest.raises(modiffae.ModiffaeError, match="loss is not finite"):
        train(data / "rehab", tmp_path, Settings(small, steps=20, sizes=SIZES))
    assert not list(tmp_path.iterdir())


def test_a_checkpoint_of_other_settings_is_refused(data, small, tmp_path):
    def stop(position):
        if position.step > 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(data / "rehab", tmp_path, Settings(small, steps=20, sizes=SIZES), report=stop)
    with pytest.raises(modiffae.ModiffaeError, match="other clips, labels or settings"):
        other = Settings(small, steps=20, sizes=SIZES, seed=1, resume=True)
        train(data / "rehab", tmp_path, other)


@pytest.mark.parametrize(("seconds", "planned"), [(30, 300), (500, 1000), (float("inf"), 400)])
def test_the_plan_follows_the_time_allowed(seconds, planned):
    position = checkpoint.Position("", wanted=1000, planned=400, step=100, seconds=10)
    assert loop._replan(position, replace(position, step=0, seconds=0), seconds) == planned


def test_a_slow_first_step_is_not_taken_for_the_pace(data, small, tmp_path, monkeypatch):
    clock, loss = [0.0], DefaultRecipe.forward

    def compiling_at_first(*batch):
        clock[0] += 0.5 if clock[0] else 60
        return loss(*batch)

    monkeypatch.setattr(DefaultRecipe, "forward", compiling_at_first)
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    model = train(data / "rehab", tmp_path, Settings(small, minutes=1.5, sizes=SIZES))
    assert model.training["steps"] > 35 and clock[0] <= 90

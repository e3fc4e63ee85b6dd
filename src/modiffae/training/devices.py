"""Which processes and devices share a run."""

import atexit
import gc
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from lightning_fabric import Fabric
from lightning_fabric.plugins.environments import (
    ClusterEnvironment,
    LightningEnvironment,
    TorchElasticEnvironment,
)

from modiffae.errors import ModiffaeError

_STARTED_HERE = "MODIFFAE_STARTS_PROCESSES"  # inherited by the processes that `--devices` adds
_PLACE_IN_A_JOB = ("LOCAL_RANK", "NODE_RANK", "GROUP_RANK", "MASTER_ADDR", "MASTER_PORT")


def choose_fabric(devices: int | None) -> Fabric:
    """One process on the best device, `devices` of them, or those that torchrun started.

    Left to itself, Fabric would take the other tasks of a SLURM, LSF or MPI job for this run's.
    The result knows its rank, and is not yet launched.
    """
    logging.getLogger("lightning_fabric").setLevel(logging.ERROR)
    environment: ClusterEnvironment
    if TorchElasticEnvironment.detect():
        environment, local = TorchElasticEnvironment(), int(os.environ.get("LOCAL_WORLD_SIZE", 1))
        nodes = int(os.environ.get("WORLD_SIZE", local)) // local
    else:
        environment, local, nodes = LightningEnvironment(), devices or 1, 1
        if local > 1 and _STARTED_HERE not in os.environ:
            for name in _PLACE_IN_A_JOB:
                os.environ.pop(name, None)
            os.environ[_STARTED_HERE] = "1"
    gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if local > gpus > 0:
        raise ModiffaeError(f"{local} processes need a GPU each, and this computer has {gpus}")
    return Fabric(
        accelerator="cuda" if gpus else "cpu",
        devices=local,
        num_nodes=nodes,
        strategy="ddp" if local * nodes > 1 else "auto",
        plugins=environment,
    )


@contextmanager
def launching(fabric: Fabric) -> Iterator[None]:
    """The first process goes through the block before the others, and all leave it launched."""
    if fabric.world_size > 1:
        atexit.register(_leave_group)
    if TorchElasticEnvironment.detect():
        fabric.launch()
        with fabric.rank_zero_first(local=True):
            yield
    else:
        yield
        fabric.launch()  # last, so that bad input is reported once, with no process left waiting


def _leave_group() -> None:
    """End Gloo's threads before Python does: one that then frees a tensor aborts the process."""
    gc.collect()  # the wrapped network holds the group too
    if torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()

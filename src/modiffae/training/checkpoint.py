"""The state of an unfinished run, in one file that is replaced whole or not at all."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load, save

from modiffae.errors import ModiffaeError
from modiffae.files import write_atomically

FORMAT_VERSION = 2
FILE_NAME = "unfinished.checkpoint"
_AFRESH = "start afresh with --overwrite and without --resume"


@dataclass
class Position:
    """How far a run has come."""

    run: str  # tells the data and settings that it belongs to
    wanted: int  # steps, if time allows
    planned: int
    step: int = 0
    progress: float = 0.0  # along the learning-rate schedule, from 0 to 1
    seconds: float = 0.0
    loss: float = 0.0  # of about the last fifty steps
    replaces: str = ""  # the checksum of the model that the run began with leave to replace


def save_checkpoint(
    folder: Path, position: Position, network: torch.nn.Module, optimizer: torch.optim.Optimizer
) -> None:
    tensors = {f"network.{name}": value for name, value in network.state_dict().items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer.{index}.{name}": value for name, value in state.items()}
    header = {"format_version": str(FORMAT_VERSION), "position": json.dumps(asdict(position))}
    content = save({name: value.cpu().contiguous() for name, value in tensors.items()}, header)
    write_atomically(folder / FILE_NAME, content, durable=True)


def read_position(folder: Path) -> Position:
    path = folder / FILE_NAME
    with _reading(path), safe_open(path, "np") as file:
        header = file.metadata()
        if int(header["format_version"]) != FORMAT_VERSION:
            raise ModiffaeError(
                f"{path}: was made by another release of modiffae; finish it with that one, "
                f"or {_AFRESH}"
            )
        return Position(**json.loads(header["position"]))


def read_checkpoint(folder: Path, run: str) -> tuple[Position, dict[str, torch.Tensor]]:
    path, position = folder / FILE_NAME, read_position(folder)
    if position.run != run:
        raise ModiffaeError(
            f"{path}: is of a run with other clips, labels or settings; "
            f"repeat the first command, or {_AFRESH}"
        )
    with _reading(path):
        # Not mapped into memory: Windows neither replaces nor deletes a mapped file.
        return position, load(path.read_bytes())


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModiffaeError(f"{path}: is damaged; {_AFRESH}") from error


def restore_network(tensors: dict[str, torch.Tensor], network: torch.nn.Module) -> None:
    network.load_state_dict(_under("network.", tensors))


def restore_optimizer(tensors: dict[str, torch.Tensor], optimizer: torch.optim.Optimizer) -> None:
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, value in _under("optimizer.", tensors).items():
        index, name = key.split(".", 1)
        state.setdefault(int(index), {})[name] = value
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})


def _under(prefix: str, tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {
        key.removeprefix(prefix): each for key, each in tensors.items() if key.startswith(prefix)
    }

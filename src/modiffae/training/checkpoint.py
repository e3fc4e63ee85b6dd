"""The state of an unfinished run, in one file that is replaced whole or not at all."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from modiffae.errors import ModiffaeError
from modiffae.files import write_atomically

FORMAT_VERSION = 2
FILE_NAME = "unfinished.checkpoint"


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


def save_checkpoint(
    folder: Path, position: Position, network: torch.nn.Module, optimizer: torch.optim.Optimizer
) -> None:
    tensors = {f"network.{name}": value for name, value in network.state_dict().items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer.{index}.{name}": value for name, value in state.items()}
    header = {"format_version": str(FORMAT_VERSION), "position": json.dumps(asdict(position))}
    content = save({name: value.cpu().contiguous() for name, value in tensors.items()}, header)
    write_atomically(folder / FILE_NAME, content, durable=True)


def read_checkpoint(folder: Path, run: str) -> tuple[Position, dict[str, torch.Tensor]]:
    path = folder / FILE_NAME
    try:
        with safe_open(path, "pt") as file:
            header, names = file.metadata(), file.keys()
            tensors = {name: file.get_tensor(name) for name in names}
        position = Position(**json.loads(header["position"]))
        version = int(header["format_version"])
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModiffaeError(f"{path}: is damaged; train again without --resume") from error
    if version != FORMAT_VERSION:
        raise ModiffaeError(
            f"{path}: was made by another release of modiffae; finish it with that one, "
            "or train again without --resume"
        )
    if position.run != run:
        raise ModiffaeError(
            f"{path}: was made with other clips, labels or settings; "
            "repeat the first command, or train again without --resume"
        )
    return position, tensors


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

"""The training loop, on Lightning Fabric."""

import math
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
from lightning_fabric import Fabric

from modiffae.errors import ModiffaeError
from modiffae.training import checkpoint
from modiffae.training.checkpoint import Position
from modiffae.training.recipe import Recipe

CHECKPOINT_SECONDS = 5.0
_WARM_UP = 50  # steps over which the learning rate rises
_LOOK_SECONDS = 0.5  # between looks at the loss and the clock, each of which waits for a GPU
_SLOW_STEPS = 4  # the first of a process, which compile or warm up and say nothing of the pace
_REPAYS_COMPILING = 2500, 120.0  # steps and seconds


def _has_bfloat16(on_gpu: bool) -> bool:
    """Only hardware with its own instructions for it gains; emulation is slower than float32."""
    if on_gpu:
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu._is_avx512_bf16_supported())


def fit(
    fabric: Fabric,
    recipe: Recipe,
    position: Position,
    seed: int,
    seconds: float,
    folder: Path,
    saved: dict[str, torch.Tensor] | None,
    report: Callable[[Position], None],
) -> None:
    """Train until `position` is as planned, shortening the plan if `seconds` would not do.

    `saved` holds a checkpoint's tensors.
    """
    recipe.to(fabric.device).train()
    recipe.hold_data_on(fabric.device)
    optimizer = recipe.optimizer()
    full_rates = [group["lr"] for group in optimizer.param_groups]
    if saved:
        checkpoint.restore_network(saved, recipe.layers)
        checkpoint.restore_optimizer(saved, optimizer)
    # All processes decide on the same numbers: one that stopped alone would hang the rest.
    seconds = fabric.broadcast(seconds)
    module = _compiled(
        recipe, fabric.device, position.planned - position.step, seconds - position.seconds
    )
    loss_of = fabric.setup_module(module)
    stepper: Any = fabric.setup_optimizers(optimizer)
    # Not Fabric's own mixed precision, which would round the clips themselves.
    mixed = _has_bfloat16(fabric.device.type == "cuda")
    share = math.ceil(recipe.batch_size / fabric.world_size)
    looked = due = time.monotonic()
    stride, first, warm = 1, position.step, replace(position)
    with _deferred_interrupt() as interrupted:
        while position.step < position.planned:
            stride = min(stride, position.planned - position.step)
            losses = torch.zeros((), device=fabric.device)
            for _ in range(stride):
                # Seeded by the step, so that a resumed run draws what the first would have.
                _seed(hash((seed, position.step, fabric.global_rank)), fabric.device)
                factor = recipe.learning_rate_factor(position.progress)
                for group, rate in zip(optimizer.param_groups, full_rates, strict=True):
                    group["lr"] = rate * factor * min(1, (position.step + 1) / _WARM_UP)
                with torch.autocast(fabric.device.type, torch.bfloat16, enabled=mixed):
                    loss = loss_of(*(each.to(fabric.device) for each in recipe.draw(share)))
                fabric.backward(loss)
                stepper.step()
                stepper.zero_grad()
                losses += loss.detach()
                position.progress += (1 - position.progress) / (position.planned - position.step)
                position.step += 1
            mean_loss = float(fabric.all_reduce(losses)) / stride  # type: ignore[arg-type]
            if not math.isfinite(mean_loss):
                raise ModiffaeError(
                    f"{folder}: the loss is not finite at step {position.step}, so training "
                    "stopped and no model was written; look for clips with wild coordinates"
                )
            position.loss += (mean_loss - position.loss) * min(1, stride / min(50, position.step))
            now = time.monotonic()
            spent, looked = fabric.broadcast(now - looked), now
            position.seconds += spent
            if position.step <= first + _SLOW_STEPS:
                warm = replace(position)
            position.planned = _replan(position, warm, seconds)
            # At most twice as many steps, also where a coarse clock has not moved at all.
            stride = max(1, int(stride * _LOOK_SECONDS / max(spent, _LOOK_SECONDS / 2)))
            stopping = _in_any_process(fabric, interrupted.is_set())
            if fabric.is_global_zero:
                report(position)
                if now > due or stopping:
                    checkpoint.save_checkpoint(folder, position, recipe.layers, optimizer)
                    # Large networks are saved less often, so that it never costs over a fiftieth.
                    due = now + max(CHECKPOINT_SECONDS, 50 * (time.monotonic() - now))
            if stopping:
                raise KeyboardInterrupt
    recipe.eval()


def _compiled(recipe: Recipe, device: torch.device, steps: int, seconds: float) -> Any:
    """On a GPU, if so many steps and seconds are left that it saves time."""
    fewest, shortest = _REPAYS_COMPILING
    if device.type != "cuda" or not find_spec("triton") or steps < fewest or seconds < shortest:
        return recipe
    warnings.filterwarnings("ignore", category=UserWarning, module="torch._inductor")  # tuning tips
    return torch.compile(recipe, mode="reduce-overhead")


def _in_any_process(fabric: Fabric, is_so: bool) -> bool:
    return bool(fabric.all_reduce(torch.tensor(float(is_so), device=fabric.device)))


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Ctrl-C sets the event instead, so that the run can stop between two steps and be saved."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupted
        return
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)


def _seed(seed: int, device: torch.device) -> None:
    torch.default_generator.manual_seed(seed % 2**63)
    if device.type == "cuda":
        torch.cuda.manual_seed(seed % 2**63)


def _replan(position: Position, warm: Position, seconds: float) -> int:
    """As many of the wanted steps as fit, at the pace since it was `warm`."""
    left, timed = seconds - position.seconds, position.seconds - warm.seconds
    if left <= 0:
        return position.step
    if math.isinf(seconds) or timed <= min(5, 0.1 * seconds):
        return position.planned
    return min(position.wanted, position.step + int(left * (position.step - warm.step) / timed))

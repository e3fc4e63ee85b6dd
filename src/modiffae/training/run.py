"""From a folder of labelled clips to a saved model."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
import torch

from modiffae import __version__
from modiffae.data.labels import read_labels
from modiffae.errors import ModiffaeError
from modiffae.files import check_writable
from modiffae.model.combinations import Combinations
from modiffae.model.store import save_model
from modiffae.model.trained import Trained
from modiffae.training import checkpoint
from modiffae.training.cache import digest
from modiffae.training.charting import chart
from modiffae.training.checkpoint import Position
from modiffae.training.corpus import evenly, find_body, load_corpus, survey
from modiffae.training.default_recipe import DefaultRecipe
from modiffae.training.examples import Examples, as_recorded, turned_to_one_side
from modiffae.training.loop import fit, start_fabric
from modiffae.training.recipe import Recipe
from modiffae.training.stand_in import average_body
from modiffae.training.summary import chain_error, make_guide, validate

_SUMMARISED = 6000  # examples that statistics are taken from, so that memory stays bounded
_CLOSING_SECONDS = 6.0  # of the time allowed, for start-up and for what follows the last step


@dataclass(frozen=True)
class Settings:
    labels: Path | None = None
    recipe: str = "default"
    minutes: float | None = None  # the most that it may take
    steps: int | None = None
    seed: int = 0
    use_all: bool = False  # train on validation and test rows too
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)
    rate: float | None = None
    base: Path | None = None  # the model to fine-tune
    sizes: Mapping[str, int] = field(default_factory=dict)  # in place of the recipe's own
    devices: int | None = None
    resume: bool = False


def train(
    data: str | Path,
    folder: str | Path,
    settings: Settings | None = None,
    say: Callable[[str], None] = lambda message: None,
    report: Callable[[Position, float], None] = lambda position, loss: None,
) -> Trained | None:
    """Train and save a model. Of several processes, only the first returns it."""
    began, folder, settings = time.monotonic(), Path(folder), settings or Settings()
    check_writable(folder)
    table = read_labels(Path(data), settings.labels, orders=settings.orders, seed=settings.seed)
    rows = [row for row in table.rows if row.split == "train" or settings.use_all]
    if not rows:
        raise ModiffaeError(f"{table.path}: has no train rows; --all trains on every row")
    fabric = start_fabric(settings.devices)
    with fabric.rank_zero_first(local=True):
        sample = survey(rows, settings.rate)
        body = find_body(sample)
        corpus = load_corpus(rows, body, settings.rate)
        if len(corpus.rows) < 2:
            raise ModiffaeError(f"{table.path}: fewer than two of its clips can be used")
        examples = turned_to_one_side(as_recorded(corpus, table.attributes))
        torch.manual_seed(settings.seed)
        recipe = _recipe(examples, settings)
    say = say if fabric.is_global_zero else lambda message: None
    for reason in corpus.skipped:
        say(f"skipped {reason}")
    performers = sorted({row.performer for row in corpus.rows})
    error = chain_error(corpus)
    say(
        f"{len(corpus.rows)} clips of {len(performers)} performers, on {fabric.device.type}; "
        f"a chain through {body.size} points rebuilds them within {error:.1f} mm"
    )

    fixed = replace(settings, minutes=None, resume=False, devices=None, labels=None)
    run = digest(corpus.cache.key, examples.codes, asdict(fixed))
    position, saved = Position(run, settings.steps or recipe.steps), None
    if settings.resume and (folder / checkpoint.FILE_NAME).exists():
        position, saved = checkpoint.read_checkpoint(folder, run)
        say(f"resuming at step {position.step} of {position.planned}")
    elif settings.resume:
        say(f"{folder} holds no unfinished run; starting afresh")
    seconds = math.inf
    if settings.minutes:
        allowed = 60 * settings.minutes
        seconds = max(0.1 * allowed, 0.97 * allowed - (time.monotonic() - began) - _CLOSING_SECONDS)
    fit(
        fabric,
        recipe,
        position,
        seed=settings.seed,
        seconds=seconds,
        folder=folder,
        saved=saved,
        report=report,
    )
    if not fabric.is_global_zero:
        return None

    recipe.finish()
    network = recipe.network.cpu().eval()
    chosen = _stratified(examples)
    combinations = Combinations.of(examples.attributes, examples.codes[chosen])
    training = {
        "modiffae": __version__,
        "clips": len(corpus.rows),
        "performers": performers,
        "steps": position.step,
        "batch": recipe.batch_size,
        "seed": settings.seed,
        "chain_error_mm": round(error, 1),
    }
    model = Trained(
        body=body,
        attributes=examples.attributes,
        network=network,
        atlas=chart(examples, combinations, chosen),
        guide=make_guide(network, examples, combinations, chosen),
        stand_in=average_body(body, [motion for _, motion in sample]),
        training=training,
    )
    unseen = [row for row in table.rows if row.performer not in performers]
    held_out = [row for row in unseen if row.split == "validation"] or unseen
    if (checked := load_corpus(held_out, body, settings.rate)).rows:
        training["validation"] = validate(model, checked)
    training["seconds"] = round(time.monotonic() - began)
    save_model(model, folder)
    (folder / checkpoint.FILE_NAME).unlink(missing_ok=True)
    return model


def _recipe(examples: Examples, settings: Settings) -> Recipe:
    if settings.recipe == "paper":
        from modiffae.training.paper_recipe import PaperRecipe

        return PaperRecipe(examples, settings.sizes)
    return DefaultRecipe(examples, settings.sizes)


def _stratified(examples: Examples) -> np.ndarray:
    """A bounded sample that leaves out no combination of categories."""
    groups = Combinations.of(examples.attributes, examples.codes).members(examples.codes).argmax(1)
    return np.union1d(evenly(len(examples), _SUMMARISED), np.unique(groups, return_index=True)[1])

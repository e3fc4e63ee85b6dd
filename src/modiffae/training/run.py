"""From a folder of labelled clips to a saved model."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
import torch

from modiffae import __version__
from modiffae.data.labels import LabelTable, read_labels
from modiffae.errors import ModiffaeError
from modiffae.files import check_writable
from modiffae.model.combinations import Combinations
from modiffae.model.store import load_model, save_model
from modiffae.model.trained import Trained
from modiffae.motion import Array, Motion
from modiffae.training import checkpoint, fine_tuning
from modiffae.training.cache import digest
from modiffae.training.charting import chart
from modiffae.training.checkpoint import Position
from modiffae.training.corpus import evenly, find_body, load_corpus, survey
from modiffae.training.default_recipe import DefaultRecipe
from modiffae.training.examples import Examples, as_recorded, turned_to_one_side
from modiffae.training.loop import fit, start_fabric
from modiffae.training.paper_recipe import PaperRecipe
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
    report: Callable[[Position], None] = lambda position: None,
) -> Trained | None:
    """Train and save a model. Of several processes, only the first returns it."""
    began, folder, settings = time.monotonic(), Path(folder), settings or Settings()
    check_writable(folder)
    base = _base_model(settings, folder)
    table = read_labels(Path(data), settings.labels, orders=settings.orders, seed=settings.seed)
    table = fine_tuning.merge_labels(base, table) if base else table
    fabric = start_fabric(settings.devices)
    say = say if fabric.is_global_zero else lambda message: None
    with fabric.rank_zero_first(local=True):
        recipe, stand_in = _set_up(table, settings, base, say)
    corpus = recipe.examples.corpus
    performers, error = {row.performer for row in corpus.rows}, chain_error(corpus)
    say(
        f"{len(corpus.rows)} clips of {len(performers)} performers, on {fabric.device.type}; "
        f"a chain through {corpus.body.size} points rebuilds them within {error:.1f} mm"
    )

    position, saved = _starting_point(recipe, settings, folder, say)
    seconds = math.inf
    if settings.minutes:
        allowed = 60 * settings.minutes
        seconds = max(0.1 * allowed, 0.97 * allowed - (time.monotonic() - began) - _CLOSING_SECONDS)
    fit(fabric, recipe, position, settings.seed, seconds, folder, saved, report)
    if not fabric.is_global_zero:
        return None

    recipe.finish()
    model = _summarise(recipe, stand_in, base)
    performers |= set(base.training["performers"] if base else ())
    training = {
        "modiffae": __version__,
        "clips": len(corpus.rows),
        "performers": sorted(performers),
        "fine_tuned": base is not None,
        "steps": position.step,
        "loss": round(position.loss, 4),
        "processes": fabric.world_size,
        "batch": recipe.batch_size,
        "seed": settings.seed,
        "chain_error_mm": round(error, 1),
    }
    unseen = [row for row in table.rows if row.performer not in performers]
    held_out = [row for row in unseen if row.split == "validation"] or unseen
    if held_out and (checked := load_corpus(held_out, corpus.body, settings.rate)).rows:
        training["validation"] = validate(model, checked)
    model = replace(model, training={**training, "seconds": round(time.monotonic() - began)})
    save_model(model, folder)
    (folder / checkpoint.FILE_NAME).unlink(missing_ok=True)
    return model


def _base_model(settings: Settings, folder: Path) -> Trained | None:
    if not settings.base:
        return None
    if settings.base.resolve() == folder.resolve():
        raise ModiffaeError(f"{folder}: is also the model to start from; choose another output")
    base = load_model(settings.base)
    if {base.network.recipe, settings.recipe} != {"default"} or settings.sizes:
        raise ModiffaeError(
            f"{settings.base}: only the default recipe is fine-tuned, at its own size"
        )
    return base


def _set_up(
    table: LabelTable, settings: Settings, base: Trained | None, say: Callable[[str], None]
) -> tuple[Recipe, Motion]:
    """The recipe with its data, and the average body."""
    rows = [row for row in table.rows if row.split == "train" or settings.use_all]
    if not rows:
        raise ModiffaeError(f"{table.path}: has no train rows; --all trains on every row")
    if base:
        body, stand_in = base.body, base.stand_in
    else:
        sample = survey(rows, settings.rate)
        body = find_body(sample)
        stand_in = average_body(body, [motion for _, motion in sample])
    corpus = load_corpus(rows, body, settings.rate)
    for reason in corpus.skipped:
        say(f"skipped {reason}")
    if len(corpus.rows) < 2:
        raise ModiffaeError(f"{table.path}: fewer than two of its clips can be used")
    recorded = as_recorded(corpus, table.attributes)
    torch.manual_seed(settings.seed)
    if base:
        examples = turned_to_one_side(fine_tuning.with_rehearsal(recorded, base, settings.seed))
        return fine_tuning.continuing_recipe(examples, base), stand_in
    fresh = PaperRecipe if settings.recipe == "paper" else DefaultRecipe.fresh
    return fresh(turned_to_one_side(recorded), settings.sizes), stand_in


def _starting_point(
    recipe: Recipe, settings: Settings, folder: Path, say: Callable[[str], None]
) -> tuple[Position, dict[str, torch.Tensor] | None]:
    fixed = replace(settings, minutes=None, resume=False, devices=None, labels=None, base=None)
    examples = recipe.examples
    run = digest(examples.corpus.cache.key, examples.codes, asdict(fixed))
    if settings.resume and (folder / checkpoint.FILE_NAME).exists():
        position, saved = checkpoint.read_checkpoint(folder, run)
        say(f"resuming at step {position.step} of {position.planned}")
        return position, saved
    if settings.resume:
        say(f"{folder} holds no unfinished run; starting afresh")
    steps = settings.steps or recipe.steps
    return Position(run, steps, steps), None


def _summarise(recipe: Recipe, stand_in: Motion, base: Trained | None) -> Trained:
    network, examples = recipe.network.cpu().eval(), recipe.examples
    sample = _stratified(examples)
    combinations = Combinations.of(examples.attributes, examples.codes[sample])
    atlas = chart(examples, combinations, sample)
    guide = make_guide(network, examples, combinations, sample)
    model = Trained(examples.body, examples.attributes, network, atlas, guide, stand_in, {})
    return fine_tuning.inherit(model, base, examples, sample) if base else model


def _stratified(examples: Examples) -> Array:
    """A bounded sample that leaves out no combination of categories."""
    groups = Combinations.of(examples.attributes, examples.codes).members(examples.codes).argmax(1)
    return np.union1d(evenly(len(examples), _SUMMARISED), np.unique(groups, return_index=True)[1])

"""From a folder of labelled clips to a saved model."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np

from modiffae.extras import needing_extra

with needing_extra("train", "training"):
    import torch
    from lightning_fabric import Fabric

from modiffae import __version__
from modiffae.body.body import Body
from modiffae.data import licences
from modiffae.data.labels import LabelTable, Row, read_labels
from modiffae.data.merging import merge_tables
from modiffae.data.seen import Seen
from modiffae.errors import ModiffaeError
from modiffae.model.compact import CompactAutoencoder
from modiffae.model.store import load_model, save_model
from modiffae.model.trained import Trained
from modiffae.motion import Motion
from modiffae.outputs.locks import claimed
from modiffae.training import checkpoint, fine_tuning
from modiffae.training.cache import digest
from modiffae.training.checkpoint import Position
from modiffae.training.corpus import (
    Corpus,
    evenly,
    find_human,
    find_own_body,
    load_corpus,
    shows_walks,
    survey,
)
from modiffae.training.default_recipe import DefaultRecipe
from modiffae.training.devices import choose_fabric, launching
from modiffae.training.examples import as_recorded, turned_to_one_side
from modiffae.training.folder import check_folder, model_checksum, resumes
from modiffae.training.loop import fit
from modiffae.training.mean_body import mean_body
from modiffae.training.novelty import fit_novelty, fit_templates
from modiffae.training.paper_recipe import PaperRecipe
from modiffae.training.recipe import Recipe
from modiffae.training.strides import find_speeds, fit_stride_lengths, fit_stride_novelty
from modiffae.training.summary import chain_error, fit_prior, names_movement
from modiffae.training.validation.run import validate

RECIPES: dict[str, type[Recipe]] = {"default": DefaultRecipe, "paper": PaperRecipe}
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
    body: str | None = None  # "human" or "own"; by default the recipe's, where the clips allow it
    overwrite: bool = False  # replace a model, or an unfinished run, that is in the folder


def train(
    data: str | Path | Sequence[str | Path],
    folder: str | Path,
    settings: Settings | None = None,
    say: Callable[[str], None] = lambda message: None,
    report: Callable[[Position], None] = lambda position: None,
) -> Trained | None:
    """Train on one folder or more, and save the model. Of several processes, one returns it."""
    began, folder, settings = time.monotonic(), Path(folder), settings or Settings()
    folders = [data] if isinstance(data, str | Path) else data
    fabric = choose_fabric(settings.devices)
    if not fabric.is_global_zero:  # only the first process writes, and speaks
        return _train(fabric, folders, folder, settings, began, lambda message: None, report)
    with claimed(folder):
        check_folder(folder, settings.base, settings.resume, settings.overwrite)
        return _train(fabric, folders, folder, settings, began, say, report)


def _train(
    fabric: Fabric,
    data: Sequence[str | Path],
    folder: Path,
    settings: Settings,
    began: float,
    say: Callable[[str], None],
    report: Callable[[Position], None],
) -> Trained | None:
    base = _base_model(settings)
    table = _read_tables(data, settings, base)
    terms = licences.gather(data, base.training if base else {}, say)
    with launching(fabric):
        recipe, average = _set_up(table, settings, base, say)
        position, saved = _starting_point(recipe, settings, folder, say)
    corpus = recipe.examples.corpus
    performers, error = {row.performer for row in corpus.rows}, chain_error(corpus)
    files = len({row.path for row in corpus.rows})
    count = len(performers) if all(row.names_performer for row in corpus.rows) else "unnamed"
    say(
        f"{_contents(corpus)} of {count} performers, "
        f"on {fabric.device.type}; "
        f"{'the human body' if corpus.body.is_human else 'their own body'}, a chain through "
        f"{corpus.body.size} points, rebuilds them within {error:.1f} mm"
    )

    seconds = math.inf
    if settings.minutes:
        allowed = 60 * settings.minutes
        seconds = max(0.1 * allowed, 0.97 * allowed - (time.monotonic() - began) - _CLOSING_SECONDS)
    fit(fabric, recipe, position, settings.seed, seconds, folder, saved, report)
    if not fabric.is_global_zero:
        return None

    seen = base.seen.by_checksum(table.rows, settings.rate) if base else Seen()
    model = _summarise(recipe, average, base, seen.adding(corpus.checksums))
    training = {
        "modiffae": __version__,
        "clips": files if corpus.strides else len(corpus.rows),
        "people": len(performers),
        "fine_tuned": base is not None,
        "steps": position.step,
        "loss": round(position.loss, 4),
        "processes": fabric.world_size,
        "batch": recipe.batch_size,
        "seed": settings.seed,
        "chain_error_mm": round(error, 1),
        "licences": terms,
    }
    others = [row for row in table.rows if row.performer not in performers]
    steps = position.step, recipe.steps
    validation = validate(model, recipe.examples, others, settings.rate, base, steps)
    training["seconds"] = round(time.monotonic() - began)
    model = replace(model, training=training, validation=validation)
    save_model(model, folder)
    (folder / checkpoint.FILE_NAME).unlink(missing_ok=True)
    return model


def _contents(corpus: Corpus) -> str:
    takes = {row.path for row, span in zip(corpus.rows, corpus.spans, strict=True) if span}
    others = len({row.path for row in corpus.rows} - takes)
    parts = {
        f"{corpus.cut} repetitions found in {len(takes)} takes": takes,
        f"{others} {'walks or runs' if corpus.strides else 'clips'}": others,
    }
    return " and ".join(words for words, there in parts.items() if there)


def _read_tables(
    data: Sequence[str | Path], settings: Settings, base: Trained | None
) -> LabelTable:
    if settings.labels and len(data) > 1:
        raise ModiffaeError(
            f"{settings.labels}: is for one folder; give each of several its own table"
        )
    folders = {Path(each).resolve(): Path(each) for each in data}.values()
    tables = [
        read_labels(each, settings.labels, orders=settings.orders, seed=settings.seed)
        for each in folders
    ]
    return merge_tables(tables, base.public_attributes if base else ())


def _recipe(settings: Settings) -> type[Recipe]:
    if settings.recipe not in RECIPES:
        raise ModiffaeError(f"there is no recipe '{settings.recipe}'; use {' or '.join(RECIPES)}")
    return RECIPES[settings.recipe]


def _find_body(sample: Sequence[tuple[Row, Motion]], settings: Settings) -> Body:
    finders = {"human": find_human, "own": find_own_body}
    if settings.body not in (None, *finders):
        raise ModiffaeError(f"there is no body '{settings.body}'; use {' or '.join(finders)}")
    try:
        return finders[settings.body or _recipe(settings).body](sample)
    except ModiffaeError:
        if settings.body:
            raise
        return find_own_body(sample)


def _base_model(settings: Settings) -> Trained | None:
    if not settings.base:
        return None
    base = load_model(settings.base)
    tunable = isinstance(base.network, CompactAutoencoder) and _recipe(settings) is DefaultRecipe
    if settings.body not in (None, "human" if base.body.is_human else "own"):
        raise ModiffaeError(f"{settings.base}: has another body, which fine-tuning cannot change")
    if not tunable or settings.sizes:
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
        fine_tuning.check_same_kind(base, table.path, rows, settings.rate)
        body, average, strides = base.body, base.mean_body, base.walks
    else:
        sample = survey(rows, settings.rate)
        body = _find_body(sample, settings)
        average = mean_body(body, [motion for _, motion in sample])
        strides = shows_walks(body, sample)
    corpus = load_corpus(rows, body, settings.rate, strides, attributes=table.attributes)
    for reason in corpus.skipped:
        say(f"skipped {reason}")
    if len(corpus.rows) < 2:
        raise ModiffaeError(f"{table.path}: fewer than two of its clips can be used")
    recorded = as_recorded(corpus, table.attributes)
    torch.manual_seed(settings.seed)
    if base:
        examples = turned_to_one_side(fine_tuning.with_rehearsal(recorded, base, settings.seed))
        return fine_tuning.continuing_recipe(examples, base), average
    return _recipe(settings).fresh(turned_to_one_side(recorded), settings.sizes), average


def _starting_point(
    recipe: Recipe, settings: Settings, folder: Path, say: Callable[[str], None]
) -> tuple[Position, dict[str, torch.Tensor] | None]:
    fixed = replace(
        settings, minutes=None, resume=False, overwrite=False, devices=None, labels=None, base=None
    )
    base = model_checksum(settings.base) if settings.base else ""
    examples = recipe.examples
    run = digest(examples.corpus.cache.key, examples.codes, asdict(fixed), base)
    if resumes(folder, settings.resume, settings.overwrite):
        position, saved = checkpoint.read_checkpoint(folder, run)
        say(f"resuming at step {position.step} of {position.planned}")
        return position, saved
    if settings.resume:
        say(f"{folder} holds no unfinished run; starting afresh")
    steps = settings.steps or recipe.steps
    return Position(run, steps, steps, replaces=model_checksum(folder)), None


def _summarise(recipe: Recipe, average: Motion, base: Trained | None, seen: Seen) -> Trained:
    network, examples = recipe.finish(), recipe.examples
    # A bounded sample that leaves out no combination of categories.
    sample = np.union1d(
        evenly(len(examples), _SUMMARISED), np.unique(examples.groups, return_index=True)[1]
    )
    naming = names_movement(examples, sample)
    templates, durations = fit_templates(examples, sample)
    model = Trained(
        body=examples.body,
        attributes=examples.attributes,
        names_movement=naming,
        network=network,
        labels=examples.labels,
        prior=fit_prior(network, examples, sample),
        statistics=recipe.statistics(sample, naming),
        novelty=(fit_stride_novelty if examples.corpus.strides else fit_novelty)(examples, sample),
        templates=templates,
        durations=durations,
        mean_body=average,
        training={},
        seen=seen,
        speeds=find_speeds(examples),
        stride_lengths=fit_stride_lengths(examples, sample),
    )
    return fine_tuning.inherit(model, base, examples, sample) if base else model

"""From a folder of labelled clips and a model to a report."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from modiffae import __version__
from modiffae.api import Model
from modiffae.body.bind import bind
from modiffae.data.labels import read_labels
from modiffae.editing.editors import choose_editor, editors_for
from modiffae.evaluation.accuracy import measure_reading
from modiffae.evaluation.attempts import attempt
from modiffae.evaluation.classes import class_names, classes_of
from modiffae.evaluation.cohorts import choose_cohorts
from modiffae.evaluation.edits import EditFigures
from modiffae.evaluation.fid_table import fid_table
from modiffae.evaluation.gait_table import Edited, describe_locomotion, edited_gaits
from modiffae.evaluation.generation import measure_generation
from modiffae.evaluation.page import report_page
from modiffae.evaluation.plan import Plan, plan_edits
from modiffae.evaluation.projection import project_study
from modiffae.evaluation.sample import MOST_CLIPS, label_codes
from modiffae.evaluation.strips import Strip, draw, edit_strips, trials_to_show
from modiffae.evaluation.study import Study, open_study
from modiffae.evaluation.summary import summarise
from modiffae.features.paper_pose import representation_figures
from modiffae.features.route import clip_of
from modiffae.files import write_atomically
from modiffae.outputs.rule import check_outputs
from modiffae.training.corpus import evenly

FORMAT_VERSION = 1
PAGE, FIGURES = "report.html", "report.json"
_EDITS_PER_GENERATED = 4
_REPRESENTED = 200  # clips on which the pose representation is measured
_IDENTICAL = 1.0  # mm
_SAY_SECONDS = 15.0


@dataclass(frozen=True)
class Options:
    labels: Path | None = None
    split: str | None = None  # whose unseen people are tested; by default the first that has any
    edits: int | None = None  # the most to try; by default, what suits the recipe
    generated: int | None = None
    umap: bool = True
    seed: int = 0
    rate: float | None = None
    overwrite: bool = False  # replace files that only have a report's names


def evaluate(
    data: str | Path,
    model: Model,
    folder: str | Path,
    options: Options | None = None,
    say: Callable[[str], None] = lambda message: None,
) -> dict[str, Any]:
    """Write report.html and report.json into `folder`, and return what the latter holds."""
    folder, options, recipe = Path(folder), options or Options(), model.trained.network.recipe
    check_report(folder, options.overwrite, options.labels)
    # Where a table has no splits, training's seed holds out the same people again.
    table = read_labels(Path(data), options.labels, seed=model.training.get("seed", 0))
    cohorts = choose_cohorts(table, model.trained.seen, options.split, options.rate)
    say("reading the clips and fitting the judge")
    study = open_study(model, table, cohorts, options.rate)
    for reason in study.corpus.skipped:
        say(f"skipped {reason}")
    for_edits, for_generation = np.random.default_rng(options.seed).spawn(2)
    affordable = choose_editor(model.trained).affordable
    budget = affordable if options.edits is None else options.edits
    plans = plan_edits(study, budget, for_edits)
    edits, strips, gaits = _measure_edits(study, plans, for_edits, say)

    count = affordable // _EDITS_PER_GENERATED if options.generated is None else options.generated
    say(f"generating {count} clips")
    generation, shown = measure_generation(study, count, for_generation)
    say("projecting the embeddings")
    report = {
        "format_version": FORMAT_VERSION,
        "modiffae": __version__,
        "seed": options.seed,
        "model": {"recipe": recipe}
        | {key: model.training.get(key) for key in ("clips", "steps", "batch", "seconds")},
        "notes": cohorts.notes + _notes(study, generation),
        "attributes": {
            one.name: {"kind": one.kind, "classes": class_names(one)} for one in study.attributes
        },
        "cohorts": {name: _count(study, name) for name in study.places},
        "reading": {
            "unseen": measure_reading(study, study.unseen),
            "seen": measure_reading(study, study.seen) if study.seen else None,
        },
        "edit_budget": budget,
        "edits": edits,
        "locomotion": describe_locomotion(study, gaits) if study.walks else None,
        "generation": generation,
        "representation": _representation(study),
        "projection": project_study(study, options.umap, options.seed % 2**32),
    }
    plain: dict[str, Any] = _plain(report)
    plain["summary"] = summarise(plain)
    # One strip each, or the viewer would draw the first behind the others for comparison.
    generated = [strip for title, motion in shown.items() for strip in draw({title: motion})]
    page = report_page(plain, strips, generated)
    write_atomically(folder / PAGE, page.encode(errors="replace"))
    write_atomically(folder / FIGURES, json.dumps(plain, allow_nan=False) + "\n")
    return plain


def check_report(folder: Path, overwrite: bool, labels: Path | None = None) -> None:
    check_outputs([folder / PAGE, folder / FIGURES], [labels], overwrite)


def _measure_edits(
    study: Study, plans: list[Plan], random: np.random.Generator, say: Callable[[str], None]
) -> tuple[dict[str, Any], dict[str, list[Strip]], dict[int, Edited]]:
    _, *rivals = editors_for(study.model.trained)
    total = sum(len(plan.trials) * (1 + len(rivals)) + len(plan.example) for plan in plans)
    say(f"making {total} edits")
    done, said = 0, time.monotonic()

    def tick() -> None:
        nonlocal done, said
        done += 1
        if time.monotonic() > said + _SAY_SECONDS:
            said = time.monotonic()
            say(f"edit {done} of {total}")

    edits, strips, gaits = {}, {}, {}
    for plan in plans:
        name, figures = study.attributes[plan.at].name, EditFigures(study, plan)
        attempts = attempt(study, plan.at, plan.trials, trials_to_show(plan, len(plans)), tick)
        others = {each: attempt(study, plan.at, plan.trials, (), tick, each) for each in rivals}
        edits[name] = figures.measure(attempts, others, random) | {"fid": None}
        strips[name] = list(edit_strips(study, plan, attempts, figures.real_targets))
        if study.walks:
            gaits[plan.at] = edited_gaits(study, plan, attempts)
        if plan.example:
            edited = attempt(study, plan.at, plan.example, (), tick).z
            edits[name]["fid"] = fid_table(study, plan, edited)
    return edits, strips, gaits


def _representation(study: Study) -> dict[str, Any]:
    body, unseen, some = study.corpus.body, study.unseen, evenly(len(study.unseen), _REPRESENTED)
    # A mean stride has lost the noise that is measured here, so walks are taken as recorded.
    clips = (
        clip_of(body, bind(body, study.recording(unseen, at)))
        if study.walks
        else study.corpus.clip(unseen.places[at])
        for at in some
    )
    return {"clips": len(some), **representation_figures(body, clips)}


def _count(study: Study, cohort: str) -> dict[str, Any]:
    """Each attribute's counts are of its classes, and then of blank labels."""
    rows = [study.corpus.rows[at] for at in study.places[cohort]]
    counts = {}
    for attribute, codes in zip(
        study.attributes, label_codes(rows, study.attributes).T, strict=True
    ):
        size = len(class_names(attribute)) + 1
        counts[attribute.name] = np.bincount(classes_of(attribute, codes) % size, minlength=size)
    return {"people": len({row.performer for row in rows}), "clips": len(rows), "counts": counts}


def _notes(study: Study, generation: dict[str, Any]) -> list[str]:
    notes, validation = [], study.model.trained.validation
    if validation:
        doubts = validation.doubts({one.name: one.values for one in study.attributes})
        notes += [f"From training: {doubt}." for doubt in doubts]
    if skipped := len(study.corpus.skipped):
        notes.append(f"Clips that could not be used: {skipped}. The command names them.")
    if any(len(places) > MOST_CLIPS for places in study.places.values()):
        notes.append(f"Of a group of more than {MOST_CLIPS} clips, that many were drawn.")
    if generation["novelty"]["clips"]["unseen"]["least_mm"] < _IDENTICAL:
        notes.append(
            "Some unseen clips are identical to training clips. Is one person listed under two "
            "names? Then the figures here are too kind."
        )
    return notes


def _plain(value: Any) -> Any:
    """As JSON holds it: no arrays, null for what is not finite, and five significant digits."""
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return float(f"{value:.5g}") if math.isfinite(value) else None
    return value

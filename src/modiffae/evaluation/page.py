"""report.html: the figures of report.json and the strips, in one file that needs no network."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from importlib.resources import files
from operator import neg, pos
from typing import Any

from modiffae.evaluation.charts import NOTHING, matrix, picture, scatter
from modiffae.evaluation.estimate_tables import Column, estimates, with_interval
from modiffae.evaluation.gait_page import SKATING, error_columns, gait_section, glossary
from modiffae.evaluation.markup import Html, join, table, tag
from modiffae.evaluation.strips import Strip
from modiffae.shares import fraction, percent

Figures = Mapping[str, Any]

_COHORTS = {"training": "Training", "unseen": "Unseen people", "seen": "Seen people, held out"}
_READERS = {
    "model": "The model",
    "judge": "The judge",
    "body_size": "Body size alone",
    "constant": "The training mean",
}
_METHODS = {
    "model": "The model",
    "forced": "The model, forced",
    "linear": "Linear editor",
    "no_edit": "No edit",
    "template": "Template",
    "mean_shift": "Mean shift",
    "real": "Real recordings",
}
_SETS = {"generated": "Generated", "unseen": "Unseen people", "training": "Training (to another)"}
_PRECISE_SHARE, _MILLIMETRES = partial(fraction, decimals=3), "{:.0f}".format
_ACCURACY = {
    "recall": Column("Unweighted recall", _PRECISE_SHARE, neg),
    "error": Column("Mean absolute error, of the scale", _PRECISE_SHARE, pos),
    "error_in_levels": Column("In levels", "{:.2f}".format, pos),
    "error_in_units": Column("In its own units", "{:.4g}".format, pos),
}
_EDITS = {
    "reached": Column("Reached ↑", percent, neg),
    "kept": Column("Rest kept ↑", percent, neg),
    "distance_mm": Column("To real target, mm ↓", _MILLIMETRES, pos),
    "variety": Column("Variety → 1", "{:.2f}".format, lambda variety: abs(variety - 1)),
    "slide_mm": Column("Foot slide, mm ↓", _MILLIMETRES, pos),
    "kernel_distance": Column("Kernel distance ↓", "{:.3f}".format, pos),
}
_NOVELTY = {
    "nearest_mm": Column("To the nearest training clip, mm", _MILLIMETRES),
    "copies": Column("Copies", percent),
    "slide_mm": Column("Foot slide, mm", _MILLIMETRES),
    "skating_mm_s": SKATING,
}
_GLOSSARY = {
    "Reached, rest kept": "The judge reads the target, and every other attribute as it was "
    "labelled. It is a kernel regression on the points' tracks, fitted on the training people.",
    "To real target": "RMS distance to the nearest recording of the same person doing the target.",
    "Variety": "How far apart two repetitions stay: 1 is as far as they were, 0 is one template.",
    "Foot slide": "How far a foot point travels along the floor while down.",
    "Kernel distance": "Unbiased squared MMD to the training people's clips of the target.",
    "Failed": "The model refuses the clip, the result fails the physical check, or the judge or "
    "the model does not read the target in it. Only the model's first row is held to all that.",
    "Forced": "With the results that the model would not write. Otherwise they count as not "
    "reached, and are measured as the unedited clip.",
    "Linear editor": "The same pipeline with label statistics in place of the decoder, forced.",
    "Template, mean shift": "The training people's mean of the target; and the clip plus the "
    "difference between their means of the target and the source.",
    "Real recordings": "The person's own clips of the target: what a perfect edit would score.",
}


def report_page(
    report: Figures, edit_strips: Mapping[str, Sequence[Strip]], generated: Sequence[Strip]
) -> str:
    sections = {
        "Reading attributes": _reading(report),
        "Edits": _edits(report, edit_strips),
        **({"Gait measures": gait_section(report)} if report["locomotion"] else {}),
        "Generated clips": _generation(report, generated),
        "Embeddings": _embeddings(report),
        "Class counts": _counts(report),
        "Pose representation": _representation(report["representation"]),
    }
    links = (tag("a", title, href=f"#part-{at}") for at, title in enumerate(sections))
    body = (
        tag("section", tag("h2", title), *parts, id=f"part-{at}")
        for at, (title, parts) in enumerate(sections.items())
    )
    style = Html(files("modiffae.evaluation").joinpath("page.css").read_text("utf-8"))
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        + join([tag("title", "Evaluation · modiffae"), tag("style", style)])
        + tag("main", *_opening(report), tag("nav", *links), *body)
        + "</html>\n"
    )


def _opening(report: Figures) -> Iterator[Html]:
    model, unseen = report["model"], report["cohorts"]["unseen"]
    tested, locomotion = _people(unseen["people"], "unseen"), report["locomotion"]
    if locomotion and not locomotion["performers_known"]:
        tested = "held-out walks by unknown people"
    yield tag("h1", f"Evaluation on {tested}")
    summary = (
        join([tag("h4", name), tag("ul", *(tag("li", sentence) for sentence in sentences))])
        for name, sentences in report["summary"].items()
    )
    yield tag("div", *summary, class_="summary")
    yield tag(
        "p",
        f"This is a model of the {model['recipe']} recipe, trained on {model['clips']} clips for "
        f"{model['steps']} steps of {model['batch']}, and tested on {unseen['clips']} clips. "
        "The judge is a separate classifier, and a template is the training people's mean of the "
        f"target. modiffae {report['modiffae']}, seed {report['seed']}. Under each figure is its "
        "95% interval, which counts people, not clips, as the samples. One marked † is over clips: "
        "it says nothing about how another person would fare.",
    )
    if locomotion:
        yield tag(
            "p",
            "The model edits walks and runs. Each edit is written as a whole file and read back. "
            "Reading, distances and embeddings are of a file's mean stride, seen from its route.",
        )
    warnings = {
        1: "One person was tested. The figures describe that person, and may not hold for others.",
        2: "Two people were tested. That says little about how people differ, so intervals are "
        "wide wherever the two disagree, and too narrow where they happen to agree.",
    }
    for note in filter(None, [warnings.get(unseen["people"]), *report["notes"]]):
        yield tag("p", note, class_="note")


def _reading(report: Figures) -> Iterator[Html]:
    for cohort, reading in report["reading"].items():
        if reading is None:
            continue
        if cohort == "seen":
            yield tag("h3", "Seen people: not a test on new people")
            yield tag(
                "p",
                "The model was trained on other clips of these people, as in the paper's "
                "validation split. It can score well here by recognising the person.",
                class_="note",
            )
        people = _people(report["cohorts"][cohort]["people"], cohort)
        yield tag(
            "p",
            f"{reading['clips']} real clips of {people}. The model calls "
            f"{percent(reading['unfamiliar']['value'])} unfamiliar; any such count too.",
        )
        for name, figures in reading["attributes"].items():
            readers = figures["readers"]
            columns = {key: _ACCURACY[key] for key in readers["model"]}
            caption = "Rows are labels; columns are what the model read"
            yield tag("h4", f"{name}, on {cohort} people")
            yield _beside(
                estimates(readers, _READERS, columns),
                matrix(report["attributes"][name]["classes"], figures["confusion"], None, caption),
            )


def _edits(report: Figures, strips: Mapping[str, Sequence[Strip]]) -> Iterator[Html]:
    if not report["edits"]:
        yield tag("p", "No edits were tried: none were allowed, or no label has another value.")
        return
    yield tag("p", f"At most {report['edit_budget']} edits, drawn evenly over the changes.")
    locomotion = report["locomotion"]
    terms = {**_GLOSSARY, **(glossary(locomotion) if locomotion else {})}
    yield tag("dl", *(join([tag("dt", a), tag("dd", b)]) for a, b in terms.items() if b))
    for name, edits in report["edits"].items():
        classes = report["attributes"][name]["classes"]
        yield tag("h3", f"Changing {name}")
        yield tag(
            "p",
            f"{edits['edits']} of {edits['possible']} possible edits, of which "
            f"{edits['failures']['count']} failed. The best method in each column is bold.",
        )
        yield estimates(edits["methods"], _METHODS, _suiting(report, _EDITS))
        if locomotion:
            yield estimates(edits["methods"], _METHODS, error_columns(locomotion, name))
        if failed := edits["failures"]["by_class"]:
            yield tag("h4", "Failed edits")
            yield _failures(failed)
        caption = "Reached, of those tried. Rows are sources; columns are targets"
        yield matrix(classes, edits["reached"], edits["tried"], caption)
        if fid := edits["fid"]:
            yield tag("h4", f"FID: {classes[fid['source']]} to {classes[fid['target']]}")
            yield tag(
                "p",
                f"From {fid['clips']} clips to groups of training clips, in the model's own "
                "embedding, with failed edits forced. The nearest group is bold and the intended "
                "one shaded. With so few clips the FID is biased; it is here for comparison with "
                "the paper.",
            )
            yield _beside(*(_fid(report, *group) for group in fid["groups"].items()))
        if strips[name]:
            yield tag("h4", "Edits drawn at random")
            yield from map(picture, strips[name])


def _suiting(report: Figures, columns: Mapping[str, Column]) -> dict[str, Column]:
    """Feet slide in repetitions, and skate in walks."""
    other = "slide_mm" if report["locomotion"] else "skating_mm_s"
    return {key: column for key, column in columns.items() if key != other}


def _failures(changes: Sequence[Figures]) -> Html:
    rows = (
        [
            one["source"],
            one["target"],
            f"{one['failed']} of {one['tried']}",
            "; ".join(f"{why} ({count})" for why, count in one["why"].items()),
        ]
        for one in changes
    )
    return table(["From", "To", "Failed", "Why"], rows, kind="failures")


def _fid(report: Figures, name: str, stages: Figures) -> Html:
    def cell(stage: Figures, index: int) -> Html:
        value = stage["fid"][index]
        if value is None:
            return tag("td", NOTHING)
        nearest = value == min(each for each in stage["fid"] if each is not None)
        marks = ["nearest"] * nearest + ["intended"] * (index == stage["expected"])
        return tag("td", f"{value:.2f}", class_=" ".join(marks) or None)

    rows = [
        [value, *(cell(stage, index) for stage in stages.values())]
        for index, value in enumerate(report["attributes"][name]["classes"])
    ]
    return table([name, *(f"FID {stage}" for stage in stages)], rows)


def _generation(report: Figures, strips: Sequence[Strip]) -> Iterator[Html]:
    figures = report["generation"]
    limit = figures["novelty"]["copy_within_mm"]
    yield tag(
        "p",
        f"{figures['asked']} clips were asked for, one attribute at a time, on an average body. "
        f"The model gave up on {figures['failed']}, which count as wrong. A copy is nearer to a "
        "training clip than 95% of training clips are to their nearest other"
        + ("." if limit is None else f": within {limit:.0f} mm."),
    )
    judged = [[name, with_interval(one, percent)] for name, one in figures["judged"].items()]
    yield _beside(
        table(["", "The judge agrees"], judged) if judged else Html(),
        estimates(figures["novelty"]["clips"], _SETS, _suiting(report, _NOVELTY)),
    )
    yield from map(picture, strips)


def _embeddings(report: Figures) -> Iterator[Html]:
    projection = report["projection"]
    instead = projection["why_not_umap"]
    yield tag(
        "p",
        "The semantic embeddings of training clips, and of the unseen people's (ringed). "
        + (f"This is PCA in place of the paper's UMAP, as {instead}." if instead else ""),
    )
    yield _beside(*(scatter(projection, *each) for each in report["attributes"].items()))


def _counts(report: Figures) -> Iterator[Html]:
    cohorts = {_COHORTS[name]: one for name, one in report["cohorts"].items() if one["clips"]}
    totals = [[key, *(one[key] for one in cohorts.values())] for key in ("people", "clips")]
    tables = [table(["", *cohorts], totals)]
    for name, attribute in report["attributes"].items():
        columns = (one["counts"][name] for one in cohorts.values())
        rows = list(zip([*attribute["classes"], "(blank or unknown)"], *columns, strict=True))
        tables.append(table([name, *cohorts], rows if any(rows[-1][1:]) else rows[:-1]))
    yield _beside(*tables)


def _representation(figures: Figures) -> Iterator[Html]:
    yield tag("p", f"The paper's (section 6.3), on {figures['clips']} of the unseen clips.")
    names = {
        "link_length_spread_mm": "Spread of link lengths",
        "round_trip_error_mm": "Round-trip error",
    }
    rows = [
        [name, NOTHING if figures[key] is None else f"{figures[key]:.1f}"]
        for key, name in names.items()
    ]
    yield table(["", "mm"], rows)


def _beside(*figures: Html) -> Html:
    return tag("div", *figures, class_="beside")


def _people(count: int, kind: str) -> str:
    return f"{count} {kind} {'person' if count == 1 else 'people'}"

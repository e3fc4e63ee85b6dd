"""The parts of report.html that only a model of walks has."""

from collections.abc import Iterator, Mapping
from operator import pos
from typing import Any

from modiffae.evaluation.estimate_tables import Column, with_interval
from modiffae.evaluation.markup import Html, table, tag
from modiffae.evaluation.summary import error_percent

Figures = Mapping[str, Any]

_WHOLE, _METRES, _SHARE = "{:.0f}".format, "{:.2f}".format, "{:.1%}".format
SKATING = Column("Skating, mm/s", _WHOLE)
_ERRORS = {
    "speed_error": Column("Speed error ↓", error_percent, pos),
    "stride_length_error": Column("Stride length error ↓", error_percent, pos),
    "cadence_error": Column("Cadence error ↓", error_percent, pos),
    "route_mm": Column("Off the route, mm ↓", _WHOLE, pos),
    "skating_mm_s": Column("Skating, mm/s ↓", _WHOLE, pos),
}
_MEASURES = {
    "speed_m_s": Column("Speed, m/s", _METRES),
    "cadence_per_min": Column("Cadence, steps/min", _WHOLE),
    "stride_length_m": Column("Stride length, m", _METRES),
    "step_width_m": Column("Step width, m", _METRES),
    "left_stance": Column("Left stance", _SHARE),
    "right_stance": Column("Right stance", _SHARE),
    "stance_gap": Column("Gap between them", _SHARE),
}


def error_columns(locomotion: Figures, attribute: str) -> dict[str, Column]:
    asks_speed = attribute in locomotion["speeds"]
    return {key: one for key, one in _ERRORS.items() if asks_speed or key != "speed_error"}


def glossary(locomotion: Figures) -> dict[str, str | None]:
    """What replaces or joins the entries for repetitions; None drops one."""
    known = locomotion["performers_known"]
    real = "the same person's real walks" if known else "all unseen walks"
    return {
        "Reached, rest kept": "The judge reads the target, and every other attribute as it was "
        "labelled. It is a kernel regression on the mean stride, fitted on the training people. "
        "For a scale, it starts from a straight line on the measured speed.",
        "To real target": f"RMS distance of the mean stride to the nearest of {real} of the "
        "target.",
        "Variety": "How far apart two walks' mean strides stay: 1 is as far as they were, 0 is one "
        "template.",
        "Foot slide": None,
        "Template, mean shift": "The training people's mean stride of the target; and the clip's "
        "plus the difference between their means of the target and the source. Neither is a whole "
        "walk, so they have no route and no skating.",
        "Real recordings": f"One of {real} of the target, held against the others: what a perfect "
        "edit would score.",
        "Stride length, cadence": f"The error against the mean of {real} of the target."
        + " A speed is asked for at the middle of a band, and they lie anywhere in it."
        * bool(locomotion["speeds"]),
        "Speed error": "The measured speed against the asked one; for real recordings, against "
        "their label."
        if locomotion["speeds"]
        else None,
        "Off the route": "The greatest distance between the edit's route and the source's, ends "
        "included.",
        "Skating": "How fast a standing foot moves over the floor. It takes the place of foot "
        "slide, which means nothing in a stride seen from its route.",
    }


def gait_section(report: Figures) -> Iterator[Html]:
    yield tag(
        "p",
        "Means at real size, over the unseen people's real walks of each class and over the edits "
        "to it that the model would write. Real walks are weighted to have the edits' mix of other "
        "categories. Stance is the share of a stride for which a foot is down. "
        "Limps on different sides cancel in its means, but not in the gap.",
    )
    for name, gait in report["locomotion"]["gait"].items():
        rows = [
            [
                label if kind == "real" or not gait["real"][at] else "",
                f"{kind} ({means['speed_m_s']['count']})",
                *(with_interval(means[key], one.style) for key, one in _MEASURES.items()),
            ]
            for at, label in enumerate(report["attributes"][name]["classes"])
            for kind, by_class in gait.items()
            if (means := by_class[at])
        ]
        if rows:
            header = [name, "Walks", *(one.heading for one in _MEASURES.values())]
            yield table(header, rows, kind="gait")

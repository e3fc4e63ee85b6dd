"""A report's main figures in plain words, for the top of its page and for the terminal."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from modiffae.evaluation.failures import KINDS
from modiffae.shares import fraction, percent

Figures = Mapping[str, Any]
_RIVALS = {"no_edit": "no edit at all", "template": "a template", "mean_shift": "a mean shift"}
_POOR_JUDGE = 0.5  # of the way from chance to perfect


def summarise(report: Figures) -> dict[str, list[str]]:
    """Sentences for each attribute that the unseen people's clips are labelled with."""
    summary, locomotion = {}, report["locomotion"]
    for name, reading in report["reading"]["unseen"]["attributes"].items():
        if locomotion and name in locomotion["speeds"]:
            summary[name] = [_measuring(reading)]
        else:
            summary[name] = list(_reading(reading, report["attributes"][name]["classes"]))
        if edits := report["edits"].get(name):
            summary[name] += [_edits(edits), *_against_baselines(edits["methods"], locomotion)]
            if locomotion:
                summary[name] += _walking(edits["methods"], locomotion)
        if judged := report["generation"]["judged"].get(name):
            summary[name].append(
                f"The judge agrees with {percent(judged['value'])} of {judged['count']} "
                "generated clips."
            )
    return summary


def summary_lines(report: Figures) -> Iterator[str]:
    unseen = report["cohorts"]["unseen"]
    yield f"unseen performers: {unseen['people']}, with {unseen['clips']} clips"
    for name, sentences in report["summary"].items():
        yield "\n  ".join([f"{name}:", *sentences])


def error_percent(error: float) -> str:
    """Unlike a share, it may pass 100%."""
    return f"{error:.1%}"


def _measuring(reading: Figures) -> str:
    error = reading["readers"]["model"]["error_in_units"]["value"]
    return f"The model measures this speed, and is off the labels by {error:.2g} in their units."


def _reading(reading: Figures, classes: list[str]) -> Iterator[str]:
    key = next(iter(reading["readers"]["model"]))
    figures = {name: one[key]["value"] for name, one in reading["readers"].items() if one[key]}
    if key == "recall":
        chance, counts = 1 / len(classes), dict(zip(classes, reading["confusion"], strict=True))
        found = {
            name: row[at] / sum(row) for at, (name, row) in enumerate(counts.items()) if any(row)
        }
        worst = min(found, key=found.__getitem__)
        yield (
            f"The model finds a value in {percent(figures['model'])} of its real clips on average, "
            f"where chance is {percent(chance)}"
            + f"; the hardest is {worst}, at {percent(found[worst])}" * (found[worst] < 1)
            + "."
        )
        if absent := [name for name in classes if name not in found]:
            yield f"No unseen clip has {' or '.join(absent)}, so that was not tested."
        poor = figures.get("judge", 0) - chance < _POOR_JUDGE * (1 - chance)
    elif "constant" in figures:
        yield (
            f"On real clips the model is off by {fraction(figures['model'])} of the scale, "
            f"and always guessing the mean by {fraction(figures['constant'])}."
        )
        poor = figures["judge"] > (1 - _POOR_JUDGE) * figures["constant"]
    else:
        return
    if poor:
        yield "The judge itself reads this attribute poorly, so its verdicts say little."


def _edits(edits: Figures) -> str:
    total, failures = edits["edits"], edits["failures"]
    worked = total - failures["count"]
    said = f"{worked} of {total} edits worked ({percent(worked / total)})"
    kinds = [f"{count} {KINDS[kind]}" for kind, count in failures["by_kind"].items() if count]
    if not kinds:
        return f"{said}: they pass the physical check, and the judge reads the target."
    return f"{said}, and {failures['count']} did not: {'; '.join(kinds)}."


def _against_baselines(methods: Figures, locomotion: Figures | None) -> Iterator[str]:
    own = methods["model"]
    if own["distance_mm"]:
        apart = {
            name: round(one["distance_mm"]["value"])
            for name, one in methods.items()
            if name in _RIVALS
        }
        best, ours = min(apart, key=apart.__getitem__), round(own["distance_mm"]["value"])
        how = "nearer" if apart[best] < ours else "as near" if apart[best] == ours else "further"
        real = "the person's real recording"
        if locomotion and not locomotion["performers_known"]:
            real = "the nearest real recording"
        yield (
            f"Edits end {ours} mm from {real} of the target. "
            f"The nearest baseline, {_RIVALS[best]}, is {how}, at {apart[best]} mm."
        )
    if own["variety"]:
        kept = percent(own["variety"]["value"])
        what = "walks" if locomotion else "repetitions"
        yield f"Edited {what} keep {kept} of their variety; a template keeps none."


def _walking(methods: Figures, locomotion: Figures) -> Iterator[str]:
    def said(key: str, style: Callable[[float], str], rivals: Mapping[str, str]) -> str:
        beside = [
            f"{words}: {style(one['value'])}"
            for name, words in rivals.items()
            if (one := methods[name][key])
        ]
        return style(own[key]["value"]) + f" ({'; '.join(beside)})" * bool(beside)

    own, real = methods["model"], {"real": "real walks"}
    if own["speed_error"]:
        yield f"Their speed is off the asked one by {said('speed_error', error_percent, {})}."
    if own["stride_length_error"]:
        whose = "the person's real walks" if locomotion["performers_known"] else "real walks"
        length, cadence = (
            said(key, error_percent, {"template": _RIVALS["template"], **real})
            for key in ("stride_length_error", "cadence_error")
        )
        yield (
            f"Against {whose} of the target, stride length is off by {length}, and cadence by "
            f"{cadence}."
        )
    if own["route_mm"]:
        astray = own["route_mm"]["value"]
        yield f"On average, an edit keeps within {astray:.0f} mm of its source's route."
    if own["skating_mm_s"]:
        skating = said("skating_mm_s", "{:.0f} mm/s".format, {"no_edit": "before the edit", **real})
        yield f"Standing feet skate at {skating}."

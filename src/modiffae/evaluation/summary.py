"""A report's main figures in a few lines of text."""

from collections.abc import Iterator, Mapping
from typing import Any


def summary_lines(report: Mapping[str, Any]) -> Iterator[str]:
    unseen = report["cohorts"]["unseen"]
    yield f"unseen performers: {unseen['people']}, with {unseen['clips']} clips"
    for name, reading in report["reading"]["unseen"]["attributes"].items():
        key, figure = next(iter(reading["readers"]["model"].items()))
        parts = [f"{key} {figure['value']:.3f}"] if figure else []
        if edits := report["edits"].get(name):
            reached = edits["methods"]["model"]["reached"]["value"]
            parts.append(f"{reached:.0%} of {edits['edits']} edits reached")
        if judged := report["generation"]["judged"].get(name):
            parts.append(f"{judged['value']:.0%} of {judged['count']} generated clips judged right")
        yield f"{name}: {', '.join(parts)}"

"""The results as one Markdown table, or as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from benchmarks.cases import BASELINE, CASES, GROWTH, WARM_EDIT
from benchmarks.run import Result
from benchmarks.timing import Timing
from modiffae import __version__

_COLUMNS = {
    ("command", 1): "Command",
    ("command", GROWTH): f"Command, {GROWTH}×",
    ("python", 1): "Python",
    ("python", GROWTH): f"Python, {GROWTH}×",
}
_LEGEND = (
    "A cell holds the median time, half of the interquartile range, and the peak memory of the "
    "largest process. A command's time includes its start, and `info` and `convert` stand for "
    "binding, the readers and the writers. Python's time is after imports and loading the model."
)


@dataclass(frozen=True)
class Report:
    hardware: str
    inputs: str
    quick: bool
    results: Sequence[Result]

    @property
    def failures(self) -> list[str]:
        return [
            f"{one.case} ({_COLUMNS[one.way, one.scale]}) failed: {one.timing.error}"
            for one in self.results
            if one.timing.error
        ]

    @property
    def speed_up(self) -> float | None:
        """Of one warm edit, from file to file, over the paper's procedure."""
        paper, ours = (self._cells(name).get(("python", 1)) for name in (BASELINE, WARM_EDIT))
        if paper and ours and paper.seconds and ours.seconds:
            return paper.seconds / ours.seconds
        return None

    def as_json(self) -> str:
        record = asdict(self)
        for result in record["results"]:
            result |= result.pop("timing")
        return json.dumps({"modiffae": __version__, "speed_up": self.speed_up, **record}, indent=1)

    def as_markdown(self) -> str:
        headings = ["Case", f"Input; {GROWTH}×", *_COLUMNS.values(), "Notes"]
        rows = [headings, ["---"] * len(headings), *self._rows()]
        paragraphs = [
            f"{self.hardware}. Inputs: {self.inputs}."
            + " A quick run, on small ones." * self.quick,
            "\n".join(f"| {' | '.join(row)} |" for row in rows),
            _LEGEND,
        ]
        if speed_up := self.speed_up:
            paragraphs.append(
                f"One warm edit, from file to file, is {speed_up:,.0f} times as fast as the "
                + ("extrapolated baseline." if self.quick else "baseline.")
            )
        return "\n\n".join(paragraphs)

    def _cells(self, name: str) -> dict[tuple[str, int], Timing]:
        return {(one.way, one.scale): one.timing for one in self.results if one.case == name}

    def _rows(self) -> Iterator[list[str]]:
        for case in CASES:
            if not (cells := self._cells(case.name)):
                continue
            amounts = sorted({one.amount or 0 for one in self.results if one.case == case.name})
            size = "; ".join(f"{amount:,}" for amount in amounts)
            notes = dict.fromkeys([case.remark, *(timing.note for timing in cells.values())])
            shown = [cells.get(column) for column in _COLUMNS]
            yield [
                case.name,
                f"{size} {case.input.unit}" if case.input else "",
                *(_cell(timing) if timing else "" for timing in shown),
                "; ".join(filter(None, notes)),
            ]
            for part in dict.fromkeys(name for timing in cells.values() for name in timing.parts):
                times = [_time(one.parts[part]) if one and one.parts else "" for one in shown]
                yield [f"{case.name}: {part}", "", *times, ""]


def _cell(timing: Timing) -> str:
    if timing.seconds is None:
        return "**failed**" if timing.error else "not measured"
    spread = f" ±{timing.spread / timing.seconds:.0%}" * (timing.runs > 1)
    return (
        _time(timing.seconds) + spread + (f", {timing.peak_mb:,.0f} MB" if timing.peak_mb else "")
    )


def _time(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"

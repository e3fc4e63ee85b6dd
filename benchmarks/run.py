"""Makes the inputs, and runs each case in a process of its own."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.cases import BASELINE, GROWTH, PAPER_CALLS, Case, Input
from benchmarks.process import run_module
from benchmarks.timing import Timing, typical
from modiffae.errors import ModiffaeError

_FULL = {"steps": 100, "calls": PAPER_CALLS}
_QUICK = {"steps": 8, "calls": 10}
_PROJECT = Path(__file__).resolve().parent.parent
# The tests' generated people give the walks and rigs.
_IMPORTABLE = os.pathsep.join(
    [str(_PROJECT), str(_PROJECT / "tests"), *filter(None, [os.environ.get("PYTHONPATH")])]
)


@dataclass(frozen=True)
class Result:
    case: str
    way: str  # "command" or "python"
    scale: int  # of the usual input
    amount: int | None
    unit: str | None
    timing: Timing


def benchmark(
    cases: Sequence[Case], data: Path | None, quick: bool, say: Callable[[str], None]
) -> list[Result]:
    with tempfile.TemporaryDirectory(prefix="modiffae-benchmark-") as folder:
        bench = _Bench(Path(folder), quick)
        say("making the inputs")
        bench.make_inputs(cases, data)
        results = []
        for number, case in enumerate(cases, 1):
            say(f"{number} of {len(cases)}: {case.name}")
            results += [
                bench.measure(case, way, scale)
                for way, words in (("command", case.command), ("python", case.job))
                for scale in _scales(case)
                if words
            ]
        return results


def _scales(case: Case) -> tuple[int, ...]:
    return (1, GROWTH) if case.input and case.grows else (1,)


class _Bench:
    """The inputs of each scale lie in a folder of that name."""

    def __init__(self, root: Path, quick: bool) -> None:
        self._root, self._quick = root, quick
        self._scratch = root / "scratch"
        self._settings: dict[str, object] = dict(_QUICK if quick else _FULL)

    def make_inputs(self, cases: Sequence[Case], data: Path | None) -> None:
        orders = sorted(
            {
                (str(scale), case.input.name, self._amount(case.input, scale))
                for case in cases
                for scale in _scales(case)
                if case.input
            }
        )
        (self._root / "1").mkdir()
        if orders:
            source = str(data.absolute()) if data else ""
            made = self._job(["make_inputs", json.dumps(orders), source], self._root)
            self._settings["target"] = made.note

    def measure(self, case: Case, way: str, scale: int) -> Result:
        files = case.input
        amount, unit = (self._amount(files, scale), files.unit) if files else (None, None)
        template, run = (case.job, self._job) if way == "python" else (case.command, self._command)
        words = [word.format(amount=amount, **self._settings) for word in str(template).split()]
        try:
            timing = run(words, self._root / str(scale))
        except ModiffaeError as error:
            timing = Timing(error=str(error))
        return Result(case.name, way, scale, amount, unit, timing)

    def _amount(self, files: Input, scale: int) -> int:
        return scale * (files.quick if self._quick else files.usual)

    def _command(self, words: list[str], folder: Path) -> Timing:
        expanded, peaks = [], []
        for word in words:
            matches = sorted(folder.glob(word)) if word.endswith("/*") else []
            expanded += [str(path.relative_to(folder)) for path in matches] or [word]

        def measure() -> float:
            seconds, peak = self._start(["modiffae", *expanded], folder)
            peaks.append(peak)
            return seconds

        timing = typical(measure)
        return replace(timing, peak_mb=peaks[-1])

    def _job(self, words: list[str], folder: Path) -> Timing:
        """What a process can do only once, such as starting, is timed in several."""
        answer, timings = self._scratch / "timing.json", []

        def measure() -> float:
            _, peak = self._start(["benchmarks.jobs", str(answer), *words], folder)
            timings.append(replace(Timing(**json.loads(answer.read_text())), peak_mb=peak))
            return timings[-1].seconds or 0.0

        first = [measure()]
        if not first[0] or timings[0].runs > 1 or words[0] == BASELINE:
            return timings[0]
        again = typical(lambda: first.pop() if first else measure())
        return replace(timings[0], seconds=again.seconds, runs=again.runs, spread=again.spread)

    def _start(self, words: list[str], folder: Path) -> tuple[float, float | None]:
        """Nothing that an earlier process wrote or cached is left to help this one."""
        for used in (self._scratch, folder / "out"):
            shutil.rmtree(used, ignore_errors=True)
        self._scratch.mkdir()
        private = dict.fromkeys(("MODIFFAE_CACHE", "TMPDIR"), str(self._scratch))
        return run_module(words, folder, private | {"PYTHONPATH": _IMPORTABLE})

"""The cases' work through Python: `python -m modiffae.benchmark.jobs ANSWER JOB ARGUMENT...`.

Each job imports only what it uses, so that the peak memory is its own.
"""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from http.client import HTTPConnection
from pathlib import Path
from typing import TYPE_CHECKING

import modiffae
from modiffae.benchmark.timing import Timing, once, typical, warm
from modiffae.errors import ModiffaeError

if TYPE_CHECKING:
    from modiffae.motion import Motion

_CLIP = "clip.c3d"


def make_inputs(orders: str, data: str) -> Timing:
    """Its note is the target of the edits."""
    from modiffae.benchmark.inputs import make

    return Timing(note=make(json.loads(orders), Path(data) if data else None))


def baseline(calls: str) -> Timing:
    from modiffae.benchmark.baseline import time_paper_edit

    return time_paper_edit(int(calls))


def start() -> Timing:
    return Timing(once(lambda: modiffae.load()))


def read(file: str) -> Timing:
    return warm(lambda: modiffae.read(file))


def write(source: str, file: str) -> Timing:
    motion = modiffae.read(source)
    return warm(lambda: modiffae.write(motion, file))


def prepare() -> Timing:
    from modiffae import preparation

    return Timing(once(lambda: preparation.prepare("data", "out")))


def train(steps: str, base: str = "") -> Timing:
    from modiffae.benchmark.training import time_training
    from modiffae.model.description import model_folder
    from modiffae.training.run import Settings

    return time_training(Settings(steps=int(steps), base=model_folder(base) if base else None))


def paper_step(steps: str) -> Timing:
    import torch

    if not torch.cuda.is_available():
        return Timing(note="no GPU")
    from modiffae.benchmark.training import time_training
    from modiffae.training.run import Settings

    whole = time_training(Settings(recipe="paper", steps=int(steps)))
    return Timing(whole.parts["step"], note=torch.cuda.get_device_name())


def score() -> Timing:
    model = modiffae.load()
    return warm(lambda: model.score(modiffae.read(_CLIP)))


def edit(target: str, file: str) -> Timing:
    editing = _editor(target)
    return Timing(typical(lambda: once(lambda: _save(editing([modiffae.read(file)])))))


def edit_files(target: str) -> Timing:
    editing = _editor(target)
    return Timing(once(lambda: _save(editing(_many()))))


def edit_batch(target: str) -> Timing:
    editing, motions = _editor(target), list(_many())
    seconds = once(lambda: sum(1 for _ in editing(motions)))
    return Timing(seconds, note=f"{len(motions) / seconds:,.0f} a second")


def generate(count: str) -> Timing:
    model = modiffae.load()
    return warm(lambda: model.generate(count=int(count), seed=0), model.example)


def evaluate(edits: str, generated: str) -> Timing:
    from modiffae.evaluation import run

    model, options = (
        modiffae.load(),
        run.Options(edits=int(edits), generated=int(generated), umap=False),
    )
    return Timing(once(lambda: run.evaluate("data", model, "out", options)))


def view(file: str) -> Timing:
    from modiffae import viewer

    motion = modiffae.read(_CLIP)
    return warm(lambda: viewer.view([motion, motion], file))


def slider(target: str) -> Timing:
    from modiffae.viewer.studio import Studio

    strengths = iter(range(100, 0, -1))
    work = {"clip": {"id": "given", "name": _CLIP}, "targets": dict([target.split("=", 1)])}

    def move() -> None:
        body = json.dumps(work | {"strength": next(strengths) / 100})
        connection.request("POST", "/tabs/timed/show", body, {"Origin": studio.url})
        connection.getresponse().read()

    with Studio(None, modiffae.read(_CLIP), port=0) as studio:
        connection = HTTPConnection(studio.url.removeprefix("http://"))
        return warm(move)


def _editor(target: str) -> Callable[[Iterable["Motion"]], Iterator["Motion"]]:
    """Edits to `target` with a model that has already edited once."""
    model, (name, _, value) = modiffae.load(), target.partition("=")

    def editing(motions: Iterable["Motion"]) -> Iterator["Motion"]:
        for outcome in model.edit_many(motions, {name: value}, force=True):
            if isinstance(outcome, ModiffaeError):
                raise outcome
            yield outcome.motion

    next(editing([model.example()]))
    return editing


def _many() -> Iterator["Motion"]:
    return map(modiffae.read, sorted(Path("many").iterdir()))


def _save(motions: Iterable["Motion"]) -> None:
    for number, motion in enumerate(motions):
        modiffae.write(motion, f"out/{number}.c3d")


if __name__ == "__main__":
    answer, job, *arguments = sys.argv[1:]
    try:
        Path(answer).write_text(json.dumps(asdict(globals()[job](*arguments))))
    except ModiffaeError as error:
        sys.exit(" ".join(str(error).splitlines()))
